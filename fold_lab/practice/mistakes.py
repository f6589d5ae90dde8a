"""Wrong answers, made by running the core the way a misconception would."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._engine.inputs.table import Table
from .._engine.numbers.arithmetic import gaps
from ..fold import Fold
from ..procedure import FitOn, Run, run
from ..steps.base import Parameters, Step
from ..steps.blocks import BlockWeights
from ..steps.impute import Impute
from ..steps.scale import Standardize
from .calculator import in_floats
from .marking import Wrong
from .wording import DIVISOR, in_words

Solver = Callable[[Sequence[Step], FitOn], Any]


class Misconception(NamedTuple):
    name: str
    cure: str


MISCONCEPTIONS = {
    "M1": Misconception("Transform, then split", "Split first. Fit every step on training rows."),
    "M2": Misconception("Refit on the validation rows", "Apply the training parameters to them."),
    "M3": Misconception("Only labels leak", "Predictors leak too, through what is fitted on them."),
    "M4": Misconception("A leak always flatters", "It can move the score up, down or not at all."),
    "M5": Misconception("Steps out of order", "Fit each step on the output of the one before."),
    "M6": Misconception("Outside [0, 1] is a failure", "Held-out values may leave the range."),
    "M7": Misconception("Block weights once for all", "They are learned, so refit them each turn."),
    "M8": Misconception("The other sd", "Read which divisor is asked for, n or n − 1."),
    "M9": Misconception(
        "A missing value counts as zero", "Leave it out of both the sum and the count."
    ),
    "M10": Misconception("Variance for sd", "Check whether the formula wants the square root."),
    "M11": Misconception("The winner's score is true", "Choosing is fitting. Add an outer loop."),
    "M12": Misconception("A random split always does", "Hold out what will be new in real use."),
    "M13": Misconception(
        "Leave-one-out is best", "It has least bias, but most fits and, says ISL, more variance."
    ),
}


class GapsAsZero(Impute):
    def learn(self, table: Table) -> Parameters:
        return super().learn(table.changed(x=np.where(gaps(table.x), 0, table.x)))


class ScaleByVariance(Standardize):
    def learn(self, table: Table) -> Parameters:
        learned = super().learn(table)
        return learned | {"scale": learned["scale"] ** 2}


class WeightByVariance(BlockWeights):
    def learn(self, table: Table) -> Parameters:
        learned = super().learn(table)
        return learned | {name: learned[name] ** 2 for name in ("weights", "column_weights")}


class Slip(NamedTuple):
    """`how` completes the sentence "That comes from …"."""

    how: str
    misconceptions: tuple[str, ...]
    steps: Sequence[Step]
    fit_on: FitOn = "train"


def miscalculations(steps: Sequence[Step]) -> Iterator[Slip]:
    """The chain with one step's formula wrong, in each way that we know of."""
    for place, step in enumerate(steps):
        for how, misconception, mistaken in _mistaken(step):
            yield Slip(how, (misconception,), [*steps[:place], mistaken, *steps[place + 1 :]])


def _mistaken(step: Step) -> Iterator[tuple[str, str, Step]]:
    if isinstance(step, Impute):
        yield "counting each missing value as a zero, or counting it in n", "M9", GapsAsZero()
    if isinstance(step, Standardize | BlockWeights):
        other = 1 - step.ddof
        how = f"dividing the sum of squares by {DIVISOR[other]}, not {DIVISOR[step.ddof]}"
        yield how, "M8", replace(step, ddof=other)
        by_variance = ScaleByVariance if isinstance(step, Standardize) else WeightByVariance
        yield "dividing by the variance, not its square root", "M10", by_variance(**vars(step))


def leak(steps: Sequence[Step], learned: str, fold: Fold, misconception: str = "M1") -> Slip:
    """Fitting on all rows. `learned` names what is fitted, as in "the mean and sd"."""
    culprits = "rows" if len(fold.valid) > 1 else "row"
    if len(fold.columns) == 1:
        culprits = in_words(fold.valid[~gaps(fold.valid)])
    how = f"taking {learned} over all rows: the validation {culprits} leaked in"
    return Slip(how, (misconception,), steps, "all")


def refit(steps: Sequence[Step], learned: str) -> Slip:
    return Slip(f"taking {learned} from the validation rows themselves", ("M2",), steps, "each")


def wrong_answers(
    solve: Solver, trap: Slip, *others: Slip, asked: FitOn = "train"
) -> Iterator[Wrong]:
    """The trap of fitting on other rows than were `asked` for, the other slips, each
    miscalculation, and then each of those together with the trap."""
    single = [slip._replace(fit_on=asked) for slip in miscalculations(trap.steps)]
    double = [
        Slip(
            f"two slips. One is {slip.how}. The other is {trap.how}",
            slip.misconceptions + trap.misconceptions,
            slip.steps,
            trap.fit_on,
        )
        for slip in single
    ]
    for slip in (trap, *others, *single, *double):
        with suppress(ValueError):  # a slip that leads to no number needs no diagnosis
            value = solve(slip.steps, slip.fit_on)
            yield Wrong(value, f"That comes from {slip.how}.", slip.misconceptions)


def on_fold(fold: Fold, measure: Callable[[Run], Any]) -> Solver:
    """A solver for one fold. Wrong answers are shown as decimals, so floats will do."""
    floats = in_floats(fold)
    return lambda steps, fit_on: measure(run(steps, floats, fit_on))


def first_value(result: Run) -> Any:
    return result.valid[0, 0]


class Wanted(NamedTuple):
    """What to calculate, how a run gives it, and the label of the last line of its working."""

    words: str
    measure: Callable[[Run], Any] = first_value
    until: str = "validation row 1"
