"""Faults of the split itself, which no preprocessing can cause or repair."""

from typing import Any

import pandas as pd

from .containers import has_names
from .copies import repeated_rows
from .inputs import read
from .meanings import dates_in
from .reports import SplitCheck, some


def check_split(
    X_train: Any, X_valid: Any, groups_train: Any = None, groups_valid: Any = None
) -> SplitCheck:
    """Look for groups on both sides, copied rows, dates that interleave, and columns that differ.

    >>> check = check_split([61, 62, 45], [46, 70], ["p1", "p1", "p2"], ["p2", "p3"])
    >>> check.verdict, check.shared_groups
    ('leak', ('p2',))
    """
    train, valid = read(X_train, "X_train"), read(X_valid, "X_valid")
    shared = _shared_groups(groups_train, groups_valid, len(train), len(valid))
    mismatches = []
    if not (has_names(X_train) and has_names(X_valid)):
        if train.shape[1] != valid.shape[1]:
            counts = f"X_train has {train.shape[1]} column(s) and X_valid has {valid.shape[1]}."
            return SplitCheck(shared, (), (), (), (), (counts,), len(valid))
        valid = valid.set_axis(train.columns, axis=1)
    for role, one, other in ("X_train", train, valid), ("X_valid", valid, train):
        if only := one.columns.difference(other.columns, sort=False).tolist():
            mismatches.append(f"Only {role} has {some(only)}.")
    if not mismatches and not train.columns.equals(valid.columns):
        mismatches.append("The columns come in another order in X_valid.")
    common = train.columns.intersection(valid.columns, sort=False)
    train, valid = train[common], valid[common]
    mismatches += _other_types(train, valid)
    copied, equal, ids = repeated_rows(train, valid) if len(common) else ((), (), ())
    dates = _interleaved_dates(train, valid)
    index = _shared_index(train.index, valid.index) if shared is None else None
    return SplitCheck(shared, copied, equal, ids, dates, tuple(mismatches), len(valid), index)


def _shared_index(train: pd.Index, valid: pd.Index) -> Any:
    """The name of an index, such as "patient", that has a label on both sides."""
    is_named = train.name is not None and train.name == valid.name
    return train.name if is_named and train.dtype.kind != "M" and valid.isin(train).any() else None


def _interleaved_dates(train: pd.DataFrame, valid: pd.DataFrame) -> tuple[Any, ...]:
    """The columns or indexes of dates, unless one of them puts the held-out rows last."""
    interleaved = []
    for name, times in dates_in(train, valid):
        first, second = times[: len(train)], times[len(train) :]
        if times.nunique() > 1 and first.count() and second.count():
            if first.max() <= second.min():
                return ()
            interleaved.append(name)
    return tuple(dict.fromkeys(interleaved))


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
    for name, one, other in zip(train.columns, train.dtypes, valid.dtypes, strict=True):
        if one == other and one.kind != "O":
            continue
        a, b = train[name], valid[name]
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
