"""Imputation learns one fill value for each column."""

from dataclasses import dataclass
from typing import Literal

from .._engine.fitting.odd_columns import require_observed
from .._engine.inputs.options import require_option
from .._engine.numbers.arithmetic import fill_gaps
from ..summaries import as_row, mean, quantiles
from .base import Array, Fitted, Parameters, Step, Table


@dataclass(frozen=True)
class Impute(Step):
    """Fill each gap with the mean, or the median, of its column's observed values.

    >>> imputer = fl.Impute().fit([2, 4, None])
    >>> imputer.apply([100, None]).tolist()
    [[100], [3]]
    """

    strategy: Literal["mean", "median"] = "mean"

    takes_gaps = fills_gaps = True

    def learn(self, table: Table) -> Parameters:
        require_observed(table)
        if self.strategy == "median":
            (median,) = quantiles(table.x, 0.5)
            return {"fill": median}
        return {"fill": mean(table.x)}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        return fill_gaps(x, as_row(fitted.fill))

    def __post_init__(self) -> None:
        require_option("strategy", self.strategy, ("mean", "median"))
