"""Marks on a panel, in SVG's terms. Any coordinate may be an array: one value for each position."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .._engine.numbers.arithmetic import Array
from .phrases import Part, Reading, Text, Words, width_of
from .scales import LogScale, Scale, scale_over

__all__ = ["Array", "LogScale", "Panel", "Reading", "Scale", "Words", "scale_over"]

WIDTH, NARROW = 360, 280  # three narrow panels stand side by side with their words still legible
TOP = 58  # below the title
SHAPES = {
    "circle": "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
    "diamond": "M0-9L9 0L0 9L-9 0Z",
    "square": "M-8-8H8V8H-8Z",
    "cross": "M-6 0H6M0-6V6",
}
LABEL_SIZE = 13
DIRECTIONS = {"above": (0, -1), "below": (0, 1), "right": (1, 0), "left": (-1, 0)}


class SvgMark(NamedTuple):
    """`colour` is a role in the theme. `place` is x, y and a clockwise angle."""

    tag: str
    colour: str
    attributes: dict[str, Any]
    place: tuple[Any, Any, Any] | None = None
    text: Text = ()
    points: tuple[Array, Array] | None = None  # of a curve or an area, along the last axis
    shown: Any = True
    secret: bool = False


class Target(NamedTuple):
    """A quantity that can be guessed. Its guess is a line, from `start` to `end` across `scale`."""

    values: Any
    scale: Scale
    start: float
    end: float
    vertical: bool


class Footprint(NamedTuple):
    """The pixels that a mark covers: its centre, and half its width and height."""

    x: Any
    y: Any
    across: float
    up: float

    def meets(self, other: "Footprint") -> Any:
        beside = np.abs(self.x - other.x) >= self.across + other.across
        return ~(beside | (np.abs(self.y - other.y) >= self.up + other.up))


@dataclass
class Panel:
    """One picture, with its read-outs below `height`. Its role is local, leaked, each or ink."""

    role: str
    title: str
    subtitle: str
    height: float
    width: float = WIDTH
    marks: list[SvgMark] = field(default_factory=list)
    readouts: list[tuple[str, Text]] = field(default_factory=list)  # each with its label
    secret_readouts: list[str] = field(default_factory=list)
    targets: dict[str, Target] = field(default_factory=dict)
    grip: tuple[Any, Any] | None = None
    scales: tuple[Scale, ...] = ()
    taken: list[Footprint] = field(default_factory=list)

    def __post_init__(self) -> None:
        heading: dict[str, Any] = {"anchor": "start", "room": self.width - 12}
        self.text(8, 21, self.title, colour=self.role, size=18, bold=True, **heading)
        self.text(8, 41, self.subtitle, **heading)

    def line(self, x1: Any, y1: Any, x2: Any, y2: Any, colour: str = "line", **pen: Any) -> None:
        ends = {"x1": x1, "y1": y1, "x2": x2, "y2": y2}
        self.marks.append(SvgMark("line", colour, ends | _pen(**pen)))

    def curve(self, x: Array, y: Array, colour: str, **pen: Any) -> None:
        """The points lie along the last axis. A curve that moves has the positions before it."""
        self.marks.append(SvgMark("polyline", colour, _pen(**pen), points=(x, y)))

    def area(self, x: Array, y: Array, colour: str, fill: float = 0.12) -> None:
        """A shaded polygon, with its corners as the points of a curve."""
        self.marks.append(SvgMark("polygon", colour, _pen(0, fill=fill), points=(x, y)))

    def box(
        self, x1: Any, y1: Any, x2: Any, y2: Any, colour: str, fill: Any = 0.12, width: float = 0
    ) -> None:
        corner = {"x": np.minimum(x1, x2), "y": np.minimum(y1, y2)}
        size = {"width": np.abs(x2 - x1).clip(0.5), "height": np.abs(y2 - y1).clip(0.5)}
        self.marks.append(SvgMark("rect", colour, corner | size | _pen(width, fill=fill)))

    def ellipse(self, x: Any, y: Any, radii: tuple[Any, Any], angle: Any, colour: str) -> None:
        rx, ry = (np.maximum(radius, 0.5) for radius in radii)  # SVG would not draw a flat one
        shape = {"rx": rx, "ry": ry} | _pen(fill=0.12)
        self.marks.append(SvgMark("ellipse", colour, shape, (x, y, angle)))

    def dot(
        self, x: Any, y: Any, colour: str = "ink", shape: str = "circle", hollow: bool = False
    ) -> None:
        pen = _pen(2, fill=0) if hollow else _pen(1, fill=1)
        self.marks.append(SvgMark("path", colour, {"d": SHAPES[shape]} | pen, (x, y, 0)))
        self.taken.append(Footprint(x, y, 8, 8))

    def dots(self, x: Any, y: Any, *style: Any, **options: Any) -> None:
        """Several alike, along the last axis."""
        for across, up in np.moveaxis(np.array(np.broadcast_arrays(x, y)), -1, 0):
            self.dot(across, up, *style, **options)

    def text(
        self,
        x: Any,
        y: Any,
        *text: Part,
        colour: str = "muted",
        size: float = 13,
        bold: bool = False,
        anchor: str = "middle",
        room: float = np.inf,
    ) -> None:
        """Text that would be wider than `room` pixels is set smaller."""
        width, room = width_of(text, size, bold), min(room, self.width)
        if width > room:
            size, width = size * room / width, room
        font = {"font-size": size, "font-weight": 700 if bold else 400, "text-anchor": anchor}
        self.marks.append(SvgMark("text", colour, font | {"fill": "currentColor"}, (x, y, 0), text))
        centre = x + {"start": width / 2, "middle": 0, "end": -width / 2}[anchor]
        self.taken.append(Footprint(centre, y - size / 3, width / 2, size / 2))

    def label(
        self, x: Any, y: Any, *text: Part, colour: str = "ink", side: str = "above", gap: float = 11
    ) -> None:
        """Name the mark at (x, y). Call it last: the label keeps clear of the dots and the text so
        far, by moving to another side of its mark, and it hides where no side is free."""
        across, up = width_of(text, LABEL_SIZE) / 2, LABEL_SIZE / 2 + 1
        best_x, best_y, found = x, y, np.False_
        for dx, dy in (DIRECTIONS[name] for name in dict.fromkeys([side, *DIRECTIONS])):
            centre = np.clip(x + dx * (gap + across), across + 2, self.width - across - 2)
            spot = Footprint(centre, y + dy * (gap + up), across, up)
            free = (spot.y > TOP - 6) & (spot.y < self.height - up) & ~found
            for other in self.taken:
                free = free & ~spot.meets(other)
            best_x, best_y = np.where(free, spot.x, best_x), np.where(free, spot.y, best_y)
            found = found | free
        with self.only(found):
            self.text(best_x, best_y + LABEL_SIZE / 3, *text, colour=colour, size=LABEL_SIZE)
        self.marks[-1].attributes["class"] = "fl-label"

    def handle(self, x: Any, y: Any, *scales: Scale) -> None:
        """The dragged point, and the scale on which each of its axes is drawn."""
        halo = {"rx": 16, "ry": 16} | _pen(1, fill=0.15)
        self.marks.append(SvgMark("ellipse", "valid", halo, (x, y, 0)))
        self.dot(x, y, "valid", "diamond")
        self.taken.append(Footprint(x, y, 15, 15))
        self.grip, self.scales = (x, y), scales

    def slider(self, scale: Scale, values: Array, y: float, name: str) -> None:
        """A track for the dragged point, where it stands for a count and not for a row."""
        self.line(scale.start, y, scale.end, y, width=3)
        self.handle(scale(values), y, scale)
        self.label_handle(f"{name} ", Reading(values), side="below")

    def label_handle(self, *text: Part, side: str = "above") -> None:
        assert self.grip
        self.label(*self.grip, *text or ["held out: drag it"], colour="valid", side=side, gap=18)

    def target(
        self, name: str, values: Any, scale: Scale, start: float, end: float, vertical: bool = False
    ) -> None:
        """Offer these values to a `Place` question. `vertical` if the scale runs up the panel."""
        self.targets[name] = Target(values, scale, start, end, vertical)

    @contextmanager
    def only(self, where: Any) -> Iterator[None]:
        """What is drawn inside shows only at the positions where this is true."""
        first = len(self.marks)
        yield
        self.marks[first:] = [m._replace(shown=m.shown & where) for m in self.marks[first:]]

    @contextmanager
    def secret(self) -> Iterator[None]:
        """What is drawn inside would answer a question, so it is hidden along with the leak."""
        first, first_readout = len(self.marks), len(self.readouts)
        yield
        self.marks[first:] = [mark._replace(secret=True) for mark in self.marks[first:]]
        self.secret_readouts += [label for label, _ in self.readouts[first_readout:]]

    def readout(self, label: str, *text: Part, colour: str = "") -> None:
        self.height += 21
        y, needed = self.height - 8, width_of([label], 14) + width_of(text, 14, bold=True)
        size = 14 * min(1, (self.width - 26) / needed)
        self.text(8, y, label, size=size, anchor="start")
        colour = colour or self.role
        self.text(self.width - 8, y, *text, colour=colour, size=size, bold=True, anchor="end")
        self.readouts.append((label, text))

    def x_axis(self, scale: Scale, y: float, name: str = "", above: bool = False) -> None:
        side = -1 if above else 1
        self.line(scale.start, y, scale.end, y, width=1)
        longest = max((len(text) for _, text in scale.ticks(40)), default=0)
        for x, text in scale.ticks(max(40, 10 * longest + 10)):
            self.line(x, y, x, y + 4 * side, width=1)
            half = 4.3 * len(text)
            self.text(np.clip(x, half, self.width - half), y + 5 + 13 * side, text)
        if name:
            middle = (scale.start + scale.end) / 2
            room = 2 * min(middle, self.width - middle) - 16
            self.text(middle, y + 5 + 29 * side, name, room=room)

    def y_axis(self, scale: Scale, x: float, name: str) -> None:
        self.line(x, scale.start, x, scale.end, width=1)
        for y, text in scale.ticks(30):
            self.line(x, y, x - 4, y, width=1)
            self.text(x - 7, y + 4, text, anchor="end", room=0.85 * (x - 8))
        self.text(x + 6, scale.end - 4, name, anchor="start", room=self.width - x - 20)


def _pen(width: float = 1.5, dashed: bool = False, fill: Any = 0) -> dict[str, Any]:
    dashes = {"stroke-dasharray": "5 4"} if dashed else {}
    stroke = {"stroke": "currentColor", "stroke-width": width}
    return stroke | dashes | {"fill": "currentColor", "fill-opacity": fill}
