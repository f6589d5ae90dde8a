"""Any container of rows as a DataFrame, and columns back into the container they came from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
from scipy import sparse

from .._engine.inputs import frames
from .._engine.inputs.other_frames import as_narwhals


def as_frame(data: Any) -> pd.DataFrame:
    data = frames.as_pandas(data)
    if isinstance(data, pd.DataFrame | pd.Series):
        return pd.DataFrame(data)
    if isinstance(data, pd.Index | pd.api.extensions.ExtensionArray):
        return pd.DataFrame({0: data})
    if isinstance(data, Mapping) or _holds_records(data):
        return pd.DataFrame(data)
    values = data.toarray() if sparse.issparse(data) else np.asarray(data)
    if values.ndim == 0:
        raise TypeError(f"it is of type {type(data).__name__}")
    if values.dtype.kind in "UT":  # numpy would turn the 1 of [1, "a"] into text
        values = np.array(data, dtype=object)
    flat = values.reshape(len(values), int(np.prod(values.shape[1:])))
    frame = pd.DataFrame(flat, dtype=object if flat.dtype == object else None, copy=False)
    return frame.set_axis(data.columns, axis=1) if hasattr(data, "columns") else frame


def has_names(data: Any) -> bool:
    return isinstance(data, Mapping) or hasattr(type(data), "columns") or _holds_records(data)


def has_labels(data: Any) -> bool:
    return isinstance(data, pd.DataFrame | pd.Series)


def take_rows(data: Any, rows: np.ndarray) -> Any:
    """The rows at these positions, in the same kind of container."""
    if frames.is_other_frame(data):
        return like_narwhals(data, as_narwhals(data)[rows])
    if isinstance(data, Mapping):
        return {name: take_rows(column, rows) for name, column in data.items()}
    if isinstance(data, Sequence):
        data = list(data)
    return type(data)(data.tocsr()[rows]) if sparse.issparse(data) else frames.take_rows(data, rows)


def like(original: Any, columns: Sequence[Any], names: pd.Index, index: pd.Index) -> Any:
    """These columns in the same kind of container as the original."""
    if isinstance(original, pd.Series):
        return pd.Series(columns[0], index, columns[0].dtype, original.name)
    if isinstance(original, pd.Index | pd.api.extensions.ExtensionArray):
        return columns[0]
    if has_names(original):
        frame = _side_by_side(columns, index)
        frame.columns = names
        if isinstance(original, pd.DataFrame):
            return frame
        if _holds_records(original):
            return frame.to_dict("records")
        return type(original)(frame.to_dict("list"))
    values = np.ascontiguousarray(np.array(columns).T)
    if sparse.issparse(original):
        return type(original)(values)
    values = values.reshape(-1, *np.shape(original[0]))
    if isinstance(original, np.ndarray):
        return values.astype(str) if original.dtype.kind in "UT" else values
    return values.tolist()


def like_narwhals(original: Any, frame: nw.DataFrame[Any]) -> Any:
    """The frame as the series, lazy frame or frame that the original is."""
    wrapped = nw.from_native(original, allow_series=True)
    if isinstance(wrapped, nw.Series):
        return frame[:, 0].to_native()
    return (frame.lazy() if isinstance(wrapped, nw.LazyFrame) else frame).to_native()


def _side_by_side(columns: Sequence[Any], index: pd.Index) -> pd.DataFrame:
    """pandas is slow to add columns one by one, so numbers of one type go in as a block."""
    alike, others = defaultdict(list), {}
    for j, column in enumerate(columns):
        if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
            alike[column.dtype].append(j)
        else:  # left to itself, pandas would turn a column of objects into one of strings
            others[j] = pd.Series(column, index, column.dtype)
    blocks = [
        pd.DataFrame(np.array([columns[j] for j in places]).T, index, places, copy=False)
        for places in alike.values()
    ]
    if len(blocks) == 1 and not others:
        return blocks[0]
    return pd.concat([*blocks, pd.DataFrame(others, index)], axis=1).sort_index(axis=1)


def new_labels(train: pd.Index, valid: pd.Index, count: int, skip: int = 0) -> pd.Index:
    """Row labels after those of both sides, so that `.loc` still tells every row apart."""
    if isinstance(valid, pd.MultiIndex):
        repeated = valid[np.arange(count) % len(valid)]
        outer = [repeated.get_level_values(k) for k in range(valid.nlevels - 1)]
        inner = new_labels(train.get_level_values(-1), valid.get_level_values(-1), count, skip)
        return pd.MultiIndex.from_arrays([*outer, inner], names=valid.names)
    steps, used = skip + np.arange(1, count + 1), train.append(valid)
    if used.dtype.kind in "mM":
        labels = (used.max() + pd.to_timedelta(steps, unit="h")).as_unit(used.unit)
    elif used.dtype.kind in "iuf":
        labels = int(used.max()) + steps
    elif isinstance(used, pd.PeriodIndex):
        labels = pd.period_range(used.max() + 1 + skip, periods=count)
    else:
        labels = [f"~added {step:07}" for step in steps]
    return pd.Index(labels, name=valid.name)


def _holds_records(data: Any) -> bool:
    return isinstance(data, list | tuple) and len(data) > 0 and isinstance(data[0], Mapping)


def codes_of(column: Any, sort: bool = False) -> tuple[np.ndarray, Any]:
    """Each entry's place among the distinct values (−1 for a gap), and those values."""
    if type(column) is pd.arrays.NumpyExtensionArray:  # pandas 2.2 warns of these
        column = column.to_numpy()
    try:
        return pd.factorize(column, sort=sort)
    except TypeError:  # entries that cannot be hashed or ordered
        return pd.factorize(pd.Series(column).map(str, na_action="ignore").to_numpy(), sort=sort)
