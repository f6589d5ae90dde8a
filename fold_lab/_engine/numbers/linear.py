"""Matrix products, and the equations of ridge regression."""

import numpy as np

from . import exact_algebra
from .arithmetic import Array, Number, is_exact, like, sqrt, tidy

MAX_CONDITION = 1e13


def times(a: Array, b: Array) -> Array:
    """The matrix product a @ b."""
    if is_exact(a):
        return np.vectorize(exact_algebra.product, [object], signature="(n,k),(k,m)->(n,m)")(a, b)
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


def solve_penalised(x: Array, y: Array, penalty: Number, weights: Array | None = None) -> Array:
    """The β with (XᵀX + λI)β = Xᵀy, for y as a column. A weight multiplies its row's square."""
    if weights is not None:
        x, y = (tidy(side * sqrt(weights)[..., None]) for side in (x, y))
    rows, columns = x.shape[-2:]
    ridge = like(x, penalty) * np.eye(min(rows, columns), dtype=x.dtype)
    try:
        if columns <= rows:
            return _solve(times(x.mT, x) + ridge, times(x.mT, y), penalty == 0)[..., 0]
        if penalty != 0:  # the same β from an n × n system, the small one for wide data
            return times(x.mT, _solve(times(x, x.mT) + ridge, y, False))[..., 0]
    except np.linalg.LinAlgError:
        pass
    raise ValueError(
        f"Least squares has no single answer: among {rows} row(s) and {columns} column(s), "
        "some column is constant or a combination of the others. "
        "Use a larger penalty, such as Ridge(penalty=1), or drop that column."
    )


def _solve(gram: Array, b: Array, may_be_singular: bool) -> Array:
    """The x with gram @ x = b, for a symmetric matrix. Raises LinAlgError if it is singular."""
    if is_exact(gram):
        return np.vectorize(exact_algebra.solve, [object], signature="(n,n),(n,k)->(n,k)")(gram, b)
    if may_be_singular:  # rounding hides a zero pivot, so look at the correlations' spectrum
        lengths = np.sqrt(gram.diagonal(0, -2, -1))[..., None]
        if not lengths.all():
            raise np.linalg.LinAlgError("singular matrix")
        spectrum = np.linalg.eigvalsh(gram / lengths / lengths.mT)
        if (spectrum[..., 0] * MAX_CONDITION < spectrum[..., -1]).any():
            raise np.linalg.LinAlgError("singular matrix")
    try:
        return np.linalg.solve(gram, b)
    except np.linalg.LinAlgError:  # the penalty was lost in the rounding of huge sums of squares
        return np.linalg.pinv(gram, hermitian=True) @ b
