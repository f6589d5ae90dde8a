"""Shuffle the observations again and again, and see how far three estimates of test error move."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..._engine.numbers.arithmetic import Array
from ..._engine.running.resampling import cross_validate
from ..drawing import TOP, WIDTH, Panel, Reading, Scale, scale_over
from ..lattice import Axis, Point
from ..questions import Pick, Question
from ..scene import Scene
from .studied import counting

VALIDATION, FIVE_FOLD, LEAVE_ONE_OUT = METHODS = ("Validation set", "5-fold", "Leave-one-out")
SHUFFLES, MAX_ROWS, SKETCHED = 20, 2000, 10
LEFT, CELL, LINE, LANE = 130, 22, 13, 74


def held_out(method: str, n: int, shuffle: int) -> list[Array]:
    """The rows that each fit holds out."""
    order = np.random.default_rng(shuffle).permutation(n)
    if method == VALIDATION:
        return [order[: n // 2]]
    return np.array_split(order, 5 if method == FIVE_FOLD else n)


@dataclass(frozen=True)
class Reshuffles(Scene):
    steps: Any
    X: Any = field(repr=False)
    y: Any = field(repr=False)

    hint = "Drag the diamond to shuffle the observations again. The data stay the same."

    def __post_init__(self) -> None:
        if np.ndim(self.y) != 1 or not 10 <= len(self.y) <= MAX_ROWS:
            raise ValueError(f"This explorer takes one response, with 10 to {MAX_ROWS} values.")

    @cached_property
    def axes(self) -> list[Axis]:
        return [counting("shuffle", SHUFFLES)]

    @property
    def start(self) -> Point:
        return (self.axes[0].values[0],)

    def estimate(self, method: str, shuffle: int) -> float:
        rows = np.arange(len(self.y))
        cv = [(np.delete(rows, valid), valid) for valid in held_out(method, len(rows), shuffle)]
        error = cross_validate(self.steps, self.X, self.y, cv, progress=False).error
        if error is None:
            raise ValueError("There is no error to estimate. End the steps with a model.")
        return float(error)

    @cached_property
    def estimates(self) -> dict[str, Array]:
        found = {
            method: np.array([self.estimate(method, shuffle) for shuffle in range(SHUFFLES)])
            for method in (VALIDATION, FIVE_FOLD)
        }
        # Every shuffle gives leave-one-out the same n fits, in another order.
        return found | {LEAVE_ONE_OUT: np.full(SHUFFLES, self.estimate(LEAVE_ONE_OUT, 0))}

    @property
    def questions(self) -> dict[str, Question]:
        choices = {
            VALIDATION: "Its whole answer rests on which half was held out.",
            FIVE_FOLD: "It holds every observation out once; only the training sets change.",
            LEAVE_ONE_OUT: "A shuffle only changes the order of its fits.",
        }
        question = "Shuffle the same observations again. Which estimate will move the most?"
        answer = max(METHODS, key=lambda method: np.ptp(self.estimates[method]))
        return {"moves": Pick(question, choices, answer)}

    def panels(self) -> list[Panel]:
        return [self.sketch(), self.results()]

    def sketch(self) -> Panel:
        about = f"a sketch with {SKETCHED} observations"
        panel, top = Panel("local", "Who is held out", about, TOP + 320), TOP + 26
        panel.box(LEFT, TOP, LEFT + 12, TOP + 11, "line", 0.25)
        panel.text(LEFT + 17, TOP + 10, "training", anchor="start")
        panel.box(LEFT + 100, TOP, LEFT + 112, TOP + 11, "valid", 0.9)
        panel.text(LEFT + 117, TOP + 10, "held out", colour="valid", anchor="start")
        for method in METHODS:
            deals = np.array([held_out(method, SKETCHED, shuffle) for shuffle in range(SHUFFLES)])
            fits = deals.shape[1]
            panel.text(8, top + 10, method, colour="ink", size=14, anchor="start")
            panel.text(8, top + 27, "1 fit" if fits == 1 else f"{fits} fits", anchor="start")
            for fit in range(fits):
                y = top + LINE * fit
                for x in LEFT + CELL * np.arange(SKETCHED):
                    panel.box(x, y, x + CELL - 2, y + LINE - 2, "line", 0.25)
                for x in LEFT + CELL * deals[:, fit].T:
                    panel.box(x, y, x + CELL - 2, y + LINE - 2, "valid", 0.9)
            top += max(LINE * fits, 30) + 22
        return panel

    def results(self) -> Panel:
        about = f"from all {len(self.y)} observations; a dot for each shuffle"
        bottom, shuffle = TOP + 52 + 3 * LANE, self.axes[0].floats
        panel = Panel("ink", "Estimates of test error", about, bottom + 46)
        track = Scale(1, SHUFFLES, LEFT, WIDTH - 24)
        panel.text(8, TOP + 21, "shuffle ", Reading(shuffle, 0), colour="valid", anchor="start")
        panel.line(track.start, TOP + 16, track.end, TOP + 16, width=3)
        panel.handle(track(shuffle), TOP + 16, track)
        x = scale_over([*self.estimates.values()], 20, WIDTH - 20)
        for lane, (method, values) in enumerate(self.estimates.items()):
            y = TOP + 90 + LANE * lane
            panel.text(8, y - 22, method, colour="ink", size=14, anchor="start")
            now = Reading(values, 2)
            panel.text(WIDTH - 8, y - 22, now, colour="local", size=14, bold=True, anchor="end")
            panel.line(x.start, y, x.end, y, width=0.5)
            for value in values:
                panel.dot(x(value), y, "line", hollow=True)
            panel.dot(x(values), y, "local")
            panel.readout(f"{method}, highest − lowest", Reading(np.ptp(values), 2))
        panel.x_axis(x, bottom, "estimated test error")
        return panel
