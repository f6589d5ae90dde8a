"""The exact positions that a dragged point snaps to."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
import sympy as sp

from .._engine.numbers import surds
from .._engine.numbers.arithmetic import Array, exact_number
from .._engine.working.maths import decimal, number

Position = tuple[sp.Expr, ...]


def round_step(least: float) -> Fraction:
    """The smallest of 1, 2 and 5 times a power of ten that is at least this large."""
    power = Fraction(10) ** math.floor(math.log10(least))
    return next(k * power for k in (1, 2, 5, 10) if k * power >= least * (1 - 1e-9))


def multiples(step: Fraction, low: float, high: float) -> list[Fraction]:
    first, last = math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6)
    return [k * step for k in range(first, last + 1)]


@lru_cache(maxsize=4096)
def label(value: sp.Expr) -> str:
    """As a learner would type it: 3.5 if that is exact, and otherwise 7/3 or √3."""
    text = decimal(value, 12)
    exact = value.is_Rational and Fraction(text.replace("−", "-")) == surds.value(value)
    return text if exact else number(value).text


@dataclass(frozen=True)
class Axis:
    """Exact values in rising order. With `names`, each is picked by its name in a list."""

    name: str
    values: tuple[sp.Expr, ...]
    names: tuple[str, ...] = ()

    @cached_property
    def labels(self) -> list[str]:
        return list(self.names or map(label, self.values))

    @cached_property
    def floats(self) -> Array:
        return np.array([float(surds.value(value)) for value in self.values])


@lru_cache(maxsize=32)  # every setting of a scene asks for the same ones
def steps_over(low: float, high: float, count: int, extras: frozenset[sp.Expr]) -> Position:
    """At most `count` even steps, with the extra values among them."""
    even = multiples(round_step((high - low) / count), low, high)
    values = extras | {sp.Rational(v.numerator, v.denominator) for v in even}
    return tuple(sorted(values, key=surds.value))


def listing(name: str, values: Iterable[float]) -> Axis:
    """Its values are picked from a list, since there is nothing to draw between them."""
    exact = tuple(map(exact_number, values))
    return Axis(name, exact, tuple(map(label, exact)))


def point_at(axes: Sequence[Axis], index: int) -> Position:
    places = np.unravel_index(index, [len(axis.values) for axis in axes]) if axes else ()
    return tuple(axis.values[int(place)] for axis, place in zip(axes, places, strict=True))


def index_of(axes: Sequence[Axis], point: Position) -> int:
    places = [axis.values.index(value) for axis, value in zip(axes, point, strict=True)]
    return int(np.ravel_multi_index(places, [len(axis.values) for axis in axes])) if axes else 0


def round_points(axes: Sequence[Axis], start: Position, k: int) -> list[Position]:
    """A few round values along axis k, for pages that cannot work out every position exactly."""
    low, high = axes[k].floats[[0, -1]]
    rounds = map(sp.Rational, multiples(round_step((high - low) / 10), low, high))
    return [(*start[:k], value, *start[k + 1 :]) for value in rounds if value in axes[k].values]
