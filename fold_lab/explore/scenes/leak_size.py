"""Leaked minus fold-local error, over thousands of simulated data sets."""

from functools import cached_property

import numpy as np

from ... import Ridge, Standardize, cross_validate, simulations
from ..drawing import TOP, WIDTH, Array, Panel, Reading, scale_over
from ..phrases import effect_of
from ..questions import Question, pick
from ..scene import SIDES, Control, Scene, require_size
from ..stage import Stage

SETS, BINS, LEFT, BOTTOM = 2000, 41, 46, TOP + 190


def leak_size(
    n: int = 20, p: int = 5, penalty: float = 10, title: str = "How big is the leak?"
) -> Stage:
    """The leak's effect on simulated data sets of n rows and p predictors, under sliders.

    >>> "flatters in 0% of them" in str(leak_size(penalty=0))
    True
    """
    return Stage(LeakSize(n, p, penalty, title=title))


def ridge_errors(X: Array, y: Array, penalty: float) -> list[Array]:
    """The fold-local and the leaked cross-validated error of each data set."""
    steps = [Standardize(), Ridge(penalty)]
    return [cross_validate(steps, X, y, fit_on=side, progress=False).error for side in SIDES]


def _slider(name: str, label: str, values: list[float], on_pages: list[str]) -> Control:
    return Control(name, label, {str(value): value for value in values}, "slider", on_pages)


class LeakSize(Scene):
    n: int = 20
    p: int = 5
    penalty: float = 10

    hint = f"Standardise, then ridge, with 5-fold cross-validation of {SETS} simulated data sets."
    controls = (
        _slider("n", "Rows n", [10, 15, 20, 30, 40, 50], ["10", "20", "50"]),
        _slider("p", "Predictors p", [1, 2, 3, 5, 7, 10], ["1", "5", "10"]),
        _slider("penalty", "λ", [0, 0.1, 1, 3, 10, 30, 100], ["0", "10"]),
    )

    def __post_init__(self) -> None:
        require_size(self.n, "rows", 5, 200)
        require_size(self.p, "predictors", 1, 50)

    @cached_property
    def local_and_shift(self) -> tuple[Array, Array]:
        """Each data set's fold-local error, and what the leak adds to it."""
        # With a row for each coefficient the fit is exact, and all that is left is rounding error.
        if self.penalty == 0 and self.p + 1 >= self.n * 4 // 5:
            raise ValueError("λ = 0 needs more training rows than coefficients. Raise n or λ.")
        local, leaked = ridge_errors(*simulations.linear(SETS, self.n, self.p), self.penalty)
        return local, (leaked - local) * np.abs(effect_of(local, leaked))

    @property
    def questions(self) -> dict[str, Question]:
        local, shift = self.local_and_shift
        share = abs(shift.mean()) / local.mean()
        choices = ["By less than 5%", "By 5% to 25%", "By more than 25%"]
        question = "On average, how much does scaling before the split change this error?"
        why = f"It is {share:.1%}, and the leak flatters in {(shift < 0).mean():.0%} of the sets."
        return {"size": pick(question, choices, np.digitize(share, [0.05, 0.25]), why)}

    def panels(self) -> list[Panel]:
        local, shift = self.local_and_shift
        honest = _histogram("local", "Fold-local", "cross-validated error", local)
        honest.readout("mean", Reading(local.mean(), 3))
        honest.readout("sd between data sets", Reading(local.std(ddof=1), 3))
        leak = _histogram("leaked", "Leaked − fold-local", "change in the error", shift)
        bias = simulations.estimate(shift)
        leak.readout("mean", Reading(bias.mean))
        leak.readout("its Monte Carlo error", "± ", Reading(bias.standard_error))
        leak.readout("sd between data sets", Reading(shift.std(ddof=1), 3))
        leak.readout("leak flatters in", Reading(100 * (shift < 0).mean(), 1), "% of them")
        return [honest, leak]


def _histogram(role: str, title: str, name: str, values: Array) -> Panel:
    panel = Panel(role, title, f"{SETS} data sets; end bars include all beyond", BOTTOM + 42)
    reach = np.quantile(np.abs(values), 0.99) or 1
    low = -reach if role == "leaked" else 0
    counts, edges = np.histogram(values.clip(low, reach), BINS, (low, reach))
    x, y = scale_over([edges], LEFT, WIDTH - 12), scale_over([0, counts], BOTTOM, TOP + 16, 0)
    for count, left, right in zip(counts, edges, edges[1:], strict=False):
        if count:
            panel.box(x(left) + 0.5, y(0), x(right) - 0.5, y(count), role, 0.75)
    panel.x_axis(x, BOTTOM, name)
    panel.y_axis(y, LEFT, "data sets")
    if role == "leaked":
        panel.line(x(0), BOTTOM, x(0), y.end, "ink", dashed=True)
    return panel
