"""What the scenes of a whole cross-validation share."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from .._engine.inputs.splits import deal
from .._engine.running.resampling import cross_validate
from .._engine.running.results import CrossValidation
from ..fold import Fold
from ..procedure import FitOn
from .drawing import Array
from .phrases import NOISE, denoised
from .scene import MAX_ROWS, Scene, require_size

FOLDS = 5
Turn = tuple[Array, Array]  # the training rows and the held-out rows, in one turn of the loop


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
        if self.y is None or self.table.training.is_batch:
            raise ValueError("This explorer takes one data set, with a response for each row.")
        require_size(self.n, "rows", *self.row_counts)

    @property
    def n(self) -> int:
        return self.table.training.row_count

    @cached_property
    def table(self) -> Fold:
        """The whole data set in decimals, on both sides."""
        return Fold(self.X, self.X, self.y, self.y, exact=False)

    def validated(self, steps: Any, cv: Any, side: FitOn = "train") -> CrossValidation:
        result = cross_validate(steps, self.X, self.y, cv, fit_on=side, progress=False)
        if result.errors is None:
            raise ValueError("There is no error to estimate. End the steps with a model.")
        y = np.asarray(self.table.y_train)
        size = NOISE * (y**2).max() if y.dtype == float else 0  # a perfect fit has no error at all
        return replace(result, errors=denoised(result.errors, size))


class StudyScene(TableScene):
    """A regression of y on complete columns, with its folds taken in the order of the rows."""

    row_counts = (10, 5000)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.table.training.foreign or self.table.training.has_gaps:
            raise ValueError("This explorer takes one table of numbers, with no missing value.")
        require_size(len(self.table.columns), "columns", 1, 20)


def dealt(x: Array, cv: Any) -> list[Turn]:
    folds = cross_validate([], x, cv=cv).folds
    return [(np.array(fold.train_rows), np.array(fold.valid_rows)) for fold in folds]


def turns(rows: Array, count: int) -> list[Turn]:
    """These rows are dealt in order into `count` folds, and each is held out in turn."""
    return [(rows[split.train], rows[split.valid]) for split in deal(len(rows), count)]
