"""Matrix products, and the equations of ridge regression."""

import numpy as np

from . import exact_algebra
from .arithmetic import Array, Number, is_exact, like, sqrt, tidy

MAX_CONDITION = 1e13


def transposed(x: Array) -> Array:
    return x.mT


def is_wide(x: Array, beyond: int = 0) -> bool:
    """Would a matrix of columns × columns be larger than the table itself?"""
    return bool(x.shape[-1] > max(x.shape[-2], beyond))


def times(a: Array, b: Array) -> Array:
    """The matrix product a @ b."""
    if is_exact(a):
        return np.vectorize(exact_algebra.product, [object], signature="(n,k),(k,m)->(n,m)")(a, b)
    if a.ndim > 2 and a.strides[0] == a.itemsize and len(a) > 50:  # many data sets, side by side
        return np.einsum("...ij,...jk->...ik", a, b)
    return a @ b


def dot(x: Array, coefficients: Array) -> Array:
    """For each row, the sum of its values times the coefficients."""
    return times(x, coefficients[..., None])[..., 0]


def squared_lengths(x: Array) -> Array:
    """Each column's sum of squares."""
    if is_exact(x):
        return times(x.mT[..., None, :], x.mT[..., None])[..., 0, 0]
    return np.einsum("...ij,...ij->...j", x, x)


def for_each_row(number: Number | Array) -> Array:
    """One number for each member of a batch, shaped to combine with all of its rows."""
    return np.asarray(number)[..., None]


def inner(a: Array, b: Array) -> Array:
    """The sum of the products of two vectors."""
    return dot(a[..., None, :], b)[..., 0]


def deviations(x: Array, centre: Array) -> Array:
    """x − centre. Columns that are centred already, as after standardising, are not copied."""
    return tidy(x - centre[..., None, :]) if is_exact(x) or centre.any() else x


def weighted(x: Array, y: Array, weights: Array | None) -> tuple[Array, Array]:
    """A row times the root of its weight counts that many times in a sum of squares."""
    if weights is None:
        return x, y
    return tidy(x * sqrt(weights)[..., None]), tidy(y * sqrt(weights))


def penalised(products: Array, penalty: Number) -> Array:
    """products + penalty·I, for a matrix such as XᵀX."""
    if penalty == 0 and not is_exact(products) and _is_singular(products):
        raise ValueError(exact_algebra.NO_SINGLE_ANSWER)
    return products + like(products, penalty) * np.eye(products.shape[-1], dtype=products.dtype)


def solve(a: Array, b: Array) -> Array:
    """The vector a⁻¹b, for a symmetric matrix a."""
    if is_exact(a):
        return np.vectorize(exact_algebra.solve, [object], signature="(n,n),(n)->(n)")(a, b)
    try:
        return np.linalg.solve(a, b[..., None])[..., 0]
    except np.linalg.LinAlgError:  # the penalty was lost in the rounding of huge sums of squares
        return dot(np.linalg.pinv(a, hermitian=True), b)


def require_enough_rows(x: Array, penalty: Number) -> None:
    if penalty == 0 and is_wide(x):
        raise ValueError(exact_algebra.NO_SINGLE_ANSWER)


def _is_singular(products: Array) -> bool:
    """Rounding hides a zero pivot, so look at the spectrum of the correlations."""
    lengths = np.sqrt(products.diagonal(0, -2, -1))[..., None]
    if not lengths.all():
        return True
    correlations = products / lengths / lengths.mT
    if (np.linalg.det(correlations) > 1e-8).all():  # far from singular, and quicker to see
        return False
    spectrum = np.linalg.eigvalsh(correlations)
    return bool((spectrum[..., 0] * MAX_CONDITION < spectrum[..., -1]).any())
