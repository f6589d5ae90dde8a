"""Selection learns which predictors follow the response most closely, so it reads the labels."""

from dataclasses import dataclass

import numpy as np

from .._engine.fitting.odd_columns import one_where, spread_about
from .._engine.inputs.intake import numeric_response
from .._engine.inputs.options import require_count
from .._engine.inputs.table import VARIES
from .._engine.numbers.arithmetic import tidy, to_float
from .._engine.numbers.groups import entries
from .._engine.numbers.linear import squared_lengths, times, transposed
from ..summaries import as_row, mean
from .base import Array, Columns, Fitted, Parameters, Step, Table


@dataclass(frozen=True)
class BestPredictors(Step):
    """Keep the k predictors with the largest r², the squared correlation with the response.

    >>> best = fl.BestPredictors(1).fit({"a": [0, 1, 2], "b": [1, 0, 2]}, y=[0, 2, 4])
    >>> best.r_squared.tolist(), best.apply([[1, 5]]).tolist()
    ([1, 1/4], [[1]])
    """

    k: int = 1

    def learn(self, table: Table) -> Parameters:
        xy, xx, yy = sums_about_means(table.x, numeric_response(table))
        r_squared = (xy / one_where(xx == 0, xx)) * (xy / one_where(yy == 0, yy))  # xy²/(xx·yy)
        kept = _largest(tidy(r_squared), self.k)
        return {"s_xy": xy, "s_xx": xx, "s_yy": yy, "r_squared": r_squared, "kept": kept}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        return entries(x, as_row(fitted.kept))

    def output_columns(self, fitted: Fitted) -> Columns:
        if fitted.kept.ndim > 1:  # each table of a batch keeps columns of its own
            return (VARIES,) * self.k
        return tuple(fitted.columns[j] for j in fitted.kept)

    def __post_init__(self) -> None:
        require_count("k", self.k)


def sums_about_means(x: Array, y: Array) -> tuple[Array, Array, Array]:
    """xy = Σ(x − x̄)(y − ȳ), xx = Σ(x − x̄)² and yy = Σ(y − ȳ)², for each column x.

    They are what a correlation is made of: r = xy / √(xx · yy). A constant column's sums are 0.
    """
    x, y = (spread_about(side, mean(side)) for side in (x, y[..., None]))
    return times(transposed(y), x)[..., 0, :], squared_lengths(x), squared_lengths(y)


def _largest(scores: Array, k: int) -> Array:
    """The places of the k largest, in their own order. The first wins a tie, up to rounding."""
    if k > scores.shape[-1]:
        raise ValueError(f"Cannot keep {k} predictors of {scores.shape[-1]}. Use a smaller k.")
    return np.sort(np.argsort(-to_float(scores).round(12), kind="stable")[..., :k])
