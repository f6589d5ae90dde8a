"""Ridge regression: least squares, with a price on large coefficients."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._engine.inputs.intake import numeric_response
from .._engine.inputs.options import require_number, require_option
from .._engine.numbers import linear
from .._engine.numbers.arithmetic import Number
from .._engine.numbers.linear import dot, for_each_row, inner, penalised, solve, times, transposed
from .._engine.numbers.sums import average
from ..summaries import mean
from .base import Array, Fitted, Parameters, Step, Table


def ridge_coefficients(x: Array, y: Array, penalty: Number) -> Array:
    """β = (XᵀX + λI)⁻¹ Xᵀy. For one predictor, that is Σxy / (Σx² + λ).

    `times` multiplies two matrices, `dot` a matrix and a vector, and `penalised` adds λI.
    """
    linear.require_enough_rows(x, penalty)
    xt = transposed(x)
    if linear.is_wide(x):  # the same β from a smaller system: Xᵀ (XXᵀ + λI)⁻¹ y
        return dot(xt, solve(penalised(times(x, xt), penalty), y))
    return solve(penalised(times(xt, x), penalty), dot(xt, y))


@dataclass(frozen=True)
class Ridge(Step):
    """Minimise RSS + penalty·Σβ². The intercept is not penalised.

    The fitted line passes through (x̄, ȳ). With intercept="mean" it passes through (0, ȳ), as in
    the hand formula; the two agree when the predictors are centred.

    >>> line = fl.Ridge(penalty=1).fit([-1, 1], y=[0, 2])
    >>> line.intercept, line.coefficients.tolist(), line.apply([9]).tolist()
    (1, [2/3], [7])
    """

    penalty: Number = 1
    intercept: Literal["fit", "mean"] = "fit"

    is_model = True
    takes_weights = True

    def learn(self, table: Table) -> Parameters:
        x, y, weights = table.x, numeric_response(table), table.weights
        x_bar, y_bar = mean(x, weights), average(y, weights)
        if self.intercept == "mean":  # the hand formula takes x̄ to be 0
            x_bar = np.zeros_like(x_bar)
        x, y = linear.deviations(x, x_bar), y - for_each_row(y_bar)
        x, y = linear.weighted(x, y, weights)  # with weights, a row counts that many times
        beta = ridge_coefficients(x, y, self.penalty)
        return {"intercept": y_bar - inner(x_bar, beta), "coefficients": beta}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        return for_each_row(fitted.intercept) + dot(x, fitted.coefficients)  # ŷ = intercept + xβ

    def __post_init__(self) -> None:
        require_number("penalty", self.penalty, 0)
        require_option("intercept", self.intercept, ("fit", "mean"))
