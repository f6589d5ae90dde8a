"""What the scenes of a whole cross-validation share: a small table, dealt into folds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ..._engine.numbers.arithmetic import Array, to_float
from ..._engine.running.resampling import cross_validate
from ..._engine.working.tables import row_ranges
from ...fold import Fold
from ..scene import MAX_ROWS, Scene


class Rows(NamedTuple):
    train: list[int]
    valid: list[int]

    def fold(self, x: Array, exact: bool) -> Fold:
        return Fold(x[..., self.train, :], x[..., self.valid, :], exact=exact)


@dataclass(frozen=True)
class DealtScene(Scene):
    """`table` holds the whole table as its training side."""

    table: Fold = field(repr=False)
    cv: Any

    def __post_init__(self) -> None:
        if (count := len(self.table.train)) > MAX_ROWS:
            raise ValueError(
                f"This table has {count} rows, and an explorer draws up to {MAX_ROWS}. "
                "Pass fewer, or use cross_validate."
            )

    @cached_property
    def splits(self) -> list[Rows]:
        folds = cross_validate([], to_float(self.table.train), cv=self.cv).folds
        return [Rows([*fold.train_rows], [*fold.valid_rows]) for fold in folds]


def listed(rows: Sequence[int]) -> str:
    return f"row {rows[0]}" if len(rows) == 1 else f"rows {row_ranges(rows)}"
