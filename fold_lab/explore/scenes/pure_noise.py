"""Slide the number of useless predictors, and watch the leaked error fall towards zero."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import sympy as sp

from ... import simulations
from ..._engine.inputs.splits import deal
from ..._engine.screening import FOLDS, KEPT, selections, squared_distances
from ..._engine.working.runs import HEADINGS
from ..._engine.working.sheet import Row, Sheet
from ...procedure import FitOn
from ..drawing import TOP, WIDTH, Array, LogScale, Panel, Reading, scale_over
from ..lattice import Axis, Position, listing
from ..questions import Question, pick
from ..scene import Scene
from ..stage import Stage
from ..sums import share

COUNTS = (100, 200, 300, 400, 500, 700, 1000, 2000, 3000, 5000)
SETS = 50
LEFT, CEILING, BOTTOM, TRACK = 46, TOP + 18, TOP + 150, TOP + 176
STRIPS, LANE = TRACK + 118, 22


def pure_noise(brief: bool = False, title: str = "Selection on pure noise") -> Stage:
    """`simulations.selection_on_noise`, under a slider. `brief` leaves just the errors.

    >>> print(pure_noise())
    Fold-local: predictors 5000; cross-validated error 50%
    Leaked: predictors 5000; cross-validated error 4%
    """
    every = tuple((sp.Integer(count),) for count in COUNTS)  # so few that each has its working
    return Stage(PureNoise(brief, title=title, extra_points=every), folded=True)


@cache
def _errors() -> dict[FitOn, Array]:
    """In per cent, for each count."""
    local, leaked = simulations.selection_on_noise(COUNTS, SETS)
    return {"train": 100 * local, "all": 100 * leaked}


class OneFold(NamedTuple):
    labels: Array
    train: Array
    valid: Array
    leanings: dict[FitOn, Array]


@cache
def _one_fold() -> OneFold:
    """The first fold of the first data set."""
    (table,), (labels,) = simulations.pure_noise(1)
    first = deal(len(labels), FOLDS)[0]
    train, valid = first.train, first.valid
    leanings = {side: _leanings(table, labels, train, side) for side in _errors()}
    return OneFold(labels, train, valid, leanings)


class PureNoise(Scene):
    brief: bool = False

    hint = f"Slide the number of predictors. The error is the mean over {SETS} simulated data sets."
    subtitle = "selection fitted on {}"

    @property
    def start(self) -> Position:
        return (sp.Integer(COUNTS[-1]),)

    @cached_property
    def axes(self) -> list[Axis]:
        return [listing("predictors", COUNTS)]

    @property
    def questions(self) -> dict[str, Question]:
        local, leaked = (errors[-1] for errors in _errors().values())
        guesses = np.array([50, 40, 25, 5])
        choices = {f"About {guess}%": "" for guess in guesses}
        choices["About 50%"] = "That is the truth about new observations."
        question = (
            f"Suppose that the best {KEPT} of the {COUNTS[-1]} predictors are chosen first, from "
            "all 50 observations. What error does cross-validation then report?"
        )
        why = f"With {COUNTS[-1]} it reports {leaked:.0f}%, against {local:.0f}% fold-local."
        nearest = np.abs(guesses - leaked).argmin()
        return {"error": pick(question, choices, nearest, why, anywhere=True)}

    def working(self, point: Position) -> Sheet | None:
        if self.brief:
            return None
        labels, _, valid, leanings = _one_fold()
        k, made = COUNTS.index(int(point[0])), SETS * len(labels)
        drawn = [(leaning[k, valid] > 0) != labels[valid] for leaning in leanings.values()]
        overall = [round(made * errors[k] / 100) for errors in _errors().values()]
        rows = [
            Row("wrong in the split drawn", [share(wrong.sum(), len(valid)) for wrong in drawn]),
            Row(f"wrong in all folds of {SETS} data sets", [share(n, made) for n in overall]),
        ]
        return Sheet([HEADINGS[side] for side in leanings], rows)

    def panels(self) -> list[Panel]:
        return [self.draw("train"), self.draw("all")]

    def draw(self, side: FitOn) -> Panel:
        panel = self.side_panel(side, TRACK + 54 if self.brief else STRIPS + 4 * LANE + 14)
        counts, errors = self.axes[0].floats, _errors()[side]
        x = LogScale(counts[0], counts[-1], LEFT + 12, WIDTH - 24)
        y = scale_over([0, 60], BOTTOM, CEILING, 0)
        panel.y_axis(y, LEFT, f"% misclassified, over {SETS} data sets")
        panel.line(LEFT, BOTTOM, x.end, BOTTOM, width=1)
        panel.line(LEFT, y(50), x.end, y(50), dashed=True)
        panel.text(x.end, y(50) - 12, "a coin toss", anchor="end")
        panel.curve(x(counts), y(errors), panel.role, width=3)
        panel.line(x(counts), y(errors), x(counts), TRACK, panel.role, width=1)
        panel.dot(x(counts), y(errors), panel.role)
        panel.line(x.start, TRACK, x.end, TRACK, width=4)
        for count in (100, 200, 500, 1000, 2000, 5000):
            panel.text(x(count), TRACK + 30, str(count))
        panel.text((x.start + x.end) / 2, TRACK + 47, "predictors to choose from")
        panel.ellipse(x(counts), TRACK, (14, 14), 0, panel.role)  # a diamond would mean held out
        panel.dot(x(counts), TRACK, panel.role)
        panel.grip, panel.scales = (x(counts), TRACK), (x,)
        if not self.brief:
            self.draw_one_fold(panel, side)
        panel.readout("predictors", Reading(counts))
        panel.readout("cross-validated error", Reading(errors.round()), "%")
        return panel

    def draw_one_fold(self, panel: Panel, side: FitOn) -> None:
        """A lane for each side and class. Whoever is right of the line is predicted to claim."""
        labels, train, valid, leanings = _one_fold()
        reach = np.abs([*leanings.values()]).max()
        x = scale_over([-reach, reach], 134, WIDTH - 14, 0)
        panel.line(8, STRIPS - 54, WIDTH - 8, STRIPS - 54, width=0.5)
        caption = "In one split, the nearest neighbour has"
        panel.text(8, STRIPS - 32, caption, colour="ink", bold=True, anchor="start", room=x.end)
        panel.text(x(0) - 8, STRIPS - 8, "← no claim", anchor="end")
        panel.text(x(0) + 8, STRIPS - 8, "claim →", anchor="start")
        panel.line(x(0), STRIPS - 20, x(0), STRIPS + 4 * LANE + 8, "ink", dashed=True)
        for k, (rows, label) in enumerate([(train, 1), (train, 0), (valid, 1), (valid, 0)]):
            level = STRIPS + LANE * (k + 0.5) + 6 * (k // 2)
            name, colour = ("training", "ink") if rows is train else ("held out", "valid")
            lane = f"{name}, {('no claim', 'claim')[label]}"
            panel.text(8, level + 4, lane, colour=colour, anchor="start", room=122)
            panel.line(x.start, level, x.end, level, width=0.5)
            for row in rows[labels[rows] == label]:
                shape = "circle" if rows is train else "diamond"
                panel.dot(x(leanings[side][:, row]), level, colour, shape, hollow=not label)


def _leanings(table: Array, labels: Array, train: Array, side: str) -> Array:
    """For each count and row: how much nearer it is to a training claim than to a non-claim."""
    seen = train if side == "train" else slice(None)
    distances = squared_distances(table, selections(table[seen], labels[seen], COUNTS))
    others = np.where(np.eye(len(labels)), np.inf, distances)[..., train]
    to_no_claim, to_claim = (others[..., labels[train] == k].min(axis=-1) for k in (0, 1))
    return np.sqrt(to_no_claim) - np.sqrt(to_claim)
