"""Working as a calculator gives it: decimals first, and the exact form beside them if it is short.

It is plain text, so it wraps on a phone and weighs little in a prepared bank.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from .._engine.working.maths import decimal, number
from .marking import plain

DIGITS = 5
SHORT = 9  # characters


@lru_cache(maxsize=4096)
def shown(value: Any) -> str:
    return decimal(plain(value), DIGITS)


def term(value: Any) -> str:
    """A number inside a formula, where a negative one needs brackets."""
    text = shown(value)
    return f"({text})" if text.startswith("−") else text


def added(values: Iterable[Any]) -> str:
    first, *rest = values
    return " + ".join([shown(first), *map(term, rest)])


def squares(values: Iterable[Any]) -> str:
    return " + ".join(f"{term(value)}²" for value in values)


def products(firsts: Iterable[Any], seconds: Iterable[Any]) -> str:
    return " + ".join(f"{term(a)} × {term(b)}" for a, b in zip(firsts, seconds, strict=True))


def averaged(values: Sequence[Any]) -> str:
    return f"({added(values)})/{len(values)}" if len(values) > 1 else shown(values[0])


def listed(values: Iterable[Any]) -> str:
    return ", ".join(map(shown, values))


def result(value: Any) -> str:
    """The end of a line.

    >>> result(Fraction(7, 2)), result(Fraction(106, 3))
    ('= 3.5', '≈ 35.333 (exactly 106/3)')
    """
    text = shown(value)
    if Fraction(text.replace("−", "-")) == plain(value):
        return f"= {text}"
    exact = number(value)
    if exact.rounded or len(exact.text) > SHORT:
        return f"≈ {text}"
    return f"≈ {text} (exactly {exact.text})"


def line(label: str, formula: str, value: Any) -> str:
    """One step of a solution.

    >>> line("Mean", averaged([2, 4, 9]), 5)
    'Mean = (2 + 4 + 9)/3 = 5'
    """
    if formula == shown(value):
        return f"{label} = {formula}"
    return f"{label} = {formula} {result(value)}".removesuffix(f" (exactly {formula})")
