"""Drag a held-out claim, and watch its copies in the training set go with it."""

from functools import cached_property

import numpy as np

from ... import Fold, examples
from ..._engine.working.lines import listed
from ..drawing import TOP, WIDTH, Array, Panel, Reading, Words, scale_over
from ..lattice import index_of
from ..questions import Pick, Question
from ..scene import FoldScene, Position, Run
from ..stage import Stage
from ..writing import Line, Math, Row, Sheet, Shown, equation, number

COPIES, APART = 3, 14  # each claim appears this often; pixels from one copy to the next
CLASSES = ("no claim", "claim")
HELD_OUT, CLAIMS, OTHERS, AXIS = TOP + 44, TOP + 106, TOP + 176, TOP + 204


def oversampling(fold: Fold | None = None, title: str = "Copying the claims") -> Stage:
    """One column, responses of 0 and 1 (a claim), and one held-out claim.

    >>> print(oversampling())
    Fold-local: distance to the nearest 3; prediction no claim: wrong
    Leaked: distance to the nearest 0; prediction claim: right
    """
    fold = examples.rare_claims() if fold is None else fold
    return Stage(Oversampling(fold, title=title), folded=True)


class Oversampling(FoldScene):
    hint = "Drag the held-out claim. The dashed line goes to its nearest; a claim wins a tie."
    subtitle = "claims copied from {}"
    margin = 0.1
    height = AXIS + 42
    steps = ()

    def check(self) -> None:
        labels = [None if y is None else set(y) for y in (self.fold.y_train, self.fold.y_valid)]
        if labels != [{0, 1}, {1}] or len(self.fold.valid) > 1:
            raise ValueError("Give a y_train with 0s and 1s (the claims), and y_valid=[1].")

    @property
    def train(self) -> Array:
        return self.floats.train[:, 0]

    @property
    def is_claim(self) -> Array:
        return np.asarray(self.fold.y_train) == 1

    @property
    def questions(self) -> dict[str, Question]:
        question = (
            "Suppose that the claims are copied first, and the rows are split afterwards. "
            "Where must this held-out claim be, to be classified correctly?"
        )
        choices = {"Near another claim": "That is so when the split comes first.", "Anywhere": ""}
        why = "Its own copies are in the training set, at distance 0."
        return {"where": Pick(question, choices, "Anywhere", why, anywhere=True)}

    @cached_property
    def cases(self) -> Array:
        """The nearest training row at each position, when there are no copies of the point."""
        distances = np.abs(self.axes[0].floats[:, None] - self.train)
        return (distances - 1e-9 * np.ptp(self.values) * self.is_claim).argmin(axis=1)

    def sheet(self, point: Position, shown: Shown) -> Sheet:
        t, row = self.axes[0].floats, self.cases[index_of(self.axes, point)]
        held_out = shown(point[0], t)
        distance = shown(abs(point[0] - self.exact.train[row, 0]), np.abs(t - self.train[row]))
        values = [number(value) for value in self.exact.train[:, 0]]
        claims = listed(value for value, claim in zip(values, self.is_claim, strict=True) if claim)
        own, found = number(held_out), CLASSES[int(self.is_claim[row])]
        copied: Line = [f"{COPIES} each of ", claims]
        rows = [
            Row("claims in training", [copied, [*copied, f", and {COPIES - 1} copies of ", own]]),
            Row("nearest in training", [[values[row], f" ({found})"], [own, " (its own copy)"]]),
            Row("distance", [equation(_gap(own, values[row]), distance), [_gap(own, own), " = 0"]]),
            Row("prediction", [[found], [CLASSES[1]]]),
        ]
        return Sheet(["Fold-local", "Leaked"], rows)

    def draw(self, panel: Panel, done: Run) -> None:
        t = self.axes[0].floats
        nearest = self.train[self.cases] if panel.role == "local" else t  # or else its own copy
        says_claim = self.is_claim[self.cases] | (panel.role == "leaked")
        x = scale_over([t], 88, WIDTH - 20, 0)
        panel.x_axis(x, AXIS, self.axes[0].name)
        panel.box(4, CLAIMS - 34, WIDTH - 4, AXIS - 8, "line", 0.1)
        panel.text(8, CLAIMS - 18, "training", colour="ink", bold=True, anchor="start")
        panel.text(8, HELD_OUT + 4, "held out", colour="valid", bold=True, anchor="start")
        panel.text(8, CLAIMS + APART + 4, CLASSES[1], colour="ink", anchor="start")
        panel.text(8, OTHERS + 4, CLASSES[0], colour="ink", anchor="start")
        level = np.where(says_claim, CLAIMS, OTHERS)
        panel.line(x(t), HELD_OUT, x(nearest), level, panel.role, width=2, dashed=True)
        panel.dots(x(self.train[~self.is_claim]), OTHERS, hollow=True)
        copies = CLAIMS + APART * np.arange(COPIES)
        for value in self.train[self.is_claim]:
            panel.dots(x(value), copies)
        panel.handle(x(t), HELD_OUT, x)
        if panel.role == "leaked":
            panel.dots(x(t)[:, None], copies[:-1], "leaked")
            panel.label(x(t), copies[-2], "its copies", colour="leaked", side="below")
        panel.label_handle("a claim: drag it")
        panel.readout("distance to the nearest", Reading(np.abs(t - nearest)))
        panel.readout("prediction", Words(says_claim, ["no claim: wrong", "claim: right"]))


def _gap(a: Math, b: Math) -> Math:
    difference = a - b
    return Math(f"|{difference.text}|", f"|{difference.tex}|", rounded=difference.rounded)
