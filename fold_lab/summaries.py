"""Column statistics that several steps share, written once for both arithmetics."""

from fractions import Fraction

import numpy as np

from .arithmetic import Array, Number, exact_number, gaps, like, ordered, tidy


def as_row(per_column: Array) -> Array:
    """One value per column, shaped to combine with every row."""
    return per_column[..., None, :]


def centred(x: Array) -> tuple[Array, Array]:
    """Each column's mean, and the deviations from it."""
    # Measured from the first row, a constant column comes out as exactly zero, even in floats.
    deviations = x - x[..., :1, :]
    shift = tidy(deviations.sum(axis=-2) / x.shape[-2])
    deviations -= as_row(shift)
    return tidy(x[..., 0, :] + shift), tidy(deviations)


def divisor(x: Array, ddof: int) -> int:
    """n for the population variance, n − 1 for the sample variance."""
    if x.shape[-2] <= ddof:
        raise ValueError(
            "A sample variance needs two rows, and there is one. Add rows or use ddof=0."
        )
    return x.shape[-2] - ddof


def sum_of_squares(x: Array) -> Array:
    return tidy(np.einsum("...ij,...ij->...j", x, x))


def observed_mean(x: Array, missing: Array) -> Array:
    """Each column's mean over the values that are there."""
    first = np.take_along_axis(x, as_row(missing.argmin(axis=-2)), axis=-2)
    deviations = x - first
    np.copyto(deviations, like(x, 0), where=missing)
    observed = x.shape[-2] - missing.sum(axis=-2)
    return first[..., 0, :] + deviations.sum(axis=-2) / observed


def quantiles(x: Array, *shares: Number) -> list[Array]:
    """Quantiles of each column's observed values, interpolated as numpy and R do by default."""
    in_order, last = ordered(x), as_row(x.shape[-2] - gaps(x).sum(axis=-2) - 1)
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
