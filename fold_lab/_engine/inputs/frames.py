"""The containers that people keep rows in: DataFrames, Series, arrays and sparse matrices."""

from typing import Any

import numpy as np


def is_other_frame(data: Any) -> bool:
    if str(type(data).__module__).partition(".")[0] not in ("polars", "pyarrow"):
        return False
    import narwhals as nw

    return nw.from_native(data, pass_through=True, allow_series=True) is not data


def as_pandas(data: Any) -> Any:
    """A frame or a series of another library, such as polars, as pandas. Anything else as it is."""
    if not is_other_frame(data):
        return data
    from .other_frames import to_pandas  # pandas is slow to import

    return to_pandas(data)


def shape_of(data: Any) -> tuple[int, ...]:
    return data.shape if hasattr(data, "shape") else (len(data),)


def copy_of(data: Any) -> Any:
    return data.copy() if hasattr(data, "copy") else data  # polars never works in place


def take_rows(data: Any, rows: Any) -> Any:
    """These rows by position, in the same kind of container."""
    if isinstance(data, list):
        return [data[row] for row in np.arange(len(data))[rows]]
    return data.iloc[rows] if hasattr(data, "iloc") else data[rows]


def stack_rows(top: Any, bottom: Any) -> Any:
    if hasattr(top, "toarray"):
        from scipy import sparse

        return sparse.vstack([top, bottom], format="csr")
    if not (hasattr(top, "iloc") and hasattr(bottom, "iloc")):
        return np.concatenate([top, bottom])
    import pandas as pd

    both = pd.concat([top, bottom])
    if top.ndim == 1:
        return both
    # concat forgets a category type if the sides' levels differ.
    lost = [c for c in top if top[c].dtype == "category" and both[c].dtype != "category"]
    return both.astype(dict.fromkeys(lost, "category"))


def as_column(data: Any) -> Any:
    """A Series or a flat array as a table of one column. A table as it is."""
    if len(shape_of(data)) > 1:
        return data
    return data.to_frame() if hasattr(data, "to_frame") else np.reshape(data, (-1, 1))
