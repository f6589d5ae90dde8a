"""Held-out predictions against the truth, for two procedures, without and with the leak."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ..._engine.inputs.intake import read_table
from ..._engine.running.results import CrossValidation
from ..drawing import TOP, WIDTH, Panel, Reading, scale_over
from ..phrases import contrasted, shortened
from ..questions import Question, pick
from ..scene import SIDES, FitOn, Position
from ..stage import Stage
from ..tables import TableScene
from ..writing import HEADINGS, Row, Sheet, mean_of

LEFT, SIDE, CEILING = 36, 148, TOP + 42


def held_out_predictions(
    procedures: Mapping[str, Any], X: Any, y: Any, cv: Any = 5, title: str = "Held-out predictions"
) -> Stage:
    """Two named lists of steps, cross-validated without and with the leak, on up to 300 rows.

    >>> line, best = [fl.Ridge(0)], [fl.BestPredictors(1), fl.Ridge(0)]
    >>> X, y = [[0, 1], [1, 0], [2, 2], [1, 5], [4, 4]], [0, 2, 4, 6, 7]
    >>> stage = held_out_predictions({"both": line, "best": best}, X, y)
    """
    return Stage(HeldOutPredictions(X, y, procedures, cv, title=title), folded=True)


class HeldOutPredictions(TableScene):
    procedures: Mapping[str, Any]
    cv: Any

    hint = "Each point is one observation, predicted while held out. The dashed line is perfection."
    subtitle = "preprocessing fitted on {}"
    row_counts = (2, 300)

    def __post_init__(self) -> None:
        if not isinstance(self.procedures, Mapping) or len(self.procedures) != 2:
            raise ValueError('Give two procedures by name, as in {"PCR": steps, "PLS": others}.')
        super().__post_init__()

    @cached_property
    def results(self) -> dict[str, list[CrossValidation]]:
        return {
            shortened(name, 16): [self.validated(steps, self.cv, side) for side in SIDES]
            for name, steps in self.procedures.items()
        }

    @property
    def questions(self) -> dict[str, Question]:
        halved = [leaked.error < local.error / 2 for local, leaked in self.results.values()]
        choices = ["Neither", *(f"Only {name}" for name in self.results), "Both"]
        question = (
            "Suppose that the preprocessing is fitted before the split. "
            "Whose cross-validated error falls by more than half?"
        )
        why = " ".join(
            "{} goes from {} to {}.".format(name, *contrasted(*(r.error for r in both)))
            for name, both in self.results.items()
        )
        return {"halved": pick(question, choices, np.dot(halved, [1, 2]), why)}

    def working(self, point: Position) -> Sheet:
        rows = [Row(name, [mean_of(r.errors) for r in both]) for name, both in self.results.items()]
        return Sheet([HEADINGS[side] for side in SIDES], rows, "The mean of the folds' errors:")

    def draw_side(self, side: FitOn) -> Panel:
        panel = self.side_panel(side, CEILING + SIDE + 42)
        truth = read_table(self.y, False, "y").x[:, 0]
        made = [r.predictions for both in self.results.values() for r in both]
        y = scale_over([truth, *made], CEILING + SIDE, CEILING)
        panel.y_axis(y, LEFT, "predicted")
        for k, (name, both) in enumerate(self.results.items()):
            left = LEFT + k * (WIDTH - LEFT) / 2
            x = y._replace(start=left, end=left + SIDE)
            panel.text(left + SIDE / 2, TOP + 16, name, colour="ink", size=15, bold=True, room=SIDE)
            panel.x_axis(x, y.start, "actual")
            panel.line(x.start, y.start, x.end, y.end, dashed=True)
            panel.text(x.end - 26, y.end + 16, "perfect", anchor="end", size=12)
            predictions = np.atleast_2d(both[SIDES.index(side)].predictions)[0]  # type: ignore[arg-type]
            for actual, predicted in zip(truth, predictions, strict=True):
                if not np.isnan(predicted):  # a row that no fold holds out has no prediction
                    panel.ellipse(x(actual), y(predicted), (2.5, 2.5), 0, panel.role)
            panel.readout(f"error of {name}", Reading(both[SIDES.index(side)].error, 2))
        return panel
