"""`cross_validate`: the door through which data enters the loop."""

from typing import Any

from ...procedure import RULES, FitOn
from ..inputs.options import require_option
from ..numbers.budget import budget
from .results import CrossValidation
from .study import read_study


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
    study = read_study(steps, X, y, groups, sample_weight, scoring, exact)
    runner = study.runner([cv], "Cross-validating" if progress else None)
    return runner.validate(study.chain, study.table, fit_on)
