"""Working as a calculator gives it, in decimals.

It is plain text, so it wraps on a phone and weighs little in a prepared bank.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from .._engine.working.maths import decimal, number
from .._engine.working.runs import working
from .._engine.working.sheet import as_text
from ..fold import Fold
from ..procedure import FitOn, run
from ..steps.base import Step
from .marking import plain

NOISY_ZERO = re.compile(r"−?[\d.]+e−\d\d")  # no question has numbers that small
TINY = 5  # characters; a longer exact form tells a reader less than its decimal


@lru_cache(maxsize=4096)
def shown(value: Any) -> str:
    return decimal(plain(value))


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


def _equals(value: Any) -> str:
    text = shown(value)
    return f"= {text}" if Fraction(text.replace("−", "-")) == plain(value) else f"≈ {text}"


def result(value: Any) -> str:
    """The end of a solution.

    >>> result(Fraction(7, 2)), result(Fraction(106, 3))
    ('= 3.5', '≈ 35.3333 (exactly 106/3)')
    """
    rounded, exact = _equals(value), number(value)
    is_tiny = len(exact.text) <= TINY and not exact.rounded
    return f"{rounded} (exactly {exact.text})" if "≈" in rounded and is_tiny else rounded


def line(label: str, formula: str, value: Any) -> str:
    """One step of a solution.

    >>> line("Mean", averaged([2, 4, 9]), 5)
    'Mean = (2 + 4 + 9)/3 = 5'
    """
    if formula == shown(value):
        return f"{label} = {formula}"
    return f"{label} = {formula} {_equals(value)}"


def in_floats(fold: Fold) -> Fold:
    train, valid = fold.training.in_floats(), fold.validation.in_floats()
    named = (dict(zip(map(str, fold.columns), side.x.T, strict=True)) for side in (train, valid))
    return Fold(next(named), next(named), train.y, valid.y, exact=False)


def worked(
    steps: Sequence[Step], fold: Fold, fit_on: FitOn = "train", until: str = ""
) -> list[str]:
    """The lessons' own working of these steps, as far as the line with the label `until`.

    >>> worked([fl.Impute()], fl.Fold([2, 4, None], [9]), until="fill")
    ['Impute the mean: fitted on training rows', 'fill: (2 + 4)/2 = 3']
    """
    lines = []
    for row in working(run(steps, in_floats(fold), fit_on)).rows:
        lines.append(f"{row.label}: {NOISY_ZERO.sub('0', as_text(row.cells[0]))}")
        if row.label == until:
            break
    return lines
