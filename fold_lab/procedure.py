"""Which rows may a step learn from? The rule, and the two ways of breaking it.

`train` and `valid` are the two sides of a fold. `fit_and_apply` learns a step's parameters from
some rows and transforms those rows; `apply` transforms other rows, and learns nothing.
"""

from typing import Any

from ._engine.fitting.fitted import (
    Applied,
    Rule,
    apply,
    classifies,
    fit_and_apply,
    fit_and_predict,
    fitted_twice,
)
from ._engine.fitting.records import Assessment, Comparison, FitOn, Run, ready_to_run
from ._engine.inputs.options import require_option
from ._engine.inputs.table import Table, pool, unpool
from ._engine.numbers.budget import budget
from .fold import Fold
from .steps.base import Step
from .summaries import mean_squared_error, share_misclassified


def fold_local(step: Step, train: Table, valid: Table) -> Applied:
    """The rule: learn from the training rows, and apply to both sides."""
    fitted, train = fit_and_apply(step, train)
    valid = apply(fitted, valid)
    return Applied(fitted, train, valid)


def leaked(step: Step, train: Table, valid: Table) -> Applied:
    """The leak: the rows are pooled, so the held-out ones help to decide the parameters."""
    fitted, both = fit_and_apply(step, pool(train, valid))
    train, valid = unpool(both, train, valid)
    return Applied(fitted, train, valid)


def refitted(step: Step, train: Table, valid: Table) -> Applied:
    """The other mistake: each side gets parameters of its own, so their numbers no longer agree."""
    fitted, train = fit_and_apply(step, train)
    fitted_again, valid = fit_and_apply(step, valid)
    return fitted_twice(fitted, fitted_again, train, valid)


RULES = {"train": fold_local, "all": leaked, "each": refitted}


def assess(model: Step | None, train: Table, valid: Table, rule: Rule) -> Assessment:
    """The model is always fitted on the training rows, and judged on the held-out ones.

    The rule is passed on only for the sake of Tune, which has preprocessing inside it.
    """
    if model is None:
        return Assessment()
    fitted, predictions = fit_and_predict(model, train, valid, rule)
    if valid.y is None:
        return Assessment(fitted, predictions)
    measure = share_misclassified if classifies(model) else mean_squared_error
    return Assessment(fitted, predictions, measure(valid.y, predictions, valid.weights))


@budget()  # exact arithmetic may refuse a job that is too large
def run(steps: Any, fold: Fold, fit_on: FitOn = "train") -> Run:
    """Take a fold through the steps. Each one is fitted on the output of the one before.

    >>> fold = fl.Fold(train=[2, 4, None], valid=[100, None])
    >>> fl.run([fl.Impute()], fold).train.tolist()
    [[2], [4], [3]]
    >>> fl.run([fl.Impute()], fold, fit_on="all").train.tolist()
    [[2], [4], [106/3]]
    """
    require_option("fit_on", fit_on, tuple(RULES))
    rule = RULES[fit_on]
    preprocessing, model, train, valid = ready_to_run(steps, fold, fit_on)
    inputs, stages = (train, valid), []
    for step in preprocessing:
        fitted, train, valid = rule(step, train, valid)
        stages.append(Applied(fitted, train, valid))
    return Run(fit_on, inputs, stages, assess(model, train, valid, rule))


@budget()
def compare(steps: Any, fold: Fold) -> Comparison:
    """Run the steps fold-locally and with the leak. It displays as the working of both.

    >>> fold = fl.Fold(train=[0, 2], valid=[10], y_train=[0, 2], y_valid=[10])
    >>> both = fl.compare([fl.Standardize(), fl.Ridge(penalty=1)], fold)
    >>> both.local.error, both.leaked.error  # 9 against 66.1: a leak can also raise the error
    (9, 63504/961)
    """
    return Comparison(local=run(steps, fold), leaked=run(steps, fold, fit_on="all"))
