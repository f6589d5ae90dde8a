"""Slide the number of useless predictors, and watch the leaked error fall towards zero."""

from functools import cache

import numpy as np
import sympy as sp

from ... import simulations
from ...simulations import KEPT, selections, squared_distances
from ..drawing import TOP, WIDTH, Array, LogScale, Panel, Reading, scale_over
from ..lattice import listing
from ..questions import Question, pick
from ..scene import SIDES, FitOn, Position, Scene
from ..stage import Stage
from ..tables import FOLDS, turns
from ..writing import HEADINGS, Row, Sheet, share

COUNTS = (100, 200, 300, 400, 500, 700, 1000, 2000, 3000, 5000)
SETS, LABELS = 50, simulations.pure_noise(1, p=1)[1][0]
TRAIN, VALID = turns(np.arange(len(LABELS)), FOLDS)[0]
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
def _errors() -> Array:
    """In per cent, for each side and count."""
    return 100 * np.array(simulations.selection_on_noise(COUNTS, SETS))


@cache
def _leanings(side: FitOn) -> Array:
    """In the first split of the first data set, for each count and row: how much nearer it is to
    a training claim than to a non-claim."""
    (table,), _ = simulations.pure_noise(1)
    seen = TRAIN if side == "train" else slice(None)
    distances = squared_distances(table, selections(table[seen], LABELS[seen], COUNTS))
    others = np.where(np.eye(len(LABELS)), np.inf, distances)[..., TRAIN]
    to_no_claim, to_claim = (others[..., LABELS[TRAIN] == k].min(axis=-1) for k in (0, 1))
    return np.sqrt(to_no_claim) - np.sqrt(to_claim)


class PureNoise(Scene):
    brief: bool = False

    hint = f"Slide the number of predictors. The error is the mean over {SETS} simulated data sets."
    subtitle = "selection fitted on {}"
    axes, start = (listing("predictors", COUNTS),), (sp.Integer(COUNTS[-1]),)

    @property
    def questions(self) -> dict[str, Question]:
        local, leaked = _errors()[:, -1]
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
        k, made = COUNTS.index(int(point[0])), SETS * len(LABELS)
        drawn = [(_leanings(side)[k, VALID] > 0) != LABELS[VALID] for side in SIDES]
        overall = [round(made * error / 100) for error in _errors()[:, k]]
        rows = [
            Row("wrong in the split drawn", [share(wrong.sum(), len(VALID)) for wrong in drawn]),
            Row(f"wrong in all folds of {SETS} data sets", [share(n, made) for n in overall]),
        ]
        return Sheet([HEADINGS[side] for side in SIDES], rows)

    def draw_side(self, side: FitOn) -> Panel:
        panel = self.side_panel(side, TRACK + 54 if self.brief else STRIPS + 4 * LANE + 14)
        counts, errors = self.axes[0].floats, _errors()[SIDES.index(side)]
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
        reach = np.abs([*map(_leanings, SIDES)]).max()
        x = scale_over([-reach, reach], 134, WIDTH - 14, 0)
        panel.line(8, STRIPS - 54, WIDTH - 8, STRIPS - 54, width=0.5)
        caption = "The predictions at one turn"
        panel.text(8, STRIPS - 32, caption, colour="ink", bold=True, anchor="start", room=x.end)
        panel.text(x(0) - 8, STRIPS - 8, "← no claim", anchor="end")
        panel.text(x(0) + 8, STRIPS - 8, "claim →", anchor="start")
        panel.line(x(0), STRIPS - 20, x(0), STRIPS + 4 * LANE + 8, "ink", dashed=True)
        for k, (rows, label) in enumerate([(TRAIN, 1), (TRAIN, 0), (VALID, 1), (VALID, 0)]):
            level = STRIPS + LANE * (k + 0.5) + 6 * (k // 2)
            name, colour = ("training", "ink") if rows is TRAIN else ("held out", "valid")
            lane = f"{name}, {('no claim', 'claim')[label]}"
            panel.text(8, level + 4, lane, colour=colour, anchor="start", room=122)
            panel.line(x.start, level, x.end, level, width=0.5)
            places = x(_leanings(side)[:, rows[LABELS[rows] == label]])
            panel.dots(places, level, colour, "diamond" if k > 1 else "circle", hollow=not label)
