"""A held-out value of one predictor: filled in, standardised, both, or min-max scaled."""

from collections.abc import Sequence
from typing import Any

from ...fold import Fold
from ...procedure import Run, run
from ...steps.base import Step
from ...steps.impute import Impute
from ...steps.scale import MinMax, Standardize
from ..calculator import result, worked
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..mistakes import Slip, Wanted, first_value, leak, on_fold, refit, wrong_answers
from ..problems import Draft, Explorer
from ..sources import Source
from ..wording import NO_LEAK, ONE_TURN, PREDICTORS, listing, sd

FILLED = "NA marks a missing value. Missing values are filled by mean imputation"


def _values(fold: Fold) -> list[str]:
    return [f"Training: {listing(fold.train[:, 0])}", f"Validation: {listing(fold.valid[:, 0])}"]


def _ask(
    fold: Fold, steps: Sequence[Step], predictor: str, done: str, learned: str, wanted: Wanted
) -> Draft:
    """`done` says what the steps do, and `learned` what they fit."""
    refitted = [refit(steps, learned)] if len(fold.valid) > 1 else []
    return Draft(
        prompt=[
            f"{ONE_TURN} values of {predictor}.",
            *_values(fold),
            f"{done} {NO_LEAK}",
            f"Calculate {wanted.words}.",
        ],
        answer=wanted.measure(run(steps, fold)),
        wrong=wrong_answers(on_fold(fold, wanted.measure), leak(steps, learned, fold), *refitted),
        hint=f"Which values may determine {learned}?",
        explain=lambda: [
            f"Only the training values may determine {learned}.",
            *worked(steps, fold, until=wanted.until),
            f"With a leak, the result {result(wanted.measure(run(steps, fold, 'all')))}.",
        ],
    )


def _fill(done: Run) -> Any:
    return (done.refitted[0] or done.fitted[0]).fill[0]


def _z(fold: Fold) -> Wanted:
    return Wanted(f"the standardised value of the validation {fold.valid[0, 0]}")


def ask_fill(fold: Fold, predictor: str = "a predictor") -> Draft:
    wanted = Wanted("the number that replaces the missing validation value", _fill, "fill")
    draft = _ask(fold, [Impute()], predictor, f"{FILLED}.", "the mean", wanted)
    as_zero = Wrong(0, "That reads a missing value as a zero, but it is unknown.", ("M9",))
    return draft._replace(
        wrong=[*draft.wrong, as_zero],
        sources=(Source(1, "Fit and apply"),),
        explorer=Explorer("imputation", fold, {}),
    )


def ask_z(fold: Fold, ddof: int, predictor: str = "a predictor") -> Draft:
    done = f"The predictor is standardised with {sd(ddof)}."
    draft = _ask(fold, [Standardize(ddof)], predictor, done, "the mean and sd", _z(fold))
    return draft._replace(
        hint=f"z = (x − mean)/sd. {draft.hint}",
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
            *_values(fold),
            f"Calculate the leaked value that the validation {fold.valid[0, 0]} gets.",
        ],
        answer=first_value(run(steps, fold, "all")),
        wrong=wrong_answers(on_fold(fold, first_value), local, asked="all"),
        hint="Make the analyst's mistake on purpose: pool the rows, then find the mean and sd.",
        explain=lambda: [
            "The mean and sd come from all rows, so the held-out value helps to scale itself.",
            *worked(steps, fold, "all"),
            f"Fold-locally, z {result(first_value(run(steps, fold)))}.",
        ],
    )


def ask_imputed_z(fold: Fold, ddof: int, predictor: str = "a predictor") -> Draft:
    steps = [Impute(), Standardize(ddof)]
    done = f"{FILLED}, and the result is standardised with {sd(ddof)}."
    draft = _ask(fold, steps, predictor, done, "the fill, mean and sd", _z(fold))
    known = Fold([x for x in fold.train[:, 0] if x.is_finite], fold.valid, exact=False)
    unfilled = first_value(run(steps[1:], known))
    too_soon = Wrong(unfilled, "That comes from fitting the scaler before the imputer.", ("M5",))
    return draft._replace(
        wrong=[too_soon, *draft.wrong],
        hint="A filled value adds nothing to the sum of squares, but the scaler counts it in n.",
        sources=(Source(5, "Several steps"),),
    )


@kind("imputation", "worked example", leakage=True, course=True)
def imputed_value(dice: Dice) -> Draft:
    known = dice.distinct(dice.between(3, 5), 1, 20)
    train = dice.shuffled([*known, *[None] * dice.between(1, 2)])
    valid = [*dice.distinct(dice.between(1, 2), 1, 40), None]
    return ask_fill(Fold(train, valid), dice.pick(PREDICTORS))


@kind("scaling", leakage=True, course=True)
def z_score(dice: Dice) -> Draft:
    fold = Fold(dice.column(dice.between(3, 5), 2, 16), dice.distinct(dice.between(1, 2), 1, 30))
    return ask_z(fold, dice.between(0, 1), dice.pick(PREDICTORS))


@kind("leaked-sums", leakage=True, course=True)
def leaked_z_score(dice: Dice) -> Draft:
    *train, valid = dice.column(dice.between(4, 5), 1, 20)
    return ask_leaked_z(Fold(train, [valid]), dice.between(0, 1), dice.pick(PREDICTORS))


@kind("imputation", leakage=True, course=True)
def impute_then_scale(dice: Dice) -> Draft:
    known = dice.column(dice.between(3, 4), 1, 16)
    fold = Fold(dice.shuffled([*known, *[None] * dice.between(1, 2)]), [dice.between(1, 30)])
    return ask_imputed_z(fold, dice.between(0, 1), dice.pick(PREDICTORS))


@kind("min-max", leakage=True, course=True)
def min_max(dice: Dice) -> Draft:
    train, valid = dice.distinct(dice.between(3, 5), 6, 22), dice.distinct(2, 1, 35)
    fold, x, low, high = Fold(train, valid), valid[0], min(train), max(train)
    done = "The predictor is min-max scaled, as (x − min)/(max − min)."
    wanted = Wanted(f"the scaled value of the validation {x}")
    draft = _ask(fold, [MinMax()], dice.pick(PREDICTORS), done, "the two ends", wanted)
    return draft._replace(
        wrong=[
            *draft.wrong,
            Wrong(min(max(draft.answer, 0), 1), "That comes from clipping to [0, 1].", ("M6",)),
            Wrong(x / (high - low), "That comes from not subtracting the minimum from x."),
            Wrong((x - low) / high, "That divides by the maximum, not the range."),
            Wrong(x / high, "That is x/max, with the minimum left out altogether."),
            Wrong((high - x) / (high - low), "That measures down from the maximum."),
        ],
        hint="The scaler learns two ends. Nothing obliges a new value to lie between them.",
        sources=(Source(2, "Outside the range"),),
        explorer=Explorer("scaling", fold, {"method": "minmax"}),
    )
