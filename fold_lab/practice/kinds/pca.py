"""The first principal component of two predictors: its direction, a score, and its share."""

from collections.abc import Callable, Iterable
from math import isqrt
from typing import Any

import numpy as np

from ...fold import Fold
from ...procedure import Run, run
from ...show.maths import Line, equation, name, number
from ...steps.pca import PCA
from ...steps.scale import Standardize
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..mistakes import Slip, first_value, in_floats, leak, on_fold, refit, wrong_answers
from ..problems import Draft, Explorer
from ..wording import NO_LEAK, SD, SIGN, brief_working, fold_table

EIGENVALUES = (
    "For a covariance matrix [a, b; b, c], the eigenvalues solve λ² − (a + c)λ + ac − b² = 0."
)
DIRECTION = f"{EIGENVALUES} The first direction lies along (b, λ − a), for the larger λ."
SCALED_FIRST = Slip("standardising the predictors, which was not asked", (), [Standardize(), PCA()])


def _ask(
    fold: Fold, ddof: int, wanted: str, measure: Callable[[Run], Any], slips: Iterable[Wrong]
) -> Draft:
    steps = [PCA(1, ddof)]
    local = run(steps, fold)
    leaked, *others = wrong_answers(
        on_fold(fold, measure),
        leak(steps, "the centre and covariance", fold, "M3"),
        *[refit(steps, "the centre and direction")] * (len(fold.valid) > 1),
        SCALED_FIRST,
    )
    return Draft(
        prompt=[
            "One fold holds these rows.",
            fold_table(fold),
            "PCA is run on the two predictors, centred but not scaled. Covariances have divisor "
            f"{SD[ddof].divisor}. {SIGN} {NO_LEAK}",
            f"Calculate {wanted}.",
        ],
        answer=measure(local),
        wrong=[leaked, *slips, *others],
        hint=DIRECTION,
        explain=lambda: [
            "PCA never sees a response, but it is fitted, so it uses the training rows alone.",
            DIRECTION,
            _characteristic_equation(local.fitted[0].covariance),
            brief_working(local),
        ],
        ideas=("I4", "I7"),
        explorer=Explorer("pca", fold, {"ddof": ddof}),
    )


def _characteristic_equation(covariance: Any) -> Line:
    (a, b), (_, c) = covariance
    root = name("λ", r"\lambda")
    left = root.squared() - number(a + c) * root + number(a * c - b * b)
    return ["Here that is ", *equation(left, 0), "."]


def _both_components(fold: Fold, ddof: int) -> Run:
    return run([PCA(2, ddof)], in_floats(fold))


@kind("pca")
def pca_direction(dice: Dice) -> Draft:
    fold, ddof, j = _fold(dice, 1), dice.between(0, 1), dice.between(0, 1)
    first, second = _both_components(fold, ddof).fitted[0].directions
    slips = [
        Wrong(first[1 - j], f"That is the loading of x{2 - j}."),
        Wrong(-first[j], "That has the wrong sign: the largest entry is to be positive."),
        Wrong(first[j] ** 2, "That is the loading squared."),
        Wrong(second[j], "That belongs to the second component. Take the larger eigenvalue."),
    ]
    wanted = f"the loading of x{j + 1} in the first principal component's direction"
    return _ask(fold, ddof, wanted, lambda result: result.fitted[-1].directions[0, j], slips)


@kind("pca")
def pca_score(dice: Dice) -> Draft:
    fold, ddof = _fold(dice, 2), dice.between(0, 1)
    both = _both_components(fold, ddof)
    uncentred = both.inputs[1].x[0] @ both.fitted[0].directions[0]
    slips = [
        Wrong(uncentred, "That projects the raw row. Subtract the training centre first.", ("M5",)),
        Wrong(both.valid[0, 1], "That is the second score. Take the larger eigenvalue."),
    ]
    wanted = "the score of validation row 1 on the first principal component"
    return _ask(fold, ddof, wanted, first_value, slips)


@kind("pca")
def pca_share(dice: Dice) -> Draft:
    return ask_share(_fold(dice, 1), dice.between(0, 1))


def ask_share(fold: Fold, ddof: int) -> Draft:
    fitted = _both_components(fold, ddof).fitted[0]
    sds, columns = np.sqrt(fitted.variances), fitted.covariance.diagonal()
    slips = [
        Wrong(sds[0] / sds.sum(), "That is a share of the sds, not of the variances.", ("M10",)),
        Wrong(columns.max() / columns.sum(), "That is the wider predictor's share, unrotated."),
        Wrong(fitted.explained[1], "That is the second component's share."),
    ]
    wanted = "the proportion of variance explained by the first principal component"
    draft = _ask(fold, ddof, wanted, lambda result: result.fitted[-1].explained[0], slips)
    return draft._replace(hint=f"{EIGENVALUES} Each is the variance of one component.")


def _fold(dice: Dice, held_out: int) -> Fold:
    """Correlated columns whose eigenvalues are unequal fractions, neither of them zero."""
    while True:
        train = np.transpose([dice.column(4, 0, 9), dice.column(4, 0, 9)])
        deviations = train - train.sum(axis=0) // 4
        (a, b), (_, c) = (deviations.T @ deviations).tolist()
        discriminant = (a - c) ** 2 + 4 * b * b
        if b and a != c and a * c != b * b and isqrt(discriminant) ** 2 == discriminant:
            return Fold(train, [dice.distinct(2, 0, 14) for _ in range(held_out)])
