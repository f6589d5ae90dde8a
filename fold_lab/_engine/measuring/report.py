"""A measured leak, in plain words and as a picture."""

from typing import Any

import numpy as np

from ...show.colours import COLOURS
from ..working.maths import decimal

MAX_LINES = 100  # of pairs; more would be a solid block


def sentence(leak: Any) -> str:
    values = leak.values
    local, leaked = _told_apart(values[0], values[-1])
    if np.allclose(values, values[0], rtol=1e-9, atol=0):
        return f"The {leak.measure} is {local} wherever the split comes, on these folds."
    flatters = (leak.difference < 0) == (leak.local.scores is None)
    effect = f"makes the procedure look {'better' if flatters else 'worse'}"
    if np.isclose(values[0], values[-1], rtol=1e-9, atol=0):
        effect = "has effects that cancel"
    largest = int(np.abs(np.diff(values)).argmax()) + 1
    blame = f"Step {largest}, {leak.names[largest]}, moves it most. " if len(values) > 2 else ""
    return (
        f"Preprocessing before the split {effect}: the {leak.measure} goes from {local} "
        f"(fold-local) to {leaked} (leaked), a difference of {decimal(leak.difference, 3)}. "
        f"{blame}{_beside_the_spread(leak)}"
    )


def _beside_the_spread(leak: Any) -> str:
    local, leaked = leak.trials[0], leak.trials[-1]
    if len(local) == 1:
        return "With one fold, there is no spread to set that beside."
    runs = ", and ".join(
        "from {} to {} between {}s".format(*_told_apart(values.min(), values.max()), unit)
        for unit, values in {"fold": leak.by_fold[0], leak.unit: local}.items()
    )
    spread = (
        f"For scale, the fold-local {leak.measure} runs {runs}; that is a spread, not a "
        "confidence interval."
    )
    if not leak.is_paired:
        return f"A sampler changes the rows, so the leaked folds are other folds. {spread}"
    moved = (leaked - local) * np.sign(leak.difference) > 1e-9 * np.abs(local)
    return f"The leak has that sign in {moved.sum()} of {len(local)} {leak.unit}s. {spread}"


def figure(leak: Any) -> Any:
    """Narrow, with one chart above the other, so that it can be read on a phone."""
    from matplotlib.figure import Figure

    heights = [1.6, 0.45 * len(leak.results)]
    whole = Figure(figsize=(4, 1.5 + sum(heights)), layout="constrained")
    pairs, places = whole.subplots(2, height_ratios=heights, gridspec_kw={"hspace": 0.08})
    _draw_pairs(pairs, leak)
    _draw_places(places, leak)
    return whole


def _draw_pairs(axes: Any, leak: Any) -> None:
    sides = {"local": leak.trials[0], "leaked": leak.trials[-1]}
    if leak.is_paired:
        every = len(sides["local"]) // MAX_LINES + 1
        axes.plot([side[::every] for side in sides.values()], color=COLOURS["line"], linewidth=0.8)
    for x, (colour, values) in enumerate(sides.items()):
        axes.plot(np.full(len(values), x), values, "o", color=COLOURS[colour], alpha=0.7)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xticks([0, 1], ["fold-local", "leaked"])
    axes.set(xlim=(-0.4, 1.4), ylabel="score" if leak.local.scoring else "error")
    axes.set_title(f"Each {leak.unit}, both ways", loc="left", size=11, weight="bold")


def _draw_places(axes: Any, leak: Any) -> None:
    for k, written in enumerate(_told_apart(*leak.values)):
        trials, colour = leak.trials[k], COLOURS["leaked" if k else "local"]
        axes.plot([trials.min(), trials.max()], [k, k], color=colour, linewidth=5, alpha=0.25)
        axes.plot(leak.values[k], k, "o", color=colour)
        words = f"{leak.names[k]} leaked{' too' * (k > 1)}"
        for x, text, side in ((0, words, "left"), (1, written, "right")):
            label = axes.text(x, k - 0.25, text, ha=side, parse_math=False, in_layout=False)
            label.set(transform=axes.get_yaxis_transform(), color=colour)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.locator_params(axis="x", nbins=5)
    axes.set(ylim=(len(leak.values) - 0.6, -0.7), yticks=[])
    axes.set_xlabel(f"{leak.measure}\ndot: mean; bar: lowest to highest {leak.unit}")
    axes.set_title("One step after another", loc="left", size=11, weight="bold")


def _told_apart(*values: float) -> list[str]:
    """To three significant digits, or up to six where the first and last would read alike."""
    if not np.isfinite(values).all():
        return [str(value) for value in values]
    differ = (n for n in range(3, 7) if decimal(values[0], n) != decimal(values[-1], n))
    digits = next(differ, 3)
    return [decimal(value, digits) for value in values]
