"""What goes into a run on one fold, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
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


class Run(Displayed):
    """What a chain of steps did to a fold. Rows are numbered from 0, training rows first."""

    def __init__(self, fit_on: FitOn, stages: Sequence[Sides], turn: Turn) -> None:
        self.fit_on, self.predictions, self.error = fit_on, turn.predictions, turn.error
        self.inputs, self.stages = stages[0], stages  # as given, then as each step left them
        self.train, self.valid = (as_column(side.x) for side in stages[-1])
        n, held_out = (side.row_count for side in self.inputs)
        self.fitted = tuple(fit.numbered(range(n), range(n, n + held_out)) for fit in turn.fits)
        self.refitted = tuple(fit.second_fit for fit in self.fitted)  # with fit_on="each"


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
    if fold.as_given and not can_be_exact(chain[:1]):
        return (chain, *fold.as_given)
    if can_be_exact(chain):
        return chain, fold.training, fold.validation
    return chain, fold.training.in_floats(), fold.validation.in_floats()
