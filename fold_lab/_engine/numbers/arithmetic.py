"""Operations that work on exact numbers and on floats alike.

An array is float64, or an object array of sympy numbers. Rows are axis −2 and columns axis −1;
any axes before them are a batch. A gap is NaN in both kinds.
"""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from . import surds
from .budget import spend

Array = NDArray[Any]
Number: TypeAlias = int | float | Fraction | sp.Expr

ROUNDING = 4 * np.finfo(float).eps
TIE = 1e-10


def is_exact(x: Array) -> bool:
    return x.dtype.hasobject


def each(function: Callable[..., Any], *arrays: Any) -> Array:
    """Apply a function to every entry, giving an object array."""
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), dtype=object)


def exact_number(number: Any) -> sp.Expr:
    """The number as it was written: 0.1 is 1/10. Raises TypeError for anything else."""
    if isinstance(number, sp.Expr):
        if number.is_extended_real is False or number.is_finite is False:
            raise TypeError(number)
        return number.xreplace({f: exact_number(float(f)) for f in number.atoms(sp.Float)})
    if isinstance(number, int | np.integer | np.bool_):
        return sp.Integer(int(number))
    if not isinstance(number, Real | Decimal) or number in (np.inf, -np.inf):
        raise TypeError(number)
    return sp.Rational(*Fraction(str(number)).as_integer_ratio()) if number == number else sp.nan


def like(x: Array, number: Number) -> Any:
    """The number, in the arithmetic of x."""
    if is_exact(x):
        return exact_number(number)
    if isinstance(number, sp.Expr):
        return to_float(np.array(number, dtype=object))
    return float(number)


def to_float(x: Array) -> Array:
    if not is_exact(x):
        return x
    if any(entry.free_symbols for entry in x.flat):
        raise ValueError("A symbol needs exact arithmetic. Put a number in its place.")
    return comparable(x).astype(float)


def comparable(x: Array) -> Array:
    """Plain numbers for < and >. A gap or a symbol is NaN, so every comparison with it fails."""
    return each(surds.value, x) if is_exact(x) else x


def signs(x: Array) -> Array:
    """−1, 0 or 1; NaN for a gap or a symbol."""
    if not is_exact(x):
        return np.sign(x)
    return each(lambda v: v and v / abs(v), comparable(x)).astype(float)


def tidy(x: Any) -> Array:
    """Exact numbers in their simplest form."""
    x = np.asarray(x)
    return each(surds.simplest, x) if is_exact(x) else x


def gaps(x: Array) -> Array:
    return each(lambda entry: entry is sp.nan, x).astype(bool) if is_exact(x) else np.isnan(x)


def has_gap(x: Array) -> bool:
    return bool(gaps(x).any() if is_exact(x) else math.isnan(np.minimum.reduce(x, axis=None)))


def fill_gaps(x: Array, fill: Array) -> Array:
    filled = x.copy("K")
    np.copyto(filled, fill, where=gaps(filled))
    return filled


def is_noise(x: Array, size: Any) -> Array:
    """Is x zero, or no more than the rounding error in numbers of this size?"""
    return np.asarray(tidy(x) == 0) if is_exact(x) else np.abs(x) <= ROUNDING * np.abs(size)


def is_tie(a: Array, b: Array) -> Array:
    return is_noise(a - b, 0) if is_exact(a) else np.abs(a - b) <= TIE * np.abs(a)


def sqrt(x: Any) -> Array:
    x = tidy(x)
    return each(surds.root, x) if is_exact(x) else np.sqrt(x)


def log(x: Array) -> Array:
    if is_exact(x):
        return each(surds.log, tidy(x))
    return np.log(np.where(is_noise(x - 1, 1), 1, x))  # or rounding noise would become the value


def smaller(a: Array, b: Array) -> Array:
    """Entry by entry; a gap stays a gap."""
    return each(partial(_exact_pick, min, sp.Min), a, b) if is_exact(a) else np.minimum(a, b)


def larger(a: Array, b: Array) -> Array:
    return each(partial(_exact_pick, max, sp.Max), a, b) if is_exact(a) else np.maximum(a, b)


def _exact_pick(of_numbers: Any, of_symbols: Any, a: sp.Expr, b: sp.Expr) -> sp.Expr:
    if sp.nan in (a, b):
        return sp.nan
    if not (a.free_symbols or b.free_symbols):
        return of_numbers(a, b, key=surds.value)
    spend(50 * (surds.size(a) + surds.size(b)) ** 2)  # sympy compares every pair of arguments
    return of_symbols(a, b)


def ends(x: Array) -> tuple[Array, Array]:
    """Each column's least and greatest value."""
    if is_exact(x):
        rows = np.moveaxis(x, -2, 0)
        return reduce(smaller, rows), reduce(larger, rows)
    return x.min(axis=-2), x.max(axis=-2)


def ordered(x: Array) -> Array:
    """Each column sorted, with its gaps last."""
    if not is_exact(x):
        return np.sort(x, axis=-2)
    if any(entry.free_symbols for entry in x.flat):
        raise ValueError("The order of the values depends on a symbol. Put a number in its place.")
    keys = np.where(gaps(x), np.inf, comparable(x))
    return np.take_along_axis(x, keys.argsort(axis=-2), axis=-2)


def interpolated(x: Array, *shares: Number) -> list[Array]:
    """The value at each share of the way through a column's sorted values."""
    if x.ndim == 1:
        return [value for (value,) in interpolated(x[:, None], *shares)]
    in_order, last = ordered(x), (x.shape[-2] - gaps(x).sum(axis=-2) - 1)[..., None, :]
    results = []
    for share in shares:
        top, bottom = Fraction(str(exact_number(share))).as_integer_ratio()
        steps = last.astype(object) * top if bottom > 10**9 else last * top  # no overflow
        below = (steps // bottom).astype(int)
        low = np.take_along_axis(in_order, below, axis=-2)
        high = np.take_along_axis(in_order, np.minimum(below + 1, last), axis=-2)
        beyond = ((steps % bottom) * like(x, Fraction(1, bottom))).astype(x.dtype)
        results.append((low + beyond * (high - low))[..., 0, :])
    return results


def first_least(errors: Array, y: Array | None) -> int:
    """The place of the least error. Of those that tie, even if only up to rounding, the first."""
    if gaps(errors).any() or any(getattr(error, "free_symbols", None) for error in errors):
        raise ValueError("Errors that hold a symbol or NaN cannot be ranked. Use numbers.")
    if is_exact(errors):
        return int(comparable(errors).argmin())
    misses = np.sqrt(errors)  # in the units of y, whose size decides the rounding error
    rounding = 0 if y is None else TIE * np.ptp(y) + 4 * ROUNDING * np.abs(y).max()
    return int((misses <= misses.min() * (1 + TIE) + rounding).argmax())
