"""Drag next year's value, and watch it reach back into this year's gap."""

import numpy as np

from ... import Fold, Step, examples
from ..._engine.numbers.arithmetic import gaps
from ...steps.base import Fitted, Parameters, Table
from ..drawing import TOP, WIDTH, Array, Panel, scale_over
from ..questions import Place, Question
from ..scene import FoldScene, Run
from ..stage import Stage
from ..writing import Line, Row, Sheet, equation, number

LEFT, BOTTOM = 46, TOP + 210


def gap_in_time(fold: Fold | None = None, title: str = "A gap in a yearly series") -> Stage:
    """One column in order of time, whose training rows end with a gap.

    >>> print(gap_in_time())
    Fold-local: year 3 gets 4
    Leaked: year 3 gets 7
    """
    return Stage(GapInTime(examples.yearly_series() if fold is None else fold, title=title))


def known_around(column: Array, row: int) -> tuple[int, int]:
    """The last observed row before this one, and the first after it: the same, if none follows."""
    known = np.flatnonzero(~gaps(column))
    before, later = known[known < row][-1], known[known > row]
    return int(before), int(later[0] if len(later) else before)


class Interpolate(Step):
    """Fill a gap on the line between its neighbours in time, or else carry the last value on."""

    takes_gaps = True

    def learn(self, table: Table) -> Parameters:
        return {}

    def transform(self, x: Array, fitted: Fitted) -> Array:
        column = x.reshape(-1, x.shape[-2])[0]  # a batch has its gaps in the same places
        for row in np.flatnonzero(gaps(column)).tolist():
            before, after = known_around(column, row)
            rise = x[..., after, :] - x[..., before, :]
            x[..., row, :] = x[..., before, :] + rise * (row - before) / max(after - before, 1)
        return x


class GapInTime(FoldScene):
    hint = "Drag the held-out value up or down."
    height = BOTTOM + 42
    margin = 0.3
    subtitle = "filled from {}"
    steps = (Interpolate(),)

    def check(self) -> None:
        missing = np.isnan(self.floats.train[:, 0])
        if missing[0] or not missing[-1] or self.fold.validation.has_gaps:
            raise ValueError(
                "The training years must begin with a value and end with a gap, and the "
                "held-out years must have values, as in Fold(train=[2, 4, None], valid=[10])."
            )

    @property
    def questions(self) -> dict[str, Question]:
        question = (
            "Suppose that the whole series is interpolated first, and split afterwards. "
            f"What goes in year {len(self.fold.train)}?"
        )
        return {"fill": Place(question, "fill", "It lies on the line to the held-out value.")}

    def written(self, runs: dict[str, Run]) -> Sheet:
        (local, leaked), gap = runs.values(), len(self.fold.train) - 1
        sources: list[Line] = [["carried forward"], ["interpolated"]]
        before, after = known_around(self.values[:, 0], gap)
        last, following = number(local.train[before, 0]), number(leaked.valid[0, 0])
        along = last + number(gap - before) / number(after - before) * (following - last)
        fills = [equation(local.train[-1, 0]), equation(along, leaked.train[-1, 0])]
        rows = [Row("Fill the gap", sources, title=True), Row(f"year {gap + 1}", fills)]
        return Sheet(list(runs), rows)

    def draw(self, panel: Panel, done: Run) -> None:
        years, n = np.arange(1, len(self.values) + 1), len(self.fold.train)
        x = scale_over([0.5, years[-1] + 0.5], LEFT, WIDTH - 8, 0)
        y = scale_over([self.axes[0].floats], BOTTOM, TOP + 38, 0.02)
        panel.box(x(n + 0.5), TOP, x.end, BOTTOM, "valid", 0.07)
        panel.text((x(n + 0.5) + x.end) / 2, TOP + 15, "future", colour="valid")
        panel.y_axis(y, LEFT, self.axes[0].name)
        panel.line(LEFT, BOTTOM, x.end, BOTTOM, width=1)
        for year in years:
            panel.text(x(year), BOTTOM + 18, str(year))
        panel.text((x.start + x.end) / 2, BOTTOM + 34, "year")
        filled, held_out = done.train[..., 0], y(self.valid[..., 0])
        panel.curve(x(years[:n]), y(filled), panel.role, dashed=True)
        if panel.role == "leaked":
            panel.line(x(n), y(filled[:, -1]), x(n + 1), held_out[:, 0], "leaked", dashed=True)
        for row, missing in enumerate(np.isnan(self.values[:n, 0])):
            colour = panel.role if missing else "ink"
            panel.dot(x(row + 1), y(filled[..., row]), colour, hollow=missing)
        self.draw_validation_rows(panel, x(years[n:]), held_out, y)
        panel.target("fill", filled[..., -1], y, LEFT, x.end, vertical=True)
        panel.label_handle("drag it")
        panel.label(x(n) - 24, y(filled[..., -1]), "filled gap", colour=panel.role)
        panel.label(x(1), y(filled[..., 0]), "training", side="below")
        panel.readout(f"year {n} gets", self.in_x(filled[..., -1]))
