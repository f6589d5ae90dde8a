"""Lines of working for pictures that count rows, or average the errors of folds."""

from dataclasses import replace
from typing import Any

from .._engine.working.maths import (
    Line,
    Math,
    abridged,
    approximately,
    decimal,
    equation,
    number,
    total,
)


def share(count: int, of: int) -> Line:
    """The fraction as it was counted, and then in per cent."""
    percent = decimal(100 * count / of, 3)
    sign = "=" if float(percent) * of == 100 * count else "≈"
    return [number(int(count)) / number(int(of)), f" {sign}\N{NO-BREAK SPACE}{percent}%"]


def mean_of(folds: Any) -> Line:
    errors = [float(error) for error in folds]
    written = total(abridged(errors, _short)) / number(len(errors))
    return equation(written, _short(sum(errors) / len(errors)))


def _short(error: float) -> Math:
    short = float(f"{error:.3g}")
    return replace(approximately(short), rounded=short != error)
