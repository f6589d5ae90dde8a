"""Whatever holds the numbers becomes an array of them, or an error that says where it failed."""

import re
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from ..numbers.arithmetic import Array, exact_number, to_float
from ..numbers.budget import TooHard

MAX_EXACT_VALUES = 2_000
MAX_FLOAT = 1e150  # its square must still be a float

Place = Callable[[tuple[int, ...]], str]  # names an entry, for an error message


def is_gap(entry: Any) -> bool:
    pandas = sys.modules.get("pandas")  # pd.NA can only be here if pandas is
    if entry is None or entry is sp.nan or (pandas and entry is pandas.NA):
        return True
    return bool(entry != entry)  # NaN, or a missing date


def frame_values(frame: Any, exact: bool) -> Array:
    if exact and frame.size <= MAX_EXACT_VALUES:  # column by column, so that each keeps its type
        cells = [scalars(column) for _, column in frame.items()]
        return np.array(cells, dtype=object).reshape(frame.shape[::-1]).T
    if all(dtype.kind in "biuf" for dtype in set(frame.dtypes)):
        return frame.to_numpy(dtype=float, na_value=np.nan)
    return frame.to_numpy(dtype=object)


def scalars(column: Any) -> list[Any]:
    """The entries with their own types: a float32 0.1 must not become 0.10000000149."""
    return list(np.ravel(np.asarray(column, dtype=None if hasattr(column, "dtype") else object)))


def as_array(data: Any, exact: bool, role: str) -> Array:
    if np.ma.isMaskedArray(data):
        return np.ma.filled(data.astype(float), np.nan)
    if hasattr(data, "dtype") or hasattr(data, "columns"):
        return np.asarray(data)
    try:
        values = np.array(data)
    except ValueError:
        raise ValueError(
            f"The rows or columns of {role} differ in length. Write None where a value is missing."
        ) from None
    # Numpy would turn [1, "a"] into text, and a huge integer beside a float into a float.
    return values if values.dtype.kind in "biuf" and not exact else np.array(data, dtype=object)


def checked_numbers(values: Array, exact: bool, place: Place) -> Array:
    if exact and values.size > MAX_EXACT_VALUES:
        raise TooHard(f"{values.size:,} values are over the limit of {MAX_EXACT_VALUES:,}")
    if exact or values.dtype.kind not in "biuf":
        values = _entry_by_entry(values, exact, place)
    if exact:
        return values
    values = values.astype(float, copy=False)
    if np.fmax.reduce(values, None) > MAX_FLOAT or np.fmin.reduce(values, None) < -MAX_FLOAT:
        where = tuple(np.argwhere(np.abs(values) > MAX_FLOAT)[0])
        raise ValueError(
            f"{place(where)} holds {values[where]}, which is infinite or beyond ±{MAX_FLOAT}. "
            "Change the units; or, if it comes of dividing by 0, leave that row out."
        )
    return values


def _is_word(entry: Any) -> bool:
    return isinstance(entry, str) and not re.fullmatch(r"[-+\d. e]*\d", entry)


def _cure(entry: Any) -> str:
    if isinstance(entry, str) and not _is_word(entry):
        return "Convert it with pandas.to_numeric."
    if re.fullmatch(r"-?[\d.]*\d,[\d,.]*\d", str(entry)):
        return 'Read the file with decimal="," or thousands=",", whichever the comma means.'
    if re.search(r"\.(csv|tsv|txt|xlsx?|parquet)$", str(entry)):
        return "Read the file first, with pandas.read_csv or the like, and pass the table."
    return (
        "Drop a column of names, or pass a DataFrame and encode it with scikit-learn. If the text "
        "means a gap, write None, or read the file with na_values=."
    )


def _entry_by_entry(values: Array, exact: bool, place: Place) -> Array:
    numbers = np.empty(values.shape, dtype=object if exact else float)
    for where, entry in np.ndenumerate(values):
        if not exact and (entry is None or isinstance(entry, float | int)):
            numbers[where] = entry
            continue
        try:
            number = sp.nan if is_gap(entry) else exact_number(entry)
        except TypeError:
            # One "<LOD" in a file turns its whole column to text. Name that, and not a "1.5".
            column = values[..., where[-1]] if values.ndim > 1 else values
            entry = next((e for e in column.flat if _is_word(e)), entry)
            found = f"the text {str(entry)!r}" if isinstance(entry, str) else entry
            raise ValueError(
                f"{place(where)} holds {found}, which is not a finite number. {_cure(entry)}"
            ) from None
        numbers[where] = number if exact else to_float(np.array(number, dtype=object))
    return numbers
