"""Formulas written once, for plain text and LaTeX alike: `(number(8) - number(3)) / name("s")`."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from ..numbers import surds
from ..numbers.arithmetic import Array, comparable

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a formula holds together
DIGITS = 6
MAX_WHOLE_DIGITS = 15
MAX_FORMULA = 30  # characters; a longer closed form teaches less than its decimal

_digits = ContextVar("digits", default=DIGITS)


@dataclass(frozen=True)
class Math:
    text: str
    tex: str
    binding: int = ATOM
    rounded: bool = False

    def bracketed(self, needed: int) -> "Math":
        if self.binding >= needed:
            return self
        return Math(f"({self.text})", rf"\left({self.tex}\right)", ATOM, self.rounded)

    def join(self, other: "Math", text: str, tex: str, binding: int) -> "Math":
        rounded = self.rounded or other.rounded
        return Math(self.text + text + other.text, self.tex + tex + other.tex, binding, rounded)

    def __add__(self, other: "Math") -> "Math":
        negative = other.text.startswith("−")
        return self.join(other.bracketed(ATOM) if negative else other, " + ", " + ", SUM)

    def __sub__(self, other: "Math") -> "Math":
        return self.join(other.bracketed(PRODUCT), " − ", " - ", SUM)

    def __mul__(self, other: "Math") -> "Math":
        return self.bracketed(PRODUCT).join(other.bracketed(PRODUCT), " × ", r" \cdot ", PRODUCT)

    def __truediv__(self, other: "Math") -> "Math":
        text = f"{self.bracketed(POWER).text}/{other.bracketed(POWER).text}"
        tex = rf"\frac{{{self.tex}}}{{{other.tex}}}"
        return Math(text, tex, PRODUCT, self.rounded or other.rounded)

    def squared(self) -> "Math":
        base = self.bracketed(ATOM)
        return Math(f"{base.text}²", f"{{{base.tex}}}^2", POWER, self.rounded)

    def root(self) -> "Math":
        return Math(f"√{self.bracketed(ATOM).text}", rf"\sqrt{{{self.tex}}}", POWER, self.rounded)


def name(text: str, tex: str | None = None) -> Math:
    """One of our own symbols. A user's text belongs in a plain string, never here."""
    return Math(text, tex or text)


def decimal(value: Any, digits: int = DIGITS) -> str:
    """Rounded to significant digits, halves away from zero, keeping a whole part of up to 15."""
    exact = surds.value(value) if isinstance(value, sp.Expr) else Fraction(repr(float(value)))
    top, bottom = Fraction(exact).as_integer_ratio()
    whole_digits = len(str(abs(top) // bottom))
    digits = max(digits, whole_digits) if whole_digits <= MAX_WHOLE_DIGITS else digits
    context = Context(prec=digits, rounding=ROUND_HALF_UP)
    rounded = context.divide(Decimal(top), Decimal(bottom)).normalize(context)
    is_plain = -6 <= rounded.adjusted() < MAX_WHOLE_DIGITS
    return format(rounded, "f" if is_plain else "e").replace("-", "−")


@contextmanager
def digits_to_tell_apart(*columns: Array) -> Iterator[None]:
    """Write more digits where a column's values share their leading ones, as 1000001 and 1000002
    do. Otherwise a difference would read as a number less itself."""
    shared = 0.0
    for column in map(comparable, columns):
        values = [value for value in column if value == value]
        if values and (spread := max(values) - min(values)) > 1e-15 * abs(values[0]):
            shared = max(shared, math.log10(max(map(abs, values)) / spread))
    token = _digits.set(max(_digits.get(), DIGITS + math.ceil(shared) - 2))
    try:
        yield
    finally:
        _digits.reset(token)


def _signed(tex: str) -> str:
    """In a group of its own, a leading minus is set as a sign and not as a subtraction."""
    return f"{{{tex}}}" if tex.startswith("-") else tex


def approximately(value: Any) -> Math:
    text = decimal(value, _digits.get())
    plain = text.replace("−", "-")
    tex = _signed(re.sub(r"e\+?(-?\d+)", r" \\cdot 10^{\1}", plain))
    binding = SUM if plain.startswith("-") else PRODUCT if "e" in plain else ATOM
    if isinstance(value, sp.Expr):
        rounded = not value.is_Rational or Fraction(plain) != surds.value(value)
        return Math(text, tex, binding, rounded)
    return Math(text, tex, binding, float(plain) != float(value))


def number(value: Any) -> Math:
    """An exact number in closed form where that is short, and otherwise as a decimal."""
    if isinstance(value, np.ndarray):
        value = value.item()
    if isinstance(value, int | np.integer | Fraction):
        value = sp.Rational(value.numerator, value.denominator)
    if value is sp.nan or value != value:
        return Math("NA", r"\text{NA}")
    if isinstance(value, sp.Expr):
        return _exact(value, _digits.get())
    return approximately(value) if np.isfinite(value) else Math("∞", r"\infty")


class _TextPrinter(StrPrinter):
    """As on paper: 2√3·t², for 2*sqrt(3)*t**2."""

    def _print_Pow(self, power: sp.Pow, rational: bool = False) -> str:
        base = self.parenthesize(power.base, PRECEDENCE["Pow"])
        if power.exp.is_Rational and power.exp < 0:
            return f"1/{base}" if power.exp == -1 else f"1/{self._print(power.base**-power.exp)}"
        if power.exp == sp.S.Half:
            return f"√{base}"
        exponent = self.parenthesize(power.exp, PRECEDENCE["Pow"])
        return f"{base}²" if power.exp == 2 else f"{base}^{exponent}"

    def _print_Mul(self, product: sp.Mul) -> str:
        return super()._print_Mul(product).replace("*√", "√").replace("*", "·")


@lru_cache(maxsize=2048)
def _exact(value: sp.Expr, digits: int) -> Math:
    """`digits` is here so that the cache tells one precision from another."""
    if value.is_Float or (value.is_Rational and len(str(value)) > 15):
        return approximately(value)
    if value.is_Rational:
        size = name(str(abs(value.p)))
        size = size if value.q == 1 else size / name(str(value.q))
        return size if value.p >= 0 else Math(f"−{size.text}", _signed(f"-{size.tex}"), SUM)
    nested = any(not (p.base.is_Rational or p.exp.is_Integer) for p in value.atoms(sp.Pow))
    if not value.free_symbols and (nested or value.has(sp.log) or surds.size(value) > 20):
        return approximately(value)
    if value.is_Add and not value.free_symbols:  # one fraction bar, as in (3 + √5)/2
        content, whole = value.primitive()
        if content.q > 1 and not (top := _exact(whole * content.p, digits)).rounded:
            return top / name(str(content.q))
    text = _TextPrinter().doprint(value).replace("-", "−")
    if not value.free_symbols and len(text) > MAX_FORMULA:
        return approximately(value)
    odd = [s for s in value.free_symbols if not re.fullmatch(r"[^\W_]+(_[^\W_]+)?", s.name)]
    names = {s: r"\text{" + re.sub(r"[\W_]", " ", s.name) + "}" for s in odd}
    loose = value.is_Add or text.startswith("−")
    binding = SUM if loose else ATOM if value.is_Symbol else POWER if value.is_Pow else PRODUCT
    return Math(text, _signed(sp.latex(value, symbol_names=names, ln_notation=True)), binding)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
