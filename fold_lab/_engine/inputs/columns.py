"""Columns as a user points to them: one, or named blocks such as the genes and the lipids."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from .table import Columns

Blocks = Mapping[str, Sequence[Hashable]]
VARIES = None  # the name of a column that is another one in each table of a batch


def positions_of(wanted: Sequence[Hashable], columns: Columns) -> list[int]:
    """A name is looked up before a position."""
    if VARIES in columns:
        raise ValueError("Each table of this batch has its own columns. Take them one at a time.")
    position: dict[Hashable, int] = {j: j for j in range(len(columns))}
    position |= {name: j for j, name in enumerate(columns)}
    if unknown := [column for column in wanted if column not in position]:
        raise ValueError(
            f"There is no column {unknown[0]!r}. An earlier step may have dropped or renamed it. "
            f"Use a position, or a name among the {len(columns)} here, such as {columns[-1]!r}."
        )
    return [position[column] for column in wanted]


def position_of(column: Hashable, columns: Columns) -> int:
    return positions_of([column], columns)[0]


def read_blocks(blocks: Blocks) -> Blocks:
    if not isinstance(blocks, Mapping) or not all(
        np.iterable(columns) and not isinstance(columns, str) and len(columns)
        for columns in blocks.values()
    ):
        raise ValueError('Give each block a list of columns, as in {"A": [0], "B": [1, 2]}.')
    return {name: tuple(columns) for name, columns in blocks.items()}


def block_positions(blocks: Blocks, columns: Columns) -> list[list[int]]:
    found = [positions_of(members, columns) for members in blocks.values()]
    times = Counter(j for block in found for j in block)
    for j, name in enumerate(columns):
        if times[j] != 1:
            raise ValueError(f"Column {name!r} is in {times[j]} blocks. Put each in exactly one.")
    return found
