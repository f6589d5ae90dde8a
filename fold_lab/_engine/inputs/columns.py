"""One column, as a user points to it."""

from collections.abc import Hashable

from .table import Columns

VARIES = None  # the name of a column that is another one in each table of a batch


def position_of(column: Hashable, columns: Columns) -> int:
    """A name is looked up before a position."""
    if VARIES in columns:
        raise ValueError("Each table of this batch has its own columns. Take them one at a time.")
    if column in columns:
        return list(columns).index(column)
    if isinstance(column, int) and 0 <= column < len(columns):
        return column
    raise ValueError(
        f"There is no column {column!r}. Use a name or a position among the {len(columns)} "
        "that reach this step."
    )
