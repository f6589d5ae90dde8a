"""Explorers: drag a validation point, and watch the leak. Each starts at its worked example.

Every one returns a Stage, which displays in a notebook and can `.save("page.html")`.
`.ask()` makes it ask for a guess before it shows the leak.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import sympy as sp

from .. import examples
from .._engine.inputs.options import require_number, require_option
from .._engine.numbers.arithmetic import Number, exact_number
from ..fold import Fold
from .choosing import lasso_penalty as lasso_penalty
from .choosing import nested as nested
from .choosing import ridge_penalty as ridge_penalty
from .choosing import winner as winner
from .measuring import leak_chart as leak_chart
from .measuring import leak_sign as leak_sign
from .measuring import moving_split as moving_split
from .questions import Pick as Pick
from .questions import Place as Place
from .scenes.blocks import Blocks
from .scenes.deals import deals as deals
from .scenes.imputation import Imputation
from .scenes.leak_size import LeakSize
from .scenes.loop import Loop
from .scenes.neighbours import Neighbours
from .scenes.pca import PCAScene
from .scenes.reshuffles import reshuffles as reshuffles
from .scenes.ridge import RidgeScene
from .scenes.scaling import Scaling
from .scenes.who_saw_what import WhoSawWhat
from .stage import Stage
from .supervised import best_predictor as best_predictor
from .supervised import group_rate as group_rate
from .supervised import held_out_predictions as held_out_predictions
from .supervised import oversampling as oversampling
from .supervised import pure_noise as pure_noise
from .units import gap_in_time as gap_in_time
from .units import policies_by_year as policies_by_year
from .units import ranking as ranking
from .views import MAX_TYPED


def imputation(
    fold: Fold | None = None, strategy: str = "mean", title: str = "Imputation"
) -> Stage:
    """One column, with gaps.

    >>> import fold_lab as fl
    >>> print(fl.explore.imputation(fl.Fold(train=[1, 5, None], valid=[9])))
    Fold-local: training gaps get 3; held-out gaps get 3
    Leaked: training gaps get 5; held-out gaps get 5
    """
    return Stage(Imputation(_or(fold, examples.imputation()), strategy, title=title))


def scaling(
    fold: Fold | None = None, method: str = "standardize", ddof: int = 0, title: str = "Scaling"
) -> Stage:
    """One column. `method` is "standardize" or "minmax".

    >>> import fold_lab as fl
    >>> print(fl.explore.scaling(fl.Fold(train=[2, 4, 6], valid=[10]), "minmax"))
    Fold-local: box: min to max 2 to 6; training → 0, 0.5, 1; held out → 2
    Leaked: box: min to max 2 to 10; training → 0, 0.25, 0.5; held out → 1
    """
    require_option("method", method, ("standardize", "minmax"))
    require_option("ddof", ddof, (0, 1))
    method = method if method == "minmax" else ("population", "sample")[ddof]
    return Stage(Scaling(_or(fold, examples.scaling()), method, title=title))


def neighbours(fold: Fold | None = None, title: str = "Who is nearest?") -> Stage:
    """Two columns, and two training rows: A and B.

    >>> import fold_lab as fl
    >>> print(fl.explore.neighbours(fl.Fold(train=[[0, 0], [2, 2]], valid=[[10, 0]])))
    Fold-local: sds 1, 1; squared distance to A 100; squared distance to B 68; nearest B
    Leaked: sds 4.32, 0.943; squared distance to A 5.36; squared distance to B 7.93; nearest A
    """
    return Stage(Neighbours(_or(fold, examples.neighbours()), title=title))


def ridge(
    fold: Fold | None = None,
    penalty: Number = 1,
    intercept: str = "mean",
    ddof: int = 0,
    title: str = "Standardise, then fit a line",
    brief: bool = False,
    folded: bool = False,
    at: Number | None = None,
) -> Stage:
    """One column and a response. `folded` closes the working; `brief` leaves just the two fits.

    intercept="mean" is the hand formula, and "fit" is ridge. The held-out x starts `at` a value
    other than its own, if one is given.

    >>> import fold_lab as fl
    >>> print(fl.explore.ridge(brief=True))
    Fold-local, hand formula: mean, sd of x 1, 1; prediction 7; squared error 9
    Leaked, hand formula: mean, sd of x 4, 4.3205; prediction 1.3103; squared error 75.5101
    """
    if at is not None:
        require_number("at", at, -MAX_TYPED, MAX_TYPED, symbols=False)
    point = None if at is None else (exact_number(at),)
    fold = _or(fold, examples.ridge())
    scene = RidgeScene(fold, penalty, intercept, ddof, brief, title=title, point=point)
    return Stage(scene, folded or brief)


def pca(fold: Fold | None = None, ddof: int = 0, title: str = "Principal components") -> Stage:
    """Two columns.

    >>> import fold_lab as fl
    >>> print(fl.explore.pca(fl.Fold(train=[[-2, 0], [2, 0]], valid=[[0, 4]])))
    Fold-local: loadings (1, 0); share of variance 1; held-out score 0
    Leaked: loadings (0, 1); share of variance 0.571; held-out score 2.667
    """
    example = examples.pca()
    scene = PCAScene(_or(fold, example), ddof, title=title)
    if scene.fold.train.tolist() == example.train.tolist():  # let the point stop on its tie
        scene = scene.changed(extra_points=((sp.S.Zero, sp.sqrt(3)),))
    return Stage(scene)


def blocks(
    fold: Fold | None = None,
    blocks: Mapping[str, Sequence[Hashable]] | None = None,
    rule: str = "average",
    title: str = "Block weights",
    folded: bool = False,
) -> Stage:
    """Two to six columns in two or more blocks. The first two blocks' first columns are drawn.

    >>> import fold_lab as fl
    >>> print(fl.explore.blocks(fl.examples.blocks(), {"A": ["a"], "B": ["b1", "b2"]}))
    Fold-local: weight of A 1; weight of B 0.6325
    Leaked: weight of A 0.7746; weight of B 0.6606
    """
    blocks = {"A": [0], "B": [1, 2]} if blocks is None else blocks
    return Stage(Blocks(_or(fold, examples.blocks()), blocks, rule, title=title), folded)


def who_saw_what(X: Any = None, y: Any = None, cv: Any = 3, title: str = "Who saw what") -> Stage:
    """Which rows determined each fitted number, fold by fold, in a table of up to 12 rows.

    >>> import fold_lab as fl
    >>> X = {"age": [1, 2, 4, 7], "power": [2, None, 3, 6]}
    >>> stage = fl.explore.who_saw_what(X, y=[1, 2, 4, 6], cv=2)
    """
    if (X is None) != (y is None):
        raise ValueError("Give both X and y, or neither for the worked example.")
    X, y = examples.six_rows() if X is None else (X, y)
    return Stage(WhoSawWhat(Fold(X, X, y, y), cv, title=title), folded=True)


def loop(x: Any = (1, 2, 4, 5, 7, 11), cv: Any = 3, title: str = "One row, every fold") -> Stage:
    """One column of up to 12 values, dealt into folds: drag any one of them.

    >>> import fold_lab as fl
    >>> print(fl.explore.loop([1, 3, 5, 7], cv=2))
    Fold-local: fold 1 6 ± 1; fold 2 2 ± 1
    Leaked: fold 1 4 ± 2.2361; fold 2 4 ± 2.2361
    """
    table = Fold(x, x)
    return Stage(Loop(table, cv, row=len(table.train) - 1, title=title))


def leak_size(
    n: int = 20, p: int = 5, penalty: float = 10, title: str = "How big is the leak?"
) -> Stage:
    """The leak's effect on simulated data sets of n rows and p predictors, under sliders.

    >>> import fold_lab as fl
    >>> "flatters in 0% of them" in str(fl.explore.leak_size(penalty=0))
    True
    """
    return Stage(LeakSize(n, p, penalty, title=title))


def _or(fold: Fold | None, example: Fold) -> Fold:
    return example if fold is None else fold
