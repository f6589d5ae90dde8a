"""The value that fills in for a missing one."""

from typing import Any

from ...fold import Fold
from ...procedure import Run, run
from ...steps.impute import Impute
from ..calculator import result, worked
from ..catalogue import kind
from ..choices import POSITIVE
from ..dice import Dice
from ..marking import Wrong
from ..mistakes import leak, on_fold, refit, wrong_answers
from ..problems import Draft, Explorer
from ..sources import Source
from ..wording import NO_LEAK, ONE_TURN, PREDICTORS, one_column


def _fill(done: Run) -> Any:
    return (done.refitted[0] or done.fitted[0]).fill[0]


def ask_fill(fold: Fold, predictor: str = "a predictor") -> Draft:
    steps = [Impute()]
    answer = _fill(run(steps, fold))
    return Draft(
        prompt=[
            f"{ONE_TURN} values of {predictor}. NA marks a missing value.",
            *one_column(fold),
            f"Missing values are filled by mean imputation. {NO_LEAK}",
            "Calculate the number that replaces the missing validation value.",
        ],
        answer=answer,
        wrong=[
            *wrong_answers(
                on_fold(fold, _fill), leak(steps, "the mean", fold), refit(steps, "the mean")
            ),
            Wrong(0, "That reads a missing value as a zero, but it is unknown.", ("M9",)),
        ],
        domain=POSITIVE,
        hint="One number fills the gaps in both sets. Which observations may determine it?",
        explain=lambda: [
            "The imputer learns the mean of the observed training values, and fills both sets.",
            *worked(steps, fold, until="fill"),
            f"With a leak, the fill {result(_fill(run(steps, fold, 'all')))}.",
        ],
        sources=(Source(1, "Fit and apply"),),
        explorer=Explorer("imputation", fold, {}),
    )


@kind("imputation", "worked example", leakage=True, course=True)
def imputed_value(dice: Dice) -> Draft:
    known = dice.distinct(dice.between(3, 5), 1, 20)
    train = dice.shuffled([*known, *[None] * dice.between(1, 2)])
    valid = [*dice.distinct(dice.between(1, 2), 1, 40), None]
    return ask_fill(Fold(train, valid), dice.pick(PREDICTORS))
