"""Drag a held-out x, and watch a line that was never fitted to it tilt."""

from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import floor, log10

import numpy as np

from ... import examples
from ..._engine.inputs.options import require_number
from ..._engine.numbers.arithmetic import Number, exact_number
from ..._engine.working.maths import decimal, first_few
from ..._engine.working.runs import HEADINGS, working
from ..._engine.working.sheet import Sheet
from ...fold import Fold
from ...procedure import FitOn, Run, compare
from ...steps.base import Step
from ...steps.ridge import Ridge
from ...steps.scale import Standardize
from ..drawing import NARROW, TOP, WIDTH, Array, Panel, Reading, Scale, Words, scale_over
from ..lattice import Position, label
from ..phrases import EFFECTS, at, contrasted, effect_of
from ..questions import Place, Question, pick
from ..scene import ROLES, SEEN, SIDES, Control, FoldScene
from ..stage import Stage
from ..views import MAX_TYPED

LEFT, BOTTOM = 46, TOP + 190
KEY = BOTTOM + 58
FORMULAS = {"mean": "hand formula", "fit": "ridge"}  # by what becomes of the intercept
QUOTED_OVER = 203  # the worked example's leaked prediction is usually written 266/203


def ridge(
    fold: Fold | None = None,
    penalty: Number = 1,
    intercept: str = "mean",
    ddof: int = 0,
    title: str = "Standardise, then fit a line",
    brief: bool = False,
    folded: bool = False,
    at: Number | None = None,
) -> Stage:
    """One column and a response. `folded` closes the working; `brief` leaves just the two fits.

    intercept="mean" is the hand formula, and "fit" is ridge. The held-out x starts `at` a value
    other than its own, if one is given.

    >>> print(ridge(brief=True))
    Fold-local, hand formula: mean, sd of x 1, 1; prediction 7; squared error 9
    Leaked, hand formula: mean, sd of x 4, 4.3205; prediction 1.3103; squared error 75.5101
    """
    if at is not None:
        require_number("at", at, -MAX_TYPED, MAX_TYPED, symbols=False)
    point = None if at is None else (exact_number(at),)
    fold = examples.ridge() if fold is None else fold
    scene = RidgeScene(fold, penalty, intercept, ddof, brief, title=title, point=point)
    return Stage(scene, folded or brief)


class RidgeScene(FoldScene):
    penalty: Number = 1
    intercept: str = "mean"
    ddof: int = 0
    brief: bool = False

    hint = "Drag the held-out point sideways."
    subtitle = "scaler fitted on {}"
    sides = (*SIDES, "each")

    def check(self) -> None:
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
        errors = [at(self.error(self.runs[side]), self.start_index) for side in SIDES]
        local, leaked = contrasted(*errors)
        moves = np.ptp(self.line_ends(self.runs["all"]), axis=0).max()
        formula = "ridge" if self.intercept == "fit" else "the hand formula"
        return {
            "line": pick(
                f"Suppose that x is scaled before the split, and {formula} with "
                f"λ = {label(exact_number(self.penalty))} then fits a line to the training points "
                "alone. Can the held-out point move that line?",
                {"No": "It is not in the fit, but it is in the scaler.", "Yes": ""},
                right=moves > 1e-6 * np.abs(self.line_ends(self.runs["train"])).max(),
                anywhere=True,
            ),
            "error": pick(
                "Suppose that x is scaled before the split. "
                "Will the held-out error be smaller than it is here, or larger?",
                ["Smaller", "The same", "Larger"],
                right=effect_of(*errors) + 1,
                why=f"It is {leaked} with the leak, and {local} without. "
                "A leak can move the error either way.",
            ),
            "prediction": Place(
                "Suppose that x is scaled before the split. What is the prediction then?",
                target="prediction",
                why="The held-out x has helped to set the mean and sd that scale every x.",
            ),
        }

    def working(self, point: Position) -> Sheet:
        runs = {HEADINGS[side]: done for side, done in self.runs_at(point).items()}
        quoted = _numbers_in(self.fold_at(np.array(point))) == _numbers_in(examples.ridge())
        usual = (self.penalty, self.intercept, self.ddof) == (1, "mean", 0)
        return working(runs, QUOTED_OVER if quoted and usual else None)

    @property
    def width(self) -> float:
        return WIDTH if self.brief else NARROW + 20

    @cached_property
    def x(self) -> Scale:
        return scale_over([self.axes[0].floats], LEFT, self.width - 12)

    @cached_property
    def y(self) -> Scale:
        drawn = [v for one in self.runs.values() for v in (self.line_ends(one), one.predictions)]
        return scale_over([self.responses, *drawn], BOTTOM, TOP + 12, 0.08)

    def line_ends(self, done: Run) -> Array:
        """The fitted procedure's predictions at both ends of the axis."""
        ends = np.tile(self.axes[0].floats[[0, -1], None], (len(self.valid), 1, 1))
        scaler, model = done.fitted
        return model.apply(scaler.apply(ends))

    def effect_at(self, t: Array) -> Array:
        both = compare(self.steps, self.fold_at(t[:, None]))
        return effect_of(self.error(both.local), self.error(both.leaked))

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

    def side_panel(self, side: FitOn, height: float) -> Panel:
        title = f"{HEADINGS[side]}, {FORMULAS[self.intercept]}"
        return Panel(ROLES[side], title, self.subtitle.format(SEEN[side]), height, self.width)

    def panels(self) -> list[Panel]:
        fits = self.side_by_side(BOTTOM + 42, self.draw)
        return fits[:2] if self.brief else [*fits, self.error_curves()]

    def draw(self, panel: Panel, done: Run) -> None:
        train, valid = self.floats.training, self.floats.validation
        assert train.y is not None and valid.y is not None and done.predictions is not None
        x, y = self.x, self.y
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
        prediction = self.prediction(done)
        panel.target("prediction", prediction, y, LEFT, x.end, vertical=True)
        panel.label_handle(side="left")
        dragged = x(self.axes[0].floats)
        panel.label(dragged, y(prediction), "prediction", colour=panel.role, side="below")
        panel.label(x(train.x[0, 0]), y(train.y[0]), "training")
        mean, sd = done.fitted[0].mean[..., 0], done.fitted[0].variance[..., 0] ** 0.5
        panel.readout("mean, sd of x", self.in_x(mean), ", ", self.in_x(sd))
        panel.readout("prediction", Reading(prediction))
        panel.readout(self.error_name, Reading(self.error(done)))

    def error_curves(self) -> Panel:
        t, local, leaked = self.axes[0].floats, *(self.error(self.runs[s]) for s in SIDES)
        panel = Panel("ink", "Both errors", f"{self.error_name}, for every x", KEY + 6, self.width)
        x, y = self.x, scale_over([0, local, leaked], BOTTOM, TOP + 56)
        crossings = self.crossings()
        edges = np.array([t[0], *crossings, t[-1]])
        effects = self.effect_at(0.382 * edges[:-1] + 0.618 * edges[1:])  # off any round number
        for (left, right), sign in zip(pairwise(x(edges)), effects.astype(int), strict=True):
            _band(panel, left, right, TOP, TOP + 20, sign)
        # A band can be too narrow for its word, so the words are in a key.
        for k, sign in enumerate(np.unique(effects.astype(int))):
            left = 8 + 96 * k
            _band(panel, left, left + 16, KEY - 11, KEY + 1, sign)
            panel.text(left + 22, KEY, EFFECTS[sign + 1], colour="ink", anchor="start", room=72)
        panel.x_axis(x, BOTTOM, f"held-out {self.axes[0].name}")
        panel.y_axis(y, LEFT, "")
        panel.line(x(t), TOP + 20, x(t), BOTTOM, "valid", width=1)
        for error, colour in ((local, "local"), (leaked, "leaked")):
            panel.curve(x(t), y(error), colour, width=2.5, dashed=colour == "leaked")
            panel.dot(x(t), y(error), colour, "square", hollow=True)
        panel.handle(x(t), TOP + 39, x)
        panel.label(x(t), y(local), "fold-local", colour="local")
        panel.label(x(t), y(leaked), "leaked", colour="leaked")
        effect, decimals = (
            effect_of(local, leaked),
            2 - floor(log10(np.ptp(self.floats.train) or 1)),
        )
        places = first_few([decimal(round(place, decimals), 12) for place in crossings], 3)
        panel.readout(
            "they cross at", places or ("no point here" if effect.any() else "every point")
        )
        panel.readout("leaked − fold-local", Reading((leaked - local) * abs(effect)))
        panel.readout("here the leak", Words(effect + 1, EFFECTS))
        return panel


def _band(panel: Panel, left: float, right: float, top: float, bottom: float, sign: int) -> None:
    panel.box(left, top, right, bottom, ("line", "ink", "leaked")[sign + 1], 0.2 * abs(sign), 1)


def _sign_changes(t: Array, signs: Array) -> list[tuple[float, float]]:
    return [(t[i], t[j]) for i, j in pairwise(np.flatnonzero(signs)) if signs[i] != signs[j]]


def _numbers_in(fold: Fold) -> list[list[Number]]:
    parts = fold.train, fold.valid, fold.y_train, fold.y_valid
    return [np.asarray(part).tolist() for part in parts]
