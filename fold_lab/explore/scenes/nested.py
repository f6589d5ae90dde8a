"""The two loops of nested cross-validation, one outer fold at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ... import Ridge, Standardize, Tune, simulations
from ..._engine.running.results import CrossValidation
from ..drawing import TOP, WIDTH, Array, Panel, Reading, Scale, scale_over
from ..lattice import listing
from ..phrases import readings
from ..questions import Question, pick
from ..scene import require_size
from ..stage import Stage
from ..tables import FOLDS, StudyScene, given_or

INNER, MOST_CANDIDATES = 3, 10
BLOCK, BAR, LEFT, BOTTOM = (WIDTH - 16) / FOLDS, 22, 42, TOP + 226


def nested(
    X: Any = None,
    y: Any = None,
    penalties: Sequence[float] = (1, 3, 10, 30, 100, 300),
    title: str = "Nested cross-validation",
) -> Stage:
    """Three inner folds choose ridge's λ, inside each of five outer folds.

    >>> "outer fold 1; λ chosen without it" in str(nested(penalties=[1, 10, 100]))
    True
    """
    return Stage(Nested(*given_or(simulations.three_matter, X, y), penalties, title=title))


class Nested(StudyScene):
    penalties: Sequence[float]

    hint = "Drag the outer fold along the data. The whole search is made again each time."
    axes = (listing("outer fold", range(1, FOLDS + 1)),)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_size(np.size(self.penalties), "penalties", 2, MOST_CANDIDATES)

    @property
    def questions(self) -> dict[str, Question]:
        count, inner = len(self.penalties), INNER * len(self.penalties)
        choices = {
            str(FOLDS): "Those are the refits alone.",
            str(inner + 1): "That is one turn of the outer loop.",
            str(FOLDS * inner): "Each outer turn also refits its winner.",
            str(FOLDS * (inner + 1)): "",
        }
        question = (
            f"With {FOLDS} outer folds, {INNER} inner folds and {count} values of λ, "
            "how many times is ridge fitted?"
        )
        why = f"That is {FOLDS} × ({INNER} × {count} + 1 refit), each after scaling its own rows."
        return {"fits": pick(question, choices, -1, why, anywhere=True)}

    def panels(self) -> list[Panel]:
        search = Tune([[Standardize(), Ridge(penalty)] for penalty in self.penalties], cv=INNER)
        result = self.validated(search, FOLDS)
        searches = [fold.fitted[0] for fold in result.folds]
        errors, winners = np.array([s.errors for s in searches]), [s.best for s in searches]
        chosen = Reading(np.array(self.penalties, dtype=float)[winners])
        return [self.loops(result, chosen), self.search(errors, winners, chosen)]

    def loops(self, result: CrossValidation, chosen: Reading) -> Panel:
        about = f"each bar is the {self.n} observations"
        panel, outer = Panel("local", "The two loops", about, BOTTOM + 84), np.arange(FOLDS)
        x = Scale(1, FOLDS, 8 + BLOCK / 2, WIDTH - 8 - BLOCK / 2)
        share = (FOLDS - 1) / INNER  # the width of an inner fold, in outer folds

        def heading(y: float, *text: str | Reading) -> None:
            panel.text(8, y, *text, colour="ink", size=14, anchor="start", room=WIDTH - 16)

        def block(start: Array, end: Array, y: float, colour: str, word: str = "") -> None:
            left, right = 8 + BLOCK * start, 8 + BLOCK * end
            with panel.only(right - left > 1):
                panel.box(left + 1, y, right - 1, y + BAR, colour, 0.22)
            with panel.only(right - left > 40):
                panel.text((left + right) / 2, y + 15, word, colour="ink")

        def around_the_gap(start: float, end: float, y: float, colour: str, word: str = "") -> None:
            block(np.minimum(start, outer), np.minimum(end, outer), y, colour, word)
            block(np.maximum(start, outer) + 1, np.maximum(end, outer) + 1, y, colour, word)

        heading(TOP + 14, "1. Set one outer fold aside.")
        block(outer, outer + 1, TOP + 30, "valid")
        around_the_gap(0, FOLDS - 1, TOP + 30, "line")
        heading(TOP + 96, "2. Cross-validate each λ on the rest.")
        for k in range(INNER):
            y = TOP + 108 + (BAR + 5) * k
            around_the_gap(0, share * k, y, "line", "train")
            around_the_gap(share * k, share * (k + 1), y, "local", "score")
            around_the_gap(share * (k + 1), FOLDS - 1, y, "line", "train")
        heading(TOP + 226, "3. Refit the winner, λ = ", chosen, ", and score it.")
        block(outer, outer + 1, TOP + 238, "valid", "score")
        around_the_gap(0, FOLDS - 1, TOP + 238, "line", "train")
        panel.handle(x(outer + 1), TOP + 30 + BAR / 2, x)
        panel.readout("this outer fold's error", Reading(result.errors, 2))
        panel.readout("all five", *readings(np.asarray(result.errors), 1, most=FOLDS))
        panel.readout("their mean: the nested estimate", Reading(result.error, 2))
        return panel

    def search(self, errors: Array, winners: list[int], chosen: Reading) -> Panel:
        panel = Panel("ink", "What step 2 finds", "thin lines: the other outer turns", BOTTOM + 84)
        x, apart = np.linspace(LEFT + 20, WIDTH - 26, len(self.penalties), retstep=True)
        y = scale_over([errors], BOTTOM + 20, TOP + 20, 0.12)
        panel.y_axis(y, LEFT, "inner cross-validated error")
        panel.line(LEFT, y.start, WIDTH - 8, y.start, width=1)
        for place, penalty in zip(x, self.penalties, strict=True):
            panel.text(place, y.start + 18, Reading(float(penalty)), room=min(apart - 4, 48))
        panel.text((LEFT + WIDTH) / 2, y.start + 38, "λ")
        for curve in errors:
            panel.curve(x, y(curve), "line", width=0.7)
        panel.curve(x, y(errors), "local", width=3)
        winner = x[winners], y(errors.min(axis=1))
        panel.dot(*winner, "local")
        panel.label(*winner, "winner", colour="local", side="below")
        panel.readout("outer fold", Reading(self.axes[0].floats, 0))
        panel.readout("λ chosen without it", chosen)
        panel.readout("all five choices", *readings(chosen.values, most=FOLDS))
        return panel
