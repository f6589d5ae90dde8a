"""Columns that say when a row happened, or whose it is. Made-up rows have to respect them."""

from typing import Any, NamedTuple

import numpy as np

from .meanings import dates_in, is_named_as_time
from .row_maker import Picks, RowMaker


class Layout(NamedTuple):
    """Real rows keep their time and their group. Added rows come later, in groups of their own.
    Otherwise a sound function that sorts by date and looks back would seem to leak."""

    times: tuple[int, ...] = ()
    group: int | None = None

    def imposed(self, x: RowMaker, picks: Picks) -> Picks:
        if self == Layout():
            return picks
        picks, real = picks.copy(), len(x.valid)
        for j in self.times:
            choices, added = x.columns[j].picks, picks[j, real:]
            far = choices["far above"]
            picks[j, :real] = x.valid
            picks[j, real:] = np.where(np.isin(added, far[1:]), added, far[0])
            picks[j, real : real + 1] = choices["just above"]
        if self.group is not None:
            unused = x.columns[self.group].picks.get("far above", x.train)
            picks[self.group, :real] = x.valid
            picks[self.group, real:] = np.resize(unused[1:], picks.shape[1] - real)
            picks[self.group, real : real + 1] = unused[0]
        return picks

    def free_columns(self, x: RowMaker) -> np.ndarray:
        return np.array([j for j in x.every_column if j not in (*self.times, self.group)], int)


def evident_layout(x: RowMaker) -> Layout:
    """The dates, years and the like in which the held-out rows come after the training rows."""
    return Layout(tuple(j for j in _ordered(x) if _is_time(x, j) and _comes_later(x, j)))


def held_out_dates(x: RowMaker, layout: Layout) -> dict[Any, np.ndarray]:
    """The held-out rows' ranks in each date; or else in each column that is named as a time."""
    dates = {
        name: times.rank().to_numpy(float, na_value=np.nan) for name, times in dates_in(*x.frames)
    }
    named = () if dates else (j for j in _ordered(x) if is_named_as_time(x.names[j]))
    dates = {x.names[j]: x.columns[j].ranks for j in layout.times or named} | dates
    return {name: ranks[x.valid] for name, ranks in dates.items()}


def possible_times(x: RowMaker) -> tuple[int, ...]:
    """The columns that either look like a time or behave like one."""
    enough_rows = len(x.train) >= 10  # among fewer, any column may come later by chance
    return tuple(j for j in _ordered(x) if _is_time(x, j) or (enough_rows and _comes_later(x, j)))


def possible_group(x: RowMaker) -> int | None:
    """A column like a patient's number."""
    for j, column in enumerate(x.columns):
        train, valid = column.ranks[x.train], column.ranks[x.valid]
        is_a_code = not (column.family == "continuous" or column.has_gaps or _is_time(x, j))
        if is_a_code and could_be_patients(train, valid):
            return j
    return None


def could_be_patients(train: np.ndarray, valid: np.ndarray) -> bool:
    """Whether these codes repeat, but never across the sides."""
    return 3 <= len(np.unique(train)) <= len(train) / 1.5 and not np.isin(valid, train).any()


def _ordered(x: RowMaker) -> list[int]:
    return [j for j, column in enumerate(x.columns) if "just above" in column.picks]


def _is_time(x: RowMaker, j: int) -> bool:
    return x.columns[j].holds_dates or is_named_as_time(x.names[j])


def _comes_later(x: RowMaker, j: int) -> bool:
    train, valid = x.columns[j].ranks[x.train], x.columns[j].ranks[x.valid]
    valid = valid[valid >= 0]
    return len(valid) > 0 and train.min() < valid.min() >= train.max()
