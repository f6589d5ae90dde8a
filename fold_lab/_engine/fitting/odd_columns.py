"""Columns that a formula cannot take: constant, empty, or with no logarithm."""

from dataclasses import dataclass, field
from itertools import compress
from typing import Any, Literal

import numpy as np

from ..inputs.options import require_option
from ..inputs.table import Columns, Table, first_flagged
from ..numbers.arithmetic import Array, gaps, is_noise, like, ordered, signs, sqrt, tidy
from ..numbers.linear import squared_lengths

SMALLEST_VARIANCE = 1e-300


@dataclass(frozen=True)
class ConstantRule:
    """A spread of 0 cannot be divided by. Such a column is kept, at scale 1, or dropped."""

    constant: Literal["keep", "drop"] = field(default="keep", kw_only=True)

    def __post_init__(self) -> None:
        require_option("constant", self.constant, ("keep", "drop"))


def is_constant(table: Table, centre: Array, variance: Array) -> Array:
    """For each column: is its variance zero, up to rounding?"""
    if not table.exact and variance.min() < SMALLEST_VARIANCE:
        varies = (table.x != centre[..., None, :]).any(axis=-2)
        if (underflowed := varies & (variance < SMALLEST_VARIANCE)).any():
            raise ValueError(
                f"{first_flagged(table.columns, underflowed)} varies too little to square as a "
                "float. Change its units."
            )
    return is_noise(sqrt(variance), centre)


def spread_about(x: Array, centre: Array) -> Array:
    """x − centre; but 0 in a column that is constant, whose rounding noise would pass for data."""
    spread = tidy(x - centre[..., None, :])
    variance = tidy(squared_lengths(spread) / x.shape[-2])
    constant = is_constant(Table(x, range(x.shape[-1])), centre, variance)
    if constant.any():
        np.copyto(spread, like(x, 0), where=constant[..., None, :])
    return spread


def one_where(constant: Any, spread: Array) -> Array:
    return np.where(constant, like(spread, 1), spread)


def settle_constants(fitted: Any, scaled: Table) -> Table:
    constant = fitted.constant
    if constant.any() and fitted.step.constant == "drop":
        if constant.ndim > 1:
            raise ValueError('constant="drop" takes one data set at a time. Use cross_validate.')
        if constant.all():
            raise ValueError(
                f"{first_flagged(scaled.columns, constant)} is constant, as is every other, so "
                'none is left. Use constant="keep", or more rows.'
            )
        columns = tuple(compress(scaled.columns, ~constant))
        return scaled.changed(x=scaled.x[..., ~constant], columns=columns)
    if scaled.exact or not constant.any():
        return scaled
    # Left in, a constant column's rounding noise would pass for spread at the next step.
    level = fitted.step.transform(np.zeros((1, len(scaled.columns))), fitted)
    noise = constant[..., None, :] & is_noise(scaled.x, 1000 * level)
    return scaled.changed(x=np.where(noise, 0.0, scaled.x))


def require_observed(table: Table) -> None:
    # A column with no value has none in its first few rows, and that is quick to see.
    suspect = gaps(table.x[..., :8, :]).all(axis=-2).any()
    if suspect and (empty := gaps(table.x).all(axis=-2)).any():
        raise ValueError(
            f"{first_flagged(table.columns, empty)} has no observed value in the rows that the "
            "step is fitted on. Drop the column, or split so that these rows hold some of it."
        )


def smallest_positive(table: Table) -> Array:
    positive = np.where(signs(table.x) <= 0, like(table.x, np.nan), table.x)
    smallest = ordered(positive)[..., 0, :]
    if (none := ~(signs(smallest) > 0)).any():
        raise ValueError(
            f"{first_flagged(table.columns, none)} has no positive value to take a pseudocount "
            "from. Use a fixed one, such as Log(pseudocount=1)."
        )
    return smallest


def require_positive(x: Array, columns: Columns) -> None:
    if (undefined := signs(tidy(x)) <= 0).any():
        raise ValueError(
            f"{first_flagged(columns, undefined)} has a value of zero or less, which has no "
            "logarithm. Add a pseudocount that lifts it, such as Log(pseudocount=1)."
        )
