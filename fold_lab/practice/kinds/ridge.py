"""Standardise, then ridge: the slope, a prediction, its error, and what a leak does to that."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ...fold import Fold
from ...procedure import Run, compare, run
from ...show.maths import equation, number
from ...show.working import working
from ...steps.base import Step
from ...steps.ridge import Ridge
from ...steps.scale import Standardize
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong, plain
from ..mistakes import Slip, in_floats, leak, miscalculations, on_fold, wrong_answers
from ..problems import Draft, Explorer, Unsuitable
from ..wording import NO_LEAK, fold_table, ridge_rule, sd

HINT = "With z centred, β = Σz(y − ȳ)/(Σz² + λ), and the line passes through ȳ at z = 0."


def procedure(scaler: Standardize, ridge: Ridge) -> str:
    return (
        f"The predictor x is standardised to z with {sd(scaler.ddof)}, and y is regressed on z by "
        f"ridge regression. {ridge_rule(ridge)}"
    )


def model_slips(scaler: Standardize, ridge: Ridge) -> list[Slip]:
    return [
        Slip("fitting ridge to the raw x, not to z", ("M5",), [replace(ridge, intercept="fit")]),
        Slip("leaving out the penalty: it is least squares", (), [scaler, Ridge(0)]),
    ]


def _ask(
    fold: Fold, scaler: Standardize, ridge: Ridge, wanted: str, measure: Callable[[Run], Any]
) -> Draft:
    steps = [scaler, ridge]
    options = {"penalty": ridge.penalty, "intercept": ridge.intercept, "ddof": scaler.ddof}
    return Draft(
        prompt=[
            "One fold holds these rows.",
            fold_table(fold),
            f"{procedure(scaler, ridge)} {NO_LEAK}",
            f"Calculate {wanted}.",
        ],
        answer=measure(run(steps, fold)),
        wrong=wrong_answers(
            on_fold(fold, measure),
            leak(steps, "the mean and sd", fold),
            *model_slips(scaler, ridge),
        ),
        hint=HINT,
        explain=lambda: [
            "Fit the scaler on the training rows, then fit ridge to the scaler's output.",
            working(run(steps, fold)),
        ],
        ideas=("I2", "I6", "I9"),
        explorer=Explorer("ridge", fold, options),
    )


def _prediction(result: Run) -> Any:
    assert result.predictions is not None
    return result.predictions[0]


def ask_slope(fold: Fold, scaler: Standardize, ridge: Ridge) -> Draft:
    return _ask(
        fold, scaler, ridge, "β, the coefficient of z", lambda r: r.fitted[-1].coefficients[0]
    )


def ask_error(fold: Fold, scaler: Standardize, ridge: Ridge) -> Draft:
    return _ask(fold, scaler, ridge, "the squared error on the validation row", lambda r: r.error)


def ask_shift(fold: Fold, scaler: Standardize, ridge: Ridge) -> Draft:
    floats, both = in_floats(fold), compare([scaler, ridge], fold)
    answer = both.leaked.error - both.local.error
    if abs(plain(answer)) < max(float(both.local.error) / 20, 0.1):
        raise Unsuitable("So small a difference would be lost in a calculator's rounding.")

    def shift(steps: Sequence[Step]) -> float:
        return run(steps, floats, "all").error - run(steps, floats).error

    moved = "raises" if answer > 0 else "lowers"
    flattery = ("M4",) if answer > 0 else ()
    return ask_error(fold, scaler, ridge)._replace(
        prompt=[
            "One fold holds these rows.",
            fold_table(fold),
            procedure(scaler, ridge),
            "The fold-local run fits the scaler on the training rows, and the leaked run fits it "
            "on all rows. Both fit ridge on the training rows.",
            "Calculate the leaked squared error on the validation row, minus the fold-local one.",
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
        hint="Work the fold twice. Leaked, the training z no longer average 0, so the fitted "
        "line has β = Σ(z − z̄)(y − ȳ)/(Σ(z − z̄)² + λ) and intercept ȳ − βz̄.",
        explain=lambda: [
            working(both),
            [
                f"Here the leak {moved} the error: ",
                *equation(number(both.leaked.error) - number(both.local.error), answer),
            ],
        ],
        ideas=("I8", "I9"),
    )


def _drawn(dice: Dice, rows: int) -> tuple[Fold, Standardize, Ridge]:
    x, y = sorted(dice.column(rows, 0, 10)), sorted(dice.column(rows, 1, 15))
    falling = dice.between(0, 3) == 0
    fold = Fold(x, [dice.between(0, 14)], y[::-1] if falling else y, [dice.between(1, 18)])
    return fold, Standardize(dice.between(0, 1)), Ridge(dice.between(1, 6))


@kind("ridge")
def ridge_slope(dice: Dice) -> Draft:
    return ask_slope(*_drawn(dice, dice.between(3, 4)))


@kind("ridge")
def ridge_prediction(dice: Dice) -> Draft:
    return _ask(
        *_drawn(dice, dice.between(3, 4)), "the prediction for the validation row", _prediction
    )


@kind("ridge")
def ridge_error(dice: Dice) -> Draft:
    draft = ask_error(*_drawn(dice, 3))
    if plain(draft.answer) < 1:
        raise Unsuitable("A residual near zero would be lost in a calculator's rounding.")
    return draft


@kind("ridge")
def leak_shift(dice: Dice) -> Draft:
    return ask_shift(*_drawn(dice, 2))
