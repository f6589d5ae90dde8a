"""Which of the things that a function can reach are data."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..._engine.inputs.frames import is_other_frame
from ..containers import as_frame

ARRAYS = np.ndarray, pd.DataFrame, pd.Series, pd.Index, pd.api.extensions.ExtensionArray
MAX_SPARSE_CELLS = 20_000_000
LOOKED_AT = 50  # entries of a list, to tell whether it is a table


def is_array(value: Any) -> bool:
    return isinstance(value, ARRAYS) or sparse.issparse(value) or is_other_frame(value)


def is_data(value: Any) -> bool:
    """A number that may have been computed, an array, or a list or dict of entries or of rows."""
    if isinstance(value, float | np.number | pd.Timestamp) or is_array(value):
        return True
    if not isinstance(value, list | tuple | dict) or not value:
        return False
    if _holds_entries(value):
        return True
    return isinstance(value, list) and len(value) > 2 and _holds_rows(value[:LOOKED_AT])


def is_choice(value: Any) -> bool:
    """A count, a rounded cap or some names: too plain to show where it came from."""
    return isinstance(value, int | str | set | frozenset)


def tables_in(value: Any) -> list[Any]:
    """Those that a dict, a list or a tuple holds."""
    if not isinstance(value, dict | list | tuple):
        return []
    entries = value.values() if isinstance(value, dict) else value
    return list(filter(is_array, islice(entries, LOOKED_AT)))


def is_too_large(value: Any) -> bool:
    return sparse.issparse(value) and value.shape[0] * value.shape[-1] > MAX_SPARSE_CELLS


def is_estimator(value: Any) -> bool:
    """An object of scikit-learn's kind. A frozen one only wraps another."""
    kind = type(value)
    return hasattr(kind, "fit") and hasattr(kind, "get_params") and not is_frozen(value)


def is_frozen(value: Any) -> bool:
    return type(value).__name__ == "FrozenEstimator"


def in_table_form(value: Any) -> Any:
    """A dict of entries as a Series, and a single number as an array of one."""
    if isinstance(value, Mapping):
        return pd.Series(dict(value))
    if isinstance(value, pd.Timestamp):
        return pd.Series([value])
    return np.array([value]) if isinstance(value, Number) or _is_boxed_number(value) else value


def like_value(value: Any, table: Any) -> Any:
    """Undoes `in_table_form`."""
    if isinstance(value, Mapping):
        return table.to_dict()
    if isinstance(value, tuple):
        return getattr(type(value), "_make", tuple)(table)
    if isinstance(value, Number | pd.Timestamp) or _is_boxed_number(value):
        return table[0]
    return pd.Index(table, name=value.name) if isinstance(value, pd.Index) else table


def table_of(value: Any) -> pd.DataFrame | None:
    with suppress(TypeError, ValueError):  # such as a list of rows of different lengths
        frame = as_frame(in_table_form(value))
        return frame if frame.size else None
    return None


def _is_boxed_number(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 0


def _holds_entries(container: Any) -> bool:
    entries = container.values() if isinstance(container, dict) else container
    plain = Number | str | date | np.generic | None
    return all(isinstance(entry, plain) for entry in islice(entries, LOOKED_AT))


def _holds_rows(rows: list[Any]) -> bool:
    alike = all(isinstance(row, list | tuple | dict) and _holds_entries(row) for row in rows)
    return alike and len(set(map(len, rows))) == 1
