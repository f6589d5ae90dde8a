"""Made-up rows. They are planned as `Picks`, and only then built in the caller's container."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, get_args

import narwhals as nw
import numpy as np
import pandas as pd

from .._engine.inputs.frames import is_other_frame
from .._engine.inputs.other_frames import as_narwhals
from .column import Column, Family
from .containers import like, like_narwhals
from .inputs import read_pair
from .reports import some

Picks = np.ndarray  # columns × rows: for each cell, a position in its `Column.values`

PARTS_PER_FAMILY = 4


class RowMaker:
    """Makes rows like those of X, or of y. Real rows are numbered from 0, training rows first."""

    def __init__(self, train: Any, valid: Any, letter: str) -> None:
        self.originals = train, valid
        self.frames = first, second = read_pair(train, valid, letter)
        self.names = second.columns
        self.train, self.valid = np.arange(len(first)), len(first) + np.arange(len(second))
        pairs = zip(first.items(), second.items(), strict=True)
        self.columns = [Column(a, b) for (_, a), (_, b) in pairs]
        self.every_column = np.arange(len(self.columns))
        self.single_precision = any(t.kind == "f" and t.itemsize < 8 for t in set(first.dtypes))

    def copies(self, rows: np.ndarray) -> Picks:
        return np.broadcast_to(rows.astype(np.int32), (len(self.columns), len(rows)))

    def filled(
        self, picks: Picks, value: str, columns: Iterable[int], rows: Any = slice(None)
    ) -> Picks:
        """That kind of value in these rows of each of these columns that can hold it."""
        picks = picks.copy()
        turns = np.arange(len(picks[0, rows]))
        for j in columns:
            if (choices := self.columns[j].picks.get(value)) is not None:
                picks[j, rows] = choices[turns % len(choices)]
        return picks

    def can_hold(self, value: str, columns: Iterable[int]) -> bool:
        return any(value in self.columns[j].picks for j in columns)

    def quantiles(self, shares: np.ndarray) -> Picks:
        """Each column's quantiles at shares in [0, 1). Columns take the rows of shares in turn."""
        orders = (column.picks["ordered"] for column in self.columns)
        picks = [o[(shares[j % len(shares)] * len(o)).astype(int)] for j, o in enumerate(orders)]
        return np.array(picks, dtype=np.int32)

    def gaps(self, picks: Picks) -> np.ndarray:
        return np.array([c.is_gap[cells] for c, cells in zip(self.columns, picks, strict=True)])

    def with_gaps(self) -> np.ndarray:
        return np.flatnonzero([column.has_gaps for column in self.columns])

    def of_family(self, family: Family) -> np.ndarray:
        return np.flatnonzero([column.family == family for column in self.columns])

    def parts(self) -> list[np.ndarray]:
        """A few sets of like columns, so that one column's refusal does not shield the others."""
        alike = map(self.of_family, get_args(Family))
        return [p for js in alike for p in np.array_split(js, PARTS_PER_FAMILY) if len(p)]

    def named(self, columns: Any) -> str:
        names = self.names[list(columns)].tolist()
        return f"column{'' if len(names) == 1 else 's'} {some(names)}"

    def build(self, picks: Picks, index: pd.Index) -> Any:
        original = self.originals[1]
        if self._native_values is None:
            cells = zip(self.columns, picks, strict=True)
            columns = [column.values.take(rows) for column, rows in cells]
            return like(original, columns, self.names, index.copy(deep=True))
        pairs = zip(self._native_values, picks, strict=True)
        return like_narwhals(original, nw.from_dict({v.name: v[rows] for v, rows in pairs}))

    @cached_property
    def _native_values(self) -> list[nw.Series[Any]] | None:
        """For polars and the like, `Column.values` in their own types: a null stays a null."""
        if not all(map(is_other_frame, self.originals)):
            return None
        train, valid = map(as_narwhals, self.originals)
        if len(train.columns) == 1:  # the names of two series need not agree
            train = train.rename({train.columns[0]: valid.columns[0]})
        pairs = zip(valid.columns, self.columns, strict=True)
        return [_joined(train[name], valid[name], column.novel) for name, column in pairs]


def _joined(train: nw.Series[Any], valid: nw.Series[Any], novel: list[Any]) -> nw.Series[Any]:
    dtype = train.dtype if valid.null_count() == len(valid) else valid.dtype
    parts = [side if side.dtype == dtype else side.cast(dtype) for side in (train, valid)]
    entries = [None if pd.isna(entry) else entry for entry in novel]
    if dtype == nw.Date:
        entries = [entry and entry.date() for entry in entries]
    # Values that the type has no room for, such as a huge decimal, give way to a real one.
    try:
        parts.append(nw.new_series(valid.name, entries, dtype, backend=valid.implementation))
    except Exception:
        parts.append(parts[0][[0] * len(entries)])
    return nw.concat([part.to_frame() for part in parts])[:, 0]
