"""Held-out predictions against the truth, for two procedures, without and with the leak."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..._engine.inputs.intake import read_table
from ..._engine.numbers.arithmetic import Array
from ..._engine.running.resampling import cross_validate
from ..._engine.running.results import CrossValidation
from ..._engine.working.runs import HEADINGS
from ..._engine.working.sheet import Row, Sheet
from ...procedure import FitOn
from ..drawing import TOP, WIDTH, Panel, Reading, scale_over, shortened
from ..lattice import Point
from ..questions import Pick, Question
from ..scene import Scene
from ..sums import mean_of

LEFT, SIDE, CEILING = 36, 148, TOP + 42
MAX_POINTS = 300
SIDES: tuple[FitOn, ...] = ("train", "all")


@dataclass(frozen=True)
class HeldOutPredictions(Scene):
    procedures: Mapping[str, Any]
    X: Any = field(repr=False)
    y: Any = field(repr=False)
    cv: Any = 5

    hint = "Each point is one observation, predicted while held out. The dashed line is perfection."
    subject = "preprocessing "

    def __post_init__(self) -> None:
        if not isinstance(self.procedures, Mapping) or len(self.procedures) != 2:
            raise ValueError('Give two procedures by name, as in {"PCR": steps, "PLS": others}.')
        if len(self.truth) > MAX_POINTS:
            raise ValueError(f"This explorer draws up to {MAX_POINTS} rows. Use measure_leak.")

    @cached_property
    def truth(self) -> Array:
        return read_table(self.y, False, "y").x[:, 0]

    @cached_property
    def results(self) -> dict[str, dict[FitOn, CrossValidation]]:
        return {
            shortened(name, 16): {
                side: cross_validate(steps, self.X, self.y, self.cv, fit_on=side, progress=False)
                for side in SIDES
            }
            for name, steps in self.procedures.items()
        }

    @property
    def questions(self) -> dict[str, Question]:
        halved = [r["all"].error < r["train"].error / 2 for r in self.results.values()]
        choices = ["Neither", *(f"Only {name}" for name in self.results), "Both"]
        question = (
            "Suppose that the preprocessing is fitted before the split. "
            "Whose cross-validated error falls by more than half?"
        )
        answer = choices[int(np.dot(halved, [1, 2]))]
        why = " ".join(
            f"{name} goes from {both['train'].error:.2g} to {both['all'].error:.2g}."
            for name, both in self.results.items()
        )
        return {"halved": Pick(question, dict.fromkeys(choices, ""), answer, why)}

    def working(self, point: Point) -> Sheet:
        rows = [
            Row(name, [mean_of(np.asarray(r.errors, float).tolist()) for r in both.values()])
            for name, both in self.results.items()
        ]
        return Sheet([HEADINGS[side] for side in SIDES], rows, "The mean of the folds' errors:")

    def panels(self) -> list[Panel]:
        return [self.draw(side) for side in SIDES]

    def draw(self, side: FitOn) -> Panel:
        panel = self.side_panel(side, CEILING + SIDE + 42)
        made = [r.predictions for both in self.results.values() for r in both.values()]
        y = scale_over([self.truth, *made], CEILING + SIDE, CEILING)
        panel.y_axis(y, LEFT, "predicted")
        for k, (name, both) in enumerate(self.results.items()):
            left = LEFT + k * (WIDTH - LEFT) / 2
            x = y._replace(start=left, end=left + SIDE)
            panel.text(left + SIDE / 2, TOP + 16, name, colour="ink", size=15, bold=True, room=SIDE)
            panel.x_axis(x, y.start, "actual")
            panel.line(x.start, y.start, x.end, y.end, dashed=True)
            panel.text(x.end - 26, y.end + 16, "perfect", anchor="end", size=12)
            predictions = np.atleast_2d(both[side].predictions)[0]  # type: ignore[arg-type]
            for actual, predicted in zip(self.truth, predictions, strict=True):
                if not np.isnan(predicted):  # a row that no fold holds out has no prediction
                    panel.ellipse(x(actual), y(predicted), (2.5, 2.5), 0, panel.role)
            panel.readout(f"error of {name}", Reading(both[side].error, 2))
        return panel
