"""Drag a held-out claim, and watch its copies in the training set go with it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp

from ..._engine.numbers.arithmetic import Array, exact_number, to_float
from ..._engine.working.maths import Line, Math, equation, listed, number
from ..._engine.working.sheet import Row, Sheet
from ...fold import Fold
from ..drawing import TOP, WIDTH, Panel, Reading, Words, scale_over, shortened
from ..following import Slots
from ..lattice import Axis, Point, index_of
from ..questions import Pick, Question
from ..scene import MAX_ROWS, Scene

COPIES, APART = 3, 14  # each claim appears this often; pixels from one copy to the next
CLASSES = ("no claim", "claim")
HELD_OUT, CLAIMS, OTHERS, AXIS = TOP + 44, TOP + 106, TOP + 176, TOP + 204


@dataclass(frozen=True)
class Oversampling(Scene):
    fold: Fold = field(repr=False)

    hint = "Drag the held-out claim. The dashed line goes to its nearest training observation."

    def __post_init__(self) -> None:
        fold = self.fold
        if not isinstance(fold, Fold) or fold.training.foreign or fold.valid.shape != (1, 1):
            raise ValueError("This explorer takes a fold with one column and one held-out row.")
        if len(fold.train) >= MAX_ROWS or fold.training.has_gaps or fold.validation.has_gaps:
            raise ValueError(f"This explorer draws up to {MAX_ROWS} rows, with no gaps.")
        labels = [None if y is None else set(y) for y in (fold.y_train, fold.y_valid)]
        if labels != [{0, 1}, {1}]:
            raise ValueError("Give a y_train with 0s and 1s (the claims), and y_valid=[1].")

    @cached_property
    def train(self) -> Array:
        return to_float(self.fold.train[:, 0])

    @cached_property
    def is_claim(self) -> Array:
        return np.asarray(self.fold.y_train) == 1

    @property
    def start(self) -> Point:
        return (exact_number(self.fold.valid[0, 0]),)

    @cached_property
    def axes(self) -> list[Axis]:
        name = shortened(self.fold.columns[0]) if self.fold.training.has_names else "x"
        return [self.axis(0, name, self.train, 0.1, 200)]

    @property
    def questions(self) -> dict[str, Question]:
        question = (
            "Suppose that the claims are copied first, and the rows are split afterwards. "
            "Where must this held-out claim be, to be classified correctly?"
        )
        choices = {"Near another claim": "That is so when the split comes first.", "Anywhere": ""}
        why = "Its own copies are in the training set, at distance 0."
        return {"where": Pick(question, choices, "Anywhere", why)}

    @cached_property
    def cases(self) -> Array:
        """The nearest training row at each position, when there are no copies of the point."""
        return np.abs(self.axes[0].floats[:, None] - self.train).argmin(axis=1)

    def working(self, point: Point) -> Sheet:
        row = self.cases[index_of(self.axes, point)]
        return self.written(point[0], row, abs(point[0] - exact_number(self.fold.train[row, 0])))

    def following(self, point: Point, moving: Slots) -> Sheet:
        t, row = self.axes[0].floats, self.cases[index_of(self.axes, point)]
        return self.written(moving(t), row, moving(np.abs(t - self.train[row])))

    def written(self, held_out: sp.Expr, row: int, distance: sp.Expr) -> Sheet:
        values = [number(exact_number(value)) for value in self.fold.train[:, 0]]
        claims = listed(value for value, claim in zip(values, self.is_claim, strict=True) if claim)
        own, found = number(held_out), CLASSES[int(self.is_claim[row])]
        copied: Line = [f"{COPIES} each of ", claims]
        rows = [
            Row("claims in training", [copied, [*copied, f", and {COPIES - 1} copies of ", own]]),
            Row("nearest in training", [[values[row], f" ({found})"], [own, " (its own copy)"]]),
            Row(
                "distance",
                [equation(_gap(own, values[row]), distance), equation(_gap(own, own), 0)],
            ),
            Row("prediction", [[found], [CLASSES[1]]]),
        ]
        return Sheet(["Fold-local", "Leaked"], rows)

    def panels(self) -> list[Panel]:
        local = Panel("local", "Fold-local", "split, then copy the training claims", AXIS + 42)
        leaked = Panel("leaked", "Leaked", "copy every claim, then split", AXIS + 42)
        self.draw(local, self.train[self.cases], self.is_claim[self.cases])
        self.draw(leaked, self.axes[0].floats, np.True_)
        return [local, leaked]

    def draw(self, panel: Panel, nearest: Array, says_claim: Any) -> None:
        t = self.axes[0].floats
        x = scale_over([t], 88, WIDTH - 20, 0)
        panel.x_axis(x, AXIS, self.axes[0].name)
        panel.box(4, CLAIMS - 34, WIDTH - 4, AXIS - 8, "line", 0.1)
        panel.text(8, CLAIMS - 18, "training", colour="ink", bold=True, anchor="start")
        panel.text(8, HELD_OUT + 4, "held out", colour="valid", bold=True, anchor="start")
        panel.text(8, CLAIMS + APART + 4, CLASSES[1], colour="ink", anchor="start")
        panel.text(8, OTHERS + 4, CLASSES[0], colour="ink", anchor="start")
        level = np.where(says_claim, CLAIMS, OTHERS)
        panel.line(x(t), HELD_OUT, x(nearest), level, panel.role, width=2, dashed=True)
        for value in self.train[~self.is_claim]:
            panel.dot(x(value), OTHERS, hollow=True)
        for value in self.train[self.is_claim]:
            for copy in range(COPIES):
                panel.dot(x(value), CLAIMS + APART * copy)
        panel.handle(x(t), HELD_OUT, x)
        if panel.role == "leaked":
            for copy in range(COPIES - 1):
                panel.dot(x(t), CLAIMS + APART * copy, "leaked")
            last = CLAIMS + APART * (COPIES - 2)
            panel.label(x(t), last, "its copies", colour="leaked", side="below")
        panel.label_handle("a claim: drag it")
        panel.readout("distance to the nearest", Reading(np.abs(t - nearest)))
        panel.readout("prediction", Words(says_claim, ["no claim: wrong", "claim: right"]))


def _gap(a: Math, b: Math) -> Math:
    difference = a - b
    return Math(f"|{difference.text}|", f"|{difference.tex}|", rounded=difference.rounded)
