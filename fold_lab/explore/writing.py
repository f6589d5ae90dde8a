"""What the working under a picture is written with."""

from dataclasses import replace
from typing import Any

from .._engine.working.lines import Line, abridged, equation, total
from .._engine.working.maths import Math, approximately, decimal, number
from .._engine.working.runs import HEADINGS
from .._engine.working.sheet import Row, Sheet
from .following import Shown

__all__ = ["HEADINGS", "Line", "Math", "Row", "Sheet", "Shown", "equation", "number", "total"]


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
