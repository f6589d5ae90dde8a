"""Lists, arrays and DataFrames become tables. Input is converted and checked once, here."""

from collections import Counter
from collections.abc import Mapping
from numbers import Number, Real
from typing import Any

import numpy as np
import sympy as sp

from ..numbers.arithmetic import Array, gaps, has_gap, signs
from .frames import as_column, as_pandas, shape_of
from .table import Columns, Table
from .values import as_array, checked_numbers, frame_values, is_gap, scalars


def read_table(data: Any, exact: bool, role: str) -> Table:
    """A table of numbers. A DataFrame with text stays as it is, for scikit-learn to encode."""
    data = data.toarray() if hasattr(data, "toarray") else as_pandas(data)
    is_series = hasattr(data, "to_frame")
    if (is_series or hasattr(data, "columns")) and _holds_text(as_column(data)):
        return table_as_given(data, role)
    if is_series and data.name is not None:
        data = data.to_frame()
    values, columns = _values_and_columns(data, exact, role)
    _require_values(values.shape[-2:], role)
    x = checked_numbers(values, exact, lambda where: f"Column {columns[where[-1]]!r} of {role}")
    return Table(x, columns, has_gaps=has_gap(x))


def table_as_given(data: Any, role: str) -> Table:
    """The caller's own container for scikit-learn, with its index and its types intact."""
    data = data.collect() if hasattr(data, "collect") else data  # a lazy frame
    data = data.tocsr() if hasattr(data, "tocsr") else data
    if isinstance(data, Mapping):
        import pandas as pd

        values, columns = _values_and_columns(data, False, role)
        data = pd.DataFrame(values, columns=list(columns)).infer_objects()
    if isinstance(data, np.ndarray) or not hasattr(data, "shape"):
        data = np.atleast_1d(as_array(data, False, role))
        odd_numbers = data.dtype == object and all(_is_number(v) or is_gap(v) for v in data.flat)
        if odd_numbers or data.ndim > 2:
            return read_table(data, False, role)
        data = as_column(data) if data.dtype.kind in "biuf" else data
    _require_values(data.shape, role)
    return Table(data, columns_of(data, role), foreign=True)


def columns_of(data: Any, role: str) -> Columns:
    if not hasattr(data, "columns"):
        name = getattr(data, "name", None)
        return (name,) if name else range([*shape_of(data), 1][1])
    names = tuple(data.columns)
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise ValueError(f"Column {repeated!r} appears twice in {role}. Rename or drop one.")
    return names


def as_numbers(table: Table) -> Table:
    """The table as an array of numbers, or an error that names the column with text in it."""
    if not table.foreign:
        return table
    data = as_column(table.x.toarray() if hasattr(table.x, "toarray") else as_pandas(table.x))
    values = frame_values(data, False) if hasattr(data, "iloc") else np.asarray(data)
    x = checked_numbers(values, False, lambda where: f"Column {table.columns[where[-1]]!r}")
    return table.changed(x=x, has_gaps=has_gap(x), foreign=False)


def with_response(table: Table, y: Any, role: str, keep_given: bool = False) -> Table:
    """The table with its y: numbers, or text labels for a classifier."""
    if y is None:
        return table
    values = _one_for_each_row(y, table, role, "response")
    given = None
    if keep_given and not table.is_batch:
        given = y if hasattr(y, "to_numpy") else values if values.dtype != object else None
    if values.dtype.kind in "OUT" and not any(map(_is_number, values.flat)):
        missing, values = np.vectorize(is_gap)(values), np.vectorize(str)(values)
    elif keep_given and values.dtype.kind in "iu" and values.max() > 2**53:
        missing = np.zeros(values.shape, dtype=bool)  # as floats, such labels would merge
    else:
        values = checked_numbers(values, table.exact, lambda _: role)
        missing = gaps(values)
    if missing.any():
        row = np.argwhere(missing)[0][-1]
        raise ValueError(f"{role} has a gap in row {row}. Leave out rows that have no response.")
    return table.changed(y=values, given_y=given)


def numeric_response(table: Table) -> Array:
    if table.y is None or table.has_text_labels:
        raise ValueError(
            "Each of fold_lab's own steps that reads y needs a numeric response. Pass y as "
            "numbers, such as 0 and 1. Only scikit-learn's steps and classifiers take text labels."
        )
    return table.y


def read_weights(weights: Any, table: Table) -> Array:
    values = _one_for_each_row(weights, table, "sample_weight", "weight")
    values = checked_numbers(values, table.exact, lambda _: "sample_weight")
    if (bad := ~(signs(values) >= 0)).any():
        where = tuple(np.argwhere(bad)[0])
        raise ValueError(
            f"sample_weight is {values[where]} in row {where[-1]}. Use weights of 0 or more."
        )
    return values


def read_groups(groups: Any, n: int) -> Array:
    """One label for each row: numbers, or else text."""
    _require_values_not_a_name(groups, "groups")
    if isinstance(groups, list | tuple):
        groups = np.fromiter(groups, dtype=object)  # a label may be a tuple, such as (site, id)
    labels = np.asarray(as_pandas(groups))
    labels = labels[:, 0] if labels.shape == (n, 1) else labels
    if labels.shape != (n,):
        raise ValueError(f"groups has shape {labels.shape} for {n} rows. Give one label to a row.")
    if labels.dtype.kind in "OfM" and True in (missing := [*map(is_gap, labels)]):
        raise ValueError(f"groups has a gap in row {missing.index(True)}. Give every row a group.")
    if labels.dtype != object:
        return labels
    return np.array([*labels] if all(isinstance(g, Real) for g in labels) else [*map(str, labels)])


def require_same_order(X: Any, other: Any, role: str) -> None:
    """Rows are matched by position, which is surely not meant if only the labels' order differs."""
    if not (hasattr(X, "iloc") and hasattr(other, "iloc")) or X.index.equals(other.index):
        return
    if len(X) == len(other) and X.index.isin(other.index).all() and other.index.isin(X.index).all():
        by_label = f"pass {role}.loc[X.index]" if X.index.is_unique else "sort them as one table"
        raise ValueError(
            f"{role} has the same row labels as its predictors, in another order. To match rows by "
            f"label, {by_label}; to match them by position, pass {role}.to_numpy()."
        )


def line_up(table: Table, columns: Columns, role: str, other: str) -> Table:
    """Put the table's columns in this order: by name where both sides have names."""
    if isinstance(columns, range) or isinstance(table.columns, range):
        if len(table.columns) != len(columns):
            raise ValueError(
                f"{role} has {len(table.columns)} column(s) and {other} has {len(columns)}. "
                "Give both the same columns. A flat list is one column; one row is [[1, 2]]."
            )
        return table.changed(columns=columns)
    position = {name: j for j, name in enumerate(table.columns)}
    missing = [name for name in columns if name not in position]
    extra = sorted(position.keys() - set(columns), key=position.__getitem__)
    if missing or extra:
        raise ValueError(
            f"The columns of {role} do not match {other}: missing {missing}, extra {extra}. "
            "Give both the same columns."
        )
    if list(table.columns) == list(columns):
        return table
    order = [position[name] for name in columns]
    x = as_pandas(table.x).iloc[:, order] if table.foreign else table.x[..., order]
    return table.changed(x=x, columns=columns)


def _one_for_each_row(data: Any, table: Table, role: str, what: str) -> Array:
    if table.row_count > 1:
        _require_values_not_a_name(data, role)
    shape = table.x.shape[:-1] if table.is_batch else (table.row_count,)
    if isinstance(data, Mapping) and len(data) == 1:
        (data,) = data.values()
    values = as_array(as_pandas(data), table.exact, role)
    values = np.atleast_1d(values[..., 0] if values.shape == (*shape, 1) else values)
    if values.shape not in (shape, shape[-1:]):
        is_transposed = values.shape == (len(table.columns),)
        hint = " If the observations are the columns of X, pass X.T." if is_transposed else ""
        raise ValueError(
            f"{role} has shape {values.shape}, but its predictors have {table.row_count} rows "
            f"(shape {table.x.shape}). Give one {what} for each row.{hint}"
        )
    return values


def _require_values_not_a_name(data: Any, role: str) -> None:
    if isinstance(data, str):
        raise ValueError(f"{role} is the text {data!r}. Pass the column itself: table[{data!r}].")


def _is_number(entry: Any) -> bool:
    return isinstance(entry, Number | np.bool_ | sp.Expr) and not is_gap(entry)


def _values_and_columns(data: Any, exact: bool, role: str) -> tuple[Array, Columns]:
    if isinstance(data, Mapping):
        return as_array([scalars(column) for column in data.values()], True, role).T, tuple(data)
    if not hasattr(data, "columns"):
        values = as_array(data, exact, role)
        values = values.reshape(-1, 1) if values.ndim < 2 else values
        return values, range(values.shape[-1])
    names = columns_of(data, role)
    return frame_values(data, exact) if hasattr(data, "iloc") else np.asarray(data), names


def _require_values(shape: tuple[int, ...], role: str) -> None:
    if 0 in shape:
        empty = "rows" if shape[0] == 0 else "columns"
        raise ValueError(f"{role} has no {empty}. Give it at least one.")


def _holds_text(frame: Any) -> bool:
    """Dates count as text: both need an encoder."""
    return any(
        dtype.kind in "mM" or any(isinstance(entry, str) for entry in frame.iloc[:, j])
        for j, dtype in enumerate(frame.dtypes)
        if dtype.kind not in "biuf"
    )
