"""A step whose parameters come from outside the study."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from .._engine.fitting.chain import as_steps
from .._engine.fitting.fitted import Wrapper, apply, can_be_exact, read_for
from .._engine.inputs.intake import line_up
from .base import Columns, Fitted, Step, Table


class Reference(Wrapper, Step):
    """That step, fitted once on outside reference rows and never again.

    The rows must be in the units that reach this place in the chain: after a Log, logged.

    >>> step = fl.Reference(fl.Standardize(ddof=1), rows=[5, 10, 15])
    >>> fl.run([step], fl.Fold(train=[8, 10, 12], valid=[30])).valid.tolist()
    [[4]]
    """

    def __init__(self, step: Any, rows: Any) -> None:
        steps = as_steps(step)
        if len(steps) != 1 or steps[0].is_model:
            raise ValueError("Reference takes one preprocessing step. Wrap each one separately.")
        self.step, self._rows = steps[0], deepcopy(rows)
        self.can_be_exact = can_be_exact(steps)
        self._fits: dict[tuple[bool, Columns], Fitted] = {}

    def __repr__(self) -> str:
        return f"Reference({self.step!r})"

    def rows_like(self, table: Table) -> Table:
        """The reference rows, with this table's arithmetic and its order of columns."""
        rows = read_for([self.step], self._rows, table.exact, "the reference")
        return line_up(rows, table.columns, "the reference", "the data")

    def fit_table(self, table: Table) -> Fitted:
        kind = table.exact, table.columns
        if table.exact or kind not in self._fits:  # each exact call spends the same from its budget
            fitted = self.step.fit_table(self.rows_like(table))
            self._fits[kind] = replace(fitted, step=self, source="an outside reference")
        return self._fits[kind]

    def transform_table(self, fitted: Fitted, table: Table) -> Table:
        return apply(replace(fitted, step=self.step), table)
