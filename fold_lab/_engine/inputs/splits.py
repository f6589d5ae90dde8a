"""Which rows each fold holds out, checked before anything is fitted."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from copy import copy
from inspect import signature
from itertools import pairwise
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ..numbers.arithmetic import Array, has_gap, to_float
from .forward import ForwardInTime
from .intake import require_same_order
from .options import require_count
from .table import Table

MAX_ORDERED_ROWS = 500_000  # where order has no effect, only so many training rows are kept in it


class Split(NamedTuple):
    """Training rows are all the others, unless they are `listed`, or `marked` by one bit each."""

    row_count: int
    train_count: int
    valid: Array
    listed: Array | None = None
    marked: Array | None = None

    @property
    def train(self) -> Array:
        if self.listed is not None:
            return self.listed
        if self.marked is not None:
            return np.flatnonzero(np.unpackbits(self.marked))
        held_out = np.zeros(self.row_count, dtype=bool)
        held_out[self.valid] = True
        return (~held_out).nonzero()[0]


class Bundle(NamedTuple):
    """Splits of one size. Their rows are stacked, so that they can go through the loop together."""

    train: Array
    valid: Array


def deal(n: int, count: int) -> list[Split]:
    """That many folds of n rows, in order. Where they cannot be equal, the first are longer."""
    size, longer = divmod(n, count)
    rows, starts = np.arange(n), [k * size + min(k, longer) for k in range(count + 1)]
    return [Split(n, n - (end - start), rows[start:end]) for start, end in pairwise(starts)]


def make_splits(
    cv: Any, table: Table, stratify: bool, X: Any = None, built_in: bool = False
) -> list[Split]:
    """A splitter is shown X, if that is given, and otherwise the table. If all the steps are
    `built_in`, the order of the training rows has no effect."""
    n, codes = table.row_count, _group_codes(table)
    cv = 5 if cv is None else cv
    if isinstance(cv, type):
        raise ValueError(f"cv is the class {cv.__name__}. Call it: cv={cv.__name__}().")
    if isinstance(cv, Integral | str):
        count = _fold_count(cv, n, codes)
        stratify = stratify and _can_stratify(table) and cv != "loo"
        if codes is None and not stratify:
            return deal(n, count)
        cv = _k_fold_splitter(codes is not None, stratify)(count)
    if isinstance(cv, ForwardInTime):
        cv.require_rows(X, n)
    if hasattr(cv, "split"):
        cv = _ask_splitter(cv, table, X)
    if not isinstance(cv, Iterable):
        raise ValueError(f'cv is {cv!r}. Use a count, "loo", a splitter, or (train, valid) pairs.')
    splits = []
    for number, pair in enumerate(cv, start=1):
        train, valid = _checked(pair, f"Fold {number}", table, codes, X)
        splits.append(_compact(n, train, valid, not built_in or number * n <= MAX_ORDERED_ROWS))
    if not splits:
        raise ValueError("cv holds no folds. A generator can be used only once: pass a list.")
    return splits


def reshuffled(cv: Any, repeats: int, table: Table, stratify: bool) -> list[Any]:
    """The same kind of folds, dealt afresh for each repeat. A single one leaves `cv` as it is."""
    require_count("repeats", repeats)
    if repeats == 1 or isinstance(cv, type):  # a class is refused with the other bad splits
        return [cv]
    if isinstance(cv, Integral):
        cv = _k_fold_splitter(table.groups is not None, stratify and _can_stratify(table))(cv)
    is_splitter = hasattr(cv, "split") and not isinstance(cv, str)
    if not is_splitter or "random_state" not in signature(type(cv)).parameters:
        raise ValueError(
            "These folds are fixed, so they cannot be reshuffled. Leave repeats at 1, or pass a "
            "count or a splitter such as KFold as cv."
        )
    first_seed = int(cv.random_state) if isinstance(cv.random_state, Integral) else 0
    splitters = [copy(cv) for _ in range(repeats)]
    for seed, splitter in enumerate(splitters, start=first_seed):
        splitter.shuffle, splitter.random_state = True, seed
    return splitters


def _k_fold_splitter(grouped: bool, stratified: bool) -> type:
    from sklearn import model_selection as ms

    if grouped:
        return ms.StratifiedGroupKFold if stratified else ms.GroupKFold
    return ms.StratifiedKFold if stratified else ms.KFold


def _can_stratify(table: Table) -> bool:
    """Data sets in a batch share their folds, so they must share their labels too."""
    y = table.y
    if y is None or (y.ndim > 1 and (y != y[0]).any()):
        return False
    return table.has_text_labels or bool((to_float(y) % 1 == 0).all())


def _group_codes(table: Table) -> Array | None:
    if table.groups is None:
        return None
    if table.groups.dtype == float and has_gap(table.groups):
        raise ValueError(
            "A sampler has made new rows that belong to no group, so they cannot be split by "
            "group. Use a sampler that copies rows, such as RandomOverSampler."
        )
    return np.unique(table.groups).searchsorted(table.groups)


def _fold_count(cv: Any, n: int, codes: Array | None) -> int:
    units, kind = (n, "rows") if codes is None else (int(codes.max()) + 1, "groups")
    if isinstance(cv, str) and cv != "loo":
        raise ValueError(f'cv is {cv!r}. The only word it takes is "loo", for leave-one-out.')
    count = units if isinstance(cv, str) else int(cv)
    if not 2 <= count <= units:
        raise ValueError(
            f"Cannot make {count} folds from {units} {kind}. "
            f"Use at least 2 folds, and no more than there are {kind}."
        )
    return count


def _ask_splitter(splitter: Any, table: Table, X: Any) -> Iterable[Any]:
    y = table.y
    if y is not None and y.ndim > 1:
        if "Stratified" in type(splitter).__name__ and not _can_stratify(table):
            raise ValueError("A batch shares one split, so it cannot be stratified on differing y.")
        y = y[0]
    if table.given_y is not None:
        y = table.given_y
    elif y is not None:
        y = to_float(y)
    if not hasattr(X, "shape") or table.is_batch:
        X = table.x[0] if table.is_batch else table.x
    with numpy_seeded(table.is_seeded):
        yield from splitter.split(X, y, table.groups)


@contextmanager
def numpy_seeded(wanted: bool) -> Iterator[None]:
    """For what shuffles and was given no seed. The user's own random numbers go on as before."""
    with ExitStack() as undo:
        if wanted:
            undo.callback(np.random.set_state, np.random.get_state())
            np.random.seed(0)
        yield


def _checked(pair: Any, name: str, table: Table, codes: Any, X: Any) -> tuple[Array, Array]:
    if not isinstance(pair, Iterable) or len(sides := list(pair)) != 2:
        raise ValueError(f"{name} in cv is not a pair (train, valid). For groups, write groups=.")
    train, valid = (_row_numbers(side, name, table.row_count, X) for side in sides)
    times_held_out = np.bincount(valid, minlength=table.row_count)
    if (both := train[times_held_out[train] > 0]).size:
        raise ValueError(f"{name} has row {both[0]} on both sides. Keep it on one.")
    if times_held_out.max() > 1:
        raise ValueError(f"{name} holds a row out twice. List each validation row once.")
    if codes is not None and table.groups is not None:
        trained = np.bincount(codes[train], minlength=table.row_count) > 0
        if (both := valid[trained[codes[valid]]]).size:
            shared = np.unique(table.groups[both])
            raise ValueError(
                f"{name} has group {shared[0].item()!r} on both sides ({shared.size} such in "
                "all). Split by group: pass a count as cv, or a splitter such as GroupKFold. To "
                "predict the same groups at a later time, leave groups out."
            )
    return train, valid


def _row_numbers(side: Any, name: str, n: int, X: Any) -> Array:
    rows = np.array(side, ndmin=1)
    if rows.dtype == bool and rows.shape == (n,):
        require_same_order(X, side, "mask")
        rows = np.flatnonzero(rows)
    if rows.size == 0:
        raise ValueError(f"{name} has an empty side. Give each side at least one row.")
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n:
        raise ValueError(f"{name} must list rows by position, from 0 to {n - 1}.")
    return rows.astype(np.int32)


def _compact(n: int, train: Array, valid: Array, keep_order: bool) -> Split:
    """Stored so that many folds need not take more memory than the data."""
    times_used = np.bincount(train, minlength=n)
    if times_used.max() > 1 or (keep_order and not (train[1:] > train[:-1]).all()):
        return Split(n, len(train), valid, listed=train)
    marked = None if len(train) + len(valid) == n else np.packbits(times_used)
    return Split(n, len(train), valid, marked=marked)
