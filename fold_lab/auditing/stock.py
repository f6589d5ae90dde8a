"""Made-up held-out rows. A recipe gives each cell a position in its column's palette."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, get_args

import numpy as np

from .containers import has_names, like, new_labels, read
from .palette import Family, Palette
from .reports import some

Recipe = np.ndarray  # columns × rows

PARTS_PER_FAMILY = 4


class Stock:
    """Both sides of X, or of y. Rows are numbered from 0, training rows first."""

    def __init__(self, train: Any, valid: Any, letter: str) -> None:
        first, second = read(train, f"{letter}_train"), read(valid, f"{letter}_valid")
        if has_names(train) and has_names(valid):
            if odd := first.columns.symmetric_difference(second.columns, sort=False).tolist():
                raise ValueError(
                    f"Only one of {letter}_train and {letter}_valid has {some(odd)}. "
                    "Give both the same columns."
                )
            first = first[second.columns]
        elif first.shape[1] != second.shape[1]:
            raise ValueError(
                f"{letter}_train has {first.shape[1]} column(s) and {letter}_valid has "
                f"{second.shape[1]}. Give both the same columns. One row is [[1, 2]]."
            )
        self.original, self.names = valid, second.columns
        self.indexes = first.index, second.index
        self.train, self.valid = np.arange(len(first)), len(first) + np.arange(len(second))
        pairs = zip(first.items(), second.items(), strict=True)
        self.palettes = [Palette(a, b) for (_, a), (_, b) in pairs]
        self.columns = np.arange(len(self.palettes))
        self.single_precision = any(t.kind == "f" and t.itemsize < 8 for t in set(first.dtypes))

    def rows(self, numbers: np.ndarray) -> Recipe:
        """Copies of whole rows."""
        return np.broadcast_to(numbers.astype(np.int32), (len(self.palettes), len(numbers)))

    def filled(self, recipe: Recipe, value: str, columns: Iterable[int], start: int = 0) -> Recipe:
        """From row `start` on, that kind of value in each of these columns that can hold it."""
        recipe = recipe.copy()
        turns = np.arange(recipe.shape[1] - start)
        for j in columns:
            if (picks := self.palettes[j].picks.get(value)) is not None:
                recipe[j, start:] = picks[turns % len(picks)]
        return recipe

    def ranked(self, shares: np.ndarray) -> Recipe:
        """Each column's quantiles at shares in [0, 1). Columns take the rows of shares in turn."""
        orders = (palette.picks["ordered"] for palette in self.palettes)
        picks = [o[(shares[j % len(shares)] * len(o)).astype(int)] for j, o in enumerate(orders)]
        return np.array(picks, dtype=np.int32)

    @cached_property
    def clocks(self) -> list[int]:
        """The columns of dates in which every held-out row is later than every training row."""
        return [
            j
            for j, p in enumerate(self.palettes)
            if p.values.dtype.kind == "M"
            and "far above" in p.picks
            and p.values[self.train].max() < p.values[self.valid].min()
        ]

    def in_time_order(self, recipe: Recipe) -> Recipe:
        """The real rows keep their dates, and added rows come after them. Otherwise a sound
        function that sorts by date and looks back would seem to leak."""
        recipe, count = recipe.copy() if self.clocks else recipe, len(self.valid)
        for j in self.clocks:
            picks = self.palettes[j].picks
            far = picks["far above"]
            recipe[j, :count] = self.valid
            added = recipe[j, count:]
            recipe[j, count:] = np.where(np.isin(added, far[1:]), added, far[0])
            recipe[j, count : count + 1] = picks["just above"]
        return recipe

    def gaps(self, recipe: Recipe) -> np.ndarray:
        return np.array([p.is_gap[picks] for p, picks in zip(self.palettes, recipe, strict=True)])

    def gappy(self) -> np.ndarray:
        return np.flatnonzero([palette.has_gaps for palette in self.palettes])

    def of_family(self, family: Family) -> np.ndarray:
        return np.flatnonzero([palette.family == family for palette in self.palettes])

    def parts(self) -> list[np.ndarray]:
        """A few sets of like columns, so that one column's refusal does not shield the others."""
        alike = map(self.of_family, get_args(Family))
        return [p for js in alike for p in np.array_split(js, PARTS_PER_FAMILY) if len(p)]

    def named(self, columns: np.ndarray) -> str:
        return f"column{'s' * (len(columns) > 1)} {some(self.names[columns].tolist())}"

    def build(self, recipe: Recipe, fresh_labels: bool) -> Any:
        """The rows, in the caller's kind of container. Added rows get new labels or reuse old."""
        columns = [p.values.take(picks) for p, picks in zip(self.palettes, recipe, strict=True)]
        index, count = self.indexes[1], recipe.shape[1]
        if count > len(index) and fresh_labels:
            index = index.append(new_labels(*self.indexes, count - len(index)))
        elif count != len(index):
            index = index[np.arange(count) % len(index)]
        return like(self.original, columns, self.names, index.copy(deep=True))
