"""The small line plots that questions show, as inline SVG in the page's own colours."""

import base64
import html
from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from ..explore.drawing import SvgMark

WIDTH, HEIGHT = 330, 250
ACROSS, UP = (52, 296), (208, 24)  # in pixels
DASHES = ("none", "7 3", "2 3", "10 3 2 3", "14 5")


class Axis(NamedTuple):
    """`ticks` maps a position to its label. The axis runs from the first to the last."""

    title: str
    ticks: dict[float, str]


class Curve(NamedTuple):
    """`label` stands at the right-hand end. `bars` reach that far above and below each point."""

    points: Sequence[tuple[float, float]]
    label: str = ""
    dots: bool = False
    bars: Sequence[float] = ()


class Plot(NamedTuple):
    """`description` is the text alternative, and must be enough to answer the question from."""

    x: Axis
    y: Axis
    curves: Sequence[Curve]
    description: str

    def text(self) -> str:
        return f"Plot: {self.description}"

    def html(self) -> str:
        return self._svg(f'role="img" aria-label="{html.escape(self.description)}"')

    def markdown(self) -> str:
        """Markdown drops inline SVG. An image cannot see the theme, so it brings white paper."""
        svg = self._svg('xmlns="http://www.w3.org/2000/svg" style="background:#fff"')
        data = base64.b64encode(svg.encode()).decode()
        return f'<img alt="{html.escape(self.description)}" src="data:image/svg+xml;base64,{data}">'

    def _svg(self, attributes: str) -> str:
        size = f'viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" font-family="sans-serif"'
        return f'<svg class="fl-plot" {attributes} {size}>{"".join(map(_tag, self._marks()))}</svg>'

    def _marks(self) -> list["SvgMark"]:
        from ..explore.drawing import Panel, Scale  # the explorers are slow to import

        def scale_of(axis: Axis, pixels: tuple[int, int]) -> Scale:
            class Ticked(Scale):
                def ticks(self, apart: float) -> list[tuple[float, str]]:
                    return [(self(value), label) for value, label in axis.ticks.items()]

            return Ticked(min(axis.ticks), max(axis.ticks), *pixels)

        panel, across, up = (
            Panel("ink", "", "", HEIGHT),
            scale_of(self.x, ACROSS),
            scale_of(self.y, UP),
        )
        panel.x_axis(across, UP[0], self.x.title)
        panel.y_axis(up, ACROSS[0] - 10, self.y.title)
        for x in self.x.ticks:
            panel.line(across(x), UP[0], across(x), UP[1], width=0.2)
        for y in self.y.ticks:
            panel.line(ACROSS[0] - 10, up(y), ACROSS[1], up(y), width=0.2)
        for curve, dashes in zip(self.curves, cycle(DASHES)):
            xs, ys = np.transpose(curve.points)
            panel.curve(across(xs), up(ys), "ink", width=2)
            panel.marks[-1].attributes["stroke-dasharray"] = dashes
            panel.text(across(xs[-1]) + 16, up(ys[-1]) + 4, curve.label)
            for x, y in curve.points if curve.dots else ():
                panel.dot(across(x), up(y))
            for x, y, bar in zip(across(xs), ys, curve.bars, strict=False):
                panel.line(x, up(y - bar), x, up(y + bar))
        return [mark for mark in panel.marks if mark.tag != "text" or any(mark.text)]


def _tag(mark: "SvgMark") -> str:
    attributes = dict(mark.attributes)
    if mark.place:
        attributes["transform"] = "translate({:.0f} {:.0f})".format(*mark.place)
    if mark.points:
        attributes["points"] = " ".join(map("{:.0f},{:.0f}".format, *mark.points))
    written = (
        f'{k}="{v:.4g}"' if isinstance(v, float) else f'{k}="{v}"' for k, v in attributes.items()
    )
    words = html.escape("".join(map(str, mark.text)))
    return f"<{mark.tag} {' '.join(written)}>{words}</{mark.tag}>"
