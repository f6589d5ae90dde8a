"""A scene at one position, without a browser: as a matplotlib picture, and as words."""

import io
import re
from typing import Any

import numpy as np

from ..show.assets import STATIC
from ..show.maths import decimal
from .drawing import SHAPES, WIDTH, Mark, Panel, Reading, Text, Words
from .packing import rounded

LIGHT_THEME = (STATIC / "theme.css").read_text(encoding="utf-8").partition("}")[0]
COLOURS = dict(re.findall(r"--(\w+): (#\w+)", LIGHT_THEME))
MARKERS = {"circle": ("o", 12), "diamond": ("D", 12.7), "square": ("s", 16), "cross": ("+", 12)}


def at(value: Any, index: int) -> Any:
    return value[index] if np.ndim(value) else value


def words(text: Text, index: int) -> str:
    def one(part: str | Reading | Words) -> str:
        if isinstance(part, Reading):
            return decimal(at(rounded(part), index), 15)
        return part.phrases[int(at(part.picks, index))] if isinstance(part, Words) else part

    return "".join(map(one, text))


def summary(panels: list[Panel], index: int) -> str:
    return "\n".join(
        f"{panel.title}: " + "; ".join(f"{name} {words(t, index)}" for name, t in panel.readouts)
        for panel in panels
    )


def picture(panels: list[Panel], index: int) -> bytes:
    """A PNG of the panels side by side."""
    from matplotlib.figure import Figure

    gap, height = 16, max(panel.height for panel in panels) + 8
    width = len(panels) * (WIDTH + gap) - gap
    figure = Figure(figsize=(width / 72, height / 72))  # so that a point is a pixel of the panel
    for k, panel in enumerate(panels):
        axes = figure.add_axes((k * (WIDTH + gap) / width, 0, WIDTH / width, 1))
        axes.set(xlim=(0, WIDTH), ylim=(height, 0))
        axes.set_axis_off()
        for order, mark in enumerate(panel.marks):
            _draw(axes, mark, index).set_zorder(order)
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=90, metadata={"Software": None})
    return file.getvalue()


def _draw(axes: Any, mark: Mark, index: int) -> Any:
    from matplotlib.colors import to_rgba
    from matplotlib.patches import Ellipse, Rectangle

    a = {name: at(value, index) for name, value in mark.attributes.items()}
    x, y, angle = (at(value, index) for value in mark.place or (0, 0, 0))
    colour = COLOURS[mark.colour]
    if mark.tag == "text":
        side = {"start": "left", "middle": "center", "end": "right"}[a["text-anchor"]]
        font = {"size": a["font-size"], "weight": a["font-weight"], "color": colour}
        return axes.text(x, y, words(mark.text, index), ha=side, parse_math=False, **font)
    width, fill = a["stroke-width"], to_rgba(colour, a["fill-opacity"])
    if mark.tag == "path":
        marker, size = next(MARKERS[name] for name, d in SHAPES.items() if d == a["d"])
        return axes.plot(x, y, marker, ms=size, mec=colour, mfc=fill, mew=width)[0]
    if mark.tag == "rect":
        box = Rectangle((a["x"], a["y"]), a["width"], a["height"], fc=fill, ec=colour, lw=width)
        return axes.add_patch(box)
    if mark.tag == "ellipse":
        oval = Ellipse((x, y), 2 * a["rx"], 2 * a["ry"], angle=angle, fc=fill, ec=colour, lw=width)
        return axes.add_patch(oval)
    if mark.tag == "line":
        points = np.array([[a["x1"], a["y1"]], [a["x2"], a["y2"]]])
    else:
        points = np.array([pair.split(",") for pair in a["points"].split()], dtype=float)
    dashes = (0, (5 / width, 4 / width)) if a["stroke-dasharray"] else "-"
    return axes.plot(*points.T, color=colour, lw=width, ls=dashes, solid_capstyle="butt")[0]
