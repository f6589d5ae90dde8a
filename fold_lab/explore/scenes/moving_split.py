"""Drag the split down a procedure. Each step that it passes is then fitted on all the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import sympy as sp

from ..._engine.running.leak import MeasuredLeak
from ..drawing import TOP, WIDTH, Panel, Reading, Scale, Words, scale_over, shortened
from ..lattice import Axis, Point
from ..questions import Pick, Question
from ..scene import Scene

LANE, FIRST, RIGHT, MOST_STEPS = 62, TOP + 20, 268, 10


@dataclass(frozen=True)
class MovingSplit(Scene):
    leak: MeasuredLeak = field(repr=False)
    names: Sequence[str] | None = None

    hint = "Drag the split downwards. The steps above it are fitted before it, on all the rows."

    def __post_init__(self) -> None:
        if not isinstance(self.leak, MeasuredLeak):
            raise ValueError("This explorer takes what measure_leak(steps, X, y) returns.")
        count = len(self.leak.results)
        if count > MOST_STEPS:
            raise ValueError(f"There are {count} steps, and this explorer draws {MOST_STEPS}.")
        if self.names is not None and len(self.names) != count:
            raise ValueError(f"Give {count} names: one for each step, and one for the model.")
        if not np.isfinite(self.leak.values).all():
            raise ValueError("The score is undefined in some fold. Use larger or stratified folds.")

    @cached_property
    def steps(self) -> list[str]:
        names = self.names or [*self.leak.names[1:], "the model"]
        return [f"{k}. {shortened(name)}" for k, name in enumerate(names, start=1)]

    @cached_property
    def axes(self) -> list[Axis]:
        places = tuple(map(sp.Integer, range(len(self.steps))))
        names = ("nothing leaked", "step 1 leaked", *(f"steps 1–{k} leaked" for k in places[2:]))
        return [Axis("split", places, names)]

    @property
    def start(self) -> Point:
        return (sp.S.Zero,)

    @property
    def measure(self) -> str:
        return "error" if self.leak.local.scores is None else "score"

    @property
    def questions(self) -> dict[str, Question]:
        values, choices = self.leak.values, dict.fromkeys([*self.steps[:-1], "None of them"], "")
        changes = np.abs(np.diff(values))
        moved = changes.max() > 1e-9 * np.abs(values).max()
        question = f"Let the steps leak, one after another. Which moves the {self.measure} most?"
        return {"step": Pick(question, choices, list(choices)[changes.argmax() if moved else -1])}

    @property
    def y(self) -> Scale:
        return Scale(0, 1, FIRST, FIRST + LANE)

    def panels(self) -> list[Panel]:
        return [self.procedure(), self.results()]

    def procedure(self) -> Panel:
        split, y = self.axes[0].floats, self.y
        panel = Panel("local", "The procedure", "from the raw data down", y(len(split)) + 4)
        for k, name in enumerate(self.steps):
            for colour, where in (("local", split <= k), ("leaked", split > k)):
                with panel.only(where):
                    panel.box(8, y(k) + 9, RIGHT, y(k + 1) - 9, colour, width=1.5)
                    rows = "the training observations" if colour == "local" else "all observations"
                    panel.text(18, y(k) + 45, f"fitted on {rows}", colour=colour, anchor="start")
            panel.text(18, y(k) + 27, name, colour="ink", size=15, anchor="start", room=RIGHT - 26)
        panel.line(8, y(split), RIGHT + 16, y(split), "valid", width=3, dashed=True)
        panel.handle(RIGHT + 30, y(split), y)
        panel.text(WIDTH - 6, y(split) + 5, "split", colour="valid", anchor="end")
        with panel.secret():
            panel.readout(f"cross-validated {self.measure}", Reading(self.leak.values, 3))
        return panel

    def results(self) -> Panel:
        split, values, y = self.axes[0].floats, self.leak.values, self.y
        about = f"the {self.measure}, with the split at each place"
        panel = Panel("ink", "What you would report", about, y(len(split)) + 4)
        x = scale_over([0, values], 8, WIDTH - 70, 0)
        for k, value in enumerate(values):
            colour, strength = "leaked" if k else "local", np.where(split == k, 0.9, 0.2)
            panel.box(x(0), y(k) - 10, x(value), y(k) + 10, colour, strength)
            panel.text(WIDTH - 8, y(k) + 5, Reading(value, 3), colour=colour, anchor="end", room=56)
            panel.text(8, y(k) + 26, self.axes[0].labels[k], anchor="start")
        change = values - values[0]
        panel.readout("change from fold-local", Words(change > 0, ["", "+"]), Reading(change, 3))
        return panel
