"""The first principal component of two predictors: its direction, a score, and its share."""

from math import isqrt

import numpy as np

from ...fold import Fold
from ...procedure import Run, run
from ...steps.pca import PCA
from ...steps.scale import Standardize
from ..calculator import added, in_floats, line, listed, products, shown, squares, term, worked
from ..catalogue import kind
from ..choices import Domain
from ..dice import Dice
from ..marking import Wrong
from ..mistakes import Slip, Wanted, first_value, leak, on_fold, refit, wrong_answers
from ..problems import Draft, Explorer, Unsuitable
from ..sources import Source
from ..wording import DIVISOR, NO_LEAK, ONE_TURN, SIGN, fold_table, sd

UNSCALED = "PCA is run on the two predictors, centred but not scaled."
BY_HAND = (
    "With variances a and c and covariance b, PC1 has the variance v = (a + c)/2 + "
    "√((a − c)²/4 + b²), and lies along (b, v − a)."
)
WIDER_AXIS = "The two predictors are uncorrelated, so PC1 is the axis with the larger variance."
DIAGONAL = (
    "Two standardised predictors have their first direction along (1, 1) if they are positively "
    "correlated, and along (1, −1) if negatively."
)
SCALED_FIRST = Slip("standardising the predictors, which was not asked", (), [Standardize(), PCA()])


def _ask(fold: Fold, ddof: int, wanted: Wanted, slips: list[Wrong]) -> Draft:
    steps = [PCA(1, ddof)]
    local = run(steps, fold)
    leaked, *others = wrong_answers(
        on_fold(fold, wanted.measure),
        leak(steps, "the centre and covariance", fold, "M3"),
        *([refit(steps, "the centre and direction")] if len(fold.valid) > 1 else []),
        SCALED_FIRST,
    )
    return Draft(
        prompt=[
            f"{ONE_TURN} observations.",
            fold_table(fold),
            f"{UNSCALED} Covariances have divisor {DIVISOR[ddof]}. {SIGN} {NO_LEAK}",
            f"Calculate {wanted.words}.",
        ],
        answer=wanted.measure(local),
        wrong=[leaked, *slips, *others],
        hint=BY_HAND,
        explain=lambda: [*_by_hand(local, ddof), *worked(steps, fold, until=wanted.until)],
        sources=(Source(4, "Why those loadings?"),),
        explorer=Explorer("pca", fold, {"ddof": ddof}),
    )


def _by_hand(local: Run, ddof: int) -> list[str]:
    fitted, train = local.fitted[0], local.inputs[0]
    (a, b), (_, c) = fitted.covariance
    (first, second), divisor = (train.x - fitted.centre).T, train.row_count - ddof
    root = f"√(({shown(a)} − {shown(c)})²/4 + {term(b)}²)"
    return [
        f"{BY_HAND} Take each training value less its mean.",
        line("a", f"({squares(first)})/{divisor}", a),
        line("c", f"({squares(second)})/{divisor}", c),
        line("b", f"({products(first, second)})/{divisor}", b),
        line("v", f"({added([a, c])})/2 + {root}", fitted.variances[0]),
        f"Divide ({listed([b, fitted.variances[0] - a])}) by its length to get the loadings.",
    ]


def _both_components(fold: Fold, ddof: int) -> Run:
    return run([PCA(2, ddof)], in_floats(fold))


@kind("eigenvectors", leakage=True)
def pca_direction(dice: Dice) -> Draft:
    fold, ddof, j = _fold(dice, 1), dice.between(0, 1), dice.between(0, 1)
    first, second = _both_components(fold, ddof).fitted[0].directions
    slips = [
        Wrong(first[1 - j], f"That is the loading of x{2 - j}."),
        Wrong(-first[j], "That has the wrong sign: the larger loading is to be positive."),
        Wrong(first[j] ** 2, "That is the loading squared."),
        Wrong(second[j], "That belongs to the second component. Take the larger eigenvalue."),
    ]
    words = f"the loading of x{j + 1} on the first principal component"
    wanted = Wanted(words, lambda done: done.fitted[-1].directions[0, j], "loadings of PC1")
    return _ask(fold, ddof, wanted, slips)._replace(domain=Domain(-1, 1))


@kind("eigenvectors", leakage=True)
def pca_score(dice: Dice) -> Draft:
    fold, ddof = _fold(dice, 2), dice.between(0, 1)
    both = _both_components(fold, ddof)
    uncentred = both.inputs[1].x[0] @ both.fitted[0].directions[0]
    slips = [
        Wrong(uncentred, "That projects the raw row. Subtract the training centre first.", ("M5",)),
        Wrong(both.valid[0, 1], "That is the second score. Take the larger eigenvalue."),
    ]
    words = "the score of validation 1 on the first principal component"
    return _ask(fold, ddof, Wanted(words), slips)


@kind("eigenvectors", leakage=True)
def pca_share(dice: Dice) -> Draft:
    fold, ddof = _fold(dice, 1), dice.between(0, 1)
    fitted = _both_components(fold, ddof).fitted[0]
    sds, columns = np.sqrt(fitted.variances), fitted.covariance.diagonal()
    slips = [
        Wrong(sds[0] / sds.sum(), "That is a share of the sds, not of the variances.", ("M10",)),
        Wrong(columns.max() / columns.sum(), "That is the wider predictor's share, unrotated."),
        Wrong(fitted.explained[1], "That is the second component's share."),
    ]
    words = "the proportion of variance explained by the first principal component"
    wanted = Wanted(words, lambda done: done.fitted[-1].explained[0], "share of variance of PC1")
    return _ask(fold, ddof, wanted, slips)._replace(domain=Domain(0.5, 1))


@kind("eigenvectors", leakage=True)
def scale_then_pca(dice: Dice) -> Draft:
    # The second column is the first, shuffled and stretched, so the correlation is a fraction.
    first = dice.column(dice.between(3, 4), 1, 9)
    stretch, ddof = dice.pick([2, 5, 10]), dice.between(0, 1)
    train = {"x1": first, "x2": [stretch * x for x in dice.shuffled(first)]}
    fold = Fold(train, {"x1": [dice.between(0, 12)], "x2": [stretch * dice.between(0, 12)]})
    steps = [Standardize(ddof), PCA(1, ddof)]
    local = run(steps, fold)
    if not local.fitted[1].unique[0] or first_value(local) == 0:
        raise Unsuitable("Uncorrelated columns have no first direction.")
    return Draft(
        prompt=[
            f"{ONE_TURN} observations.",
            fold_table(fold),
            f"Each predictor is standardised with {sd(ddof)}, and PCA is run on the result. "
            f"Take the loading of x1 to be positive. {NO_LEAK}",
            "Calculate the validation score on the first principal component.",
        ],
        answer=first_value(local),
        wrong=wrong_answers(
            on_fold(fold, first_value),
            leak(steps, "the scaling and the direction", fold, "M3"),
            Slip("running PCA on the raw predictors", ("M5",), steps[1:]),
            Slip("running PCA first and standardising its score", ("M5",), steps[::-1]),
        ),
        hint=DIAGONAL,
        explain=lambda: [DIAGONAL, *worked(steps, fold)],
        sources=(Source(5, "Several steps"),),
    )


@kind("eigenvectors", "worked example", leakage=True, course=True)
def pca_rotation(dice: Dice) -> Draft:
    centre, level, reach = dice.between(5, 9), dice.between(1, 6), dice.between(1, 4)
    across = [centre + step * reach for step in dice.pick([(-1, 1), (-1, 0, 1)])]
    top = level + (len(across) + 1) * dice.between(reach, 7)
    return ask_rotation(Fold({"x1": across, "x2": [level] * len(across)}, [[centre, top]]))


def ask_rotation(fold: Fold) -> Draft:
    """The training rows lie along x1, and the held-out one far enough above to turn the leak."""
    count, level, top = len(fold.train) + 1, fold.train[0, 1], fold.valid[0, 1]
    answer, height = first_value(run([PCA()], fold, "all")), top - level
    return Draft(
        prompt=[
            f"{ONE_TURN} observations.",
            fold_table(fold),
            f"{UNSCALED} By mistake, it is fitted on all {count} observations. {SIGN}",
            "Calculate the validation observation's score on the first principal component.",
        ],
        answer=answer,
        wrong=[
            Wrong(0, "That is the fold-local score. The held-out row turns PC1.", ("M3",)),
            Wrong(height, "That uses the training centre. The leak moves the centre too."),
            Wrong(top, "That is the raw x2. A score is measured from the centre."),
            Wrong(answer * height / count, "That is the variance of the scores."),
            Wrong(answer - height, "That is the score of each training observation."),
        ],
        hint=WIDER_AXIS,
        explain=lambda: [
            f"{WIDER_AXIS} In the matrix, the two variances are the first entry and the last.",
            *worked([PCA()], fold, "all"),
            "Fold-local, x2 has no variance, so PC1 is the x1 axis and the score is 0.",
        ],
        sources=(Source(4, "One held-out point"),),
        explorer=Explorer("pca", fold, {}),
    )


def _fold(dice: Dice, held_out: int) -> Fold:
    """Correlated columns whose eigenvalues are unequal fractions, neither of them zero."""
    while True:
        train = np.transpose([dice.column(4, 0, 9), dice.column(4, 0, 9)])
        deviations = train - train.sum(axis=0) // 4
        (a, b), (_, c) = (deviations.T @ deviations).tolist()
        discriminant = (a - c) ** 2 + 4 * b * b
        if b and a != c and a * c != b * b and isqrt(discriminant) ** 2 == discriminant:
            valid = [dice.distinct(2, 0, 14) for _ in range(held_out)]
            return Fold({"x1": train[:, 0], "x2": train[:, 1]}, valid)
