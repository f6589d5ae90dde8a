"""Standardise, then ridge: the slope, a prediction, its error, and what a leak does to that."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...fold import Fold
from ...procedure import FitOn, Run, compare, run
from ...steps.base import Step
from ...steps.ridge import Ridge
from ...steps.scale import Standardize
from ..calculator import averaged, in_floats, line, shown, worked
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong, plain
from ..mistakes import Slip, Wanted, leak, miscalculations, on_fold, wrong_answers
from ..passage import Heading
from ..problems import Draft, Explorer, Unsuitable
from ..sources import Source
from ..wording import NO_LEAK, ONE_TURN, fold_table, sd

SETTING = "Here x is vehicle age, and y is the claim cost in hundreds."
FOURTH_DIGIT = 5e-4  # the largest relative error in rounding to four significant digits
HINT = "The training z have mean z̄ = 0, so β = Σz(y − ȳ)/(Σz² + λ), and the intercept is ȳ."
SLOPE = Wanted("β, the coefficient of z", lambda done: done.fitted[-1].coefficients[0], "slope β")
PREDICTION = Wanted(
    "the prediction for the validation policy",
    lambda done: np.asarray(done.predictions)[0],
    "prediction",
)
ERROR = Wanted("the squared error on the validation policy", lambda done: done.error)


def procedure(scaler: Standardize, ridge: Ridge) -> str:
    return (
        f"The predictor x is standardised to z with {sd(scaler.ddof)}, and y is regressed on z by "
        f"ridge regression. Ridge minimises RSS + λΣβ² with λ = {ridge.penalty}. The intercept is "
        "fitted and is not penalised."
    )


def model_slips(scaler: Standardize, ridge: Ridge) -> list[Slip]:
    return [
        Slip("fitting ridge to the raw x, not to z", ("M5",), [ridge]),
        Slip("leaving out the penalty: it is least squares", (), [scaler, Ridge(0)]),
    ]


def account(
    steps: Sequence[Step], fold: Fold, fit_on: FitOn = "train", until: str = ""
) -> list[str]:
    y = list(np.asarray(fold.y_train))
    return [line("ȳ", averaged(y), sum(y) / len(y)), *worked(steps, fold, fit_on, until)]


def _ask(fold: Fold, scaler: Standardize, ridge: Ridge, wanted: Wanted) -> Draft:
    steps = [scaler, ridge]
    options = {"penalty": ridge.penalty, "intercept": ridge.intercept, "ddof": scaler.ddof}
    return Draft(
        prompt=[
            f"{ONE_TURN} motor policies. {SETTING}",
            fold_table(fold),
            f"{procedure(scaler, ridge)} {NO_LEAK}",
            f"Calculate {wanted.words}.",
        ],
        answer=wanted.measure(run(steps, fold)),
        wrong=wrong_answers(
            on_fold(fold, wanted.measure),
            leak(steps, "the mean and sd", fold),
            *model_slips(scaler, ridge),
        ),
        hint=HINT,
        explain=lambda: [HINT, *account(steps, fold, until=wanted.until)],
        sources=(Source(3, isl="6.2.1"),),
        explorer=Explorer("ridge", fold, options),
    )


def require_steady(answer: Any, runs: Sequence[Run]) -> None:
    """Refuse a squared error that four-digit working could move by anything like 1%."""
    drift = 0.0
    for result in runs:
        actual, predicted = np.asarray([result.inputs[1].y, result.predictions], dtype=float)[:, 0]
        intercept = float(result.fitted[-1].intercept)
        terms = abs(intercept) + abs(predicted - intercept)
        drift += 2 * abs(actual - predicted) * terms * FOURTH_DIGIT
    if abs(float(answer)) < max(300 * drift, 0.1):
        raise Unsuitable("So small a difference would be lost in a calculator's rounding.")


def ask_slope(fold: Fold, scaler: Standardize, ridge: Ridge) -> Draft:
    return _ask(fold, scaler, ridge, SLOPE)


@kind("leaked-sums", leakage=True)
def leak_shift(dice: Dice) -> Draft:
    fold, scaler, ridge = _drawn(dice, 2)
    rough = compare([scaler, ridge], floats := in_floats(fold))
    require_steady(rough.leaked.error - rough.local.error, [rough.local, rough.leaked])
    both = compare([scaler, ridge], fold)
    answer = both.leaked.error - both.local.error

    def shift(steps: Sequence[Step]) -> float:
        return run(steps, floats, "all").error - run(steps, floats).error

    moved = "raises" if answer > 0 else "lowers"
    flattery = ("M4",) if answer > 0 else ()
    return _ask(fold, scaler, ridge, ERROR)._replace(
        prompt=[
            f"{ONE_TURN} motor policies. {SETTING}",
            fold_table(fold),
            procedure(scaler, ridge),
            "The fold-local run fits the scaler on the training policies, and the leaked run fits "
            "it on all of them. Both fit ridge on the training policies.",
            "Calculate the leaked squared validation error, minus the fold-local one.",
        ],
        answer=answer,
        wrong=[
            Wrong(-answer, f"That has the wrong sign: here the leak {moved} the error.", flattery),
            Wrong(0, "That is so for least squares, but a penalty feels the scale of z."),
            *(
                Wrong(shift(slip.steps), f"That comes from {slip.how}.", slip.misconceptions)
                for slip in miscalculations([scaler, ridge])
            ),
            Wrong(
                shift([scaler, replace(ridge, intercept="mean")]),
                "That holds the intercept at ȳ. Here it is refitted, so centre the leaked z first.",
            ),
            Wrong(both.leaked.error, "That is the leaked error. Subtract the fold-local one."),
        ],
        hint="Work it twice. Leaked, the training z no longer average 0, so the fitted "
        "line has β = Σ(z − z̄)(y − ȳ)/(Σ(z − z̄)² + λ) and intercept ȳ − βz̄.",
        explain=lambda: [
            Heading("The fold-local run"),
            *account([scaler, ridge], fold),
            Heading("The leaked run, with the scaler fitted on all the policies"),
            *account([scaler, ridge], fold, "all"),
            line("Difference", f"{shown(both.leaked.error)} − {shown(both.local.error)}", answer),
            f"Here the leak {moved} the error.",
        ],
        sources=(Source(3, "Another held-out point"),),
    )


def _drawn(dice: Dice, rows: int) -> tuple[Fold, Standardize, Ridge]:
    x, y = sorted(dice.column(rows, 0, 10)), sorted(dice.column(rows, 1, 15))
    falling = dice.between(0, 3) == 0
    fold = Fold(x, [dice.between(0, 14)], y[::-1] if falling else y, [dice.between(1, 18)])
    return fold, Standardize(dice.between(0, 1)), Ridge(dice.between(1, 6))


@kind("ridge", leakage=True, course=True)
def ridge_slope(dice: Dice) -> Draft:
    return ask_slope(*_drawn(dice, dice.between(3, 4)))


@kind("ridge", leakage=True, course=True)
def ridge_prediction(dice: Dice) -> Draft:
    draft = _ask(*_drawn(dice, dice.between(3, 4)), PREDICTION)
    if plain(draft.answer) < 2:
        raise Unsuitable("A claim cost should be clearly above zero.")
    return draft


@kind("ridge", "worked example", leakage=True, course=True)
def ridge_error(dice: Dice) -> Draft:
    fold, scaler, ridge = _drawn(dice, 3)
    local = run([scaler, ridge], in_floats(fold))
    require_steady(local.error, [local])
    return _ask(fold, scaler, ridge, ERROR)
