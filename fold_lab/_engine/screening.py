"""Selection and a nearest neighbour on pure noise, quickly enough for a slider.

The correlations of a fold are computed once, and serve every count of predictors.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..steps.select import sums_about_means
from .inputs.splits import deal
from .numbers.arithmetic import Array

KEPT, FOLDS, MOST = 100, 5, 20_000


def read_counts(predictors: Any) -> list[int]:
    counts = np.atleast_1d(predictors)
    if counts.dtype.kind not in "iu" or not ((counts >= KEPT) & (counts <= MOST)).all():
        raise ValueError(f"predictors is {predictors!r}. Use a whole number, {KEPT} to {MOST:,}.")
    return counts.tolist()


def selections(x: Array, y: Array, counts: Sequence[int]) -> Array:
    """For each count, the places of the KEPT highest correlations among that many columns."""
    xy, xx, yy = sums_about_means(x, 1.0 * y)
    r = xy / np.sqrt(xx * yy)
    return np.array([r[:count].argpartition(-KEPT)[-KEPT:] for count in counts])


def errors_on(x: Array, y: Array, counts: Sequence[int]) -> Array:
    """The fold-local and the leaked share misclassified in one data set, for each count."""
    leaked = squared_distances(x, selections(x, y, counts))
    wrong = []
    for split in deal(len(y), FOLDS):
        train, valid = split.train, split.valid
        local = squared_distances(x, selections(x[train], y[train], counts))
        nearest = np.array([local, leaked])[..., valid[:, None], train].argmin(axis=-1)
        wrong.append(y[train][nearest] != y[valid])
    return np.mean(wrong, axis=(0, -1))


def squared_distances(x: Array, kept: Array) -> Array:
    """Between each pair of rows, over each selection of columns."""
    columns = x.T[kept]
    products = columns.mT @ columns
    lengths = products.diagonal(axis1=-2, axis2=-1)
    return lengths[..., None] + lengths[..., None, :] - 2 * products
