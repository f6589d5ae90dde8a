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
    for cut in _cuts(valid):
        rows, looks_ahead = slice(max(cut - WATCHED, 0), cut), False
        with suppress(Exception):  # a step may need more rows than that, which shows nothing
            looks_ahead = _differ(output, apply(valid.take(slice(cut), VALIDATION)), rows)
        if looks_ahead and not _differ(output, apply(valid), rows):  # or it is merely random
            raise ValueError(
                f"{step!r} is not fold-local: what it makes of a held-out row depends on the "
                "held-out rows after it, which a new row would not have. Let it read only that "
                "row and earlier ones, as a trailing window does, and learn all else in its fit."
            )


def _cuts(valid: Table) -> set[int]:
    """In the middle, and just after the first gap, which may have been filled from below."""
    cuts = {valid.row_count // 2}
    if not hasattr(valid.x, "toarray"):
        x = as_column(as_pandas(valid.x))
        missing = x.isna().to_numpy() if hasattr(x, "isna") else (x != x)
        cuts.add(int(np.any(missing, axis=1).argmax()) + 1)
    return cuts - {0, valid.row_count}


def _differ(one: Any, other: Any, rows: slice) -> bool:
    a, b = (_numbers(take_rows(as_column(as_pandas(x)), rows)) for x in (one, other))
    noise = 1e-3 if a.dtype == np.float32 else 1e-6
    least = 1e-3 * noise * np.abs(a[np.isfinite(a)]).max(initial=0)
    return a.shape == b.shape and not np.allclose(a, b, noise, least, equal_nan=True)


def _numbers(rows: Any) -> Array:
    """A text stands as a number of its own."""

    def number(entry: Any) -> float:
        is_number = isinstance(entry, Real) or getattr(entry, "is_number", False)
        return np.nan if is_gap(entry) else float(entry) if is_number else hash(str(entry)) % 997

    x = np.asarray(rows.toarray() if hasattr(rows, "toarray") else rows)
    return x if x.dtype.kind in "iuf" else np.vectorize(number, [float])(x)
