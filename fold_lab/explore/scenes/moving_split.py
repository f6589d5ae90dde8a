"""Drag the split down a procedure. Each step that it passes is then fitted on all the rows."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import sympy as sp

from ..._engine.measuring.leak import MeasuredLeak
from ..drawing import TOP, WIDTH, Array, Panel, Reading, Scale, Words, scale_over
from ..lattice import Axis
from ..phrases import denoised, shortened
from ..questions import Question, pick
from ..scene import Scene, require_size
from ..stage import Stage

LANE, FIRST, RIGHT, MOST_STEPS = 62, TOP + 20, 268, 10


def moving_split(
    leak: MeasuredLeak, names: Sequence[str] | None = None, title: str = "Where the split comes"
) -> Stage:
    """Drag the split through a measured procedure. `names` are for its steps and its model.

    >>> X, y = fl.examples.six_rows()
    >>> print(moving_split(fl.measure_leak([fl.Impute(), fl.Ridge()], X, y, cv=3)))
    ... # doctest: +ELLIPSIS
    The procedure: cross-validated error ...
    What you would report: change from fold-local 0
    """
    return Stage(MovingSplit(leak, names, title=title))


class MovingSplit(Scene):
    leak: MeasuredLeak
    names: Sequence[str] | None = None

    hint = "Drag the split downwards. The steps above it are fitted before it, on all the rows."
    y = Scale(0, 1, FIRST, FIRST + LANE)

    def __post_init__(self) -> None:
        if not isinstance(self.leak, MeasuredLeak):
            raise ValueError("This explorer takes what measure_leak(steps, X, y) returns.")
        count = len(self.leak.results)
        require_size(count, "steps", 1, MOST_STEPS)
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

    @cached_property
    def values(self) -> Array:
        """With the split at each place. A step that changes nothing repeats the value before it."""
        values = np.asarray(self.leak.values, float)
        return values[0] + np.cumsum([0, *denoised(np.diff(values), 1000 * np.abs(values).max())])

    @property
    def measure(self) -> str:
        return "error" if self.leak.local.scores is None else "score"

    @property
    def questions(self) -> dict[str, Question]:
        changes = np.abs(np.diff(self.values))
        question = f"Let the steps leak, one after another. Which moves the {self.measure} most?"
        right = changes.argmax() if changes.any() else -1
        return {"step": pick(question, [*self.steps[:-1], "None of them"], right, anywhere=True)}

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
            panel.readout(f"cross-validated {self.measure}", Reading(self.values, 3))
        return panel

    def results(self) -> Panel:
        split, values, y = self.axes[0].floats, self.values, self.y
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
