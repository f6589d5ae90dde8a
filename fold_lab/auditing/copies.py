"""Held-out rows that repeat a training row, and whether chance can explain them."""

from typing import Any

import numpy as np
import pandas as pd

from .containers import codes_of

FIRST_LOOK = 100  # columns of a wide table


def repeated_rows(train: pd.DataFrame, valid: pd.DataFrame) -> tuple[tuple[Any, ...], ...]:
    """The copied rows, those equal by chance, and the columns that were ignored as mere ids."""
    step = train.shape[1] // FIRST_LOOK
    if step > 1 and not any(repeated_rows(train.iloc[:, ::step], valid.iloc[:, ::step])):
        return (), (), ()  # rows that differ in those columns are no copies
    both, cut = pd.concat([train, valid], ignore_index=True), len(train)
    repeated, copied = _compare(both, cut)
    single = _in_single_precision(both)
    if single is not both:
        copied |= _compare(single, cut)[1]
    ids = [name for name, column in both.items() if _is_like_an_id(column, cut)]
    ignored = []
    if 0 < len(ids) < both.shape[1]:
        without_ids = _compare(single.drop(columns=ids), cut)[1]
        ignored = ids if (without_ids & ~copied).any() else []
        copied |= without_ids
    rows = (tuple(np.flatnonzero(mask).tolist()) for mask in (copied, repeated & ~copied))
    return *rows, tuple(ignored)


def _compare(both: pd.DataFrame, cut: int) -> tuple[np.ndarray, np.ndarray]:
    """Which held-out rows equal a training row, and which of those look copied."""
    codes = np.column_stack([codes_of(column)[0] for _, column in both.items()])
    ids = _row_ids(codes)
    repeated = np.isin(ids[cut:], ids[:cut])
    if not (repeated.any() and _tells_rows_apart(both, codes, ids.max() + 1)):
        return repeated, np.zeros_like(repeated)
    # Rows of nothing but zeros and gaps coincide even among fine measurements.
    numbers = both[cut:].infer_objects().select_dtypes("number").astype(float).fillna(0)
    return repeated, repeated & (numbers.to_numpy().any(axis=1) | (numbers.shape[1] == 0))


def _in_single_precision(both: pd.DataFrame) -> pd.DataFrame:
    """With each column rounded to float32 in which only some of the values have been."""
    mixed = {}
    for name, column in both.items():
        if column.dtype.kind == "f":
            fits = _fits_float32(column)
            if not fits.all() and (fits & (column.fillna(0).to_numpy(float) % 2**-10 != 0)).any():
                mixed[name] = np.float32
    with np.errstate(over="ignore"):
        return both.astype(mixed) if mixed else both


def _fits_float32(column: pd.Series) -> np.ndarray:
    values = column.to_numpy(dtype=float, na_value=0)
    with np.errstate(over="ignore"):
        return np.asarray(values.astype(np.float32) == values)


def _is_like_an_id(column: pd.Series, cut: int) -> bool:
    """No measurement; and either unique on each side, or with no value on both sides."""
    if column.dtype.kind == "f" and (column.dropna() % 1).any():
        return False
    codes = codes_of(column)[0]
    train, valid = codes[:cut], codes[cut:]
    is_unique = all(len(np.unique(side)) == len(side) for side in (train, valid))
    return is_unique or not np.isin(valid, train).any()


def _row_ids(codes: np.ndarray) -> np.ndarray:
    return pd.factorize(np.array([row.tobytes() for row in codes], dtype=object))[0]


def _tells_rows_apart(both: pd.DataFrame, codes: np.ndarray, distinct: int) -> bool:
    """Whether the data is too detailed for rows to coincide by chance.

    Where whole rows coincide by chance, parts of rows coincide far more often. So it is if either
    half of the columns alone tells nearly all distinct rows apart, or if one precise column does.
    """
    if distinct < max(3, len(both) / 4):
        return False
    levels = codes.max(axis=0) + 1
    order = np.argsort(-levels, kind="stable")
    halves = codes[:, order[0::2]], codes[:, order[1::2]]
    if all(_row_ids(half).max() + 1 >= 0.9 * distinct for half in halves):
        return True
    finest = both.iloc[:, order[0]].dropna().infer_objects()
    if levels[order[0]] < 0.98 * distinct or distinct < len(both) / 2:
        return False
    if finest.dtype.kind == "f":
        # A float32 has few enough values that some coincide in a long column.
        if len(finest) > 2000 and _fits_float32(finest).all():
            return False
        return bool(np.mean([float(f"{v:.5g}") != v for v in finest[:200].tolist()]) > 0.5)
    return pd.api.types.infer_dtype(finest) == "string" and finest.str.len().median() >= 30
