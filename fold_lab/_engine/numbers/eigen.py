"""A covariance matrix's eigenvectors, with one repeatable choice of signs and among ties."""

from typing import NamedTuple

import numpy as np

from . import exact_algebra
from .arithmetic import ROUNDING, TIE, Array, comparable, is_exact, is_noise, is_tie, sqrt, tidy
from .budget import TooHard
from .linear import squared_lengths, times

MAX_SHOWN_COLUMNS = 6  # the matrix is kept to be read, and would be huge for wide data


class Covariance(NamedTuple):
    """DᵀD / divisor, not yet multiplied out. D holds the deviations from the centre."""

    deviations: Array
    divisor: Array | int
    centre: Array


class Axes(NamedTuple):
    variances: Array
    directions: Array
    total_variance: Array
    details: dict[str, Array]  # which directions are unique, and the matrix if it is small


def principal_axes(covariance: Covariance, k: int) -> Axes:
    """The k largest eigenvalues, and their eigenvectors as rows."""
    x, divisor, centre = covariance
    rows, columns = x.shape[-2:]
    if not isinstance(divisor, int):  # a batch whose members have different numbers of rows
        divisor = divisor[..., :1, None]
    # XXᵀ has the same non-zero eigenvalues as XᵀX, and is the small one for wide data.
    wide = columns > max(rows, MAX_SHOWN_COLUMNS)
    matrix = tidy((times(x, x.mT) if wide else times(x.mT, x)) / divisor)
    variances, vectors = _largest(matrix, k)
    _require_rank(k, variances, centre, max(rows, columns))
    if wide:
        vectors = times(x.mT, vectors)
        vectors = tidy(vectors / sqrt(squared_lengths(vectors))[..., None, :])
    directions, unique = _settle_ties(variances, vectors.mT)
    details = {"unique": unique[..., :k]}
    if columns <= MAX_SHOWN_COLUMNS:
        details["covariance"] = matrix
    total = matrix.diagonal(0, -2, -1).sum(axis=-1, keepdims=True)
    return Axes(variances[..., :k], _largest_entry_positive(directions[..., :k, :]), total, details)


def _largest(matrix: Array, count: int) -> tuple[Array, Array]:
    """The largest eigenvalues, and any that tie with them; eigenvectors are columns."""
    if is_exact(matrix):
        if matrix.ndim > 2:
            raise TooHard("exact PCA takes one data set at a time")
        return exact_algebra.eigen(matrix, count)
    values, vectors = np.linalg.eigh(matrix)
    values, vectors = values[..., ::-1], vectors[..., ::-1]
    while count < values.shape[-1] and is_tie(values[..., count - 1], values[..., count]).any():
        count += 1
    return values[..., :count], vectors[..., :count]


def _require_rank(k: int, variances: Array, centre: Array, size: int) -> None:
    noise = 0
    if not is_exact(variances):  # from the eigenvalue routine, and from storing the data
        stored = ROUNDING * (centre**2).sum(axis=-1, keepdims=True)
        noise = variances[..., :1] * size**0.5 + stored
    if variances.shape[-1] < k or is_noise(variances[..., :k], noise).any():
        rank = (~is_noise(variances, noise)).sum(axis=-1).min()
        cure = f"Use PCA({rank}), or more rows" if rank else "Fit it on rows that differ"
        raise ValueError(
            f"PCA({k}) needs {k} direction(s), but the centred rows have "
            f"rank {rank}. {cure}. If the columns' units differ hugely, standardise first."
        )


def _largest_entry_positive(directions: Array) -> Array:
    values = comparable(directions).astype(float, copy=False)
    nearly_largest = np.abs(values).max(axis=-1, keepdims=True) * (1 - TIE)
    leader = (np.abs(values) >= nearly_largest).argmax(axis=-1, keepdims=True)
    leading = values[np.arange(values.shape[-1]) == leader].reshape(leader.shape)
    return np.where(leading < 0, -directions, directions) + 0


def _settle_ties(variances: Array, directions: Array) -> tuple[Array, Array]:
    """Equal variances leave a free choice of directions; make it the same one every time."""
    tied = is_tie(variances[..., :-1], variances[..., 1:])
    unique = np.ones(variances.shape, dtype=bool)
    if tied.any():
        directions = directions.copy()
        unique[..., :-1] &= ~tied
        unique[..., 1:] &= ~tied
        for member in map(tuple, np.argwhere(tied.any(axis=-1))):
            for run in np.split(np.arange(variances.shape[-1]), np.flatnonzero(~tied[member]) + 1):
                directions[member][run] = _nearest_the_axes(directions[member][run])
    return directions, unique


def _nearest_the_axes(basis: Array) -> Array:
    """The orthonormal basis of this space made by projecting the first axes onto it."""
    chosen = []
    for _ in range(len(basis)):
        lengths = squared_lengths(basis)
        axis = (comparable(lengths) > 1e-12).argmax()
        weights = tidy(basis[:, axis] / sqrt(lengths[axis : axis + 1]))
        chosen.append(times(weights[None], basis)[0])
        basis = tidy(basis - np.outer(weights, chosen[-1]))
    return np.array(chosen)
