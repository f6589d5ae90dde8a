"""The one rounding rule, and what a typed number is told.

Whether an answer is right, asked for again or wrong depends on its distance from the exact answer
and on nothing else, so a nearer answer never does worse.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import sympy as sp

from .._engine.numbers import surds
from ..reading import read_number, tokens_of

DIGITS = 3
CLOSE = Fraction(1, 100)
MORE_DIGITS = f"give more digits: at least {DIGITS} significant ones."


class Wrong(NamedTuple):
    """A wrong answer (a number or a text), how one comes by it, and the misconceptions at work."""

    value: Any
    why: str
    misconceptions: tuple[str, ...] = ()


class Mark(NamedTuple):
    """A reply that only asks for the answer again, say with more digits, is not `counted`."""

    correct: bool
    feedback: str
    misconceptions: tuple[str, ...] = ()
    counted: bool = True


def diagnosis(wrong: Wrong) -> Mark:
    return Mark(False, f"Not quite. {wrong.why}", wrong.misconceptions)


def plain(number: Any) -> Fraction:
    """A float is cut to nine places, so that its last bits cannot differ between machines."""
    if isinstance(number, sp.Rational):
        return Fraction(number.p, number.q)
    if isinstance(number, sp.Expr):
        return Fraction(surds.value(number))
    return Fraction(number if isinstance(number, Fraction | int) else f"{number:.9f}")


def leading_place(number: Fraction) -> int:
    """The power of ten of the first significant digit: 1 for 35.3, and −2 for 0.04."""
    return (Decimal(number.numerator) / number.denominator).adjusted()


def half_unit(number: Fraction, digit: int) -> Fraction:
    """The most that rounding to this significant digit can change the number."""
    return Fraction(10) ** (leading_place(number) + 1 - digit) / 2 if number else Fraction(0)


def agrees(given: Fraction, target: Fraction) -> bool:
    return abs(given - target) <= half_unit(target, DIGITS)


def is_close(given: Fraction, target: Fraction) -> bool:
    """Near enough that rounding, of the answer or along the way, could be the only fault."""
    return abs(given - target) <= max(half_unit(target, DIGITS - 1), CLOSE * abs(target))


def mark_number(
    text: str, answer: sp.Expr, right: Mark, slips: Sequence[Wrong], is_count: bool = False
) -> Mark:
    try:
        given = plain(read_number(text))
    except ValueError as error:
        return Mark(False, str(error), counted=False)
    target = plain(answer)
    if agrees(given, target):
        return right
    if is_close(given, target) and not is_count:
        return Mark(False, _nearly(text, given, target, slips), counted=False)
    if slip := _slip_behind(given, slips):
        return diagnosis(slip)
    if 0 < target < 1 and "%" not in text and is_close(given / 100, target):
        return Mark(False, "Is that a percentage? Add the % sign.", counted=False)
    if is_close(-given, target):
        return Mark(False, "Not quite. The size is right, but the sign is wrong.")
    if _is_rounding(text, given, target):
        return Mark(False, f"One digit cannot tell the answer from a slip, so {MORE_DIGITS}")
    rounded = [slip for slip in slips if _is_rounding(text, given, slip.value)]
    if rounded and is_close(given, rounded[0].value) and not is_count:
        return diagnosis(rounded[0])
    return Mark(False, "Not quite, and it is none of the usual slips. Check the arithmetic.")


def _nearly(text: str, given: Fraction, target: Fraction, slips: Sequence[Wrong]) -> str:
    if _is_rounding(text, given, target):
        return f"Right, but {MORE_DIGITS}"
    if slip := _slip_behind(given, slips):
        return f"Close, but check your method, for a slip gives that number too. {slip.why}"
    return "Close. Carry more digits through the working, and round only at the end."


def _slip_behind(given: Fraction, slips: Sequence[Wrong]) -> Wrong | None:
    matching = [slip for slip in slips if agrees(given, slip.value)]
    return min(matching, key=lambda slip: abs(slip.value - given), default=None)


def _is_rounding(text: str, given: Fraction, number: Fraction) -> bool:
    place = last_place(text)
    return bool(given and place and abs(given - number) <= place / 2)


def last_place(text: str) -> Fraction | None:
    """What the last digit of a plain decimal is worth: 1/100 for "3.50", None for "7/2"."""
    plain = re.fullmatch(r"[-+]?[\d,]*\.?(\d*)(%?)", "".join(tokens_of(text)))
    return Fraction(1, 10 ** (len(plain[1]) + 2 * len(plain[2]))) if plain else None
