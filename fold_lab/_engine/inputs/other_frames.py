"""Frames and series of polars or pyarrow, read through narwhals."""

from typing import Any

import narwhals as nw
import pandas as pd


def to_pandas(data: Any) -> pd.DataFrame | pd.Series:
    """Column by column, because the library's own conversion would need pyarrow."""
    columns = {column.name: _pandas_column(column) for column in as_narwhals(data).iter_columns()}
    if isinstance(nw.from_native(data, allow_series=True), nw.Series):
        ((name, column),) = columns.items()
        return column.rename(name or None)
    return pd.DataFrame(columns)


def as_narwhals(data: Any) -> nw.DataFrame[Any]:
    wrapped = nw.from_native(data, allow_series=True)
    if isinstance(wrapped, nw.LazyFrame):
        return wrapped.collect()
    return wrapped.to_frame() if isinstance(wrapped, nw.Series) else wrapped


def _pandas_column(column: nw.Series[Any]) -> pd.Series:
    """Such a column can always hold a gap, so integers and flags get pandas' types that can."""
    dtype = column.dtype
    if dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128):
        numbers = column.fill_null(0).to_numpy(), column.is_null().to_numpy()
        return pd.Series(pd.arrays.IntegerArray(*numbers))
    if dtype == nw.Boolean:
        return pd.Series(column.to_list(), dtype="boolean")
    if isinstance(dtype, nw.Enum):
        return pd.Series(pd.Categorical(column.to_list(), dtype.categories, ordered=True))
    if dtype.is_float() or dtype in (nw.Date, nw.Datetime, nw.Duration):
        return pd.Series(column.to_numpy())
    return pd.Series(column.to_list(), dtype=object)
