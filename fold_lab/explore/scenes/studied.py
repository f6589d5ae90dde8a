"""What the scenes about choosing share: one data set, and axes that step through a list."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..._engine.numbers.arithmetic import Array, exact_number
from ...fold import Fold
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


def counting(name: str, last: int) -> Axis:
    return listing(name, range(1, last + 1))


def listing(name: str, values: Sequence[float]) -> Axis:
    """Its values are picked from a list, since there is nothing to draw between them."""
    exact = tuple(map(exact_number, values))
    return Axis(name, exact, tuple(map(label, exact)))
