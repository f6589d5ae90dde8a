"""Scaling learns where each column sits and how far it spreads. A constant column gets scale 1."""

from dataclasses import dataclass

from .._engine.fitting.odd_columns import ConstantRule, is_constant, one_where
from .._engine.inputs.options import require_option
from .._engine.numbers.arithmetic import ends, is_noise, sqrt
from ..summaries import as_row, mean, variance
from .base import Array, Fitted, Parameters, Step, Table


@dataclass(frozen=True)
class Standardize(ConstantRule, Step):
    """z = (x − mean) / sd. The variance divides by n, or by n − 1 with ddof=1.

    >>> scaler = fl.Standardize().fit([2, 4])
    >>> scaler.apply([8]).tolist()
    [[5]]
    """

    ddof: int = 0

    def learn(self, table: Table) -> Parameters:
        means = mean(table.x)
        variances = variance(table.x, means, self.ddof)
        constant = is_constant(table, means, variances)
        sd = one_where(constant, sqrt(variances))  # 1 for a constant column, whose sd is 0
        return {"mean": means, "variance": variances, "scale": sd, "constant": constant}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        return (x - as_row(fitted.mean)) / as_row(fitted.scale)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_option("ddof", self.ddof, (0, 1))


@dataclass(frozen=True)
class MinMax(ConstantRule, Step):
    """z = (x − min) / (max − min). Held-out values may leave [0, 1], and are not clipped.

    >>> fl.MinMax().fit([2, 4, 6]).apply([4, 10]).tolist()
    [[1/2], [2]]
    """

    def learn(self, table: Table) -> Parameters:
        least, greatest = ends(table.x)
        constant = is_noise(greatest - least, greatest)
        width = one_where(constant, greatest - least)
        return {"min": least, "max": greatest, "scale": width, "constant": constant}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        return (x - as_row(fitted.min)) / as_row(fitted.scale)
