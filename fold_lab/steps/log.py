"""A logarithm learns nothing, unless its pseudocount is read off the data."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._engine.fitting.odd_columns import require_positive, smallest_positive
from .._engine.inputs.options import require_number, require_option
from .._engine.numbers.arithmetic import Number, like, log
from ..summaries import as_row
from .base import Array, Fitted, Parameters, Step, Table


@dataclass(frozen=True)
class Log(Step):
    """log(x + pseudocount), natural unless a base is given. A gap stays a gap.

    "half-min" fits the pseudocount: half of each column's smallest positive value.

    >>> fl.Log("half-min", base=2).fit([0, 8, 12]).apply([0, 12]).tolist()
    [[2], [4]]
    """

    pseudocount: Number | Literal["half-min"] = 0
    base: Number | None = None

    takes_gaps = True

    @property
    def is_fixed(self) -> bool:
        return self.pseudocount != "half-min"

    def learn(self, table: Table) -> Parameters:
        if isinstance(self.pseudocount, str):
            return {"pseudocount": smallest_positive(table) / 2}
        return {"pseudocount": np.full_like(table.x[..., 0, :], like(table.x, self.pseudocount))}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        lifted = x + as_row(fitted.pseudocount)
        require_positive(lifted, fitted.columns)
        if self.base is None:
            return log(lifted)
        return log(lifted) / log(np.array(like(x, self.base), dtype=x.dtype))

    def __post_init__(self) -> None:
        if isinstance(self.pseudocount, str):
            require_option("A fitted pseudocount", self.pseudocount, ("half-min",))
        else:
            require_number("pseudocount", self.pseudocount, 0)
        if self.base is not None:
            require_number("base", self.base, 2)
