"""Shuffle the observations again, or draw new ones, and see how far three estimates move."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..._engine.inputs.options import require_count, require_number
from ..._engine.numbers.arithmetic import Array
from ..drawing import TOP, WIDTH, Panel, Reading, Readout, Scale, readings, scale_over
from ..lattice import Axis
from ..questions import Pick, Question
from ..stage import Stage
from .studied import Repeated, counting

VALIDATION, FIVE_FOLD, LEAVE_ONE_OUT = METHODS = ("Validation set", "5-fold", "Leave-one-out")
SHUFFLES, SAMPLES, MOST_SAMPLED, SKETCHED = 20, 60, 100, 10
SEED = 7  # the first sample of the cars, which is the one shuffled, is then a typical one
COLOURS = {"shuffles": "local", "samples": "ink"}
LEFT, CELL, LINE, LANE = 130, 22, 13, 74


def reshuffles(
    steps: Any, X: Any, y: Any, title: str = "Three ways to hold out", sample: int | None = None
) -> Stage:
    """The validation set, 5-fold and leave-one-out estimates, over shuffles of the rows.

    With `sample`, it shuffles one sample of that many rows, and draws new samples too.

    >>> X, y = fl.simulations.three_matter()
    >>> "Leave-one-out, sd over shuffles 0;" in str(reshuffles(fl.Ridge(1), X, y))
    True
    """
    return Stage(Reshuffles(steps, X, y, sample, title=title))


def shuffled(count: int, draw: int) -> Array:
    return np.random.default_rng(draw).permutation(count)


def folds_for(method: str, order: Array) -> list[Array]:
    """Rows in this order, cut into folds. A validation set holds out only the first of its two."""
    return np.array_split(order, {VALIDATION: 2, FIVE_FOLD: 5, LEAVE_ONE_OUT: len(order)}[method])


@dataclass(frozen=True)
class Reshuffles(Repeated):
    sample: int | None = None

    hint = "Drag the diamond to draw again. The wider its dots lie, the more an estimate varies."
    row_counts = range(10, 2001)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sample is not None:
            require_count("sample", self.sample)
            require_number("sample", self.sample, 5, min(MOST_SAMPLED, len(self.y) // 2))

    @cached_property
    def axes(self) -> list[Axis]:
        return [counting("draw", SAMPLES) if self.sample else counting("shuffle", SHUFFLES)]

    @cached_property
    def orders(self) -> dict[str, list[Array]]:
        """The rows of each draw, in the order in which they are dealt."""
        if not self.sample:
            return {"shuffles": [shuffled(len(self.y), draw) for draw in range(SHUFFLES)]}
        random = np.random.default_rng(SEED)
        samples = [random.permutation(len(self.y))[: self.sample] for _ in range(SAMPLES)]
        shuffles = [samples[0][shuffled(self.sample, draw)] for draw in range(SAMPLES)]
        return {"shuffles": shuffles, "samples": samples}

    def estimate(self, method: str, kind: str) -> Array:
        orders = self.orders[kind]
        if (method, kind) == (LEAVE_ONE_OUT, "shuffles"):  # the same n fits, in another order
            return np.full(len(orders), self.fold_errors([folds_for(method, orders[0])]).mean())
        deals = [folds_for(method, order) for order in orders]
        return self.fold_errors(deals, turns=1 if method == VALIDATION else None).mean(axis=1)

    @cached_property
    def estimates(self) -> dict[str, dict[str, Array]]:
        return {m: {kind: self.estimate(m, kind) for kind in self.orders} for m in METHODS}

    @property
    def questions(self) -> dict[str, Question]:
        choices = {
            VALIDATION: "Its whole answer rests on which half was held out.",
            FIVE_FOLD: "It holds every observation out once; only the training sets change.",
            LEAVE_ONE_OUT: "A shuffle only changes the order of its fits.",
        }
        question = "Shuffle the same observations again. Which estimate will move the most?"
        answer = max(METHODS, key=lambda method: np.ptp(self.estimates[method]["shuffles"]))
        return {"moves": Pick(question, choices, answer, anywhere=True)}

    def panels(self) -> list[Panel]:
        return [self.sketch(), self.results()]

    def sketch(self) -> Panel:
        about = f"a sketch with {SKETCHED} observations"
        panel, top = Panel("local", "Who is held out", about, TOP + 320), TOP + 26
        panel.box(LEFT, TOP, LEFT + 12, TOP + 11, "line", 0.25)
        panel.text(LEFT + 17, TOP + 10, "training", anchor="start")
        panel.box(LEFT + 100, TOP, LEFT + 112, TOP + 11, "valid", 0.9)
        panel.text(LEFT + 117, TOP + 10, "held out", colour="valid", anchor="start")
        orders = np.array([shuffled(SKETCHED, draw) for draw in range(len(self.axes[0].values))])
        for method in METHODS:
            folds = folds_for(method, orders.T)[: 1 if method == VALIDATION else None]
            panel.text(8, top + 10, method, colour="ink", size=14, anchor="start")
            panel.text(8, top + 27, f"{len(folds)} fit" + "s" * (len(folds) > 1), anchor="start")
            for fit, held_out in enumerate(folds):
                y = top + LINE * fit
                for x in LEFT + CELL * np.arange(SKETCHED):
                    panel.box(x, y, x + CELL - 2, y + LINE - 2, "line", 0.25)
                for x in LEFT + CELL * held_out:
                    panel.box(x, y, x + CELL - 2, y + LINE - 2, "valid", 0.9)
            top += max(LINE * len(folds), 30) + 22
        return panel

    def results(self) -> Panel:
        about = f"from all {len(self.y)} observations; a dot for each shuffle"
        if self.sample:
            about = f"shuffles of one sample of {self.sample}, and new samples of {self.sample}"
        axis, bottom = self.axes[0], TOP + 56 + 3 * LANE
        panel = Panel("ink", "Estimates of test error", about, bottom + 42)
        panel.slider(Scale(1, len(axis.values), 80, WIDTH - 24), axis.floats, TOP + 12, axis.name)
        x = scale_over([[*kinds.values()] for kinds in self.estimates.values()], 76, WIDTH - 72)
        panel.x_axis(x, bottom, "estimated test error")
        for lane, (method, kinds) in enumerate(self.estimates.items()):
            top = TOP + 70 + LANE * lane
            panel.text(8, top, method, colour="ink", size=14, bold=True, anchor="start")
            for (kind, values), y in zip(kinds.items(), (top + 17, top + 37), strict=False):
                colour, sd = COLOURS[kind], Reading((values - values[0]).std(ddof=1), 1)
                panel.text(8, y + 4, kind, colour=colour, anchor="start")
                panel.line(x.start, y, x.end, y, width=0.5)
                for value in np.unique(values):
                    panel.ellipse(x(value), y, (3.5, 3.5), 0, "line")
                panel.dot(x(values), y, colour)
                panel.text(WIDTH - 8, y + 4, "sd ", sd, colour=colour, anchor="end", room=60)
                panel.readouts.append(Readout(f"{method}, sd over {kind}", [sd]))
        for kind, colour in zip(self.orders, COLOURS.values(), strict=False):
            now = np.column_stack([kinds[kind] for kinds in self.estimates.values()])
            panel.readout(f"this {kind[:-1]} gives", *readings(now, 1), colour=colour)
        return panel
