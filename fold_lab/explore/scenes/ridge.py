"""Drag a held-out x, and watch a line that was never fitted to it tilt."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from ... import examples
from ..._engine.numbers.arithmetic import Array, Number
from ..._engine.working.maths import decimal, first_few
from ..._engine.working.runs import HEADINGS, working
from ..._engine.working.sheet import Sheet
from ...fold import Fold
from ...procedure import FitOn, Run, compare
from ...steps.base import Step
from ...steps.ridge import Ridge
from ...steps.scale import Standardize
from ..drawing import TOP, WIDTH, Panel, Reading, Scale, Words, scale_over
from ..lattice import Point
from ..phrases import EFFECTS, at, effect_of, words
from ..questions import Pick, Place, Question
from ..scene import Control, FoldScene

LEFT, BOTTOM = 46, TOP + 190
KEY = BOTTOM + 58
FORMULAS = {"mean": "hand formula", "fit": "ridge"}  # by what becomes of the intercept
QUOTED_OVER = 203  # the worked example's leaked prediction is usually written 266/203


@dataclass(frozen=True)
class RidgeScene(FoldScene):
    penalty: Number = 1
    intercept: str = "mean"
    ddof: int = 0
    brief: bool = False

    hint = "Drag the held-out point sideways."
    subject = "scaler "

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.fold.y_valid is None:
            raise ValueError("The ridge explorer draws errors, so give the fold a y_valid.")

    @property
    def steps(self) -> list[Step]:
        return [Standardize(self.ddof), Ridge(self.penalty, self.intercept)]  # type: ignore[arg-type]

    @property
    def controls(self) -> list[Control]:
        if self.brief:
            return []
        penalties = {text: Fraction(text) for text in ("0", "0.1", "0.3", "1", "3", "10", "30")}
        return [
            Control("penalty", "λ", penalties, "typed", least=0),
            Control("intercept", "Intercept", {"held at ȳ": "mean", "refitted": "fit"}),
        ]

    @property
    def questions(self) -> dict[str, Question]:
        start = self.start_index
        local, leaked = (words([Reading(self.runs[s].error, 2)], start) for s in ("train", "all"))
        moves = np.ptp(self.line_ends(self.runs["all"]), axis=0).max() > 1e-9
        errors = ["Smaller", "The same", "Larger"]
        return {
            "line": Pick(
                "Suppose that x is scaled before the split, and the line is then fitted to the "
                "training points alone. Can the held-out point move that line?",
                {
                    "No": "It is not in the fit, but it is in the scaler." if moves else "",
                    "Yes": "",
                },
                answer="Yes" if moves else "No",
                why="Drag it, and compare the two lines.",
            ),
            "error": Pick(
                "Suppose that x is scaled before the split. "
                "Will the held-out error be smaller than it is here, or larger?",
                dict.fromkeys(errors, ""),
                answer=errors[int(at(self.effect, start)) + 1],
                why=f"It is {leaked} with the leak, and {local} without. "
                "A leak can move the error either way.",
            ),
            "prediction": Place(
                "Suppose that x is scaled before the split. What is the prediction then?",
                target="prediction",
                why="The held-out x has changed the scale, and so how hard the penalty bites.",
            ),
        }

    def working(self, point: Point) -> Sheet:
        runs = {HEADINGS[side]: done for side, done in self.runs_at(point).items()}
        quoted = _numbers_in(self.fold_at(np.array(point))) == _numbers_in(examples.ridge())
        usual = (self.penalty, self.intercept, self.ddof) == (1, "mean", 0)
        return working(runs, QUOTED_OVER if quoted and usual else None)

    @property
    def x(self) -> Scale:
        return scale_over([self.axes[0].floats], LEFT, WIDTH - 12)

    def line_ends(self, done: Run) -> Array:
        """The fitted procedure's predictions at both ends of the axis."""
        ends = np.tile(self.axes[0].floats[[0, -1], None], (len(self.valid), 1, 1))
        scaler, model = done.fitted
        return model.apply(scaler.apply(ends))

    @cached_property
    def effect(self) -> Array:
        return effect_of(self.runs["train"].error, self.runs["all"].error)

    def effect_at(self, t: Array) -> Array:
        both = compare(self.steps, self.fold_at(t[:, None]))
        return effect_of(both.local.error, both.leaked.error)

    def crossings(self) -> list[float]:
        """Where the leak turns from flattering to hurting, or back."""
        t, train = self.axes[0].floats, self.floats.train
        # A long axis steps over the training rows, which is where the curves wind.
        offsets = (np.ptp(train) or 1) * np.sinh(np.linspace(-24, 24, 2001))
        t = np.unique(np.append(t, (train.mean() + offsets).clip(t[0], t[-1])))
        found = []
        for low, high in _sign_changes(t, self.effect_at(t)):
            for _ in range(3):
                finer = np.linspace(low, high, 200)
                low, high = _sign_changes(finer, self.effect_at(finer))[0]
            found.append((low + high) / 2)
        return found

    def heading(self, side: FitOn) -> str:
        return f"{HEADINGS[side]}, {FORMULAS[self.intercept]}"

    def panels(self) -> list[Panel]:
        fits = self.side_by_side(BOTTOM + 42, self.draw)
        return fits[:2] if self.brief else [*fits, self.error_curves()]

    def draw(self, panel: Panel, done: Run) -> None:
        train, valid = self.floats.training, self.floats.validation
        assert train.y is not None and valid.y is not None and done.predictions is not None
        drawn = [v for one in self.runs.values() for v in (self.line_ends(one), one.predictions)]
        x, y = self.x, scale_over([train.y, valid.y, *drawn], BOTTOM, TOP + 12, 0.08)
        panel.x_axis(x, BOTTOM, self.axes[0].name)
        panel.y_axis(y, LEFT, self.response_name)
        (left, right), ends = x(self.axes[0].floats[[0, -1]]), y(self.line_ends(done))
        panel.line(left, ends[:, 0], right, ends[:, 1], panel.role, width=3)
        for value, response in zip(train.x[:, 0], train.y, strict=True):
            panel.dot(x(value), y(response))
        for row, response in enumerate(valid.y):
            place, predicted = x(self.valid[:, row, 0]), y(done.predictions[:, row])
            panel.line(place, y(response), place, predicted, "valid", dashed=True)
            panel.dot(place, predicted, panel.role, "square", hollow=True)
        self.draw_validation_rows(panel, x(self.valid[..., 0]), y(valid.y), x)
        prediction = done.predictions[:, self.dragged_row]
        panel.target("prediction", prediction, y, LEFT, WIDTH - 12, vertical=True)
        panel.label_handle(side="left")
        dragged = x(self.axes[0].floats)
        panel.label(dragged, y(prediction), "prediction", colour=panel.role, side="below")
        panel.label(x(train.x[0, 0]), y(train.y[0]), "training")
        scaler = done.fitted[0]
        spread = Reading(scaler.variance[..., 0] ** 0.5)
        panel.readout("mean, sd of x", Reading(scaler.mean[..., 0]), ", ", spread)
        panel.readout("prediction", Reading(prediction))
        error = "squared error" if len(valid.y) == 1 else "mean squared error"
        panel.readout(error, Reading(done.error))

    def error_curves(self) -> Panel:
        t, local, leaked = self.axes[0].floats, self.runs["train"].error, self.runs["all"].error
        panel = Panel("ink", "Both errors", "squared error, wherever the point is", KEY + 6)
        x, y = self.x, scale_over([0, local, leaked], BOTTOM, TOP + 56)
        crossings = self.crossings()
        edges = np.array([t[0], *crossings, t[-1]])
        effects = self.effect_at(0.382 * edges[:-1] + 0.618 * edges[1:])  # off any round number
        for (left, right), sign in zip(pairwise(x(edges)), effects.astype(int), strict=True):
            _band(panel, left, right, TOP, TOP + 20, sign)
        # A band can be too narrow for its word, so the words are in a key.
        for k, sign in enumerate(np.unique(effects.astype(int))):
            left = LEFT + 104 * k
            _band(panel, left, left + 16, KEY - 11, KEY + 1, sign)
            panel.text(left + 22, KEY, EFFECTS[sign + 1], colour="ink", anchor="start", room=112)
        panel.x_axis(x, BOTTOM, f"held-out {self.axes[0].name}")
        panel.y_axis(y, LEFT, "")
        panel.line(x(t), TOP + 20, x(t), BOTTOM, "valid", width=1)
        for error, colour in ((local, "local"), (leaked, "leaked")):
            panel.curve(x(t), y(error), colour, width=2.5, dashed=colour == "leaked")
            panel.dot(x(t), y(error), colour, "square", hollow=True)
        panel.handle(x(t), TOP + 39, x)
        panel.label(x(t), y(local), "fold-local", colour="local")
        panel.label(x(t), y(leaked), "leaked", colour="leaked")
        panel.readout("they cross at", self.listed(crossings))
        panel.readout("leaked − fold-local", Reading((leaked - local) * abs(self.effect)))
        panel.readout("here the leak", Words(self.effect + 1, EFFECTS))
        return panel

    def listed(self, crossings: list[float]) -> str:
        if not crossings:
            return "no point here" if self.effect.any() else "every point"
        decimals = 2 - int(np.floor(np.log10(np.ptp(self.floats.train) or 1)))
        places = [decimal(round(crossing, decimals), 12) for crossing in crossings]
        return "x = " + first_few(places, 3)


def _band(panel: Panel, left: float, right: float, top: float, bottom: float, sign: int) -> None:
    panel.box(left, top, right, bottom, ("line", "ink", "leaked")[sign + 1], 0.2 * abs(sign), 1)


def _sign_changes(t: Array, signs: Array) -> list[tuple[float, float]]:
    return [(t[i], t[j]) for i, j in pairwise(np.flatnonzero(signs)) if signs[i] != signs[j]]


def _numbers_in(fold: Fold) -> list[list[Number]]:
    parts = fold.train, fold.valid, fold.y_train, fold.y_valid
    return [np.asarray(part).tolist() for part in parts]
