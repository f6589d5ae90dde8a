"""Faults of the split itself, which no preprocessing can cause or repair."""

from typing import Any

import numpy as np
import pandas as pd

from .containers import codes_of, has_names, read
from .reports import SplitCheck, some


def check(X_train: Any, X_valid: Any, groups_train: Any, groups_valid: Any) -> SplitCheck:
    train, valid = read(X_train, "X_train"), read(X_valid, "X_valid")
    shared = _shared_groups(groups_train, groups_valid, len(train), len(valid))
    mismatches = []
    if not (has_names(X_train) and has_names(X_valid)):
        if train.shape[1] != valid.shape[1]:
            counts = f"X_train has {train.shape[1]} column(s) and X_valid has {valid.shape[1]}."
            return SplitCheck(shared, (), (), (counts,), False, len(valid))
        valid = valid.set_axis(train.columns, axis=1)
    for role, one, other in ("X_train", train, valid), ("X_valid", valid, train):
        if only := one.columns.difference(other.columns, sort=False).tolist():
            mismatches.append(f"Only {role} has {some(only)}.")
    whole = not mismatches
    if whole and not train.columns.equals(valid.columns):
        mismatches.append("The columns come in another order in X_valid.")
    common = train.columns.intersection(valid.columns, sort=False)
    train, valid = train[common], valid[common]
    mismatches += _other_types(train, valid)
    copied, equal = _repeated_rows(train, valid) if len(common) else ((), ())
    return SplitCheck(shared, copied, equal, tuple(mismatches), len(common) > 0, len(valid))


def _shared_groups(train: Any, valid: Any, *row_counts: int) -> tuple[Any, ...] | None:
    if train is None and valid is None:
        return None
    if train is None or valid is None:
        raise ValueError("Only one side has groups. Give both groups_train and groups_valid.")
    sides = []
    for role, groups, count in zip(("train", "valid"), (train, valid), row_counts, strict=True):
        frame = read(groups, f"groups_{role}")
        if len(frame) != count:
            raise ValueError(
                f"X_{role} has {count} row(s) and groups_{role} has {len(frame)}. "
                "Give one group for each row."
            )
        if frame.isna().any(axis=None):
            raise ValueError(f"groups_{role} has gaps. Give a row with no group one of its own.")
        keys = frame.drop_duplicates().itertuples(index=False, name=None)
        sides.append([key if len(key) > 1 else key[0] for key in keys])
    if len({isinstance(side[0], str) for side in sides}) > 1 and all(
        len(set(map(type, side))) == 1 for side in sides
    ):
        raise ValueError("The groups are text on one side only. Give both sides the same type.")
    seen = set(sides[0])
    return tuple(group for group in sides[1] if group in seen)


def _holds(column: pd.Series) -> str | None:
    if column.isna().all():
        return None
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.categories
    kind = pd.api.types.infer_dtype(column)
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "boolean"):
        return "numbers"
    return "dates" if kind.startswith("date") else "text" if kind == "string" else None


def _other_types(train: pd.DataFrame, valid: pd.DataFrame) -> list[str]:
    faults: dict[str, list[Any]] = {}
    for (name, a), (_, b) in zip(train.items(), valid.items(), strict=True):
        if a.dtype == b.dtype and a.dtype.kind != "O":
            continue
        first, second = _holds(a), _holds(b)
        if first and second and first != second:
            fault = f"X_train has {first} and X_valid has {second} in"
        elif a.dtype.name == b.dtype.name == "category" and not a.cat.categories.equals(
            b.cat.categories
        ):
            fault = "The sides declare other categories, so their codes differ, in"
        else:
            continue
        faults.setdefault(fault, []).append(name)
    return [f"{fault} {some(names)}." for fault, names in faults.items()]


def _repeated_rows(
    train: pd.DataFrame, valid: pd.DataFrame
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Held-out rows that equal a training row: those that look copied, and the rest."""
    both = pd.concat([train, valid], ignore_index=True)
    codes = np.column_stack([codes_of(column)[0] for _, column in both.items()])
    ids = _row_ids(codes)
    repeated = np.isin(ids[len(train) :], ids[: len(train)])
    copied = np.zeros_like(repeated)
    if repeated.any() and _tells_rows_apart(both, codes, ids.max() + 1):
        # Rows of nothing but zeros and gaps coincide even among fine measurements.
        numbers = valid.infer_objects().select_dtypes("number").astype(float).fillna(0)
        copied = repeated & (numbers.to_numpy().any(axis=1) | (numbers.shape[1] == 0))
    return tuple(np.flatnonzero(copied).tolist()), tuple(
        np.flatnonzero(repeated & ~copied).tolist()
    )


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
        return bool(np.mean([float(f"{v:.5g}") != v for v in finest[:200].tolist()]) > 0.5)
    return _holds(finest) == "text" and finest.str.len().median() >= 30
