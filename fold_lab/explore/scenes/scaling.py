"""Drag a held-out value, and watch the training points' own coordinates slide."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._engine.inputs.options import require_option
from ...procedure import Run
from ...steps.base import Step
from ...steps.scale import MinMax, Standardize
from ..drawing import TOP, WIDTH, Panel, Reading, readings, scale_over
from ..questions import Pick, Place, Question
from ..scene import Control, FoldScene

RAW, SCALED = TOP + 62, TOP + 162
METHODS = {
    "standardise, population sd": "population",
    "standardise, sample sd": "sample",
    "min-max": "minmax",
}


@dataclass(frozen=True)
class Scaling(FoldScene):
    method: str = "population"

    hint = "Drag the held-out value, and watch the training values on the lower line."
    margin = 0.75

    @property
    def steps(self) -> list[Step]:
        require_option("method", self.method, tuple(METHODS.values()))
        return [MinMax() if self.method == "minmax" else Standardize(int(self.method == "sample"))]

    @property
    def controls(self) -> list[Control]:
        return [Control("method", "Scaler", METHODS)]

    @property
    def questions(self) -> dict[str, Question]:
        moves = np.ptp(self.runs["all"].train, axis=0).max() > 1e-9
        return {
            "training": Pick(
                "Suppose that the scaler is fitted on all the rows. When the held-out value moves, "
                "what happens to the scaled training values?",
                {
                    "They stay where they are": "They do on the fold-local side." if moves else "",
                    "They move": "",
                },
                answer="They move" if moves else "They stay where they are",
                why="The held-out row helps to set the numbers that scale every value. Drag it.",
            ),
            "value": Place(
                "Suppose that the scaler is fitted on all the rows. "
                "Where does the held-out value land on the lower line?",
                target="held out",
                why="The held-out value has helped to set the numbers that scale it.",
            ),
        }

    def panels(self) -> list[Panel]:
        return self.side_by_side(SCALED + 62, self.draw)

    def draw(self, panel: Panel, done: Run) -> None:
        spans = [self.span(one) for one in self.runs.values()]
        x = scale_over(
            [self.axes[0].floats, *(end for span in spans for end in span)], 20, WIDTH - 20, 0
        )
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
            panel.readout(
                "box: mean ± sd",
                Reading(fit.mean[..., 0]),
                " ± ",
                Reading(fit.variance[..., 0] ** 0.5),
            )
        panel.readout("training →", *readings(done.train[..., 0], most=3))
        panel.readout("held out →", Reading(held_out))

    def span(self, done: Run) -> tuple[Any, Any]:
        """The stretch of the raw axis that the scaler maps to its unit range."""
        fit = done.fitted[0]
        if self.method == "minmax":
            return fit.min[..., 0], fit.max[..., 0]
        return (fit.mean - fit.scale)[..., 0], (fit.mean + fit.scale)[..., 0]
