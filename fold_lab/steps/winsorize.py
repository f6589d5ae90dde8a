"""Winsorising learns two caps for each column."""

from dataclasses import dataclass

from .._engine.fitting.odd_columns import require_observed
from .._engine.inputs.options import require_number
from .._engine.numbers.arithmetic import Number, larger, smaller
from ..summaries import as_row, quantiles
from .base import Array, Fitted, Parameters, Step, Table


@dataclass(frozen=True)
class Winsorize(Step):
    """Pull values in to two quantiles of the observed values. A gap stays a gap.

    >>> fl.Winsorize(0.25, 0.75).fit([1, 2, 3, 4, 5]).apply([0, 3, 100]).tolist()
    [[2], [3], [4]]
    """

    lower: Number = 0.05
    upper: Number = 0.95

    takes_gaps = True

    def learn(self, table: Table) -> Parameters:
        require_observed(table)
        low, high = quantiles(table.x, self.lower, self.upper)
        return {"low": low, "high": high}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        return smaller(larger(x, as_row(fitted.low)), as_row(fitted.high))

    def __post_init__(self) -> None:
        require_number("lower", self.lower, 0, 1, symbols=False)
        require_number("upper", self.upper, float(self.lower), 1, symbols=False)
