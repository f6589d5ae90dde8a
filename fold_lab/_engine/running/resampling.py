"""`cross_validate`, the door to the loop: it checks the steps and the data, and deals the folds."""

import warnings
from numbers import Integral
from typing import Any

import numpy as np

from ...procedure import RULES, FitOn
from ..fitting.chain import Chain, as_steps, classifies, preprocessing_and_model, require_no_sampler
from ..fitting.fitted import can_be_exact, is_built_in, read_for
from ..inputs.intake import as_numbers, read_groups, read_weights, require_same_order, with_response
from ..inputs.options import require_option
from ..inputs.splits import Split, make_splits
from ..inputs.table import Table
from ..numbers.budget import budget
from .results import CrossValidation
from .runner import Runner


@budget()
def cross_validate(
    steps: Any,
    X: Any,
    y: Any = None,
    cv: Any = 5,
    groups: Any = None,
    fit_on: FitOn = "train",
    exact: bool = False,
    progress: bool = True,
    scoring: Any = None,
    sample_weight: Any = None,
) -> CrossValidation:
    """Hold out each fold in turn, fit the steps on the rest, and score the held-out rows.

    `cv` is a count of folds, "loo", a scikit-learn splitter, or (train, valid) pairs of row
    positions. fit_on="all" makes the leak: it preprocesses the whole table, and then splits.
    `scoring` is one of scikit-learn's scorers. Weights go to the model, the error and the score.

    >>> steps = [fl.Standardize(), fl.Ridge(penalty=1)]
    >>> result = fl.cross_validate(steps, [0, 2, 10], [0, 2, 10], cv="loo", exact=True)
    >>> result.predictions.tolist(), result.error
    ([2, 3, 7], 14/3)
    """
    require_option("fit_on", fit_on, tuple(RULES))
    chain, table = read_study(steps, X, y, groups, sample_weight, scoring, exact)
    return runner_over([cv], chain, table, X, progress).validate(chain, table, fit_on)


def runner_over(cvs: list[Any], chain: Chain, table: Table, X: Any, progress: bool) -> Runner:
    """It runs the folds of each of these, one after another."""
    stratify, built_in = classifies(chain), all(map(is_built_in, chain))
    are_fixed = not (isinstance(cvs[0], Integral | str | None) or hasattr(cvs[0], "split"))

    def split(rows: Table, given: Any = None) -> list[Split]:
        if rows is not table and (are_fixed or hasattr(cvs[0], "test_fold")):
            require_no_sampler(chain)
        return [one for cv in cvs for one in make_splits(cv, rows, stratify, given, built_in)]

    splits = split(table, X)
    if stratify and not table.is_batch:
        _warn_of_unseen_classes(table.y, splits)
    return Runner(splits, split, progress)


def read_study(
    steps: Any, X: Any, y: Any, groups: Any, weights: Any, scoring: Any, exact: bool
) -> tuple[Chain, Table]:
    chain = as_steps(steps)
    model = preprocessing_and_model(chain)[1]
    if exact and not can_be_exact(chain):
        raise ValueError("scikit-learn steps compute in floats. Pass exact=False.")
    if model and y is None:
        raise ValueError(f"{model!r} is a model, so it needs a response. Pass y.")
    for role, other in (("y", y), ("groups", groups), ("sample_weight", weights)):
        require_same_order(X, other, role)
    table = read_for(chain, X, exact, "X")
    table = as_numbers(table) if can_be_exact(chain[:1]) else table
    if table.is_batch and (axes := table.x.ndim) > 3:
        raise ValueError(f"X has {axes} axes. Use (rows, columns) or (sets, rows, columns).")
    table = with_response(table, y, "y", keep_given=not can_be_exact(chain))
    if groups is not None:
        table = table.changed(groups=read_groups(groups, table.row_count))
    if weights is not None:
        table = table.changed(weights=read_weights(weights, table))
    if scoring is not None:
        from .scoring import Scorer

        if model is None:
            raise ValueError("scoring needs predictions. End the steps with a model.")
        table = table.changed(scorer=Scorer(scoring, steps))
    return chain, table


def _warn_of_unseen_classes(y: Any, splits: list[Split]) -> None:
    labels, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    for number, split in enumerate(splits, start=1):
        unseen = (np.bincount(codes[split.valid], minlength=len(labels)) == counts) & (counts > 1)
        if unseen.any():
            warnings.warn(
                f"Fold {number} holds out every row of class {labels[unseen][0].item()!r}, so all "
                "of them will be misclassified. Pass a count as cv, which stratifies.",
                stacklevel=5,
            )
            return
