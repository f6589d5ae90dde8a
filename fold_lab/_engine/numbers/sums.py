"""Sums down the columns that skip gaps, lose little to rounding, and need little memory."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .arithmetic import Array, fill_gaps, gaps, has_gap, is_exact, like, tidy
from .linear import squared_lengths

PIECE = 250_000  # values: few enough to stay in the processor's cache


def pieces(x: Array) -> Iterator[slice]:
    """Some rows at a time, so that working on a large table needs no second large table."""
    rows = x.shape[-2]
    step = max(PIECE * rows // x.size, 500)  # numpy is slow along a short axis
    return (slice(start, start + step) for start in range(0, rows, step))


def by_pieces(transform: Callable[[Array], Array], x: Array) -> Array:
    """transform(x), for a transformation that takes each row by itself."""
    if x.size <= PIECE or x.shape[-2] <= 1000:
        return transform(x)
    first = transform(x[..., :1, :])
    result = np.empty_like(x, shape=(*first.shape[:-2], x.shape[-2], first.shape[-1]))
    for rows in pieces(x):
        result[..., rows, :] = transform(x[..., rows, :])
    return result


def column_sums(x: Array) -> Array:
    return np.einsum("...ij->...j", x)  # x.sum(axis=-2), at up to twice the speed


def sum_and_count(x: Array, weights: Array | None = None) -> tuple[Any, Any]:
    """Each column's Σx and n, without its gaps. With weights, Σwx and Σw."""
    if x.ndim == 1:
        total, n = sum_and_count(x[:, None], weights)
        return total[0], np.ravel(n)[0]
    # Gaps show in the sum, and most often in the last few rows, which are quicker to look at.
    if weights is None and not has_gap(x[..., -8:, :]) and not has_gap(total := column_sums(x)):
        return total, x.shape[-2]
    total = n = 0
    for rows in pieces(x):
        values, present = _with_zeros_for_gaps(x[..., rows, :])
        if weights is not None:
            values, present = (a * weights[..., rows, None] for a in (values, present))
        total += column_sums(values)
        n += np.add.reduce(present, axis=-2, dtype=np.int32 if weights is None else None)
    if weights is not None and (n == 0).any():
        raise ValueError("Every sample_weight on one side is 0. Leave out rows of weight 0.")
    return total, n


def corrected_for_rounding(mean: Any, x: Array, weights: Array | None) -> Array:
    """The mean of a centred column is 0, not 1e-17. And rounding can swamp a column that is nearly
    constant: its deviations, summed, show by how much."""
    if is_exact(x):
        return tidy(mean)[()]
    if x.ndim == 1:
        return corrected_for_rounding(mean[None], x[:, None], weights)[0]
    size, typical = np.abs(mean), np.fmax.reduce(np.abs(x[..., :8, :]), axis=-2)
    if not (np.abs(typical - size) >= 1e-6 * size).all():
        total, n = sum_and_count(x - mean[..., None, :], weights)
        mean = mean + total / n
    return np.where(size < 1e-13 * typical, 0.0, mean)


def average(values: Array, weights: Array | None) -> Array:
    """The mean of one value for each row."""
    total, n = sum_and_count(values[..., None], weights)
    return tidy(total / n)[..., 0][()]


def sum_of_squares(x: Array, about: Array) -> tuple[Any, Any]:
    """Each column's squared distances from `about`, added up; and how many there are."""
    if x.ndim > 1:
        about = about[..., None, :]
        total = tidy(sum(squared_lengths(x[..., rows, :] - about) for rows in pieces(x)))
        if not has_gap(total):
            return total, x.shape[-2]
    return sum_and_count(tidy((x - about) ** 2))


def _with_zeros_for_gaps(x: Array) -> tuple[Array, Array]:
    """And where the values are."""
    if is_exact(x):
        return fill_gaps(x, like(x, 0)), ~gaps(x)
    # Clearing the bits of each NaN needs no branch, and is three times as fast as `where`.
    present, bits = x == x, x.astype(float, copy=False).view(np.int64)
    return (bits & -present.view(np.int8)).view(float), present
