"""Drag a held-out x, and watch a line that was never fitted to it tilt."""

from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from ... import Fold, Ridge, Standardize, Step, compare, examples, working
from ..._engine.inputs.options import require_number
from ..._engine.numbers.arithmetic import Number, exact_number
from ..._engine.working.lines import first_few
from ..._engine.working.maths import decimal
from ..drawing import NARROW, TOP, WIDTH, Array, Panel, Reading, Scale, Words, scale_over
from ..lattice import label
from ..phrases import EFFECTS, at, contrasted, effect_of
from ..questions import Place, Question, pick
from ..scene import ROLES, SEEN, SIDES, Control, FitOn, FoldScene, Run
from ..stage import Stage
from ..views import MAX_TYPED
from ..writing import HEADINGS, Sheet

LEFT, BOTTOM = 46, TOP + 190
KEY = BOTTOM + 58
BANDS = {-1: ("line", 0.2), 0: ("ink", 0), 1: ("leaked", 0.2)}  # colour and fill, by the effect
FORMULAS = {"mean": "hand formula", "fit": "ridge"}  # by what becomes of the intercept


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
    require_number("at", 0 if at is None else at, -MAX_TYPED, MAX_TYPED, symbols=False)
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
                why="Drag it, and compare the two lines.",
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

    def written(self, runs: dict[str, Run]) -> Sheet:
        """The worked example's error is known as (1764/203)², so it is written in that form too."""
        return working(runs, 203 if runs["Leaked"].error == Fraction(1764, 203) ** 2 else None)

    @property
    def width(self) -> float:
        return WIDTH if self.brief else NARROW + 20

    @cached_property
    def x(self) -> Scale:
        return scale_over([self.axes[0].floats], LEFT, self.width - 12)

    def line_ends(self, done: Run) -> Array:
        """The fitted procedure's predictions at both ends of the axis."""
        ends = np.tile(self.axes[0].floats[[0, -1], None], (len(self.valid), 1, 1))
        scaler, model = done.fitted
        return model.apply(scaler.apply(ends))

    def bands(self) -> tuple[Array, Array]:
        """The x at which the leak turns from flattering to hurting, or back; and its effect before,
        between and after them."""
        t, train = self.axes[0].floats, self.floats.train
        # A long axis steps over the training rows, which is where the curves wind.
        offsets = (np.ptp(train) or 1) * np.sinh(np.linspace(-24, 24, 4001))
        t = np.unique(np.append(t, (train.mean() + offsets).clip(t[0], t[-1])))
        both = compare(self.steps, self.fold_at(t[:, None]))
        local, leaked = self.error(both.local), self.error(both.leaked)
        t, gap = (values[effect_of(local, leaked) != 0] for values in (t, leaked - local))
        k = np.flatnonzero(np.diff(np.sign(gap)))
        crossings = t[k] + (t[k + 1] - t[k]) * gap[k] / (gap[k] - gap[k + 1])
        return crossings, np.sign(np.append(gap[k], gap[-1] if len(gap) else 0)).astype(int)

    def side_panel(self, side: FitOn, height: float) -> Panel:
        title = f"{HEADINGS[side]}, {FORMULAS[self.intercept]}"
        return Panel(ROLES[side], title, self.subtitle.format(SEEN[side]), height, self.width)

    def panels(self) -> list[Panel]:
        fits = self.side_by_side(BOTTOM + 42, self.draw)
        return fits[:2] if self.brief else [*fits, self.error_curves()]

    def draw(self, panel: Panel, done: Run) -> None:
        x, n = self.x, len(self.fold.train)
        drawn = [v for one in self.runs.values() for v in (self.line_ends(one), one.predictions)]
        y = scale_over([self.responses, *drawn], BOTTOM, TOP + 12, 0.08)
        across, up = x(self.values[:, 0]), y(self.responses)
        panel.x_axis(x, BOTTOM, self.axes[0].name)
        panel.y_axis(y, LEFT, self.response_name)
        (left, right), ends = x(self.axes[0].floats[[0, -1]]), y(self.line_ends(done))
        panel.line(left, ends[:, 0], right, ends[:, 1], panel.role, width=3)
        panel.dots(across[:n], up[:n])
        self.draw_misses(panel, x(self.valid[..., 0]), y, done)
        self.draw_validation_rows(panel, x(self.valid[..., 0]), up[n:], x)
        prediction = self.prediction(done)
        panel.target("prediction", prediction, y, LEFT, x.end, vertical=True)
        panel.label_handle(side="right")
        dragged = x(self.axes[0].floats)
        panel.label(dragged, y(prediction), "prediction", colour=panel.role, side="below")
        panel.label(across[0], up[0], "training")
        mean, sd = done.fitted[0].mean[..., 0], done.fitted[0].variance[..., 0] ** 0.5
        panel.readout("mean, sd of x", self.in_x(mean), ", ", self.in_x(sd))
        panel.readout("prediction", Reading(prediction))
        panel.readout(self.error_name, Reading(self.error(done)))

    def error_curves(self) -> Panel:
        t, local, leaked = self.axes[0].floats, *(self.error(self.runs[s]) for s in SIDES)
        panel = Panel("ink", "Both errors", f"{self.error_name}, for every x", KEY + 6, self.width)
        x, y = self.x, scale_over([0, local, leaked], BOTTOM, TOP + 56)
        crossings, effects = self.bands()
        for ends, sign in zip(pairwise([t[0], *crossings, t[-1]]), effects, strict=True):
            panel.box(x(ends[0]), TOP, x(ends[1]), TOP + 20, *BANDS[sign], width=1)
        # A band can be too narrow for its word, so the words are in a key.
        for left, sign in zip((8, 104), np.unique(effects), strict=False):
            panel.box(left, KEY - 11, left + 16, KEY + 1, *BANDS[sign], width=1)
            panel.text(left + 22, KEY, EFFECTS[sign + 1], colour="ink", anchor="start")
        panel.x_axis(x, BOTTOM, f"held-out {self.axes[0].name}")
        panel.y_axis(y, LEFT, "")
        panel.line(x(t), TOP + 20, x(t), BOTTOM, "valid", width=1)
        for error, colour in ((local, "local"), (leaked, "leaked")):
            panel.curve(x(t), y(error), colour, width=2.5, dashed=colour == "leaked")
            panel.dot(x(t), y(error), colour, "square", hollow=True)
        panel.handle(x(t), TOP + 39, x)
        panel.label(x(t), y(local), "fold-local", colour="local")
        panel.label(x(t), y(leaked), "leaked", colour="leaked")
        effect, span = effect_of(local, leaked), np.ptp(self.floats.train) or 1
        places = [decimal(round(place, 2 - int(np.log10(span) // 1)), 12) for place in crossings]
        elsewhere = "no point here" if effect.any() else "every point"
        panel.readout("they cross at", f"x = {first_few(places, 3)}" if places else elsewhere)
        panel.readout("leaked − fold-local", Reading((leaked - local) * abs(effect)))
        panel.readout("here the leak", Words(effect + 1, EFFECTS))
        return panel
