"""The statistics that steps learn: one value for each column, with gaps left out.

`x` is a numpy array with a row for each observation. Its numbers may be exact or floats.
A flat array, such as the response, counts as one column.
"""

from typing import Any

import numpy as np

from ._engine.numbers.arithmetic import Array, Number, interpolated, tidy
from ._engine.numbers.linear import deviations, times, transposed
from ._engine.numbers.sums import average, corrected_for_rounding, sum_and_count, sum_of_squares


def as_row(per_column: Array) -> Array:
    """One value for each column, shaped so that it combines with every row.

    >>> np.array([[1, 10], [3, 30]]) - as_row(np.array([1, 10]))
    array([[ 0,  0],
           [ 2, 20]])
    """
    return per_column[..., None, :]  # [a, b] becomes [[a, b]]


def mean(x: Array, weights: Array | None = None) -> Array:
    """Σx / n. With a weight w for each row, Σwx / Σw.

    >>> mean(np.array([[2], [4], [np.nan]]))
    array([3.])
    """
    total, n = sum_and_count(x, weights)
    return corrected_for_rounding(total / n, x, weights)


def variance(x: Array, centre: Array, ddof: int = 0) -> Array:
    """Σ(x − centre)² / (n − ddof).

    >>> x = np.array([[2.0], [4.0], [6.0]])
    >>> variance(x, mean(x), ddof=1)
    array([4.])
    """
    squares, n = sum_of_squares(x, about=centre)
    return tidy(squares / divisor(n, ddof))


def covariance(x: Array, centre: Array, ddof: int = 0) -> Array:
    """Σ(a − ā)(b − b̄) / (n − ddof), for each pair of columns a and b. They may have no gaps.

    >>> x = np.array([[0.0, 0.0], [2.0, 4.0]])
    >>> covariance(x, mean(x)).tolist()
    [[1.0, 2.0], [2.0, 4.0]]
    """
    centred, n = deviations(x, centre), x.shape[-2]
    return tidy(times(transposed(centred), centred) / divisor(n, ddof))


def divisor(n: Any, ddof: int) -> Any:
    """n for the population variance (ddof=0), and n − 1 for the sample variance (ddof=1)."""
    if ddof and np.any(n == 1):
        raise ValueError("A sample variance needs two rows. Add rows, or use ddof=0.")
    return n - int(ddof)


def quantiles(x: Array, *shares: Number) -> list[Array]:
    """For each share, the value that far through the sorted column. The median is at 0.5.

    It interpolates at position 1 + (n − 1)·share, as R and Excel's QUARTILE.INC do.

    >>> quantiles(np.array([[1.0], [2.0], [9.0]]), 0.5, 0.75)
    [array([2.]), array([5.5])]
    """
    return interpolated(x, *shares)


def mean_squared_error(y: Array, predictions: Array, weights: Array | None = None) -> Array:
    """The average of (y − ŷ)².

    >>> float(mean_squared_error(np.array([1.0, 5.0]), np.array([2.0, 2.0])))
    5.0
    """
    return average(tidy(y - predictions) ** 2, weights)


def share_misclassified(y: Array, predictions: Array, weights: Array | None = None) -> Array:
    """The share of rows whose predicted class is wrong.

    >>> float(share_misclassified(np.array(["a", "b"]), np.array(["a", "a"])))
    0.5
    """
    return average(np.where(predictions != y, 1.0, 0.0), weights)
