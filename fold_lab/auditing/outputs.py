"""Whatever `prepare` returns as a matrix of floats, and the first way in which two such differ."""

import zlib
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .containers import as_frame, codes_of

DOUBLE, SINGLE = 1e-6, 1e-4  # a smaller move than this share of a column's range is rounding
LAST_BITS = 16  # and so is a move of this many steps from one float to the next
MAX_SPARSE_COLUMNS = 128
MAX_SEARCHES = 100


class Move(NamedTuple):
    place: str
    before: Any
    after: Any


class Output:
    """One side of one call. Text becomes a checksum, so that one comparison serves every type."""

    def __init__(self, data: Any, single_precision: bool) -> None:
        self.projected = sparse.issparse(data) and data.shape[-1] > MAX_SPARSE_COLUMNS
        if self.projected:  # too wide to write out; a fixed random mixture feels any change
            self.table: Any = sparse.csr_array(data, dtype=float, copy=True)
            mixture = np.random.default_rng(0).normal(size=(data.shape[1], 8))
            self.values = np.nan_to_num(self.table @ mixture, nan=-1)
            self.names, self.index = pd.RangeIndex(data.shape[1]), pd.RangeIndex(data.shape[0])
            single_precision |= data.dtype == np.float32
        else:
            frame = as_frame(data)
            self.values, self.names, self.index = as_floats(frame), frame.columns, frame.index
            self.table = None if _is_numeric(frame) else frame  # kept only to quote its text
        self.single_precision = single_precision

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def tolerance(self) -> np.ndarray:
        """For each column. It follows the range, so that neither offset nor unit hides a move."""
        finite = np.where(np.isfinite(self.values), self.values, np.nan)
        low, high = (f.reduce(finite, axis=0, initial=np.nan) for f in (np.fmin, np.fmax))
        low, high = np.nan_to_num(low), np.nan_to_num(high)
        sample = self.values[:1000]
        with np.errstate(over="ignore"):
            fits = ((sample.astype(np.float32) == sample) | np.isnan(sample)).all(axis=0)
        whole = ~(np.nan_to_num(sample) % 1).any(axis=0)
        single = self.single_precision | (fits & ~whole)
        grain = np.where(single, np.finfo(np.float32).eps, np.finfo(float).eps)
        size = np.maximum(np.abs(low), np.abs(high))
        return np.where(single, SINGLE, DOUBLE) * (high - low) + LAST_BITS * grain * size

    @property
    def is_labelled(self) -> bool:
        """Whether its rows bear labels, as opposed to their mere positions."""
        return self.index.is_unique and not self.index.equals(pd.RangeIndex(len(self)))

    def row(self, i: int) -> list[Any]:
        if self.projected:
            return self.table[[i]].toarray()[0].tolist()
        if self.table is None:
            return self.values[i].tolist()
        cells = zip(self.table.iloc[[i]].astype(object).to_numpy()[0], self.values[i], strict=True)
        return [float(v) if _is_number(c) or np.isnan(v) else str(c) for c, v in cells]


def _is_number(entry: Any) -> bool:
    return isinstance(entry, Real | Decimal | np.bool_)


def _is_numeric(frame: pd.DataFrame) -> bool:
    return all(dtype.kind in "biuf" for dtype in set(frame.dtypes.tolist()))


def as_floats(frame: pd.DataFrame) -> np.ndarray:
    """Equal entries give equal floats, whatever the type of their columns."""
    if _is_numeric(frame):
        return frame.to_numpy(dtype=float, na_value=np.nan, copy=True)
    return np.column_stack([_column_floats(column.array) for _, column in frame.items()])


def _column_floats(column: Any) -> np.ndarray:
    if column.dtype.kind in "biuf":
        return column.to_numpy(dtype=float, na_value=np.nan)
    if column.dtype.kind in "mM":
        return np.where(column.isna(), np.nan, column.as_unit("us").asi8)
    codes, distinct = codes_of(column)
    return np.array([*map(_entry_float, distinct), np.nan])[codes]


def _entry_float(entry: Any) -> float:
    """The number that the entry would have in a column of its own type."""
    if isinstance(entry, pd.Timestamp | pd.Timedelta):
        return float(entry.as_unit("us").asm8.view("i8"))
    if _is_number(entry):
        return float(entry)
    # One gap turns a column of integers into floats, and so its text from "2" into "2.0".
    return zlib.crc32(ascii(str(entry).removesuffix(".0")).encode()) / 2**32


def apart(a: np.ndarray, b: np.ndarray, tolerance: Any) -> np.ndarray:
    """Which entries differ. A gap equals a gap."""
    with np.errstate(invalid="ignore", over="ignore"):
        return (np.abs(a - b) > tolerance) | (np.isnan(a) != np.isnan(b))


def moved(
    before: Output, after: Output, side: str, count: int | None = None, strictness: float = 1
) -> Move | None:
    """Compare row by row: all the rows, or the first `count`."""
    if move := _other_columns(before, after, side):
        return move
    a, b = before.values[:count], after.values[:count]
    if len(a) != len(b):
        return Move(f"the number of {side} rows", len(a), len(b))
    if np.array_equal(a.view(np.int64), b.view(np.int64)):  # as bits, so that gaps are equal
        return None
    rows = np.flatnonzero(apart(a, b, before.tolerance / strictness).any(axis=1))
    return cell_move(before, rows[0], after, rows[0], side) if len(rows) else None


def rows_moved(before: Output, after: Output, count: int | None = None) -> np.ndarray:
    """Which of the first `count` rows differ. With another shape, they all do."""
    a, b = before.values[:count], after.values[:count]
    if a.shape != b.shape:
        return np.ones(count or len(a), bool)
    return np.asarray(apart(a, b, before.tolerance).any(axis=1))


def moved_between(before: Output, old: np.ndarray, after: Output, new: np.ndarray) -> Move | None:
    """Compare these held-out rows of one output with those of another."""
    rows = np.flatnonzero(apart(before.values[old], after.values[new], before.tolerance).any(1))
    return cell_move(before, old[rows[0]], after, new[rows[0]], "held-out") if len(rows) else None


def cell_move(before: Output, i: int, after: Output, k: int, side: str) -> Move:
    """The first difference between row i of one output and row k of another."""
    old, new = before.row(i), after.row(k)
    if before.projected:
        j = int(np.abs(np.subtract(old, new)).argmax())
    else:
        differs = apart(before.values[i], after.values[k], before.tolerance)
        j = int(differs.argmax())
    label, name = before.index[[i]].tolist()[0], before.names[[j]].tolist()[0]
    return Move(f"{side} row {label}, column {name!r}", old[j], new[j])


def moved_in_any_order(before: Output, after: Output, side: str) -> Move | None:
    """As `moved`, but the same rows in another order are no move: a sort may break ties anyhow."""
    move = moved(before, after, side)
    if move and before.names.equals(after.names) and len(before) == len(after):
        if count_lost(before, after, any_one=True) or count_lost(after, before, any_one=True):
            return move
        a, b = (np.sort(output.values, axis=0) for output in (before, after))
        return move if apart(a, b, before.tolerance).any() else None  # as often as before?
    return move


def count_lost(before: Output, after: Output, any_one: bool = False) -> int:
    """At least so many rows of `before` are nowhere in `after`."""
    if not before.names.equals(after.names):
        return len(before)
    if any_one and len(before) and not _holds(after, before.values[0], before.tolerance):
        return 1  # the usual case, settled without hashing every row
    present = {row.tobytes() for row in after.values}
    doubtful = [row for row in before.values if row.tobytes() not in present]
    step = len(doubtful) // MAX_SEARCHES + 1
    return sum(not _holds(after, row, before.tolerance) for row in doubtful[::step])


def _holds(output: Output, row: np.ndarray, tolerance: np.ndarray) -> bool:
    candidates = np.flatnonzero(~apart(output.values[:, :3], row[:3], tolerance[:3]).any(axis=1))
    return bool((~apart(output.values[candidates], row, tolerance).any(axis=1)).any())


def _other_columns(before: Output, after: Output, side: str) -> Move | None:
    old, new = before.names, after.names
    if old.equals(new):
        return None
    gone, come = old[~old.isin(new)].tolist(), new[~new.isin(old)].tolist()
    if isinstance(old, pd.RangeIndex) or (len(old) != len(new) and not gone and not come):
        return Move(f"the number of {side} columns", len(old), len(new))
    if gone or come:
        states = ("present", "absent") if gone else ("absent", "present")
        return Move(f"{side} column {(gone or come)[0]!r}", *states)
    j = int(np.argmax(old != new))
    return Move(f"the name of {side} column {j}", str(old[j]), str(new[j]))
