"""The whole loop by hand: K-fold and leave-one-out error, with the scaler inside."""

from collections.abc import Sequence

import numpy as np

from ..._engine.running.resampling import cross_validate
from ...fold import Fold
from ...procedure import FitOn
from ...steps.base import Step
from ...steps.ridge import Ridge
from ...steps.scale import Standardize
from ..calculator import averaged, line
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..mistakes import Slip, wrong_answers
from ..passage import Heading, Passage, Piece
from ..problems import Draft
from ..sources import Source
from ..wording import NO_LEAK, in_words, numbered, table
from .ridge import HINT, SETTING, account, model_slips, procedure


def _ask(dice: Dice, x: list[int], y: list[int], folds: int) -> Draft:
    scaler, ridge = Standardize(dice.between(0, 1)), Ridge(dice.between(1, 4))
    steps = [scaler, ridge]
    result = cross_validate(steps, x, y, cv=folds, exact=True, progress=False)
    held_out = [in_words([row + 1 for row in fold.valid_rows]) for fold in result.folds]
    scheme = "leave-one-out cross-validation error: the mean of the squared errors"
    if folds < len(x):
        scheme = (
            f"{folds}-fold cross-validation error: the mean of the folds' mean squared errors. "
            f"The folds are policies {', then policies '.join(held_out)}"
        )

    def solve(steps: Sequence[Step], fit_on: FitOn) -> float:
        return cross_validate(steps, x, y, cv=folds, fit_on=fit_on, progress=False).error

    def explain() -> Passage:
        lines: list[Piece] = ["Every turn fits its own scaler and its own line.", HINT]
        for rows, fold in zip(held_out, result.folds, strict=True):
            train, valid = (np.take([x, y], s, axis=1) for s in (fold.train_rows, fold.valid_rows))
            lines.append(
                Heading(f"Holding out {'policies' if folds < len(x) else 'policy'} {rows}")
            )
            lines += account(steps, Fold(train[0], valid[0], train[1], valid[1]))
        return [
            *lines,
            Heading("Over the folds"),
            line("CV error", averaged([fold.error for fold in result.folds]), result.error),
        ]

    leaked = Slip("standardising once, over all rows, before the split", ("M1",), steps, "all")
    refitted = Slip("giving the held-out rows their own mean and sd", ("M2",), steps, "each")
    return Draft(
        prompt=[
            f"You are given these motor policies. {SETTING}",
            table(["x", "y"], numbered("Policy", len(x)), zip(x, y, strict=True)),
            f"{procedure(scaler, ridge)} {NO_LEAK}",
            f"Calculate the {scheme}.",
        ],
        answer=result.error,
        wrong=[
            *wrong_answers(solve, leaked, refitted, *model_slips(scaler, ridge)),
            Wrong(result.error * folds, "That is the sum over the folds. Take their mean."),
        ],
        hint=f"Start afresh in each turn, with a new mean and sd. {HINT}",
        explain=explain,
        sources=(Source(5, "Several steps", "5.1.3"),),
    )


@kind("cross-validation", leakage=True, course=True)
def k_fold_error(dice: Dice) -> Draft:
    size = dice.between(2, 3)
    x, y = ([*dice.column(size, 0, 12), *dice.column(size, 0, 12)] for _ in "xy")
    return _ask(dice, x, y, 2)


@kind("cross-validation", leakage=True, course=True)
def leave_one_out_error(dice: Dice) -> Draft:
    x = [2 * half for half in sorted(dice.distinct(3, 0, 7))]  # so that each pair's mean is whole
    return _ask(dice, x, [2 * half for half in dice.distinct(3, 0, 8)], 3)
