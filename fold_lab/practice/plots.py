"""The small line plots that questions show, as inline SVG in the page's own colours."""

import base64
import html
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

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
        return f'<svg class="fl-plot" {attributes} {size}>{self._drawn()}</svg>'

    def _drawn(self) -> str:
        from ..explore.drawing import Panel, Scale  # the explorers are slow to import
        from ..explore.still import svg

        def scale_of(axis: Axis, pixels: tuple[int, int]) -> Scale:
            class Ticked(Scale):
                def ticks(self, apart: float) -> list[tuple[float, str]]:
                    return [(self(value), label) for value, label in axis.ticks.items()]

            return Ticked(min(axis.ticks), max(axis.ticks), *pixels)

        panel = Panel("ink", "", "", HEIGHT)
        across, up = scale_of(self.x, ACROSS), scale_of(self.y, UP)
        for y in self.y.ticks:
            panel.line(ACROSS[0] - 10, up(y), ACROSS[1], up(y))
        for x in () if self.curves[0].dots else self.x.ticks:  # a dot stands over its own tick
            panel.line(across(x), UP[0], across(x), UP[1])
        for grid_line in panel.marks:
            grid_line.attributes["opacity"] = 0.15
        panel.x_axis(across, UP[0], self.x.title)
        panel.y_axis(up, ACROSS[0] - 10, self.y.title)
        for curve, dashes in zip(self.curves, cycle(DASHES)):
            xs, ys = np.transpose(curve.points)
            panel.curve(across(xs), up(ys), "ink", width=2)
            panel.marks[-1].attributes["stroke-dasharray"] = dashes
            panel.text(across(xs[-1]) + 16, up(ys[-1]) + 4, curve.label)
            for x, y in curve.points if curve.dots else ():
                panel.dot(across(x), up(y))
            for x, y, bar in zip(across(xs), ys, curve.bars, strict=False):
                with_caps = x + np.array([-4, 4, 0, 0, -4, 4])
                panel.curve(with_caps, up(y + np.repeat([-bar, bar], 3)), "ink")
        return svg(panel, colours={})
