"""An outside table that holds held-out rows gets the same test: change them, and watch."""

from typing import Any

import numpy as np
import pandas as pd

from ..containers import take_rows
from ..probes import LABEL_PATTERNS, WORDS
from ..row_maker import Picks, RowMaker
from .locating import Known, Location
from .watching import Changes, Watch

MAX_CELLS = 200_000  # that are added to a table, unless it is larger itself


class OutsideTable:
    """Makes stand-ins for one table. Only the columns that it shares with X and y are changed."""

    def __init__(self, name: str, table: Any, location: Location, known: Known) -> None:
        self.title = f"the outside variable {name!r}"
        places = location.rows[known.train_count :]
        self.rows, self.x = places[places >= 0], known.values[known.train_count :][places >= 0]
        self.maker = RowMaker(table, take_rows(table, self.rows[:1]), name)
        self.whole = self.maker.copies(self.maker.train)
        self.labels = np.flatnonzero(location.columns >= known.x_width)
        ours = np.flatnonzero(location.columns >= 0).tolist()
        self.predictors = [j for j in ours if j not in self.labels and not self._is_a_key(j)]

    def changes(self, columns: Any) -> Changes:
        for value in "high", "low", "far above", "far below", "gap":
            if self.maker.can_hold(value, columns):
                change = f"replacing the held-out rows of {self.title} with {WORDS[value]}"
                yield change, self._build(self.maker.filled(self.whole, value, columns, self.rows))

    def other_labels(self) -> Changes:
        """Labels that rise with one column after another overturn a selection of features."""
        yield from self.changes(self.labels)
        is_number = np.isin(self.labels, self.maker.of_family("continuous")).all()
        low, high = ("far below", "far above") if is_number else ("first", "last")
        for j, column in enumerate(self.x.T[:LABEL_PATTERNS] if len(self.labels) else ()):
            lower, upper = np.array_split(self.rows[np.argsort(column)], 2)
            picks = self.maker.filled(self.whole, low, self.labels, lower)
            change = f"making the held-out labels of {self.title} rise with column {j}"
            yield change, self._build(self.maker.filled(picks, high, self.labels, upper))

    def longer(self) -> Changes:
        """With many more held-out rows: enough to carry a median, a mode or a share of gaps."""
        count = len(self.maker.train)
        added = max(count + 1, min(20 * count, MAX_CELLS // len(self.whole)))
        rows = np.append(self.maker.train, np.resize(self.rows, added))
        for value in "high", "low", "rarest", "commonest", "gap":
            picks = self.maker.copies(rows)
            picks = self.maker.filled(picks, value, [*self.predictors, *self.labels], np.s_[count:])
            yield f"adding rows of {WORDS[value]} to {self.title}", self._build(picks, rows)

    def _build(self, picks: Picks, rows: Any = slice(None)) -> Any:
        return self.maker.build(picks, self.maker.frames[0].index[rows])

    def _is_a_key(self, j: int) -> bool:
        """A column that tells the sides apart may be how the function picks its training rows."""
        ranks = self.maker.columns[j].ranks[self.maker.train]
        others, held_out = np.delete(ranks, self.rows), ranks[self.rows]
        if not len(others) or len(self.maker.columns) == 1:
            return False
        if self.maker.columns[j].family == "continuous":
            return bool(len(held_out) > 2 and others.max() < held_out.min())
        return not np.isin(held_out, others).any()


def gives_training_rows_alone(watch: Watch, name: str, value: Any, location: Location) -> bool:
    """Whether the function takes nothing from the table but what X_train and y_train hold.
    If its held-out rows move what must not move, that is recorded."""
    experiment, known = watch.experiment, watch.known
    if (location.rows[known.train_count :] >= 0).any():
        table = OutsideTable(name, value, location, known)
        if effect := watch.first_effect(value, table.other_labels(), either_side=True):
            experiment.record("labels", effect)
        if effect := watch.first_effect(value, table.changes(table.predictors)):
            experiment.record("predictors", effect)
        if experiment.findings.evidence or watch.first_effect(value, table.longer()):
            return False
    # Any other column may have been made from all the rows, as may a choice or an order of ours.
    ours, has_others = np.flatnonzero(location.columns >= 0), (location.columns < 0).any()
    if not location.is_whole or (has_others and not isinstance(value, pd.DataFrame)):
        return False
    bare = take_rows(value, location.rows[: known.train_count])
    if isinstance(bare, pd.DataFrame):
        bare = bare.iloc[:, ours[np.argsort(location.columns[ours])]]
    return watch.serves_as_well(value, bare)
