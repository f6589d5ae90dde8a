"""Target encoding learns the mean response of each group, so it reads the labels."""

from collections.abc import Hashable
from dataclasses import dataclass

from .._engine.inputs.intake import numeric_response
from .._engine.inputs.options import position_of
from .._engine.numbers.groups import look_up, means_by_group, with_column
from .._engine.numbers.sums import average
from .base import Array, Fitted, Parameters, Step, Table


@dataclass(frozen=True)
class GroupMean(Step):
    """Replace a column of group numbers, such as territories, by each group's mean response.

    A group that was not seen gets the overall mean.

    >>> rates = fl.GroupMean().fit([1, 1, 2, 2], y=[1, 3, 4, 8])
    >>> rates.apply([1, 2, 3]).tolist()
    [[2], [6], [4]]
    """

    column: Hashable = 0

    def learn(self, table: Table) -> Parameters:
        codes, y = table.x[..., position_of(self.column, table.columns)], numeric_response(table)
        overall = average(y, weights=None)
        groups, means = means_by_group(codes, y, otherwise=overall)
        return {"groups": groups, "means": means, "overall": overall}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        place = position_of(self.column, fitted.columns)
        means = look_up(x[..., place], fitted.groups, fitted.means, otherwise=fitted.overall)
        return with_column(x, place, means)
