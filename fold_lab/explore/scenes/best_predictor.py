"""Drag a held-out response, and watch it choose the predictor that is used to predict it."""

import numpy as np

from ... import BestPredictors, Fold, Ridge, examples, working
from ..drawing import TOP, WIDTH, Array, Panel, Reading, Scale, Words, scale_over
from ..phrases import NOISE, at, denoised
from ..questions import Question, pick
from ..scene import FoldScene, Run
from ..stage import Stage
from ..writing import Row, Sheet, equation

LEFT, CEILING, BOTTOM = 40, TOP + 44, TOP + 240
PLOT = (WIDTH - LEFT) / 2


def best_predictor(fold: Fold | None = None, title: str = "Keep the better predictor") -> Stage:
    """Two columns and both responses. The one with the larger r² goes into least squares.

    >>> print(best_predictor())
    Fold-local: kept x₁; prediction 2; squared error 16
    Leaked: kept x₂; prediction 6; squared error 0
    """
    fold = examples.two_candidates() if fold is None else fold
    return Stage(BestPredictor(fold, title=title), folded=True)


class BestPredictor(FoldScene):
    hint = "Drag the held-out point up or down. Both plots show the same rows."
    height = BOTTOM + 42
    subtitle = "selection fitted on {}"
    column_counts = (2, 2)
    drags_response = True
    steps = (BestPredictors(1), Ridge(0))

    def kept(self, done: Run) -> Array:
        return done.fitted[0].kept[..., 0]

    @property
    def questions(self) -> dict[str, Question]:
        local, leaked = (at(self.kept(self.runs[side]), self.start_index) for side in self.sides)
        same, other = f"Still {self.names[local]}", self.names[1 - local]
        question = (
            f"The training rows choose {self.names[local]}. Suppose that r² is worked out before "
            "the split, from all rows. Which predictor is kept then?"
        )
        why = "Each r² now counts how well the predictor fits the held-out row too."
        return {"kept": pick(question, [same, other], leaked != local, why)}

    def written(self, runs: dict[str, Run]) -> Sheet:
        """Least squares is taken as known, so its sums are left out."""
        sheet, lines = working(runs), [done.fitted[1] for done in runs.values()]
        selection, model = (row for row in sheet.rows if row.title)
        rows = [
            selection._replace(label="1. Keep the larger r² = Sxy²/(Sxx·Syy)"),
            *(row for row in sheet.rows if row.label.startswith(("r²", "kept"))),
            model._replace(label="2. Least squares"),
            Row("intercept", [equation(line.intercept) for line in lines]),
            Row("slope", [equation(line.coefficients[0]) for line in lines]),
            *(row for row in sheet.rows if row.label.startswith("prediction")),
            sheet.rows[-1],
        ]
        return Sheet(sheet.headings, rows)

    def line_ends(self, done: Run, j: int) -> Array:
        """The fitted line at the least and the greatest value of predictor j, where j is kept."""
        line, ends = done.fitted[1], np.sort(self.values[:, j])[[0, -1]]
        heights = np.asarray(line.intercept)[..., None] + line.coefficients * ends
        return np.where((self.kept(done) == j)[..., None], heights, self.axes[0].floats[0])

    def draw(self, panel: Panel, done: Run) -> None:
        lines = [self.line_ends(run, j) for run in self.runs.values() for j in (0, 1)]
        y = scale_over([self.axes[0].floats, *lines], BOTTOM, CEILING + 16, 0.02)
        panel.y_axis(y, LEFT, self.response_name)
        places = [self.draw_plot(panel, done, j, y) for j in (0, 1)]
        panel.handle(places[1], y(self.axes[0].floats), y)
        panel.label_handle("drag it", side="left")
        prediction = self.prediction(done)
        square = np.where(self.kept(done), places[1], places[0])
        panel.label(square + 24, y(prediction), "prediction", colour=panel.role, gap=20)
        panel.readout("kept", Words(self.kept(done), self.names[:2]))
        panel.readout("prediction", Reading(prediction))
        panel.readout(self.error_name, Reading(self.error(done)))

    def draw_plot(self, panel: Panel, done: Run, j: int, y: Scale) -> float:
        """The response against predictor j. Returns where the dragged row lies across it."""
        left, column, kept = LEFT + PLOT * j, self.values[:, j], self.kept(done) == j
        x, middle = scale_over([column], left + 8, left + PLOT - 12, 0.14), left + PLOT / 2
        train, valid = x(self.floats.train[:, j]), x(self.floats.valid[:, j])
        held_out, ends = y(self.batch.y_valid), y(self.line_ends(done, j))
        with panel.only(kept):
            panel.box(left + 2, TOP, left + PLOT - 4, BOTTOM, panel.role, 0.09)
            panel.text(middle, TOP + 16, "kept", colour=panel.role, bold=True)
            first, last = x(column.min()), x(column.max())
            panel.line(first, ends[..., 0], last, ends[..., 1], panel.role, width=3)
            self.draw_misses(panel, valid, y, done)
        r_squared = denoised(done.fitted[0].r_squared[..., j], NOISE)
        sign = Words((done.fitted[0].s_xy[..., j] < 0) & (r_squared > 0), ["", ", r < 0"])
        panel.text(middle, TOP + 34, "r² = ", Reading(r_squared, 3), sign, colour="ink", room=150)
        panel.x_axis(x, BOTTOM, self.names[j])
        panel.dots(train, y(self.floats.y_train))
        panel.dots(valid, held_out, "valid", "diamond")
        return valid[self.dragged_row]
