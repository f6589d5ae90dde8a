"""Named blocks of columns, such as the genes and the lipids."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from .table import Columns

Blocks = Mapping[str, Sequence[Hashable]]


def read_blocks(blocks: Blocks) -> Blocks:
    if not isinstance(blocks, Mapping) or not all(
        np.iterable(columns) and not isinstance(columns, str) and len(columns)
        for columns in blocks.values()
    ):
        raise ValueError('Give each block a list of columns, as in {"A": [0], "B": [1, 2]}.')
    return {name: tuple(columns) for name, columns in blocks.items()}


def block_positions(blocks: Blocks, columns: Columns) -> list[list[int]]:
    """Where each block's columns are. A name is looked up before a position."""
    position: dict[Hashable, int] = {}
    if any(isinstance(name, str) for name in columns):
        position = {j: j for j in range(len(columns))}
    position |= {name: j for j, name in enumerate(columns)}
    for block, members in blocks.items():
        if unknown := [member for member in members if member not in position]:
            raise ValueError(
                f"Block {block!r} lists column {unknown[0]!r}, which is not there. "
                f"Use a name or a position among the {len(columns)} that reach this step. "
                'If an earlier step drops constant columns, give constant="drop" here instead.'
            )
    found = [[position[member] for member in members] for members in blocks.values()]
    times = Counter(j for block in found for j in block)
    for j, name in enumerate(columns):
        if times[j] != 1:
            raise ValueError(
                f"Column {name!r} is in {times[j]} blocks. Put each column in exactly one."
            )
    return found
