"""Drag one row, and see in which folds the scaler's parameters move."""

from functools import cached_property
from typing import Any

import numpy as np

from ... import Fold, Standardize, compare, working
from ..._engine.numbers.arithmetic import to_float
from ..._engine.working.tables import row_ranges
from ...procedure import Comparison
from ..drawing import TOP, WIDTH, Array, Panel, Reading, scale_over
from ..lattice import Axis
from ..phrases import denoised, shortened
from ..questions import Question, pick
from ..scene import MAX_ROWS, Control, FitOn, Position, Scene, require_size
from ..stage import Stage
from ..tables import Turn, dealt
from ..writing import HEADINGS, Line, Row, Sheet, Shown

ROWS, LANE = TOP + 62, 48


def loop(x: Any = (1, 2, 4, 5, 7, 11), cv: Any = 3, title: str = "One row, every fold") -> Stage:
    """One column of up to 12 values, dealt into folds: drag any one of them.

    >>> print(loop([1, 3, 5, 7], cv=2))
    Fold-local: fold 1 held out 6 ± 1; fold 2 held out 2 ± 1
    Leaked: fold 1 held out 4 ± 2.2361; fold 2 held out 4 ± 2.2361
    """
    table = Fold(x, x)
    return Stage(Loop(table, cv, row=len(table.train) - 1, title=title))


def listed(rows: Array) -> str:
    return f"row {rows[0]}" if len(rows) == 1 else f"rows {row_ranges(rows.tolist())}"


class Loop(Scene):
    table: Fold  # with the whole column on both sides
    cv: Any
    row: int

    hint = "Drag one row. Each bar is the mean ± sd of the scaler, while one fold is held out."

    def __post_init__(self) -> None:
        require_size(len(self.table.train), "rows", 1, MAX_ROWS)
        require_size(len(self.table.columns), "column(s)", 1, 1)
        if self.table.training.foreign or self.table.training.has_gaps:
            raise ValueError("This column has a gap, or text. Mend that row, or leave it out.")

    @cached_property
    def splits(self) -> list[Turn]:
        return dealt(self.values, self.cv)

    @cached_property
    def values(self) -> Array:
        return to_float(self.table.train)

    @property
    def controls(self) -> list[Control]:
        rows = {str(row): row for row in range(len(self.table.train))}
        return [Control("row", "Drag row", rows, resets_point=True)]

    @property
    def start(self) -> Position:
        return (self.table.train[self.row, 0],)

    @cached_property
    def axes(self) -> list[Axis]:
        name = shortened(self.table.columns[0]) if self.table.training.has_names else "x"
        return [self.axis(0, name, self.values, 0.5, 180)]

    @property
    def questions(self) -> dict[str, Question]:
        count, trained = len(self.splits), sum(self.row in train for train, _ in self.splits)
        choices = {str(k): "" for k in range(count + 1)}
        choices["0"] = "Where the row is a training row, the scaler should learn from it."
        choices[str(count)] = "That is what happens with the leak."
        question = (
            f"Each of {count} folds is held out in turn, and each turn fits a scaler. "
            f"If row {self.row} is moved, how many of the scalers should change?"
        )
        why = "A scaler may learn from the row only while it is a training row."
        return {"folds": pick(question, choices, trained, why, anywhere=True)}

    def compared(self, rows: Turn, value: Array) -> Comparison:
        """One fold, with the dragged row at one exact value or at each of a batch of floats."""
        x = self.table.train if value.dtype == object else self.values
        x = np.broadcast_to(x, (*value.shape, *x.shape)).copy()
        x[..., self.row, 0] = value
        train, valid = (x[..., side, :] for side in rows)
        return compare(Standardize(), Fold(train, valid, exact=value.dtype == object))

    @cached_property
    def batches(self) -> list[Comparison]:
        return [self.compared(rows, self.axes[0].floats) for rows in self.splits]

    def draw_side(self, side: FitOn) -> Panel:
        fits = [(b.local if side == "train" else b.leaked).fitted[0] for b in self.batches]
        t, panel = self.axes[0].floats, self.side_panel(side, ROWS + 34 + LANE * len(fits))
        scalers = [done.fitted[0] for b in self.batches for done in (b.local, b.leaked)]
        bars = [fit.mean + sign * fit.variance**0.5 for fit in scalers for sign in (-1, 1)]
        x, size = scale_over([t, *bars], 20, WIDTH - 20, 0), np.abs(self.values).max()
        panel.x_axis(x, ROWS - 20, self.axes[0].name, above=True)
        panel.dots(x(np.delete(self.values, self.row)), ROWS)
        panel.handle(x(t), ROWS, x)
        for k, ((_, valid), fit) in enumerate(zip(self.splits, fits, strict=True)):
            mean, sd = denoised([fit.mean[:, 0], fit.variance[:, 0] ** 0.5], size)
            y = ROWS + 66 + LANE * k
            held_out, about = self.row in valid, f"fold {k + 1} held out: {listed(valid)}"
            verdict = "still" if np.ptp(mean) == 0 else "moves: a leak" if held_out else "moves"
            left, right = ("valid", panel.role) if held_out else ("muted", "muted")
            panel.text(8, y - 16, about, colour=left, anchor="start", room=220)
            with panel.secret():
                panel.text(WIDTH - 8, y - 16, verdict, colour=right, bold=held_out, anchor="end")
                panel.box(x(mean - sd), y - 8, x(mean + sd), y + 8, panel.role, width=1.5)
                panel.line(x(mean), y - 8, x(mean), y + 8, panel.role, width=3)
                panel.readout(f"fold {k + 1} held out", Reading(mean), " ± ", Reading(sd))
        panel.label_handle(f"row {self.row}: drag it", side="right")
        return panel

    def sheet(self, point: Position, shown: Shown) -> Sheet:
        lines = []
        for k, (rows, batch) in enumerate(zip(self.splits, self.batches, strict=True)):
            sheet = working(shown(self.compared(rows, np.array(point[0], dtype=object)), batch))
            sources: list[Line] = [[f"fitted on {listed(rows[0])}"], ["fitted on all rows"]]
            lines.append(Row(f"Fold {k + 1} held out", sources, title=True))
            lines += [line for line in sheet.rows if line.label in ("mean", "sd")]
        return Sheet([HEADINGS["train"], HEADINGS["all"]], lines)
