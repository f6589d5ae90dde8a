"""A scene at one position, without a browser: as words, as SVG, and as a matplotlib picture."""

import io
from base64 import b64encode
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

import numpy as np

from ..show.colours import COLOURS
from .drawing import SHAPES, Panel, SvgMark
from .phrases import at, words

MARKERS = {"circle": ("o", 12), "diamond": ("D", 12.7), "square": ("s", 16), "cross": ("+", 12)}
CAPTION = "A still picture. Run its cell to get one that moves."


def summary(panels: list[Panel], index: int) -> str:
    return "\n".join(
        f"{panel.title}: " + "; ".join(f"{name} {words(t, index)}" for name, t in panel.readouts)
        for panel in panels
    )


def svg(panel: Panel, index: int = 0, colours: Mapping[str, str] = COLOURS) -> str:
    """The panel's marks as SVG elements. With no `colours`, they take that of the text around."""
    elements = []
    for mark in _shown(panel, index):
        a = mark.attributes | ({"color": colours[mark.colour]} if colours else {})
        if mark.place:
            a["transform"] = "translate({:.1f} {:.1f}) rotate({:.0f})".format(*mark.place)
        if mark.points:
            a["points"] = " ".join(map("{:.1f},{:.1f}".format, *mark.points))
        a |= {name: f"{value:.4g}" for name, value in a.items() if isinstance(value, float)}
        written = " ".join(f'{name}="{value}"' for name, value in a.items())
        elements.append(f"<{mark.tag} {written}>{escape(words(mark.text, index))}</{mark.tag}>")
    return "".join(elements)


def image(panel: Panel, index: int) -> str:
    """An <img>, which a viewer shows even where it strips scripts, styles and SVG elements."""
    size = f'width="{panel.width}" height="{panel.height + 4}"'
    whole = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
        f'<rect {size} fill="white"/>{svg(panel, index)}</svg>'
    )
    source = f"data:image/svg+xml;base64,{b64encode(whole.encode()).decode()}"
    return f'<img src="{source}" alt="{escape(summary([panel], index))}">'


def _shown(panel: Panel, index: int) -> Iterator[SvgMark]:
    """The marks that show at one position, each with its values there."""
    for mark in panel.marks:
        if at(mark.shown, index):
            here: dict[str, Any] = {
                "attributes": {name: at(value, index) for name, value in mark.attributes.items()},
                "place": mark.place and [at(value, index) for value in mark.place],
                "points": mark.points and [v[index] if v.ndim > 1 else v for v in mark.points],
            }
            yield mark._replace(**here)


def picture(panels: list[Panel], index: int) -> bytes:
    """A PNG of the panels side by side."""
    from matplotlib.figure import Figure

    gap, across, height = 16, panels[0].width, max(panel.height for panel in panels) + 30
    width = len(panels) * (across + gap) - gap
    figure = Figure(figsize=(width / 72, height / 72))  # so that a point is a pixel of the panel
    for k, panel in enumerate(panels):
        axes = figure.add_axes((k * (across + gap) / width, 0, across / width, 1))
        axes.set(xlim=(0, across), ylim=(height, 0))
        axes.set_axis_off()
        for order, mark in enumerate(_shown(panel, index)):
            _draw(axes, mark, index).set_zorder(order)
    figure.text(0.5, 6 / height, CAPTION, ha="center", size=13, style="italic", c=COLOURS["muted"])
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=90, metadata={"Software": None})
    return file.getvalue()


def _draw(axes: Any, mark: SvgMark, index: int) -> Any:
    from matplotlib.colors import to_rgba
    from matplotlib.patches import Ellipse, Polygon, Rectangle

    a, (x, y, angle), colour = mark.attributes, mark.place or (0, 0, 0), COLOURS[mark.colour]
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
    points = np.column_stack(mark.points or ([a["x1"], a["x2"]], [a["y1"], a["y2"]]))
    if mark.tag == "polygon":
        return axes.add_patch(Polygon(points, fc=fill, lw=0))
    dashes = (0, (5 / width, 4 / width)) if "stroke-dasharray" in a else "-"
    return axes.plot(*points.T, color=colour, lw=width, ls=dashes, solid_capstyle="butt")[0]
