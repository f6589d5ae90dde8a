"""A held-out value, standardised or min-max scaled."""

from ...fold import Fold
from ...procedure import run
from ...steps.scale import MinMax, Standardize
from ..calculator import result, shown, worked
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..mistakes import Slip, first_value, leak, on_fold, refit, wrong_answers
from ..problems import Draft, Explorer
from ..sources import Source
from ..wording import NO_LEAK, ONE_TURN, PREDICTORS, one_column, sd

FIRST = "validation row 1"  # the only one that is asked about


def ask_z(fold: Fold, ddof: int, predictor: str = "a predictor") -> Draft:
    steps = [Standardize(ddof)]
    refitted = [refit(steps, "the mean and sd")] if len(fold.valid) > 1 else []
    return Draft(
        prompt=[
            f"{ONE_TURN} values of {predictor}.",
            *one_column(fold),
            f"The predictor is standardised with {sd(ddof)}. {NO_LEAK}",
            f"Calculate the standardised value of the validation {shown(fold.valid[0, 0])}.",
        ],
        answer=first_value(run(steps, fold)),
        wrong=wrong_answers(
            on_fold(fold, first_value), leak(steps, "the mean and sd", fold), *refitted
        ),
        hint="z = (x − mean)/sd. Find the mean and sd before you look at the validation values.",
        explain=lambda: [
            "The mean and sd come from the training values. The validation values only use them.",
            *worked(steps, fold, until=FIRST),
            f"With a leak, z {result(first_value(run(steps, fold, 'all')))}.",
        ],
        sources=(Source(2),),
        explorer=Explorer("scaling", fold, {"ddof": ddof}),
    )


def ask_leaked_z(fold: Fold, ddof: int, predictor: str = "a predictor") -> Draft:
    steps = [Standardize(ddof)]
    local = Slip("fitting on the training rows alone, which this analyst did not do", (), steps)
    return ask_z(fold, ddof)._replace(
        prompt=[
            f"An analyst standardises {predictor} over all rows, with {sd(ddof)}. "
            "Only then are the rows split. Their raw values are:",
            *one_column(fold),
            f"Calculate the leaked value that the validation {shown(fold.valid[0, 0])} gets.",
        ],
        answer=first_value(run(steps, fold, "all")),
        wrong=wrong_answers(on_fold(fold, first_value), local, asked="all"),
        hint="Make the analyst's mistake on purpose: pool the rows, then find the mean and sd.",
        explain=lambda: [
            "The mean and sd come from all rows, so the held-out value helps to scale itself.",
            *worked(steps, fold, "all", until=FIRST),
            f"Fold-locally, z {result(first_value(run(steps, fold)))}.",
        ],
    )


@kind("min-max", leakage=True, course=True)
def min_max(dice: Dice) -> Draft:
    fold = Fold(dice.distinct(dice.between(3, 5), 6, 22), dice.distinct(2, 1, 35))
    predictor = dice.pick(PREDICTORS)
    steps, x = [MinMax()], fold.valid[0, 0]
    local = run(steps, fold)
    answer, low, high = first_value(local), local.fitted[0].min[0], local.fitted[0].max[0]
    ends = "the two ends"
    slips = wrong_answers(on_fold(fold, first_value), leak(steps, ends, fold), refit(steps, ends))
    return Draft(
        prompt=[
            f"{ONE_TURN} values of {predictor}.",
            *one_column(fold),
            f"The predictor is min-max scaled, as (x − min)/(max − min). {NO_LEAK}",
            f"Calculate the scaled value of the validation {shown(x)}.",
        ],
        answer=answer,
        wrong=[
            *slips,
            Wrong(min(max(answer, 0), 1), "That comes from clipping to [0, 1].", ("M6",)),
            Wrong(x / (high - low), "That comes from not subtracting the minimum from x."),
            Wrong((x - low) / high, "That divides by the maximum, not the range."),
            Wrong(x / high, "That is x/max, with the minimum left out altogether."),
            Wrong(1 - answer, "That measures down from the maximum, not up from the minimum."),
        ],
        hint="The scaler learns two ends. Nothing obliges a new value to lie between them.",
        explain=lambda: [
            "Both ends come from the training rows. A held-out value beyond them falls outside "
            "[0, 1], and is left there.",
            *worked(steps, fold, until=FIRST),
        ],
        sources=(Source(2, "Outside the range"),),
        explorer=Explorer("scaling", fold, {"method": "minmax"}),
    )


@kind("scaling", leakage=True, course=True)
def z_score(dice: Dice) -> Draft:
    fold = Fold(dice.column(dice.between(3, 5), 2, 16), dice.distinct(dice.between(1, 2), 1, 30))
    return ask_z(fold, dice.between(0, 1), dice.pick(PREDICTORS))


@kind("leaked-sums", leakage=True, course=True)
def leaked_z_score(dice: Dice) -> Draft:
    *train, valid = dice.column(dice.between(4, 5), 1, 20)
    return ask_leaked_z(Fold(train, [valid]), dice.between(0, 1), dice.pick(PREDICTORS))
