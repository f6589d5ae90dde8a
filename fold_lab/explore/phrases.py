"""Text on a picture. Its numbers and its words may change with the position of the point."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._engine.numbers.arithmetic import Array
from .._engine.working.maths import decimal

NOISE = 1e-12
EFFECTS = ("flatters", "changes nothing", "hurts")


class Reading(NamedTuple):
    """A number to print. It keeps three significant digits however small it is."""

    values: Any
    decimals: int = 4


class Words(NamedTuple):
    """One of several phrases, picked by number."""

    picks: Any
    phrases: Sequence[str]


Part = str | Reading | Words
Text = Sequence[Part]


def denoised(values: Any, size: float) -> Array:
    """Zero, where a value is only the rounding error of numbers of this size. The size must be
    that of the data: the lattice can reach far beyond it, and would swallow true values."""
    return np.where(np.abs(values) < NOISE * size, 0, values)


def rounded(reading: Reading) -> Array:
    """The values as they are printed."""
    values = np.asarray(reading.values, dtype=float)
    leading = np.floor(np.log10(np.abs(values) + (values == 0)))
    decimals = np.maximum(2 - leading, np.minimum(reading.decimals, 5 - leading)).clip(0, 300)
    unit = 10.0**decimals
    return np.sign(values) * np.floor(np.abs(values) * unit + 0.5 + 1e-9) / unit + 0.0


def at(value: Any, index: int) -> Any:
    return value[index] if np.ndim(value) else value


def words(text: Text, index: int) -> str:
    """The text as it reads at one position."""

    def one(part: Part) -> str:
        if isinstance(part, Reading):
            return decimal(at(rounded(part), index), 15)
        return part.phrases[int(at(part.picks, index))] if isinstance(part, Words) else part

    return "".join(map(one, text))


def width_of(text: Text, size: float, bold: bool = False) -> float:
    """About the most pixels that the text needs, at any position, in a wide typeface."""
    return sum(map(_longest, text)) * size * (0.66 if bold else 0.56)


def _longest(part: Part) -> int:
    if isinstance(part, Reading):
        values = np.sort(part.values, axis=None)
        some = Reading(np.append(values[:: len(values) // 12 + 1], values[-1]), part.decimals)
        return max(len(f"{value:.15g}") for value in rounded(some).tolist())
    return max(map(len, part.phrases)) if isinstance(part, Words) else len(part)


def readings(values: Array, decimals: int = 2, most: int = 4) -> Text:
    """The numbers along the last axis, with commas between them."""
    parts: list[Part] = []
    for j in range(min(values.shape[-1], most)):
        parts += [", ", Reading(values[..., j], decimals)]
    return [*parts[1:], ", …"] if values.shape[-1] > most else parts[1:]


def decimals_to_part(a: float, b: float, least: int = 2) -> int:
    """Enough decimals that two different numbers do not read as the same."""
    parts = (d for d in range(least, 20) if np.ptp(rounded(Reading([a, b], d))))
    return next(parts, least) if effect_of(a, b) else least


def contrasted(a: float, b: float) -> list[str]:
    """Two numbers, as a sentence that compares them should give them."""
    return [words([Reading(value, decimals_to_part(a, b))], 0) for value in (a, b)]


def effect_of(local: Any, leaked: Any) -> Array:
    """−1 where the leak flatters, 1 where it hurts, and 0 where it changes nothing."""
    return np.where(np.abs(leaked - local) <= 1e-6 * local, 0, np.sign(leaked - local))


def shortened(name: object, length: int = 30) -> str:
    """A long name loses its middle, since names that begin alike tend to differ at the end."""
    text = " ".join(str(name).split())
    half = length // 2
    return text if len(text) <= length else f"{text[: half - 1]}…{text[-half:]}"
