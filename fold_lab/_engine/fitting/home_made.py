"""A step of one's own gets copies to work on, and what it returns is checked."""

from copy import deepcopy
from numbers import Number
from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp

from ..inputs.table import Table
from ..inputs.values import checked_numbers
from ..numbers.arithmetic import has_gap, tidy


def learn_safely(step: Any, table: Table) -> dict[str, Any]:
    learned = _called(step, step.learn, table, table.copy())
    if not isinstance(learned, dict):
        raise ValueError(
            f"{type(step).__name__}.learn must return its parameters in a dict, as in "
            '{"mean": mean(table.x)}. A step that learns nothing returns {}.'
        )
    return {name: _own_copy(value, table.exact) for name, value in learned.items()}


def transform_safely(fitted: Any, table: Table) -> Table:
    step, name = fitted.step, f"{type(fitted.step).__name__}.transform"
    seen = fitted
    if any(hasattr(type(fitted), key) or key in vars(fitted) for key in fitted.parameters):
        # A parameter named "rows" or "columns" must not be hidden by the record's own.
        seen = SimpleNamespace(**vars(fitted) | fitted.parameters)
    x = np.asarray(_called(step, step.transform, table, table.x.copy(), seen))
    row_axis = x.ndim - 1 if step.is_model else x.ndim - 2
    if row_axis < table.x.ndim - 2 or x.shape[row_axis] != table.row_count:
        wanted = "one prediction" if step.is_model else "one row"
        raise ValueError(
            f"{name} returned shape {x.shape} for x of shape {table.x.shape}. "
            f"Return {wanted} for each row of x."
        )
    if step.is_model and x.dtype.kind == "U":
        return table.changed(x=x)
    x = tidy(checked_numbers(x, table.exact, lambda _: f"The result of {name}"))
    if step.is_model:
        if has_gap(x):
            raise ValueError(f"{name} predicted NaN. Return a number for each row.")
        return table.changed(x=x)
    columns = step.output_columns(fitted)
    columns = columns if len(columns) == x.shape[-1] else range(x.shape[-1])
    return table.changed(x=x, columns=columns, has_gaps=has_gap(x))


def _own_copy(value: Any, exact: bool) -> Any:
    """Numbers become an array. Anything else, such as a name or a dict, stays what it is."""
    entries = np.array(value, dtype=object).flat if isinstance(value, list | tuple) else [value]
    is_numbers = all(isinstance(entry, Number | np.generic | sp.Expr) for entry in entries)
    if not (is_numbers or isinstance(value, np.ndarray)):
        return deepcopy(value)
    array = np.array(value)
    if array.dtype == object or (exact and array.dtype.kind == "f" and np.isfinite(array).all()):
        return checked_numbers(array, exact, lambda _: "A parameter")
    return array


def _called(step: Any, method: Any, table: Table, *arguments: Any) -> Any:
    try:
        return method(*arguments)
    except TypeError as error:
        if table.exact:
            error.add_note(
                f"{type(step).__name__} was given exact numbers, which some of numpy's "
                "functions cannot take. Use those of fold_lab.summaries, or pass exact=False."
            )
        raise
