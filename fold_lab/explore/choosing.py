"""Explorers of resampling, and of choosing by it. With no data, each opens on its lesson's own."""

from collections.abc import Sequence
from typing import Any

from .. import simulations
from .scenes.nested import Nested
from .scenes.penalty import LassoPenalty, RidgePenalty
from .scenes.winner import Winner
from .stage import Stage


def ridge_penalty(X: Any = None, y: Any = None, title: str = "Choosing λ for ridge") -> Stage:
    """Training and 5-fold errors against λ, with the minimum and the one-standard-error rule.

    >>> "least error picks λ = 15" in str(ridge_penalty())
    True
    """
    return Stage(RidgePenalty(*_data(X, y), title=title), folded=True)


def lasso_penalty(X: Any = None, y: Any = None, title: str = "The lasso, fold by fold") -> Stage:
    """The predictors that each of five folds keeps, where the lasso minimises RSS + λΣ|β|.

    >>> "kept in every fold" in str(lasso_penalty())
    True
    """
    return Stage(LassoPenalty(*_data(X, y), title=title), folded=True)


def winner(n: int = 10, candidates: int = 20, title: str = "The best of many coins") -> Stage:
    """The best score among candidates that only guess, on n held-out rows.

    >>> "with this many 36.33%" in str(winner(n=4, candidates=2))
    True
    """
    return Stage(Winner(n, candidates, title=title), folded=True)


def nested(
    X: Any = None,
    y: Any = None,
    penalties: Sequence[float] = (1, 3, 10, 30, 100, 300),
    title: str = "Nested cross-validation",
) -> Stage:
    """Three inner folds choose ridge's λ, inside each of five outer folds.

    >>> "outer fold 1; its choice of λ" in str(nested(penalties=[1, 10, 100]))
    True
    """
    return Stage(Nested(*_data(X, y), penalties, title=title))


def _data(X: Any, y: Any) -> tuple[Any, Any]:
    if (X is None) != (y is None):
        raise ValueError("Give both X and y, or neither for the simulated example.")
    return simulations.three_matter() if X is None else (X, y)
