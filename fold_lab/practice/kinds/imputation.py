"""The value that fills a gap."""

from typing import Any

from ...fold import Fold
from ...procedure import Run, compare, run
from ...show.working import working
from ...steps.impute import Impute
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..mistakes import leak, on_fold, refit, wrong_answers
from ..problems import Draft, Explorer
from ..wording import NO_LEAK, PREDICTORS, one_column


def _fill(result: Run) -> Any:
    return (result.refitted[0] or result.fitted[0]).fill[0]


def ask_fill(fold: Fold, predictor: str = "a predictor") -> Draft:
    steps = [Impute()]
    return Draft(
        prompt=[
            f"One fold holds these values of {predictor}. NA marks a gap.",
            *one_column(fold),
            f"Gaps are filled by mean imputation. {NO_LEAK}",
            "Calculate the value that fills the gap in the validation rows.",
        ],
        answer=_fill(run(steps, fold)),
        wrong=[
            *wrong_answers(
                on_fold(fold, _fill), leak(steps, "the mean", fold), refit(steps, "the mean")
            ),
            Wrong(0, "That reads a gap as a zero, but a gap is a value that is unknown.", ("M9",)),
        ],
        hint="One number fills the gaps on both sides. Which rows may determine it?",
        explain=lambda: [
            "The imputer learns the mean of the observed training values, and fills both sides.",
            working(compare(steps, fold)),
        ],
        ideas=("I1", "I2", "I4", "I11"),
        explorer=Explorer("imputation", fold, {}),
    )


@kind("imputation")
def imputed_value(dice: Dice) -> Draft:
    observed = dice.distinct(dice.between(3, 5), 1, 20)
    train = dice.shuffled([*observed, *[None] * dice.between(1, 2)])
    valid = [*dice.distinct(dice.between(1, 2), 1, 40), None]
    return ask_fill(Fold(train, valid), dice.pick(PREDICTORS))
