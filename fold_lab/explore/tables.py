"""What the scenes of a whole cross-validation share."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from .._engine.running.resampling import cross_validate
from .._engine.running.results import CrossValidation
from ..fold import Fold
from ..procedure import FitOn
from .drawing import Array
from .scene import MAX_ROWS, Scene, require_size

FOLDS = 5


def given_or(example: Callable[[], tuple[Any, Any]], X: Any, y: Any) -> tuple[Any, Any]:
    if (X is None) != (y is None):
        raise ValueError("Give both X and y, or neither for the example.")
    return example() if X is None else (X, y)


class TableScene(Scene):
    """A whole data set, which the scene deals into folds."""

    X: Any
    y: Any

    row_counts: ClassVar[tuple[int, int]] = (2, MAX_ROWS)  # the least and the most

    def __post_init__(self) -> None:
        if np.ndim(self.y) != 1:
            raise ValueError("This explorer takes one response, with a value for each row.")
        require_size(len(self.y), "rows", *self.row_counts)

    def validated(self, steps: Any, cv: Any, side: FitOn = "train") -> CrossValidation:
        result = cross_validate(steps, self.X, self.y, cv, fit_on=side, progress=False)
        if result.errors is None:
            raise ValueError("There is no error to estimate. End the steps with a model.")
        return result

    def fold_errors(self, steps: Any, cv: Any, side: FitOn = "train") -> Array:
        return np.asarray(self.validated(steps, cv, side).errors)


class StudyScene(TableScene):
    """A regression of y on complete columns, with its folds taken in the order of the rows."""

    row_counts = (10, 5000)

    def __post_init__(self) -> None:
        super().__post_init__()
        x = self.table.train
        if self.table.training.foreign or x.ndim != 2 or np.isnan(x).any():
            raise ValueError("This explorer takes one table of numbers, with no missing value.")
        require_size(len(self.table.columns), "columns", 1, 20)

    @cached_property
    def table(self) -> Fold:
        """The whole data set, on both sides."""
        return Fold(self.X, self.X, self.y, self.y, exact=False)


def turns(folds: Sequence[Array], count: int | None = None) -> list[tuple[Array, Array]]:
    """The training and held-out rows, with each fold held out in turn: or the first `count`."""
    rows, ends = np.concatenate(folds), np.cumsum([0, *map(len, folds[:count])]).tolist()
    return [(np.concatenate([rows[:i], rows[j:]]), rows[i:j]) for i, j in pairwise(ends)]
