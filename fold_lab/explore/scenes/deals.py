"""Deal the same rows into folds again and again, and watch the leak change sign."""

from functools import cached_property
from typing import Any

import numpy as np

from ..drawing import TOP, WIDTH, Array, Panel, Reading, Scale, Words, scale_over
from ..lattice import Axis, listing
from ..phrases import EFFECTS, contrasted, effect_of
from ..questions import Question, pick
from ..scene import MAX_ROWS, SIDES, require_size
from ..stage import Stage
from ..tables import TableScene, turns

MOST_DEALS, MOST_FOLDS = 15, 6  # six rows can be dealt into three folds in 15 ways
LEFT, BOTTOM = 40, TOP + 190
CHOICES = ("In none", "In some", "In all")
NAMES = {"local": "fold-local", "leaked": "leaked"}


def deals(steps: Any, X: Any, y: Any, cv: int = 3, title: str = "Deal the folds again") -> Stage:
    """Both errors of a table of up to 12 rows, under up to 15 deals into `cv` folds.

    >>> "of 3 deals" in str(deals([fl.Standardize(), fl.Ridge()], [1, 2, 4, 9], [1, 3, 2, 7], 2))
    True
    """
    return Stage(Deals(X, y, steps, cv, title=title))


class Deals(TableScene):
    steps: Any
    cv: int

    hint = "The observations and the steps stay the same. Only the deal changes."
    row_counts = (4, MAX_ROWS)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_size(self.cv, "folds", 2, min(MOST_FOLDS, self.n - 1))

    @cached_property
    def deals(self) -> list[list[Array]]:
        """The rows of each fold, in different deals. The first keeps the rows in order."""
        rows, random = np.arange(self.n), np.random.default_rng(0)
        found: dict[frozenset[frozenset[int]], list[Array]] = {}
        for order in [rows, *random.permuted(np.tile(rows, (200, 1)), axis=1)]:
            folds = np.array_split(order, self.cv)
            found.setdefault(frozenset(map(frozenset, folds)), folds)
        return list(found.values())[:MOST_DEALS]

    @cached_property
    def axes(self) -> list[Axis]:
        return [listing("deal", range(1, len(self.deals) + 1))]

    @cached_property
    def errors(self) -> Array:
        """For each side, deal and fold."""
        cv = [turn for folds in self.deals for turn in turns(np.concatenate(folds), self.cv)]
        found = np.array([self.validated(self.steps, cv, side).errors for side in SIDES])
        return found.reshape(2, -1, self.cv)

    @cached_property
    def effect(self) -> Array:
        return effect_of(*self.errors.mean(axis=-1))

    @property
    def tally(self) -> str:
        return f"flatters in {(self.effect < 0).sum()}, hurts in {(self.effect > 0).sum()}"

    @property
    def questions(self) -> dict[str, Question]:
        local, leaked = contrasted(*self.errors[:, 0].mean(axis=-1))
        question = (
            f"In deal 1, the error is {local} fold-local and {leaked} leaked. "
            f"In how many of {len(self.deals)} different deals will the leaked error be the lower?"
        )
        right, why = any(self.effect < 0) + all(self.effect < 0), f"The leak {self.tally}."
        return {"again": pick(question, CHOICES, right, why, anywhere=True)}

    def panels(self) -> list[Panel]:
        return [self.one_deal(), self.every_deal()]

    def one_deal(self) -> Panel:
        panel = Panel("ink", "One deal", "each fold's rows, and their error", BOTTOM + 68)
        x = Scale(0, self.n - 1, 64, 204)
        levels = np.linspace(TOP + 20, BOTTOM + 68, self.cv + 2)[1:-1]
        panel.text(8, TOP + 24, "row", anchor="start")
        for row in range(self.n):
            panel.text(x(row), TOP + 24, str(row), room=x.unit)
        for k, level in enumerate(levels):
            panel.text(8, level + 5, f"fold {k + 1}", colour="ink", size=14, anchor="start")
            panel.line(x.start, level, x.end, level, width=0.5)
            panel.dots(x(np.array([deal[k] for deal in self.deals])), level, "valid", "diamond")
        for side, errors, right in zip(NAMES, self.errors, (288, WIDTH - 8), strict=True):
            font: dict[str, Any] = {"colour": side, "anchor": "end", "room": 64}
            panel.text(right, TOP + 8, NAMES[side], **font)
            panel.text(right, TOP + 24, "error", **font)
            for level, error in zip(levels, errors.T, strict=True):
                panel.text(right, level + 5, Reading(error, 2), size=14, **font)
            panel.readout(f"mean, {NAMES[side]}", Reading(errors.mean(axis=1), 2), colour=side)
        return panel

    def every_deal(self) -> Panel:
        panel = Panel("muted", f"{len(self.deals)} deals", "cross-validated error", BOTTOM + 68)
        x = Scale(1, len(self.deals), LEFT + 18, WIDTH - 20)
        y = scale_over([0, self.errors.mean(axis=-1)], BOTTOM, TOP + 30, 0)
        here, heights = x(self.axes[0].floats), y(self.errors.mean(axis=-1))
        panel.y_axis(y, LEFT, "")
        panel.box(here - 10, y.end - 10, here + 10, BOTTOM + 10, "valid")
        for place, (local, leaked) in zip(here, heights.T, strict=True):
            panel.line(place, local, place, leaked)
            panel.dot(place, local, "local")
            panel.dot(place, leaked, "leaked", hollow=True)
        for left, side in zip((LEFT + 70, LEFT + 180), NAMES, strict=True):
            panel.dot(left, TOP + 4, side, hollow=side == "leaked")
            panel.text(left + 12, TOP + 8, NAMES[side], colour=side, anchor="start")
        panel.slider(x, self.axes[0].floats, BOTTOM + 28, "deal")
        panel.readout("here the leak", Words(self.effect + 1, EFFECTS), colour="ink")
        panel.readout(f"of {len(self.deals)} deals, it", self.tally, colour="ink")
        return panel
