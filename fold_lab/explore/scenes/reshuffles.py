"""Shuffle the observations again, or draw new ones, and see how far three estimates move."""

from functools import cached_property
from typing import Any

import numpy as np

from ..drawing import TOP, WIDTH, Array, Panel, Reading, Scale, scale_over
from ..lattice import Axis, listing
from ..phrases import readings
from ..questions import Pick, Question
from ..scene import require_size
from ..stage import Stage
from ..tables import TableScene, Turn, turns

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
    return Stage(Reshuffles(X, y, steps, sample, title=title))


def shuffled(count: int, draw: int) -> Array:
    return np.random.default_rng(draw).permutation(count)


def turns_of(method: str, order: Array) -> list[Turn]:
    """The fits that a method makes, when the rows are dealt in this order."""
    if method == VALIDATION:
        return turns(order, 2)[:1]
    return turns(order, 5 if method == FIVE_FOLD else len(order))


class Reshuffles(TableScene):
    steps: Any
    sample: int | None = None

    hint = "One procedure, and three estimates of its test error, made again and again."
    row_counts = (10, 2000)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sample is not None:
            require_size(self.sample, "rows in a sample", 5, min(MOST_SAMPLED, self.n // 2))

    @cached_property
    def axes(self) -> list[Axis]:
        name, count = ("draw", SAMPLES) if self.sample else ("shuffle", SHUFFLES)
        return [listing(name, range(1, count + 1))]

    @cached_property
    def orders(self) -> dict[str, list[Array]]:
        """The rows of each draw, in the order in which they are dealt."""
        if not self.sample:
            return {"shuffles": [shuffled(self.n, draw) for draw in range(SHUFFLES)]}
        random = np.random.default_rng(SEED)
        samples = [random.permutation(self.n)[: self.sample] for _ in range(SAMPLES)]
        shuffles = [samples[0][shuffled(self.sample, draw)] for draw in range(SAMPLES)]
        return {"shuffles": shuffles, "samples": samples}

    def estimate(self, method: str, kind: str) -> Array:
        # Every shuffle gives leave-one-out the same n fits, in another order.
        orders = self.orders[kind][: 1 if (method, kind) == (LEAVE_ONE_OUT, "shuffles") else None]
        cv = [turn for order in orders for turn in turns_of(method, order)]
        errors = np.array(self.validated(self.steps, cv).errors).reshape(len(orders), -1)
        return np.broadcast_to(errors.mean(axis=1), len(self.orders[kind]))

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
            folds = [held_out for _, held_out in turns_of(method, orders.T)]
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
        about = f"from all {self.n} observations; a dot for each shuffle"
        if self.sample:
            about = f"shuffles of one sample of {self.sample}, and new samples of {self.sample}"
        axis, bottom = self.axes[0], TOP + 56 + 3 * LANE
        panel = Panel("ink", "Estimates of test error", about, bottom + 42)
        panel.slider(Scale(1, axis.floats[-1], 80, WIDTH - 24), axis.floats, TOP + 12, axis.name)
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
                panel.readouts.append((f"{method}, sd over {kind}", [sd]))
        for kind, colour in zip(self.orders, COLOURS.values(), strict=False):
            now = np.column_stack([kinds[kind] for kinds in self.estimates.values()])
            panel.readout(f"this {kind[:-1]} gives", *readings(now, 1), colour=colour)
        return panel
