"""Finding the function's own rows in a table that it reads from outside."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..outputs import as_floats

MAX_COMPARED = 12  # columns: more than enough to tell rows apart


class Known:
    """The function's own rows, training rows first: the columns of X, then those of y."""

    def __init__(self, x: tuple[pd.DataFrame, ...], y: tuple[pd.DataFrame, ...]) -> None:
        self.x, self._y = x, y
        self.train_count, self.x_width = x[0].shape
        self.index = x[0].index.append(x[1].index)

    @cached_property
    def values(self) -> np.ndarray:
        return np.hstack([comparable(pd.concat(pair)) for pair in (self.x, self._y) if pair])


class Location(NamedTuple):
    rows: np.ndarray  # where the table has each known row, or −1
    columns: np.ndarray  # for each of the table's columns, the known column that it equals, or −1
    is_whole: bool  # it has the training rows or all rows, with all of X or none of it


def comparable(frame: pd.DataFrame) -> np.ndarray:
    """As floats among which a gap equals a gap."""
    values = as_floats(frame)
    return np.where(np.isnan(values), -np.inf, values + 0.0)


def locate(table: pd.DataFrame, known: Known) -> Location | None:
    """The first way to line the rows up in which some column is ours, entry for entry."""
    values, cut = comparable(table), known.train_count
    for rows in _alignments(table, values, known):
        found = rows >= 0
        if found.sum() < min(8, cut, max(2, len(rows) - cut)):
            continue
        ours, theirs = known.values.T.compress(found, 1), values.T.take(rows[found], 1)
        columns = _places(theirs, ours)
        if any(_varies(ours[j]) for j in columns if j >= 0):
            has = _places(ours[: known.x_width], theirs) >= 0
            is_whole = found[:cut].all() and found.sum() in (cut, len(rows))
            return Location(rows, columns, bool(is_whole and has.all() == has.any()))
    return None


def _places(columns: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Where each column is among the others, or −1."""
    place = {column.tobytes(): k for k, column in reversed(list(enumerate(among)))}
    return np.array([place.get(column.tobytes(), -1) for column in columns])


def _alignments(table: pd.DataFrame, values: np.ndarray, known: Known) -> Iterator[np.ndarray]:
    """By labels, which in an array are positions; in order; and by the rows' values."""
    total, cut, index = len(known.index), known.train_count, known.index
    if index.is_unique and table.index.is_unique and table.index.nlevels == index.nlevels:
        yield table.index.get_indexer(index)
    for start, stop in (0, total), (0, cut), (cut, total):
        if len(table) == stop - start:
            yield np.r_[[-1] * start, : len(table), [-1] * (total - stop)].astype(int)
    if len(table) == total:  # columns with the same contents, or else with the same names
        places = _places(np.sort(known.values.T), np.sort(values.T))
    else:
        places = table.columns.get_indexer(known.x[0].columns)
    if len(table) >= total and len(ours := np.flatnonzero(places >= 0)[:MAX_COMPARED]):
        both = pd.DataFrame(np.vstack([known.values[:, ours], values[:, places[ours]]]))
        ids = both.groupby(list(both.columns), sort=False).ngroup()
        # Equal rows cannot be told apart, so they count as not found.
        wanted, present = (side.drop_duplicates(keep=False) for side in (ids[:total], ids[total:]))
        rows = wanted.map(pd.Series(present.index - total, present)).reindex(range(total))
        if rows.count() >= 0.9 * total:
            yield rows.fillna(-1).to_numpy(int)


def _varies(column: np.ndarray) -> bool:
    """Enough that it would not agree with another column by chance."""
    commonest = np.unique(column, return_counts=True)[1].max()
    return bool(len(column) - commonest >= min(5, len(column) // 2))


def holds_other_cases(table: pd.DataFrame, known: Known) -> bool:
    """More rows like ours, as a reference is: X's columns by name, in the same types and units.

    A summary would be shorter, and a transformed copy would rise and fall with our rows.
    """
    train, ours = known.x[0], pd.concat(known.x)
    has_names = all(isinstance(name, str) for name in ours) and known.index.is_unique
    if not (has_names and ours.columns.isin(table.columns).all() and len(table) >= len(train)):
        return False
    table = table[ours.columns]
    if [t.kind for t in table.dtypes] != [t.kind for t in ours.dtypes] or not table.index.is_unique:
        return False
    rows = {row.tobytes() for row in comparable(ours)}
    if any(row.tobytes() in rows for row in comparable(table)):
        return False
    table, ours = (side.select_dtypes("number").astype(float) for side in (table, ours))
    in_order = [side.reset_index(drop=True) for side in (table, ours)]
    in_step = any((a.corrwith(b).abs() > 0.5).any() for a, b in ((table, ours), in_order))
    return bool(table.median().between(ours.min(), ours.max()).all()) and not in_step
