"""Reading and checking what the caller hands over."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import pandas as pd

from .containers import as_frame, has_names
from .reports import some

CONTRACT = "prepare(X_train, X_valid, y_train, y_valid) that returns (Z_train, Z_valid)"


class Sides(NamedTuple):
    """The function's arguments, in the caller's own containers."""

    X_train: Any
    X_valid: Any
    y_train: Any
    y_valid: Any


def read(data: Any, role: str) -> pd.DataFrame:
    """The caller's input as a frame, or an error that says what is wrong with it."""
    try:
        frame = as_frame(data)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{role} is not a table of rows ({error}). "
            "Give a DataFrame, a Series, an array or a list of rows of equal length."
        ) from None
    if 0 in frame.shape:
        empty = "columns" if len(frame) else "rows"
        raise ValueError(f"{role} has no {empty}. Give it at least one.")
    if frame.columns.has_duplicates:
        name = frame.columns[frame.columns.duplicated()].tolist()[0]
        raise ValueError(f"Column {name!r} appears twice in {role}. Rename or drop one.")
    return frame


def read_pair(train: Any, valid: Any, letter: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both sides of X or of y, with the held-out side's columns in its order."""
    first, second = read(train, f"{letter}_train"), read(valid, f"{letter}_valid")
    if has_names(train) and has_names(valid):
        if odd := first.columns.symmetric_difference(second.columns, sort=False).tolist():
            raise ValueError(
                f"Only one of {letter}_train and {letter}_valid has {some(odd)}. "
                "Give both the same columns."
            )
        return first[second.columns], second
    if first.shape[1] != second.shape[1]:
        raise ValueError(
            f"{letter}_train has {first.shape[1]} column(s) and {letter}_valid has "
            f"{second.shape[1]}. Give both the same columns. One row is [[1, 2]]."
        )
    return first.set_axis(second.columns, axis=1), second


def require_a_label_for_each_row(sides: Sides) -> None:
    if sides.y_valid is None:
        return
    if sides.y_train is None:
        raise ValueError("y_valid was given without y_train. Give both, or neither.")
    for side, X, y in zip(("train", "valid"), sides[:2], sides[2:], strict=True):
        rows, labels = len(read(X, f"X_{side}")), len(read(y, f"y_{side}"))
        if rows != labels:
            raise ValueError(
                f"X_{side} has {rows} row(s) and y_{side} has {labels}. Give one label for "
                "each row. The order is X_train, X_valid, y_train, y_valid."
            )


def read_names(trust: Any) -> list[str]:
    names = [trust] if isinstance(trust, str) else trust
    if not (isinstance(names, list | tuple | set) and all(isinstance(n, str) for n in names)):
        raise ValueError('trust takes the names of variables, in quotes: trust=["rates"].')
    return list(names)


def count_arguments(prepare: Callable[..., Any], has_labels: bool) -> int:
    """Four, or two for a function of the predictors alone."""
    if not callable(prepare):
        raise ValueError(
            f"The first argument is of type {type(prepare).__name__}. Wrap it in a function "
            f"{CONTRACT}."
        )
    signature = inspect.signature(prepare)
    open_ended = any(p.kind is p.VAR_POSITIONAL for p in signature.parameters.values())
    for count in (4, 2) if has_labels or open_ended else (2, 4):
        with suppress(TypeError):
            signature.bind(*range(count))
            return count
    raise ValueError(f"The function takes {signature}. Give a function {CONTRACT}.")
