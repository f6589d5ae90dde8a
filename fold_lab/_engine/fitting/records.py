"""What goes into a run on one fold, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ...fold import Fold
from ...steps.base import Step
from ..inputs.describing import Displayed
from ..inputs.frames import as_column
from ..inputs.table import Table
from ..numbers.arithmetic import Array
from .chain import as_steps, exposed, preprocessing_and_model, require_no_sampler
from .fitted import Applied, Fitted, can_be_exact

FitOn = Literal["train", "all", "each"]


class Assessment(NamedTuple):
    """A fitted model, its predictions for the held-out rows, and their error."""

    fitted: Fitted | None = None
    predictions: Array | None = None
    error: Any = None


@dataclass(frozen=True, repr=False, eq=False)
class Run(Displayed):
    """What a chain of steps did to a fold. Rows are numbered from 0, training rows first."""

    fit_on: FitOn
    inputs: tuple[Table, Table]
    stages: Sequence[Applied]  # one for each step before the model
    assessment: Assessment

    @property
    def outputs(self) -> tuple[Table, Table]:
        return (self.stages[-1].train, self.stages[-1].valid) if self.stages else self.inputs

    @property
    def train(self) -> Array:
        return as_column(self.outputs[0].x)

    @property
    def valid(self) -> Array:
        return as_column(self.outputs[1].x)

    @property
    def predictions(self) -> Array | None:
        return self.assessment.predictions

    @property
    def error(self) -> Any:
        return self.assessment.error

    @cached_property
    def fitted(self) -> tuple[Fitted, ...]:
        n, held_out = (side.row_count for side in self.inputs)
        fits = [stage.fitted for stage in self.stages] + [self.assessment.fitted]
        return tuple(fit.numbered(range(n), range(n, n + held_out)) for fit in fits if fit)

    @property
    def refitted(self) -> tuple[Fitted | None, ...]:
        """With fit_on="each", the second fit of each step, on the validation rows."""
        return tuple(fit.second_fit for fit in self.fitted)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Displayed):
    """The same steps, fitted on the training rows and on all rows."""

    local: Run
    leaked: Run


def ready_to_run(
    steps: Any, fold: Fold, fit_on: str
) -> tuple[Sequence[Step], Step | None, Table, Table]:
    """The preprocessing steps, the model, and both sides in the form that they need."""
    if not isinstance(fold, Fold):
        raise ValueError("The second argument must be a fold: run(steps, Fold(train, valid)).")
    chain = as_steps(steps) if fit_on == "train" else exposed(as_steps(steps))
    if fit_on == "all":
        require_no_sampler(chain)
    if can_be_exact(chain):
        sides = fold.training, fold.validation
    else:
        sides = fold.in_floats() if can_be_exact(chain[:1]) else fold.as_given or fold.in_floats()
    return (*preprocessing_and_model(chain), *sides)
