"""Which rows may a step learn from? The rule, the leak, and one other mistake.

`train` and `valid` are the two sides of a fold. `fit_and_apply` learns a step's parameters from
some rows and transforms those rows; `apply` transforms other rows, and learns nothing.
"""

from collections.abc import Sequence
from typing import Any

from ._engine.fitting.chain import preprocessing_and_model
from ._engine.fitting.fitted import Applied, Rule, apply, fit_and_apply, fitted_twice
from ._engine.fitting.records import Comparison, FitOn, Run, Sides, Turn, ready_to_run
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
    return fitted, train, valid


def leaked(step: Step, train: Table, valid: Table) -> Applied:
    """The leak: the rows are pooled, so the held-out ones help to decide the parameters."""
    fitted, both = fit_and_apply(step, pool(train, valid))
    train, valid = unpool(both, train, valid)
    return fitted, train, valid


def refitted(step: Step, train: Table, valid: Table) -> Applied:
    """The other mistake: each side gets parameters of its own, so their numbers no longer agree."""
    fitted, train = fit_and_apply(step, train)
    fitted_again, valid = fit_and_apply(step, valid)
    return fitted_twice(fitted, fitted_again, train, valid)


RULES = {"train": fold_local, "all": leaked, "each": refitted}


def one_turn(
    steps: Sequence[Step], train: Table, valid: Table, rule: Rule, stages: list[Sides] | None = None
) -> Turn:
    """Fit each step, by the rule, on the output of the one before. Then test the model.

    The model is always fitted on the training rows. Only a model with preprocessing inside it
    (see tuning.py) uses the rule. `stages` collects the rows as each step leaves them.
    """
    preprocessing, model = preprocessing_and_model(steps)
    fits = []
    for step in preprocessing:
        fitted, train, valid = rule(step, train, valid)
        fits.append(fitted)
        if stages is not None:
            stages.append((train, valid))
    if model is None:
        return Turn(fits, valid)
    fitted, predictions = model.fit_and_predict(train, valid, rule)
    measure = share_misclassified if model.classifies else mean_squared_error
    error = None if valid.y is None else measure(valid.y, predictions, valid.weights)
    return Turn([*fits, fitted], valid, predictions, error)


@budget()  # exact arithmetic may refuse a job that is too large
def run(steps: Any, fold: Fold, fit_on: FitOn = "train") -> Run:
    """Take one fold through the steps, and keep every stage for the working.

    >>> fold = fl.Fold(train=[2, 4, None], valid=[100, None])
    >>> fl.run([fl.Impute()], fold).train.tolist()
    [[2], [4], [3]]
    >>> fl.run([fl.Impute()], fold, fit_on="all").train.tolist()
    [[2], [4], [106/3]]
    """
    require_option("fit_on", fit_on, tuple(RULES))
    steps, train, valid = ready_to_run(steps, fold, fit_on)
    stages = [(train, valid)]
    return Run(fit_on, stages, one_turn(steps, train, valid, RULES[fit_on], stages))


@budget()
def compare(steps: Any, fold: Fold) -> Comparison:
    """Run the steps fold-locally and with the leak. It displays as the working of both.

    >>> fold = fl.Fold(train=[0, 2], valid=[10], y_train=[0, 2], y_valid=[10])
    >>> both = fl.compare([fl.Standardize(), fl.Ridge(penalty=1, intercept="mean")], fold)
    >>> both.local.error, both.leaked.error  # the hand formula: 9 against (1764/203)²
    (9, 63504/841)
    """
    return Comparison(local=run(steps, fold), leaked=run(steps, fold, fit_on="all"))
