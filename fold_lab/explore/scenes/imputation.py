"""Drag a held-out value, and watch the fill of a training gap follow it."""

import numpy as np

from ... import Fold, Impute, Step, examples
from ..drawing import TOP, WIDTH, Panel, scale_over
from ..questions import Pick, Place, Question
from ..scene import SIDES, Control, FoldScene, Run
from ..stage import Stage

LANE = 36
FIRST = TOP + 22  # the handle of a guess goes above the first lane


def imputation(
    fold: Fold | None = None, strategy: str = "mean", title: str = "Imputation"
) -> Stage:
    """One column, with gaps.

    >>> print(imputation(fl.Fold(train=[1, 5, None], valid=[9])))
    Fold-local: training gaps get 3; held-out gaps get 3
    Leaked: training gaps get 5; held-out gaps get 5
    """
    return Stage(Imputation(examples.imputation() if fold is None else fold, strategy, title=title))


class Imputation(FoldScene):
    strategy: str = "mean"

    hint = "Drag the held-out value. The fill is learned from the shaded rows."
    sides = (*SIDES, "each")
    margin = 0.3
    controls = (Control("strategy", "Fill with the", {"mean": "mean", "median": "median"}),)

    @property
    def steps(self) -> list[Step]:
        return [Impute(self.strategy)]  # type: ignore[arg-type]

    @property
    def questions(self) -> dict[str, Question]:
        held_out = self.axes[0].labels[self.start_index]
        return {
            "fill": Place(
                "Suppose that the gaps are filled first, and the rows are split afterwards. "
                "What goes in a training gap then?",
                target="fill",
                why=f"The {self.strategy} was taken over every row, the held-out {held_out} too.",
            ),
            "refit": Pick(
                "The held-out gaps are filled from the training rows. Would it be better to fill "
                "each set from its own rows?",
                {"Yes": "A lone new row with a gap would then have no fill at all.", "No": ""},
                answer="No",
                why="The fill is part of what was learned, so new rows get that same number.",
                shows_refit=True,
                anywhere=True,
            ),
        }

    def panels(self) -> list[Panel]:
        return self.side_by_side(FIRST + LANE * len(self.values) + 48, self.draw)

    def draw(self, panel: Panel, done: Run) -> None:
        x = scale_over([self.axes[0].floats], 150, WIDTH - 22, margin=0)
        n, bottom = len(self.fold.train), FIRST + LANE * len(self.values)
        fits = [fit for fit in (*done.fitted, *done.refitted) if fit]
        seen = sum(len(fit.rows) for fit in fits)
        panel.box(4, FIRST, WIDTH - 4, FIRST + LANE * seen, panel.role, 0.09)
        panel.line(4, FIRST + LANE * n, WIDTH - 4, FIRST + LANE * n, width=1)
        panel.x_axis(x, bottom + 4, self.axes[0].name)
        fill = x(fits[0].fill[..., 0])
        panel.line(fill, FIRST, fill, FIRST + LANE * len(fits[0].rows), panel.role, dashed=True)
        for row, value in enumerate(self.values[:, 0]):
            y, held_out, gap = FIRST + LANE * (row + 0.5), row >= n, np.isnan(value)
            now = done.valid[..., row - n, 0] if held_out else done.train[..., row, 0]
            shape, colour = ("diamond", "valid") if held_out else ("circle", "ink")
            name = "held out" if held_out else "training"
            panel.text(8, y - 3 if gap else y + 4, name, colour=colour, anchor="start")
            if gap:
                colour = panel.role
                panel.text(8, y + 13, "gap, filled", colour=colour, size=12, anchor="start")
            reading = self.in_x(now, 2)
            panel.text(128, y + 4, reading, colour=colour, bold=gap, anchor="end", room=53)
            panel.line(x.start, y, x.end, y, width=0.5)
            if row - n == self.dragged_row:
                panel.handle(x(now), y, x)
            else:
                panel.dot(x(now), y, colour, shape, hollow=gap)
        panel.target("fill", fits[0].fill[..., 0], x, FIRST - 17, bottom)
        panel.label_handle("drag it", side="left")
        panel.readout("training gaps get", self.in_x(fits[0].fill[..., 0]))
        panel.readout("held-out gaps get", self.in_x(fits[-1].fill[..., 0]))
