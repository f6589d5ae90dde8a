"""Drag a held-out value, and watch the training points' own coordinates slide."""

from typing import Any

import numpy as np

from ... import Fold, MinMax, Standardize, Step, examples, working
from ..._engine.inputs.options import require_option
from ..drawing import TOP, WIDTH, Panel, Reading, scale_over
from ..phrases import denoised, readings
from ..questions import Place, Question, pick
from ..scene import SIDES, Control, FoldScene, Run
from ..stage import Stage
from ..writing import Sheet

RAW, SCALED = TOP + 62, TOP + 162
METHODS = {
    "standardise, population sd": "population",
    "standardise, sample sd": "sample",
    "min-max": "minmax",
}


def scaling(
    fold: Fold | None = None, method: str = "standardize", ddof: int = 0, title: str = "Scaling"
) -> Stage:
    """One column. `method` is "standardize" or "minmax".

    >>> print(scaling(fl.Fold(train=[2, 4, 6], valid=[10]), "minmax"))
    Fold-local: box: min to max 2 to 6; training → 0, 0.5, 1; held out → 2
    Leaked: box: min to max 2 to 10; training → 0, 0.25, 0.5; held out → 1
    """
    require_option("method", method, ("standardize", "minmax"))
    require_option("ddof", ddof, (0, 1))
    method = method if method == "minmax" else ("population", "sample")[ddof]
    return Stage(Scaling(examples.scaling() if fold is None else fold, method, title=title))


class Scaling(FoldScene):
    method: str = "population"

    hint = "Drag the held-out value, and watch the training values on the lower line."
    height = SCALED + 62
    sides = (*SIDES, "each")
    margin = 0.75
    controls = (Control("method", "Scaler", METHODS),)

    @property
    def steps(self) -> list[Step]:
        return [MinMax() if self.method == "minmax" else Standardize(int(self.method == "sample"))]

    @property
    def questions(self) -> dict[str, Question]:
        moves = np.ptp(self.runs["all"].train, axis=0).max() > 1e-9
        return {
            "training": pick(
                "Suppose that the scaler is fitted on all the rows. When the held-out value moves, "
                "what happens to the scaled training values?",
                {"They stay where they are": "They do on the fold-local side.", "They move": ""},
                right=moves,
                why="The held-out row helps to set the numbers that scale every value. Drag it.",
                anywhere=True,
            ),
            "value": Place(
                "Suppose that the scaler is fitted on all the rows. "
                "Where does the held-out value land on the lower line?",
                target="held out",
                why="The held-out value has helped to set the numbers that scale it.",
            ),
        }

    def written(self, runs: dict[str, Run]) -> Sheet:
        """The scaled training values stand as decimals alone: −3√35/35 tells a learner nothing."""
        sheet = working(runs)
        rows = [
            row._replace(cells=[cell[-1:] for cell in row.cells]) if "become" in row.label else row
            for row in sheet.rows
        ]
        return Sheet(sheet.headings, rows)

    def draw(self, panel: Panel, done: Run) -> None:
        ends = [end for one in self.runs.values() for end in self.span(one)]
        x = scale_over([self.axes[0].floats, *ends], 20, WIDTH - 20, 0)
        outputs = [side for one in self.runs.values() for side in (one.train, one.valid)]
        unit = (0, 1) if self.method == "minmax" else (-1, 1)
        z = scale_over([*outputs, unit], 20, WIDTH - 20, 0)
        low, high = self.span(done)
        panel.x_axis(x, RAW - 20, f"{self.axes[0].name}, as measured", above=True)
        panel.x_axis(z, SCALED + 16, "after scaling")
        panel.box(x(low), RAW - 12, x(high), RAW + 12, panel.role, width=1.5)
        panel.box(z(unit[0]), SCALED - 12, z(unit[1]), SCALED + 12, panel.role, width=1.5)
        for row, value in enumerate(self.floats.train[:, 0]):
            scaled = z(done.train[..., row, 0])
            panel.line(x(value), RAW, scaled, SCALED, panel.role)
            panel.dot(x(value), RAW)
            panel.dot(scaled, SCALED)
        for row in range(len(self.fold.valid)):
            scaled = z(done.valid[..., row, 0])
            panel.line(x(self.valid[:, row, 0]), RAW, scaled, SCALED, "valid", dashed=True)
            panel.dot(scaled, SCALED, "valid", "diamond", hollow=True)
        self.draw_validation_rows(panel, x(self.valid[..., 0]), RAW, x)
        held_out = done.valid[..., self.dragged_row, 0]
        panel.target("held out", held_out, z, RAW + 36, SCALED + 16)
        panel.label_handle(side="below")
        panel.label(x(self.floats.train.min()), RAW, "training", side="below", gap=14)
        panel.label(z(held_out), SCALED, "held out", colour="valid", gap=14)
        fit = done.fitted[0]
        if self.method == "minmax":
            panel.readout("box: min to max", Reading(low), " to ", Reading(high))
        else:
            mean, sd = self.in_x(fit.mean[..., 0]), self.in_x(fit.variance[..., 0] ** 0.5)
            panel.readout("box: mean ± sd", mean, " ± ", sd)
        size = np.abs(self.values).max() / (np.ptp(self.values) or 1)  # of the raw values, as z
        panel.readout("training →", *readings(denoised(done.train[..., 0], size), most=3))
        panel.readout("held out →", Reading(denoised(held_out, size)))

    def span(self, done: Run) -> tuple[Any, Any]:
        """The stretch of the raw axis that the scaler maps to its unit range."""
        fit = done.fitted[0]
        if self.method == "minmax":
            return fit.min[..., 0], fit.max[..., 0]
        return (fit.mean - fit.scale)[..., 0], (fit.mean + fit.scale)[..., 0]
