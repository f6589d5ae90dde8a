"""A step whose parameters come from outside the study."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from ..intake import as_numbers, line_up
from ..table import Table
from .base import Fitted, Step
from .foreign import as_steps


class Reference(Step):
    """That step, fitted once on outside reference rows and never again.

    The rows must be in the units that reach this place in the chain: after a Log, logged.
    """

    def __init__(self, step: Any, rows: Any) -> None:
        steps = as_steps(step)
        if len(steps) != 1 or steps[0].is_model:
            raise ValueError("Reference takes one preprocessing step. Wrap each one separately.")
        self.step, self._rows = steps[0], deepcopy(rows)
        self.needs_numbers = self.step.needs_numbers
        self._fits: dict[bool, Fitted] = {}

    def __repr__(self) -> str:
        return f"Reference({self.step!r})"

    @property
    def can_be_exact(self) -> bool:
        return self.step.can_be_exact

    @property
    def can_batch(self) -> bool:
        return False  # its parameters have no batch axis

    @property
    def fixed_source(self) -> str:
        return "an outside reference"

    def fit_table(self, table: Table) -> Fitted:
        exact = table.exact
        if exact not in self._fits:
            fitted = self.step.fit(self._rows, exact=exact)
            self._fits[exact] = replace(fitted, step=self, source=self.fixed_source, rows=())
        fitted = self._fits[exact]
        unnamed = isinstance(fitted.columns, range) and len(fitted.columns) == len(table.columns)
        return replace(fitted, columns=table.columns) if unnamed else fitted

    def apply(self, fitted: Fitted, table: Table) -> Table:
        table = as_numbers(table) if self.needs_numbers else table
        return self.step.apply(fitted, line_up(table, fitted.columns, "the data", "the reference"))
