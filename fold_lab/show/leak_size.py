"""A measured leak, as a picture and in plain words."""

from typing import Any

import numpy as np

from .._engine.inputs.describing import describe
from .._engine.running.leak import MeasuredLeak, by_fold
from .._engine.working.maths import decimal
from .._engine.working.sheet import escape_markdown
from .colours import COLOURS

MAX_LINES = 100  # of pairs; more would be a solid block


class LeakReport:
    def __init__(self, leak: MeasuredLeak) -> None:
        self.leak = leak
        self.measure = leak.local.scoring or leak.local.measure
        self.unit = "fold" if leak.repeats == 1 else "reshuffle"

    def text(self) -> str:
        names = {"error": self.leak.local.measure, "score": self.measure}
        table = self.leak.by_step.rename(columns=names).to_string(float_format="{:.4g}".format)
        return f"{self.sentence()}\n\nDifferences and ranges are in {self.measure}.\n{table}"

    def markdown(self) -> str:
        return escape_markdown(self.sentence())

    def sentence(self) -> str:
        leak, values = self.leak, self.leak.values
        local, leaked = _told_apart(values[0], values[-1])
        if np.allclose(values, values[0], rtol=1e-9, atol=0):
            return f"The {self.measure} is {local} wherever the split comes, on these folds."
        flatters = (leak.difference < 0) == (leak.local.scores is None)
        effect = f"makes the procedure look {'better' if flatters else 'worse'}"
        if np.isclose(values[0], values[-1], rtol=1e-9, atol=0):
            effect = "has effects that cancel"
        largest = int(np.abs(np.diff(values)).argmax()) + 1
        blame = f"Step {largest}, {leak.names[largest]}, moves it most. " if len(values) > 2 else ""
        return (
            f"Preprocessing before the split {effect}: the {self.measure} goes from {local} "
            f"(fold-local) to {leaked} (leaked), a difference of {decimal(leak.difference, 3)}. "
            f"{blame}{self.beside_the_spread()}"
        )

    def beside_the_spread(self) -> str:
        leak = self.leak
        local, leaked = leak.trials(leak.local), leak.trials(leak.leaked)
        if len(local) == 1:
            return "With one fold, there is no spread to set that beside."
        ranges = {"folds": by_fold(leak.local), f"{self.unit}s": local}
        runs = ", and ".join(
            "from {} to {} between {}".format(*_told_apart(values.min(), values.max()), units)
            for units, values in ranges.items()
        )
        spread = (
            f"For scale, the fold-local {self.measure} runs {runs}; that is a spread, not a "
            "confidence interval."
        )
        if not leak.is_paired:
            return f"A sampler changes the rows, so the leaked folds are other folds. {spread}"
        moved = (leaked - local) * np.sign(leak.difference) > 1e-9 * np.abs(local)
        return f"The leak has that sign in {moved.sum()} of {len(local)} {self.unit}s. {spread}"

    def figure(self) -> Any:
        from matplotlib.figure import Figure

        # Narrow, with one chart above the other, so that it can be read on a phone.
        heights = [1.6, 0.45 * len(self.leak.results)]
        figure = Figure(figsize=(4, 1.5 + sum(heights)), layout="constrained")
        pairs, by_step = figure.subplots(2, height_ratios=heights, gridspec_kw={"hspace": 0.08})
        self.draw_pairs(pairs)
        self.draw_places(by_step)
        for axes in (pairs, by_step):
            axes.spines[["top", "right"]].set_visible(False)
        return figure

    def draw_pairs(self, axes: Any) -> None:
        sides = [self.leak.trials(result) for result in (self.leak.local, self.leak.leaked)]
        if self.leak.is_paired:
            every = len(sides[0]) // MAX_LINES + 1
            axes.plot([side[::every] for side in sides], color=COLOURS["line"], linewidth=0.8)
        for x, (values, colour) in enumerate(zip(sides, ("local", "leaked"), strict=True)):
            axes.plot(np.full(len(values), x), values, "o", color=COLOURS[colour], alpha=0.7)
        axes.set_xticks([0, 1], ["fold-local", "leaked"])
        axes.set(xlim=(-0.4, 1.4), ylabel="score" if self.leak.local.scoring else "error")
        axes.set_title(f"Each {self.unit}, both ways", loc="left", size=11, weight="bold")

    def draw_places(self, axes: Any) -> None:
        leak, values = self.leak, self.leak.values
        for k, (value, written) in enumerate(zip(values, _told_apart(*values), strict=True)):
            trials, colour = leak.trials(leak.results[k]), COLOURS["leaked" if k else "local"]
            axes.plot([trials.min(), trials.max()], [k, k], color=colour, linewidth=5, alpha=0.25)
            axes.plot(value, k, "o", color=colour)
            words = f"{leak.names[k]} leaked{' too' * (k > 1)}"
            for x, text, side in ((0, words, "left"), (1, written, "right")):
                label = axes.text(x, k - 0.25, text, ha=side, parse_math=False, in_layout=False)
                label.set(transform=axes.get_yaxis_transform(), color=colour)
        axes.spines["left"].set_visible(False)
        axes.locator_params(axis="x", nbins=5)
        axes.set(ylim=(len(values) - 0.6, -0.7), yticks=[])
        axes.set_xlabel(f"{self.measure}\ndot: mean; bar: lowest to highest {self.unit}")
        axes.set_title("One step after another", loc="left", size=11, weight="bold")


def _told_apart(*values: float) -> list[str]:
    """To three significant digits, or up to six where the first and last would read alike."""
    if not np.isfinite(values).all():
        return [str(value) for value in values]
    differ = (n for n in range(3, 7) if decimal(values[0], n) != decimal(values[-1], n))
    digits = next(differ, 3)
    return [decimal(value, digits) for value in values]


describe.register(MeasuredLeak, LeakReport)
