"""Ridge regression: least squares, with a price on large coefficients."""

from dataclasses import dataclass
from typing import Literal

from .._engine.inputs.intake import response_column
from .._engine.inputs.options import require_number, require_option
from .._engine.numbers.arithmetic import Number
from .._engine.numbers.linear import dot, for_each_row, solve_penalised
from .._engine.numbers.sums import deviations
from ..summaries import as_row, mean
from .base import Array, Fitted, Parameters, Step, Table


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
        x, y = table.x, response_column(table)
        x_mean, y_mean = mean(x, table.weights), mean(y, table.weights)
        if self.intercept == "mean":
            x_mean = 0 * x_mean
        x, y = deviations(x, x_mean), deviations(y, y_mean)
        beta = solve_penalised(x, y, self.penalty, table.weights)  # (XᵀX + λI)β = Xᵀy
        intercept = y_mean - dot(as_row(x_mean), beta)  # ȳ − x̄·β, in an array of one
        return {"intercept": intercept[..., 0], "coefficients": beta}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        return for_each_row(fitted.intercept) + dot(x, fitted.coefficients)  # ŷ = intercept + xβ

    def __post_init__(self) -> None:
        require_number("penalty", self.penalty, 0)
        require_option("intercept", self.intercept, ("fit", "mean"))
