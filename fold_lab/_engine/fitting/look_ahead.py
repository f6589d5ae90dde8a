"""Code that is not ours may read later rows, as a centred window does. Cut them off, and see."""

from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

from ..inputs.frames import as_column, as_pandas, take_rows
from ..inputs.table import VALIDATION, Table
from ..inputs.values import is_gap
from ..numbers.arithmetic import Array

WATCHED = 10  # rows before the cut


def require_no_look_ahead(step: Any, apply: Callable[..., Any], valid: Table, output: Any) -> None:
    x = as_column(as_pandas(valid.x))
    order = _in_order_of_time(x)
    for cut in _cuts(x, order):
        kept, watched, looks_ahead = np.sort(order[:cut]), order[:cut][-WATCHED:], False
        before = _numbers(output, watched)
        with suppress(Exception):  # a step may need more rows than that, which shows nothing
            shorter = apply(valid.take(kept, VALIDATION))
            looks_ahead = _differ(before, _numbers(shorter, kept.searchsorted(watched)))
        if looks_ahead and not _differ(before, _numbers(apply(valid), watched)):  # not just random
            raise ValueError(
                f"{step!r} is not fold-local: what it makes of a held-out row depends on later "
                "held-out rows, which a new row would not have. Let it read only earlier ones, as "
                "a trailing window does, and learn all else in its fit. Sort the rows oldest first."
            )


def _in_order_of_time(x: Any) -> Array:
    """By the table's dates, if it has one column or index of them. Otherwise from the top down."""
    dates = []
    if hasattr(x, "iloc"):
        columns = [x.iloc[:, j] for j, dtype in enumerate(x.dtypes) if dtype.kind == "M"]
        dates = [np.asarray(times) for times in (x.index, *columns) if times.dtype.kind == "M"]
    return dates[0].argsort(kind="stable") if len(dates) == 1 else np.arange(x.shape[0])


def _cuts(x: Any, order: Array) -> set[int]:
    """In the middle, and just after the first gap, which may have been filled from later rows."""
    cuts = {len(order) // 2}
    if not hasattr(x, "toarray"):
        missing = x.isna().to_numpy() if hasattr(x, "isna") else (x != x)
        cuts.add(int(np.any(missing, axis=1)[order].argmax()) + 1)
    return cuts - {0, len(order)}


def _differ(a: Array, b: Array) -> bool:
    noise = 1e-3 if a.dtype == np.float32 else 1e-6
    least = 1e-3 * noise * np.abs(a[np.isfinite(a)]).max(initial=0)
    return a.shape == b.shape and not np.allclose(a, b, noise, least, equal_nan=True)


def _numbers(output: Any, rows: Array) -> Array:
    """These rows of a step's output. A text stands as a number of its own."""

    def number(entry: Any) -> float:
        is_number = isinstance(entry, Real) or getattr(entry, "is_number", False) is True
        return np.nan if is_gap(entry) else float(entry) if is_number else hash(str(entry)) % 997

    x = take_rows(as_column(as_pandas(output)), rows)
    x = np.asarray(x.toarray() if hasattr(x, "toarray") else x)
    return x if x.dtype.kind in "iuf" else np.vectorize(number, [float])(x)
