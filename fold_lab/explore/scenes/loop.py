"""Drag one row, and see in which folds the scaler's parameters move."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..._engine.numbers.arithmetic import Array, to_float
from ..._engine.working.maths import Line
from ..._engine.working.runs import HEADINGS, working
from ..._engine.working.sheet import Row, Sheet
from ...procedure import Comparison, FitOn, compare
from ...steps.scale import Standardize
from ..drawing import TOP, WIDTH, Panel, Reading, scale_over, shortened
from ..following import Slots
from ..lattice import Axis, Point
from ..questions import Pick, Question
from ..scene import Control
from .dealt import DealtScene, Rows, listed

ROWS, LANE = TOP + 62, 48


@dataclass(frozen=True)
class Loop(DealtScene):
    row: int

    hint = "Drag one row. Each bar is the mean ± sd that one fold's scaler learned."

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.table.columns) != 1:
            raise ValueError("This explorer draws one column. Choose the one to show.")
        if np.isnan(to_float(self.table.train)).any():
            raise ValueError("This column has a gap. Fill it in, or leave that row out.")

    @property
    def controls(self) -> list[Control]:
        rows = {str(row): row for row in range(len(self.table.train))}
        return [Control("row", "Drag row", rows, resets_point=True)]

    @property
    def start(self) -> Point:
        return (self.table.train[self.row, 0],)

    @cached_property
    def axes(self) -> list[Axis]:
        (column,) = self.table.columns
        name = shortened(column) if isinstance(column, str) else "x"
        return [self.axis(0, name, to_float(self.table.train), 0.5, 200)]

    @property
    def questions(self) -> dict[str, Question]:
        count, trained = len(self.splits), sum(self.row in rows.train for rows in self.splits)
        choices = {str(k): "" for k in range(count + 1)}
        choices["0"] = "Where the row is a training row, the scaler should learn from it."
        choices[str(count)] = "That is what happens with the leak."
        question = (
            f"Suppose that row {self.row} is moved. "
            f"In how many of the {count} folds should the scaler change?"
        )
        why = "Only a fold that trains on the row may learn from it."
        return {"folds": Pick(question, choices, str(trained), why)}

    def compared(self, rows: Rows, value: Array) -> Comparison:
        """One fold, with the dragged row at one exact value or at each of a batch of floats."""
        x = self.table.train if value.dtype == object else to_float(self.table.train)
        x = np.broadcast_to(x, (*value.shape, *x.shape)).copy()
        x[..., self.row, 0] = value
        return compare(Standardize(), rows.fold(x, exact=value.dtype == object))

    @cached_property
    def batches(self) -> list[Comparison]:
        return [self.compared(rows, self.axes[0].floats) for rows in self.splits]

    def panels(self) -> list[Panel]:
        return [self.draw("train"), self.draw("all")]

    def draw(self, side: FitOn) -> Panel:
        fits = [(b.local if side == "train" else b.leaked).fitted[0] for b in self.batches]
        t, panel = self.axes[0].floats, self.side_panel(side, ROWS + 34 + LANE * len(fits))
        x = scale_over([t], 20, WIDTH - 20, 0.08)
        panel.x_axis(x, ROWS - 20, self.axes[0].name, above=True)
        for value in np.delete(to_float(self.table.train), self.row):
            panel.dot(x(value), ROWS)
        panel.handle(x(t), ROWS, x)
        for k, (rows, fit) in enumerate(zip(self.splits, fits, strict=True)):
            mean, sd, y = fit.mean[:, 0], fit.variance[:, 0] ** 0.5, ROWS + 66 + LANE * k
            self.caption(panel, y - 16, k, rows, moves=np.ptp(mean) > 0)
            with panel.secret():
                panel.box(x(mean - sd), y - 8, x(mean + sd), y + 8, panel.role, width=1.5)
                panel.line(x(mean), y - 8, x(mean), y + 8, panel.role, width=3)
                panel.readout(f"fold {k + 1}", Reading(mean), " ± ", Reading(sd))
        panel.label_handle(f"row {self.row}: drag it", side="right")
        return panel

    def caption(self, panel: Panel, y: float, k: int, rows: Rows, moves: bool) -> None:
        held_out = self.row in rows.valid
        about = f"fold {k + 1} holds out {listed(rows.valid)}"
        panel.text(8, y, about, colour="valid" if held_out else "muted", anchor="start", room=220)
        verdict = "moves" if moves else "still"
        if moves and held_out:
            verdict = "moves: a leak"
        colour = panel.role if held_out else "muted"
        with panel.secret():
            panel.text(WIDTH - 8, y, verdict, colour=colour, bold=held_out, anchor="end")

    def working(self, point: Point) -> Sheet:
        return self.written(point, lambda exact, _: exact)

    def following(self, point: Point, moving: Slots) -> Sheet:
        return self.written(point, moving.within)

    def written(self, point: Point, shown: Callable[[Comparison, Comparison], Any]) -> Sheet:
        lines = []
        for k, (rows, batch) in enumerate(zip(self.splits, self.batches, strict=True)):
            sheet = working(shown(self.compared(rows, np.array(point[0], dtype=object)), batch))
            sources: list[Line] = [[f"fitted on {listed(rows.train)}"], ["fitted on all rows"]]
            lines.append(Row(f"Fold {k + 1}", sources, title=True))
            lines += [line for line in sheet.rows if line.label in ("mean", "sd")]
        return Sheet([HEADINGS["train"], HEADINGS["all"]], lines)
