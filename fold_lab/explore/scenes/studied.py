"""What the scenes about choosing share: one data set, and axes that step through a list."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from ..._engine.numbers.arithmetic import Array, exact_number
from ..._engine.running.resampling import cross_validate
from ...fold import Fold
from ...procedure import FitOn
from ..lattice import Axis, label
from ..scene import Scene

FOLDS, LEAST_ROWS, MOST_ROWS, MOST_COLUMNS = 5, 10, 5000, 20


@dataclass(frozen=True)
class StudyScene(Scene):
    """A regression of y on X, with its folds taken in the order of the rows."""

    X: Any = field(repr=False)
    y: Any = field(repr=False)

    def __post_init__(self) -> None:
        x = self.table.train
        if self.table.training.foreign or x.ndim != 2 or np.isnan(x).any():
            raise ValueError("This explorer takes one table of numbers, with no missing value.")
        if not LEAST_ROWS <= len(x) <= MOST_ROWS or x.shape[1] > MOST_COLUMNS:
            raise ValueError(
                f"This table has {len(x)} rows and {x.shape[1]} columns. The explorer draws "
                f"{LEAST_ROWS} to {MOST_ROWS} rows, and up to {MOST_COLUMNS} columns."
            )

    @cached_property
    def table(self) -> Fold:
        """The whole data set, on both sides."""
        return Fold(self.X, self.X, self.y, self.y, exact=False)

    @cached_property
    def held_out(self) -> list[Array]:
        return np.array_split(np.arange(len(self.table.train)), FOLDS)


@dataclass(frozen=True)
class Repeated(Scene):
    """One procedure and one data set, cross-validated under many deals of the rows."""

    steps: Any
    X: Any = field(repr=False)
    y: Any = field(repr=False)

    row_counts: ClassVar[range]

    def __post_init__(self) -> None:
        if np.ndim(self.y) != 1 or len(self.y) not in self.row_counts:
            least, most = self.row_counts[0], self.row_counts[-1]
            raise ValueError(f"This explorer takes one response, with {least} to {most} values.")

    def fold_errors(
        self, deals: Sequence[list[Array]], side: FitOn = "train", turns: int | None = None
    ) -> Array:
        """For each deal, the error of each fold, or of its first `turns` folds."""
        pairs = []
        for folds in deals:
            rows = np.concatenate(folds)
            ends = np.cumsum([0, *map(len, folds[:turns])])
            pairs += [(np.concatenate([rows[:i], rows[j:]]), rows[i:j]) for i, j in pairwise(ends)]
        result = cross_validate(self.steps, self.X, self.y, pairs, fit_on=side, progress=False)
        if result.errors is None:
            raise ValueError("There is no error to estimate. End the steps with a model.")
        return result.errors.reshape(len(deals), -1)


def counting(name: str, last: int) -> Axis:
    return listing(name, range(1, last + 1))


def listing(name: str, values: Sequence[float]) -> Axis:
    """Its values are picked from a list, since there is nothing to draw between them."""
    exact = tuple(map(exact_number, values))
    return Axis(name, exact, tuple(map(label, exact)))
