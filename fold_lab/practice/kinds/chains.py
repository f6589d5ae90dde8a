"""Two steps in a row: the second is fitted on what the first one made."""

from ...fold import Fold
from ...procedure import run
from ...steps.impute import Impute
from ...steps.pca import PCA
from ...steps.scale import Standardize
from ..calculator import shown, worked
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..mistakes import Slip, first_value, leak, on_fold, wrong_answers
from ..problems import Draft, Unsuitable
from ..sources import Source
from ..wording import NO_LEAK, ONE_TURN, PREDICTORS, SIGN, fold_table, one_column, sd

IN_ORDER = "Each step is fitted on the training output of the step before it."
DIAGONAL = (
    "Two standardised predictors have their first direction along (1, 1) if they are positively "
    "correlated, and along (1, −1) if negatively."
)


def ask_imputed_z(fold: Fold, ddof: int, predictor: str = "a predictor") -> Draft:
    steps = [Impute(), Standardize(ddof)]
    known = [x for x in fold.train[:, 0] if x.is_finite]
    unfilled = first_value(run(steps[1:], Fold(known, fold.valid[:1], exact=False)))
    return Draft(
        prompt=[
            f"{ONE_TURN} values of {predictor}. NA marks a missing value.",
            *one_column(fold),
            "Missing values are filled by mean imputation, and the result is standardised with "
            f"{sd(ddof)}. {NO_LEAK}",
            f"Calculate the standardised value of the validation {shown(fold.valid[0, 0])}.",
        ],
        answer=first_value(run(steps, fold)),
        wrong=[
            Wrong(unfilled, "That comes from fitting the scaler before the imputer.", ("M5",)),
            *wrong_answers(on_fold(fold, first_value), leak(steps, "the fill, mean and sd", fold)),
        ],
        hint="A filled value adds nothing to the sum of squares, but the scaler counts it in n.",
        explain=lambda: [IN_ORDER, *worked(steps, fold)],
        sources=(Source(5, "Several steps"),),
    )


@kind("imputation", leakage=True, course=True)
def impute_then_scale(dice: Dice) -> Draft:
    known = dice.column(dice.between(3, 4), 1, 16)
    train = dice.shuffled([*known, *[None] * dice.between(1, 2)])
    fold = Fold(train, [dice.between(1, 30)])
    return ask_imputed_z(fold, dice.between(0, 1), dice.pick(PREDICTORS))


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
            f"{SIGN} {NO_LEAK}",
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
        explain=lambda: [IN_ORDER, DIAGONAL, *worked(steps, fold)],
        sources=(Source(5, "Several steps"),),
    )
