"""From data to pixels. A scale is fixed, so that whatever moves on a picture really moves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._engine.working.maths import decimal
from .lattice import multiples, round_step


class Scale(NamedTuple):
    """Data from `low` to `high` lie at pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: Any) -> Any:
        return self.start + (value - self.low) * self.unit

    @property
    def unit(self) -> float:
        return (self.end - self.start) / (self.high - self.low)

    def round_values(self, apart: float) -> list[float]:
        """Round values that lie at least this many pixels apart."""
        step = round_step(apart / abs(self.unit))
        return [float(value) for value in multiples(step, self.low, self.high)]

    def ticks(self, apart: float) -> list[tuple[float, str]]:
        """The pixel and the label of each round value."""
        values = self.round_values(apart)
        labels, short = [decimal(value, 12) for value in values], [*map(_short, values)]
        short_is_true = all(float(f"{value:.2g}") == value for value in values)
        if short_is_true and any(len(text) > 6 for text in labels):
            labels = short
        return [(self(value), text) for value, text in zip(values, labels, strict=True)]


class LogScale(Scale):
    """The same, for positive data, with each power of ten an equal step."""

    def __call__(self, value: Any) -> Any:
        return self._of_exponents(np.log10(value))

    @property
    def _of_exponents(self) -> Scale:
        return Scale(np.log10(self.low), np.log10(self.high), self.start, self.end)

    def round_values(self, apart: float) -> list[float]:
        exponents = self._of_exponents.round_values(apart)
        return [float(f"{10**exponent:.2g}") for exponent in exponents]

    def ticks(self, apart: float) -> list[tuple[float, str]]:
        return super().ticks(max(apart, abs(self._of_exponents.unit)))


def _short(value: float) -> str:
    return f"{value:.2g}".replace("e+0", "e").replace("e-0", "e-").replace("-", "−")


def scale_over(values: Sequence[Any], start: float, end: float, margin: float = 0.04) -> Scale:
    """A fixed scale with room for all these values, at every position."""
    low, high = min(map(np.nanmin, values)), max(map(np.nanmax, values))
    pad = margin * (high - low) if high - low > 1e-12 * abs(high) else max(abs(high), 1)
    return Scale(low - pad, high + pad, start, end)


def to_the_frame(x: Any, y: Any, dx: Any, dy: Any, side: float) -> Any:
    """How far one can go from (x, y) in this direction, and stay in a square from (0, 0)."""
    reaches = [np.where(d > 0, side - at, at) / (np.abs(d) + 1e-12) for at, d in ((x, dx), (y, dy))]
    return np.minimum(*reaches)
