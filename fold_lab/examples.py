"""The inputs of the worked examples. Every answer is computed from these."""

from .fold import Fold


def imputation() -> Fold:
    """A claim-severity predictor with a gap on each side."""
    return Fold(train=[2, 4, None], valid=[100, None])


def ridge() -> Fold:
    """Three points on the line y = x."""
    return Fold(train=[0, 2], valid=[10], y_train=[0, 2], y_valid=[10])


def pca() -> Fold:
    """Two training points on the horizontal axis, and a held-out point above them."""
    return Fold(train=[[-1, 0], [1, 0]], valid=[[0, 3]])


def two_features() -> Fold:
    """Two features on different scales, for the sample sd."""
    return Fold(train={"A": [1, 2, 3], "B": [8, 10, 12]}, valid={"A": [5], "B": [30]})


def blocks() -> Fold:
    """Block A has one feature and block B has two."""
    return Fold(
        train={"a": [-1, 0, 1], "b1": [-2, 0, 2], "b2": [-1, 0, 1]},
        valid={"a": [2], "b1": [2], "b2": [-1]},
    )


def scaling() -> Fold:
    """A held-out value beyond the training range."""
    return Fold(train=[2, 4, 6], valid=[10])


def six_rows() -> tuple[dict[str, list[int | None]], list[int]]:
    """Two predictors with gaps, and a response: enough for three folds."""
    return {"age": [1, 2, 4, None, 7, 11], "power": [2, None, 3, 6, 5, 9]}, [1, 2, 4, 5, 6, 10]
