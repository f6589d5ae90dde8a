"""A covariance matrix's eigenvectors, with one repeatable choice of signs and among ties."""

from typing import NamedTuple

import numpy as np

from . import exact_algebra
from .arithmetic import ROUNDING, TIE, Array, comparable, is_exact, is_noise, is_tie, sqrt, tidy
from .budget import TooHard
from .linear import squared_lengths, times

NARROW = 6  # columns: so few that their covariance matrix is kept, to be read


class Axes(NamedTuple):
    variances: Array
    directions: Array  # one to a row
    total_variance: Array
    details: dict[str, Array]  # which directions are unique, and the matrix if it is small


def principal_axes(covariance: Array, k: int, x: Array, centre: Array) -> Axes:
    """The k largest eigenvalues, and their eigenvectors. The rows x say how much is noise."""
    variances, vectors = _largest(covariance, k)
    _require_rank(k, variances, centre, max(x.shape[-2:]))
    axes = _settled(covariance, k, variances, vectors)
    if x.shape[-1] <= NARROW:
        axes.details["covariance"] = covariance
    return axes


def principal_axes_of_wide(x: Array, centre: Array, divisor: int, k: int) -> Axes:
    """The same, from DDᵀ: for deviations D, it has the non-zero eigenvalues of the huge DᵀD."""
    deviations = tidy(x - centre[..., None, :])
    products = tidy(times(deviations, deviations.mT) / divisor)
    variances, vectors = _largest(products, k)
    _require_rank(k, variances, centre, x.shape[-1])
    vectors = times(deviations.mT, vectors)
    vectors = tidy(vectors / sqrt(squared_lengths(vectors))[..., None, :])
    return _settled(products, k, variances, vectors)


def _settled(matrix: Array, k: int, variances: Array, vectors: Array) -> Axes:
    directions, unique = _settle_ties(variances, vectors.mT)
    directions = _largest_entry_positive(directions[..., :k, :])
    total = matrix.diagonal(0, -2, -1).sum(axis=-1, keepdims=True)
    return Axes(variances[..., :k], directions, total, {"unique": unique[..., :k]})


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
