"""Means within groups of rows, for a whole batch at once, with one pass over the rows."""

import numpy as np

from .arithmetic import Array, like, to_float
from .linear import for_each_row

MAX_MEANS = 250_000  # in a batch, each of whose tables has a place for the groups of all


def means_by_group(codes: Array, y: Array, otherwise: Array) -> tuple[Array, Array]:
    """The distinct codes, and each one's mean y: `otherwise` in a table that lacks the code."""
    codes = to_float(codes)
    groups = np.unique(codes)
    if np.abs(groups).max() >= 2**53:  # floats would merge neighbouring codes
        raise ValueError("These group numbers are too long. Renumber them with pd.factorize.")
    places, y = np.broadcast_arrays(groups.searchsorted(codes), y)
    tables: tuple[Array, ...] = np.indices(y.shape, sparse=True)[:-1]
    shape = (*y.shape[:-1], len(groups))
    if np.prod(shape) > max(MAX_MEANS, 2 * y.size):
        raise ValueError("These tables have few groups in common. Take them one at a time.")
    totals, counts = np.full(shape, like(y, 0)), np.zeros(shape, dtype=int)
    np.add.at(totals, (*tables, places), y)
    np.add.at(counts, (*tables, places), 1)
    return groups, np.where(counts, totals / counts.clip(min=1), for_each_row(otherwise))


def look_up(codes: Array, groups: Array, means: Array, otherwise: Array) -> Array:
    """Each code's mean, or `otherwise` if it is not among the groups."""
    codes = to_float(codes)
    places = groups.searchsorted(codes).clip(max=len(groups) - 1)
    return np.where(groups[places] == codes, entries(means, places), for_each_row(otherwise))


def entries(values: Array, places: Array) -> Array:
    """The values at these places of the last axis. Either may have batch axes."""
    axes = max(values.ndim, places.ndim)
    values, places = (np.array(a, ndmin=axes, copy=None) for a in (values, places))
    return np.take_along_axis(values, places, axis=-1)


def with_column(x: Array, place: int, values: Array) -> Array:
    """A copy of x with one column replaced."""
    return np.where(np.arange(x.shape[-1]) == place, values[..., None], x)
