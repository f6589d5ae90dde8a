"""Add candidates that only toss coins. The best score improves, and the best candidate does not."""

from functools import cached_property
from math import comb

import numpy as np
import sympy as sp

from ..._engine.working.maths import counted
from ..drawing import TOP, WIDTH, Array, Panel, Reading, Scale
from ..lattice import listing
from ..phrases import words
from ..questions import Question, pick
from ..scene import Control, Position, Scene, require_size
from ..stage import Stage
from ..writing import Row, Sheet, Shown, equation

MOST, NEW, TERMS = 40, 1000, 4
SEED = 2431  # its winners score about as the average winner does, whatever n is
LEFT, BOTTOM = 42, TOP + 220


def winner(n: int = 10, candidates: int = 20, title: str = "The best of many coins") -> Stage:
    """The best score among candidates that only guess, on n held-out rows.

    >>> "with this many 36.33%" in str(winner(n=4, candidates=2))
    True
    """
    return Stage(Winner(n, candidates, title=title), folded=True)


def chances_of_at_least(n: int) -> list[sp.Rational]:
    """For k from 1 to n, the chance that a coin gets at least k of n observations wrong."""
    ways = [comb(n, wrong) for wrong in range(n + 1)]
    return [sp.Rational(sum(ways[k:]), 2**n) for k in range(1, n + 1)]


class Winner(Scene):
    n: int = 10
    candidates: int = 20

    hint = "Each square is a candidate that tosses a coin. Drag the diamond to add more."
    axes = (listing("candidates", range(1, MOST + 1)),)
    controls = (Control("n", "Held-out observations", {str(n): n for n in (4, 10, 30, 100)}),)

    def __post_init__(self) -> None:
        require_size(self.n, "held-out rows", 1, 200)
        require_size(self.candidates, "candidates", 1, MOST)

    @property
    def start(self) -> Position:
        return (sp.Integer(self.candidates),)

    @cached_property
    def scores(self) -> Array:
        return 100 * np.random.default_rng(SEED).binomial(self.n, 0.5, MOST) / self.n

    @cached_property
    def winners(self) -> Array:
        """The best of the first m candidates, for each m."""
        return np.array([self.scores[:m].argmin() for m in range(1, MOST + 1)])

    @cached_property
    def powers(self) -> Array:
        """For each number of candidates, the chance that all have at least 1, 2, ... wrong."""
        return np.array(chances_of_at_least(self.n), dtype=float) ** self.axes[0].floats[:, None]

    @property
    def questions(self) -> dict[str, Question]:
        score = words([Reading(self.scores[self.winners], 1)], self.candidates - 1)
        choices = {
            "About the same": "That score came from lucky tosses, which do not carry over.",
            "Worse, but under 50%": "That would take some skill, and a coin has none.",
            "About 50%": "",
        }
        question = (
            f"With {counted(self.candidates, 'coin')} and {self.n} held-out observations, the best "
            f"coin gets {score}% wrong. How will it do on {NEW} new ones?"
        )
        return {"new": pick(question, choices, -1, "It is only a coin.", anywhere=True)}

    def panels(self) -> list[Panel]:
        m, x = self.axes[0].floats, Scale(0, MOST, LEFT + 14, WIDTH - 20)
        y, expected = Scale(0, 100, BOTTOM - 14, TOP + 16), 100 * self.powers.mean(axis=1)
        chosen = Panel("ink", "Choosing", f"on {self.n} held-out observations", BOTTOM + 58)
        later = Panel("valid", "Afterwards", f"on {NEW} new observations", BOTTOM + 58)
        for panel in (chosen, later):
            panel.y_axis(y, LEFT, "% wrong")
            panel.x_axis(x, BOTTOM + 16, "candidates tried")
            panel.handle(x(m), BOTTOM + 2, x)
        chosen.curve(x(m), y(expected), "leaked", dashed=True)
        self.draw_candidates(chosen, self.scores, "leaked", x, y)
        chosen.line(LEFT + 84, TOP + 8, LEFT + 108, TOP + 8, "leaked", dashed=True)
        chosen.text(LEFT + 114, TOP + 12, "average winner's score", colour="leaked", anchor="start")
        chosen.readout("candidates", Reading(m, 0))
        chosen.readout("winner's score", Reading(self.scores[self.winners], 1), "%")
        chosen.readout("on average, with this many", Reading(expected, 2), "%")
        test_errors = 100 * np.random.default_rng(2).binomial(NEW, 0.5, MOST) / NEW
        self.draw_candidates(later, test_errors, "valid", x, y)
        later.readout("winner's test error", Reading(test_errors[self.winners], 1), "%")
        chosen.label_handle("drag to try more", side="right")
        return [chosen, later]

    def draw_candidates(self, panel: Panel, errors: Array, colour: str, x: Scale, y: Scale) -> None:
        for k, error in enumerate(errors, start=1):
            with panel.only(self.axes[0].floats >= k):
                panel.line(x(k) - 3, y(error), x(k) + 3, y(error), "muted", width=6)
        at = x(self.winners + 1), y(errors[self.winners])
        panel.dot(*at, colour)
        panel.label(*at, "winner", colour=colour, side="below")

    def sheet(self, point: Position, shown: Shown) -> Sheet:
        chances, rows = chances_of_at_least(self.n), []
        for k, chance in enumerate(chances[:TERMS], start=1):
            every = shown(chance ** point[0], self.powers[:, k - 1])
            rows.append(Row(f"chance of {k} or more wrong", [equation(chance), equation(every)]))
        total = shown(sum(chance ** point[0] for chance in chances), self.powers.sum(axis=1))
        if self.n > TERMS:
            rows.append(Row(f"and so on, to {self.n}", [["…"], ["…"]]))
        half = sp.Rational(self.n, 2)
        rows.append(Row("sum: expected number wrong", [equation(half), equation(total)]))
        rows.append(
            Row(f"divided by {self.n}", [equation(half / self.n), equation(total / self.n)])
        )
        caption = (
            "The winner gets k or more wrong only if every coin does. "
            "So raise one coin's chance to the power of the number of candidates."
        )
        return Sheet(["One coin", "The winner"], rows, caption)
