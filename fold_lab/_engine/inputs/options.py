"""Checks of a step's or a function's settings, and of the columns that they point to."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from numbers import Integral

import numpy as np

from ..numbers.arithmetic import exact_number
from .table import VARIES, Columns

Blocks = Mapping[str, Sequence[Hashable]]  # named lists of columns, such as genes and lipids


def require_option(name: str, value: object, options: tuple[object, ...]) -> None:
    if isinstance(value, np.ndarray) or value not in options:
        raise ValueError(f"{name} is {value!r}. Use one of {', '.join(map(repr, options))}.")


def require_number(
    name: str, value: object, least: float, most: float = np.inf, symbols: bool = True
) -> None:
    try:
        number = exact_number(value)
        if (symbols and number.free_symbols) or least <= float(number) <= most:
            return
    except TypeError:
        pass
    allowed = f"{least} or more" if most == np.inf else f"from {least} to {most}"
    raise ValueError(f"{name} is {value!r}. Use a number {allowed}.")


def require_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} is {value!r}. Use a whole number, 1 or more.")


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
