"""Rows on their way through the steps, with the names of their columns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..numbers.arithmetic import Array, is_exact, to_float
from .frames import copy_of, shape_of, stack_rows, take_rows

Columns = Sequence[Hashable]
VARIES = None  # the name of a column that is another one in each table of a batch
TRAINING, VALIDATION, ALL = "training rows", "validation rows", "all rows"


@dataclass(frozen=True, eq=False)
class Table:
    """`x` is an array of numbers, unless the table is `foreign`: then it is a DataFrame, a sparse
    matrix or whatever else scikit-learn takes and makes. Unnamed columns are a `range`."""

    x: Any
    columns: Columns
    y: Array | None = None
    weights: Array | None = None
    groups: Array | None = None
    given_y: Any = None  # y in the caller's own container, for scikit-learn
    places: Array | None = None  # each row's place in a table that was preprocessed too early
    scorer: Any = None  # like weights and groups, it carries over to an inner loop
    is_seeded: bool = False  # are random steps to give the same result on every run?
    source: str = TRAINING
    has_gaps: bool = False
    foreign: bool = False

    def changed(self, **fields: Any) -> "Table":
        new = object.__new__(Table)  # as dataclasses.replace, in a tenth of the time
        vars(new).update(vars(self), **fields)
        return new

    @property
    def exact(self) -> bool:
        return not self.foreign and is_exact(self.x)

    @property
    def is_batch(self) -> bool:
        return not self.foreign and self.x.ndim > 2

    @property
    def has_names(self) -> bool:
        return any(isinstance(name, str) for name in self.columns[:1])

    @property
    def has_text_labels(self) -> bool:
        return self.y is not None and self.y.dtype.kind == "U"

    @property
    def row_count(self) -> int:
        return shape_of(self.x)[0 if self.foreign else -2]

    def take(self, rows: Array | slice, source: str = TRAINING) -> "Table":
        """These rows. An index array of shape (folds, rows) adds a batch axis."""
        fields = {name: getattr(self, name) for name in ("y", "weights", "groups", "places")}
        taken = {name: values[..., rows] for name, values in fields.items() if values is not None}
        given_y = None if self.given_y is None else take_rows(self.given_y, rows)
        x = take_rows(self.x, rows) if self.foreign else _take_numbers(self.x, rows)
        return self.changed(x=x, given_y=given_y, source=source, **taken)

    def data_sets(self, which: int | slice) -> "Table":
        """Some members of a batch."""
        y, weights = (
            values if values is None or values.ndim == 1 else values[which]
            for values in (self.y, self.weights)
        )
        return self.changed(x=self.x[which], y=y, weights=weights)

    def copy(self) -> "Table":
        names = "x", "y", "weights", "given_y"
        return self.changed(**{name: copy_of(getattr(self, name)) for name in names})

    def in_floats(self) -> "Table":
        x = self.x if self.foreign else to_float(self.x)
        return self.changed(x=x, y=None if self.y is None else to_float(self.y))


def first_flagged(columns: Columns, flags: Any) -> str:
    """The first column with a flag set, as an error message would call it."""
    column = flags.reshape(-1, flags.shape[-1]).any(axis=0).argmax()
    return f"Column {columns[int(column)]!r}"


def pool(train: Table, valid: Table) -> Table:
    """The rows of both tables, training rows first."""
    y = given_y = None
    if train.y is not None and valid.y is not None:
        y = _stack_numbers(train.y[..., None], valid.y[..., None])[..., 0]
    if train.given_y is not None and valid.given_y is not None:
        given_y = stack_rows(train.given_y, valid.given_y)
    x = (stack_rows if train.foreign else _stack_numbers)(train.x, valid.x)
    has_gaps = train.has_gaps or valid.has_gaps
    return train.changed(x=x, y=y, given_y=given_y, source=ALL, has_gaps=has_gaps)


def unpool(both: Table, train: Table, valid: Table) -> tuple[Table, Table]:
    """The pooled rows, back on the sides that they came from."""
    top = both.take(slice(train.row_count)).changed(y=train.y, given_y=train.given_y)
    bottom = both.take(slice(train.row_count, None), VALIDATION)
    return top, bottom.changed(y=valid.y, given_y=valid.given_y)


def _take_numbers(x: Array, rows: Array | slice) -> Array:
    if isinstance(rows, np.ndarray) and x.ndim == 2 and x.flags.f_contiguous:
        # Keep each column's values side by side: numpy is fast along a long, unbroken axis.
        return x.T.take(rows, axis=1).transpose(*range(1, rows.ndim + 1), 0)
    return x[..., rows, :]


def _stack_numbers(top: Array, bottom: Array) -> Array:
    batch = np.broadcast_shapes(top.shape[:-2], bottom.shape[:-2])
    return np.concatenate([np.broadcast_to(x, batch + x.shape[-2:]) for x in (top, bottom)], -2)
