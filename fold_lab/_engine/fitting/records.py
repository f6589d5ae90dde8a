"""What goes into a run on one fold, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ...fold import Fold
from ..inputs.describing import Displayed
from ..inputs.frames import as_column
from ..inputs.sides import Sides
from ..inputs.table import Table
from ..numbers.arithmetic import Array
from .chain import as_steps, exposed, require_no_sampler
from .fitted import Fitted, can_be_exact

FitOn = Literal["train", "all", "each"]


class Turn(NamedTuple):
    """The fitted steps, the held-out rows as the model got them, and how it did on them."""

    fits: list[Fitted]
    valid: Table
    predictions: Array | None = None
    error: Any = None


@dataclass(frozen=True, repr=False, eq=False)
class Run(Displayed):
    """What a chain of steps did to a fold. Rows are numbered from 0, training rows first."""

    fit_on: FitOn
    stages: Sequence[Sides]  # as given, and after each step before the model
    turn: Turn

    @property
    def inputs(self) -> Sides:
        return self.stages[0]

    @property
    def train(self) -> Array:
        return as_column(self.stages[-1][0].x)

    @property
    def valid(self) -> Array:
        return as_column(self.turn.valid.x)

    @property
    def predictions(self) -> Array | None:
        return self.turn.predictions

    @property
    def error(self) -> Any:
        return self.turn.error

    @cached_property
    def fitted(self) -> tuple[Fitted, ...]:
        n, held_out = (side.row_count for side in self.inputs)
        return tuple(fit.numbered(range(n), range(n, n + held_out)) for fit in self.turn.fits)

    @property
    def refitted(self) -> tuple[Fitted | None, ...]:
        """With fit_on="each", the second fit of each step, on the validation rows."""
        return tuple(fit.second_fit for fit in self.fitted)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Displayed):
    """The same steps, fitted on the training rows and on all rows."""

    local: Run
    leaked: Run


def ready_to_run(steps: Any, fold: Fold, fit_on: str) -> tuple[Sequence[Any], Table, Table]:
    """The steps as a flat chain, and both sides in the form that they need."""
    if not isinstance(fold, Fold):
        raise ValueError("The second argument must be a fold: run(steps, Fold(train, valid)).")
    chain = as_steps(steps) if fit_on == "train" else exposed(as_steps(steps))
    if fit_on == "all":
        require_no_sampler(chain)
    if can_be_exact(chain):
        sides = fold.training, fold.validation
    else:
        sides = fold.in_floats() if can_be_exact(chain[:1]) else fold.as_given or fold.in_floats()
    return (chain, *sides)
