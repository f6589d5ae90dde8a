"""Block weighting learns each block's variance, so that no assay drowns out the others."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._engine.fitting.odd_columns import ConstantRule, is_constant, one_where
from .._engine.inputs.options import Blocks, block_positions, read_blocks, require_option
from .._engine.numbers.arithmetic import sqrt
from ..summaries import as_row, mean, variance
from .base import Array, Columns, Fitted, Parameters, Step, Table


@dataclass(frozen=True)
class BlockWeights(ConstantRule, Step):
    """Centre each column, then multiply each block by 1/√(its variance).

    A block's variance is the average of its columns' variances, or their total.

    >>> step = fl.BlockWeights({"A": ["a"], "B": ["b1", "b2"]})
    >>> step.fit({"a": [-1, 0, 1], "b1": [-2, 0, 2], "b2": [-1, 0, 1]}).weights.tolist()
    [1, sqrt(10)/5]
    """

    blocks: Blocks
    rule: Literal["average", "total"] = "average"
    ddof: int = 1

    def learn(self, table: Table) -> Parameters:
        means = mean(table.x)
        variances = variance(table.x, means, self.ddof)
        constant = is_constant(table, means, variances)
        block_variances, weights, column_weights = [], [], np.empty_like(means)
        for block in self.positions(table.columns):
            spread = self.block_variance(variances[..., block], constant[..., block])
            weight = 1 / sqrt(one_where(constant[..., block].all(-1, keepdims=True), spread))
            column_weights[..., block] = weight
            block_variances.append(spread)
            weights.append(weight)
        return {
            "mean": means,
            "variance": variances,
            "block_variances": np.concatenate(block_variances, axis=-1),
            "weights": np.concatenate(weights, axis=-1),
            "column_weights": column_weights,
            "constant": constant,
        }

    def block_variance(self, variances: Array, constant: Array) -> Array:
        total = variances.sum(axis=-1, keepdims=True)
        if self.rule == "total":
            return total
        kept = ~constant if self.constant == "drop" else np.ones_like(constant)
        return total / kept.sum(axis=-1, keepdims=True).clip(min=1)

    def transform(self, x: Array, fitted: Fitted) -> Array:
        return (x - as_row(fitted.mean)) * as_row(fitted.column_weights)

    def positions(self, columns: Columns) -> list[list[int]]:
        return block_positions(self.blocks, columns)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_option("rule", self.rule, ("average", "total"))
        require_option("ddof", self.ddof, (0, 1))
        object.__setattr__(self, "blocks", read_blocks(self.blocks))
