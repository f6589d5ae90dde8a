"""Leaked scaling flatters ridge below its best λ, and does the opposite above it."""

import numpy as np
import sympy as sp

from ... import simulations
from ..._engine.inputs.options import require_number
from ..drawing import TOP, WIDTH, Array, LogScale, Panel, Reading, Scale, scale_over
from ..lattice import listing
from ..scene import Control, Scene
from ..stage import Stage
from .leak_size import ridge_errors

SETS, LEFT, BOTTOM = 500, 42, TOP + 210
PENALTIES = (0.1, 0.3, 1, 2, 4, 7, 15, 30, 100, 300)


def leak_sign(noise: float = 1, title: str = "Where the leak changes sign") -> Stage:
    """The mean effect of leaked scaling on ridge, beside the fold-local error, against λ.

    >>> "change −" in str(leak_sign())
    True
    """
    return Stage(LeakSign(noise, title=title))


class LeakSign(Scene):
    noise: float = 1

    hint = f"Means over {SETS} data sets, each with 20 observations and 5 predictors."
    controls = (Control("noise", "Noise sd", {"0.5": 0.5, "1": 1, "2": 2}, "slider"),)
    axes, start = (listing("λ", PENALTIES),), (sp.S.One,)

    def __post_init__(self) -> None:
        require_number("noise", self.noise, 0.1, 10, symbols=False)

    def panels(self) -> list[Panel]:
        data = simulations.linear(SETS, n=20, p=5, noise=self.noise)
        local, leaked = np.mean([ridge_errors(*data, penalty) for penalty in PENALTIES], axis=-1).T
        change, best = 100 * (leaked / local - 1), local.argmin()
        honest = Panel("local", "Fold-local", "mean cross-validated error", BOTTOM + 56)
        self.draw(honest, local, scale_over([0, local], BOTTOM, TOP + 16, 0), best)
        honest.readout("error", Reading(local, 3))
        leak = Panel("leaked", "Leaked − fold-local", "mean change in the error, %", BOTTOM + 56)
        y = scale_over([-3, 5, change], BOTTOM, TOP + 16, 0)
        leak.line(LEFT, y(0), WIDTH - 8, y(0), "ink", width=1)
        leak.text(WIDTH - 8, y.end + 26, "looks worse", anchor="end")
        leak.text(LEFT + 8, y.start - 6, "flatters", anchor="start")
        self.draw(leak, change, y, best)
        leak.readout("change", Reading(change, 1), "%")
        return [honest, leak]

    def draw(self, panel: Panel, values: Array, y: Scale, best: int) -> None:
        x = LogScale(PENALTIES[0], PENALTIES[-1], LEFT + 8, WIDTH - 22)
        here = x(self.axes[0].floats)
        panel.y_axis(y, LEFT, "")
        panel.x_axis(x, BOTTOM + 14, "λ")
        panel.line(here[best], BOTTOM + 14, here[best], y.end, "local", dashed=True)
        panel.text(here[best], y.end - 5, "best λ", colour="local")
        panel.curve(here, y(values), panel.role, width=3)
        panel.handle(here, y(values), x)
