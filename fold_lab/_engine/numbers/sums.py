"""Sums down the columns that skip gaps, lose little to rounding, and need little memory."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from .arithmetic import (
    ROUNDING,
    Array,
    Number,
    exact_number,
    gaps,
    has_gap,
    is_exact,
    like,
    ordered,
    tidy,
)
from .linear import squared_lengths

FEW = 4_000  # values: so few that calling numpy takes longer than its work
PIECE = 250_000  # values: few enough to stay in the processor's cache


def pieces(x: Array) -> Iterator[slice]:
    """Some rows at a time, so that working on a large table needs no second large table."""
    rows = x.shape[-2]
    step = max(PIECE * rows // x.size, 500)  # numpy is slow along a short axis
    return (slice(start, start + step) for start in range(0, rows, step))


def column_sums(x: Array) -> Array:
    return np.einsum("...ij->...j", x)  # x.sum(axis=-2), at up to twice the speed


def careful_mean(x: Array, weights: Array | None) -> Array:
    """Summed as differences from one of its values, a constant column's mean is that very value."""
    if x.ndim == 1:
        return average(x, weights)
    if weights is None and not is_exact(x):
        if x.size <= FEW:  # the fewest calls to numpy
            if not has_gap(x):
                return x[..., 0, :] + np.add.reduce(x - x[..., :1, :], axis=-2) / x.shape[-2]
            origin, present = np.fmax.reduce(x, axis=-2, keepdims=True), x == x
            total = np.add.reduce(x - origin, axis=-2, where=present)
            return origin[..., 0, :] + total / np.add.reduce(present, axis=-2)
        if (plain := _plain_mean(x)) is not None:  # the fewest passes over the rows
            return plain
    return _mean_by_pieces(x, weights)


def _plain_mean(x: Array) -> Array | None:
    """None if there is a gap, or if rounding may swamp the spread of a nearly constant column."""
    if has_gap(x[..., -8:, :]):
        return None
    plain = column_sums(x) / x.shape[-2]
    spread = np.abs(x[..., 0, :] - plain) + np.abs(x[..., -1, :] - plain)
    return plain if (spread > 1e-5 * np.abs(plain)).all() else None


def _mean_by_pieces(x: Array, weights: Array | None) -> Array:
    origin = _some_value(x)
    total: Any = 0
    n: Any = 0
    for rows in pieces(x):
        differences = x[..., rows, :] - origin
        present = _zero_the_gaps(differences)
        if weights is not None:
            differences, present = (a * weights[..., rows, None] for a in (differences, present))
        total, n = total + column_sums(differences), n + _how_many(present)
    if weights is not None and (n == 0).any():
        raise ValueError("Every sample_weight on one side is 0. Leave out rows of weight 0.")
    return tidy(origin[..., 0, :] + total / n)


def average(values: Array, weights: Array | None) -> Array:
    """The mean of one value for each row."""
    return careful_mean(values[..., None], weights)[..., 0][()]


def sum_of_squares(x: Array, about: Array) -> tuple[Array, Array | int]:
    """Each column's squared distances from `about`, added up; and how many there are."""
    if x.ndim == 1:
        squares, count = sum_of_squares(x[:, None], np.reshape(about, 1))
        return squares[0], np.ravel(count)[0]
    if x.size <= FEW and not is_exact(x):
        present = x == x
        squares = np.add.reduce((x - about[..., None, :]) ** 2, axis=-2, where=present)
        return squares, np.add.reduce(present, axis=-2)
    total: Any = 0
    n: Any = 0
    for rows in pieces(x):
        differences = x[..., rows, :] - about[..., None, :]
        squares, count = squared_lengths(differences), differences.shape[-2]
        if has_gap(squares):
            count = _how_many(_zero_the_gaps(differences))
            squares = squared_lengths(differences)
        total, n = total + squares, n + count
    return tidy(total), n


def deviations(x: Array, centre: Array) -> Array:
    """x − centre. The blank rows that pad a batch become 0, so that they add nothing to any sum."""
    padded = has_gap(x[..., -1, :1])
    if x.size > FEW and not padded and _is_centred(x, centre):
        return x
    differences = tidy(x - centre[..., None, :])
    if padded:
        differences[gaps(differences)] = 0
    return differences


def row_count(x: Array) -> Array | int:
    """The rows, less any blank ones that pad a batch."""
    return _how_many(~gaps(x[..., :1])) if has_gap(x[..., -1, :1]) else x.shape[-2]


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


def _is_centred(x: Array, centre: Array) -> bool:
    size = np.abs(x[..., :4, :]).sum(axis=-2)
    return not is_exact(x) and bool((np.abs(centre) <= 1000 * ROUNDING * size).all())


def _some_value(x: Array) -> Array:
    """A row that holds one observed value of each column. Exact sums need none."""
    if is_exact(x):
        return np.full_like(x[..., :1, :], like(x, 0))
    early = np.fmax.reduce(x[..., :8, :], axis=-2, keepdims=True)
    return np.fmax.reduce(x, axis=-2, keepdims=True) if has_gap(early) else early


def _how_many(present: Array) -> Array:
    return np.add.reduce(present, axis=-2, dtype=np.int32 if present.dtype == bool else None)


def _zero_the_gaps(x: Array) -> Array:
    """Changes x in place, and returns where its values are."""
    if is_exact(x):
        missing = gaps(x)
        x[missing] = like(x, 0)
        return ~missing
    # Clearing the bits of each NaN needs no branch, and is three times as fast as `where`.
    present, bits = x == x, x.view(np.int64)
    bits &= -present.view(np.int8)
    return present
