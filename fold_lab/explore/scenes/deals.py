"""Deal the same rows into folds again and again, and watch the leak change sign."""

from functools import cached_property
from typing import Any

import numpy as np

from ..._engine.inputs.options import require_count
from ...procedure import FitOn
from ..drawing import TOP, WIDTH, Array, Panel, Reading, Scale, Words, scale_over
from ..lattice import Axis, listing
from ..phrases import EFFECTS, contrasted, effect_of
from ..questions import Question, pick
from ..scene import MAX_ROWS, ROLES, require_size
from ..stage import Stage
from ..tables import TableScene, turns

MOST_DEALS, MOST_FOLDS = 15, 6  # six rows can be dealt into three folds in 15 ways
LEFT, BOTTOM = 40, TOP + 190
NAMES: dict[FitOn, str] = {"train": "fold-local", "all": "leaked"}


def deals(steps: Any, X: Any, y: Any, cv: int = 3, title: str = "Deal the folds again") -> Stage:
    """Both errors of a table of up to 12 rows, under up to 15 deals into `cv` folds.

    >>> "of 3 deals" in str(deals([fl.Standardize(), fl.Ridge()], [1, 2, 4, 9], [1, 3, 2, 7], 2))
    True
    """
    return Stage(Deals(X, y, steps, cv, title=title))


class Deals(TableScene):
    steps: Any
    cv: int

    hint = "Drag the diamond to deal again. The observations and the steps stay the same."
    row_counts = (4, MAX_ROWS)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count("cv", self.cv)
        require_size(self.cv, "folds", 2, min(MOST_FOLDS, len(self.y) - 1))

    @cached_property
    def deals(self) -> list[list[Array]]:
        """The rows of each fold, in different deals. The first keeps the rows in order."""
        rows, random = np.arange(len(self.y)), np.random.default_rng(0)
        found: dict[frozenset[frozenset[int]], list[Array]] = {}
        for order in [rows, *random.permuted(np.tile(rows, (200, 1)), axis=1)]:
            folds = np.array_split(order, self.cv)
            found.setdefault(frozenset(map(frozenset, folds)), folds)
        return list(found.values())[:MOST_DEALS]

    @cached_property
    def axes(self) -> list[Axis]:
        return [listing("deal", range(1, len(self.deals) + 1))]

    @cached_property
    def errors(self) -> dict[FitOn, Array]:
        """For each deal and each fold."""
        cv = [turn for folds in self.deals for turn in turns(folds)]
        return {s: self.fold_errors(self.steps, cv, s).reshape(-1, self.cv) for s in NAMES}

    @cached_property
    def means(self) -> dict[FitOn, Array]:
        return {side: errors.mean(axis=1) for side, errors in self.errors.items()}

    @cached_property
    def effect(self) -> Array:
        return effect_of(*self.means.values())

    @property
    def tally(self) -> str:
        return f"flatters in {(self.effect < 0).sum()}, hurts in {(self.effect > 0).sum()}"

    @property
    def questions(self) -> dict[str, Question]:
        local, leaked = contrasted(*(means[0] for means in self.means.values()))
        question = (
            f"In deal 1, the error is {local} fold-local and {leaked} leaked. "
            f"In how many of {len(self.deals)} different deals will the leaked error be the lower?"
        )
        right, why = any(self.effect < 0) + all(self.effect < 0), f"The leak {self.tally}."
        return {
            "again": pick(question, ["In none", "In some", "In all"], right, why, anywhere=True)
        }

    def panels(self) -> list[Panel]:
        return [self.one_deal(), self.every_deal()]

    def one_deal(self) -> Panel:
        panel = Panel(
            "ink", "One deal", "the rows in each fold, and its error when held out", BOTTOM + 68
        )
        x = Scale(0, len(self.y) - 1, 64, 204)
        levels = np.linspace(TOP + 20, BOTTOM + 68, self.cv + 2)[1:-1]
        panel.text(8, TOP + 24, "row", anchor="start")
        for row in range(len(self.y)):
            panel.text(x(row), TOP + 24, str(row), room=x.unit)
        for k, level in enumerate(levels):
            panel.text(8, level + 5, f"fold {k + 1}", colour="ink", size=14, anchor="start")
            panel.line(x.start, level, x.end, level, width=0.5)
            for rows in np.transpose([deal[k] for deal in self.deals]):
                panel.dot(x(rows), level, "valid", "diamond")
        for side, right in zip(NAMES, (288, WIDTH - 8), strict=True):
            font: dict[str, Any] = {"colour": ROLES[side], "anchor": "end", "room": 64}
            panel.text(right, TOP + 8, NAMES[side], **font)
            panel.text(right, TOP + 24, "error", **font)
            for level, errors in zip(levels, self.errors[side].T, strict=True):
                panel.text(right, level + 5, Reading(errors, 2), size=14, **font)
            panel.readout(f"mean, {NAMES[side]}", Reading(self.means[side], 2), colour=ROLES[side])
        return panel

    def every_deal(self) -> Panel:
        panel = Panel("muted", f"{len(self.deals)} deals", "cross-validated error", BOTTOM + 68)
        x = Scale(1, len(self.deals), LEFT + 18, WIDTH - 20)
        y = scale_over([0, *self.means.values()], BOTTOM, TOP + 30, 0)
        here, heights = x(self.axes[0].floats), y(np.array([*self.means.values()]))
        panel.y_axis(y, LEFT, "")
        panel.box(here - 10, y.end - 10, here + 10, BOTTOM + 10, "valid")
        for place, (local, leaked) in zip(here, heights.T, strict=True):
            panel.line(place, local, place, leaked)
            panel.dot(place, local, "local")
            panel.dot(place, leaked, "leaked", hollow=True)
        for left, side in zip((LEFT + 70, LEFT + 180), NAMES, strict=True):
            panel.dot(left, TOP + 4, ROLES[side], hollow=side == "all")
            panel.text(left + 12, TOP + 8, NAMES[side], colour=ROLES[side], anchor="start")
        panel.slider(x, self.axes[0].floats, BOTTOM + 28, "deal")
        panel.readout("here the leak", Words(self.effect + 1, EFFECTS), colour="ink")
        panel.readout(f"of {len(self.deals)} deals, it", self.tally, colour="ink")
        return panel
