"""Simulated data sets, many at a time, for measuring how large a leak is."""

from typing import Any, NamedTuple

import numpy as np

from ._engine.inputs.options import require_count, require_number
from ._engine.inputs.splits import deal
from ._engine.numbers.arithmetic import Array
from ._engine.running.resampling import cross_validate
from .fold import Fold
from .procedure import run
from .steps.ridge import Ridge
from .steps.select import sums_about_means

KEPT, FOLDS, MOST_PREDICTORS = 100, 5, 20_000


class Estimate(NamedTuple):
    """A mean over simulated data sets, and its Monte Carlo standard error."""

    mean: float
    standard_error: float

    def __repr__(self) -> str:
        return f"{self.mean:+.4f} ± {self.standard_error:.4f}"


def estimate(values: Array) -> Estimate:
    """The mean of one value from each simulated data set.

    >>> estimate(np.array([1, 3]))
    +2.0000 ± 1.0000
    """
    return Estimate(float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values))))


def linear(sets: int, n: int, p: int, seed: int = 0, noise: float = 1) -> tuple[Array, Array]:
    """Normal predictors. y is a signal with variance 1, plus noise with the sd `noise`.

    >>> X, y = linear(sets=100, n=20, p=5)
    >>> X.shape, y.shape
    ((100, 20, 5), (100, 20))
    """
    random = np.random.default_rng(seed)
    X = random.standard_normal((sets, n, p))
    return X, X.sum(axis=-1) / np.sqrt(p) + noise * random.standard_normal((sets, n))


def three_matter(n: int = 40, p: int = 15, seed: int = 2) -> tuple[Array, Array]:
    """One data set of p normal predictors, with y = 3x₁ + 2x₂ + x₃ + noise of sd 3.

    >>> X, y = three_matter()
    >>> X.shape
    (40, 15)
    """
    require_number("p", p, 3, symbols=False)
    random = np.random.default_rng(seed)
    X = random.standard_normal((n, p))
    return X, X[:, :3] @ [3, 2, 1] + 3 * random.standard_normal(n)


def pure_noise(sets: int, n: int = 50, p: int = 5000, seed: Any = 0) -> tuple[Array, Array]:
    """Two equal classes, and predictors that know nothing of them.

    >>> pure_noise(sets=1, n=4, p=2)[1].tolist()
    [[0, 1, 0, 1]]
    """
    X = np.random.default_rng(seed).standard_normal((sets, n, p))
    return X, np.tile(np.arange(n) % 2, (sets, 1))


def selection_on_noise(predictors: Any = 5000, sets: int = 50, seed: int = 0) -> tuple[Any, Any]:
    """The fold-local and the leaked share misclassified, on average over data sets of pure noise.

    Keep the 100 predictors with the highest correlation with the class, and classify by the
    nearest neighbour, in five folds (Hastie, Tibshirani and Friedman, section 7.10.2).
    Given several counts of `predictors`, each result has a value for each.

    >>> local, leaked = fl.simulations.selection_on_noise(sets=5)
    >>> bool(leaked < 0.1 < 0.4 < local)
    True
    """
    counts = np.atleast_1d(predictors).tolist()
    if not all(isinstance(count, int) and KEPT <= count <= MOST_PREDICTORS for count in counts):
        raise ValueError(f"predictors is {predictors!r}. Use {KEPT} to {MOST_PREDICTORS:,}.")
    require_count("sets", sets)
    random = np.random.default_rng(seed)
    tables = (pure_noise(1, p=max(counts), seed=random) for _ in range(sets))
    local, leaked = np.mean([_errors_on(X[0], y[0], counts) for X, y in tables], axis=0)
    return (local, leaked) if np.ndim(predictors) else (float(local[0]), float(leaked[0]))


def selections(x: Array, y: Array, counts: Any) -> Array:
    """For each count, the places of the KEPT highest correlations among that many columns."""
    xy, xx, yy = sums_about_means(x, 1.0 * y)
    r = xy / np.sqrt(xx * yy)
    return np.array([r[:count].argpartition(-KEPT)[-KEPT:] for count in counts])


def _errors_on(x: Array, y: Array, counts: Any) -> Array:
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


def best_of_many_lines(X: Array, y: Array, n: int) -> dict[str, Array]:
    """In each data set, try a line on each predictor, and choose by 5-fold cross-validation.

    The search sees the first n rows. Returns the winner's score, the nested estimate from the
    same rows, and the winner's test error on the other rows.

    >>> found = best_of_many_lines(*linear(sets=50, n=140, p=20), n=40)
    >>> bool(found["winner's score"].mean() < found["test error"].mean())
    True
    """
    rows, line = np.arange(y.shape[-1]), Ridge(0)

    def search(train: Array, test: Array) -> tuple[Array, Array]:
        scores, test_errors = [], []
        for x in np.split(X, X.shape[-1], axis=-1):
            scores.append(cross_validate(line, x[:, train], y[:, train], progress=False).error)
            fold = Fold(x[:, train], x[:, test], y[:, train], y[:, test], exact=False)
            test_errors.append(run(line, fold).error)
        winners = np.argmin(scores, axis=0)
        return np.min(scores, axis=0), np.array(test_errors)[winners, np.arange(len(y))]

    score, test_error = search(rows[:n], rows[n:])
    nested = [search(outer.train, outer.valid)[1] for outer in deal(n, FOLDS)]
    return {
        "winner's score": score,
        "nested estimate": np.mean(nested, axis=0),
        "test error": test_error,
    }
