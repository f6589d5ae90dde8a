"""Drag a held-out loss, and watch the rate that is meant to predict it follow."""

from functools import cached_property

import numpy as np

from ... import Fold, GroupMean, Step, examples, working
from ..._engine.working.maths import decimal
from ...steps.base import Fitted, Parameters, Table
from ..drawing import TOP, WIDTH, Array, Footprint, Panel, Reading, scale_over
from ..questions import Place, Question
from ..scene import FoldScene, Run, require_size
from ..stage import Stage
from ..writing import Sheet

LEFT, BOTTOM, MAX_GROUPS = 46, TOP + 220, 4


def group_rate(fold: Fold | None = None, title: str = "A group's mean as its rate") -> Stage:
    """One column of up to four group numbers, and both responses. A held-out response moves.

    >>> print(group_rate())
    Fold-local: rate for the held-out row 6; squared error 36
    Leaked: rate for the held-out row 8; squared error 16
    """
    return Stage(GroupRate(examples.territories() if fold is None else fold, title=title))


class UseTheRate(Step):
    """A model with nothing to learn: its one predictor is its prediction."""

    is_model = True

    def learn(self, table: Table) -> Parameters:
        return {}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        return x[..., 0]


class GroupRate(FoldScene):
    hint = "Drag the held-out point up or down. Each line is the mean of one group."
    height = BOTTOM + 26
    subtitle = "rates fitted on {}"
    drags_response = True
    margin = 0.25
    steps = (GroupMean(), UseTheRate())

    def check(self) -> None:
        require_size(len(self.groups), "groups", 1, MAX_GROUPS)

    @cached_property
    def groups(self) -> Array:
        return np.unique(self.values)

    @property
    def noun(self) -> str:
        return self.names[0] if self.fold.training.has_names else "group"

    @property
    def questions(self) -> dict[str, Question]:
        question = (
            "Suppose that the rates are worked out first, from all rows, and the rows are split "
            "afterwards. What rate does the held-out row get?"
        )
        why = f"The held-out {self.response_name} is part of the mean that is used to predict it."
        return {"rate": Place(question, "rate", why)}

    def written(self, runs: dict[str, Run]) -> Sheet:
        """The rates and the error: with no model to fit, the other lines would repeat them."""
        sheet = working(runs)
        rates = [row for row in sheet.rows if row.label.startswith(self.noun)]
        unseen = not np.isin(self.floats.valid, self.floats.train).all()
        others = [row for row in sheet.rows if unseen and row.label.startswith("any other")]
        title = sheet.rows[0]._replace(label="Rates")
        return Sheet(sheet.headings, [title, *rates, *others, sheet.rows[-1]])

    def draw(self, panel: Panel, done: Run) -> None:
        y = scale_over([self.axes[0].floats], BOTTOM, TOP + 26, 0.02)
        width = (WIDTH - 8 - LEFT) / len(self.groups)
        lefts = LEFT + width * np.arange(len(self.groups))
        rates = y(done.fitted[0].apply(self.groups[:, None])[..., 0])
        panel.y_axis(y, LEFT, self.response_name)
        panel.line(LEFT, BOTTOM, WIDTH - 8, BOTTOM, width=1)
        x = np.zeros(len(self.values))
        for k, (group, left) in enumerate(zip(self.groups, lefts, strict=True)):
            members = self.values[:, 0] == group
            x[members] = left + width * np.linspace(0.08, 0.92, members.sum() + 2)[1:-1]
            name = f"{self.noun} {decimal(group, 15)}"
            panel.text(left + width / 2, BOTTOM + 18, name, colour="ink", room=width - 4)
            rate = rates[..., k]
            panel.line(left + 12, rate, left + width - 4, rate, panel.role, width=3)
            panel.taken.append(Footprint(left + width / 2, rate, width / 2, 0))  # no label on it
        n, training = len(self.floats.train), y(self.floats.y_train)
        panel.dots(x[:n], training)
        self.draw_misses(panel, x[n:], y, done)
        self.draw_validation_rows(panel, x[n:], y(self.batch.y_valid), y)
        own = self.prediction(done)
        own_group = self.groups.searchsorted(self.values[n + self.dragged_row, 0])
        panel.target("rate", own, y, LEFT, WIDTH - 8, vertical=True)
        panel.label_handle(side="left")
        panel.label(lefts[own_group] + 24, y(own), "rate", colour=panel.role, gap=4)
        panel.label(x[0], training[0], "training", side="right")
        panel.readout("rate for the held-out row", Reading(own))
        panel.readout(self.error_name, Reading(self.error(done)))
