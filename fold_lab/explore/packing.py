"""A scene as the table that the stage looks marks up in: one column for each thing that moves."""

import base64
import gzip
import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .._engine.numbers.arithmetic import Array
from .drawing import Panel, SvgMark
from .following import Slots
from .lattice import Axis, Position, index_of, point_at
from .phrases import Part, Reading, Words, rounded
from .scene import Scene

View = dict[str, Any]
SIXTEENTHS = 16  # of a pixel: finer than a projector shows
MAX_CASES = 16


class _Packer:
    def __init__(self) -> None:
        self.columns: dict[tuple[float, bytes], int] = {}

    def column(self, values: Array, per: float = 1) -> Any:
        """A plain number if it never changes, and otherwise a reference to a column. The values
        are whole numbers of 1/per; or `per` is 0, and they are any floats."""
        if not np.isfinite(values).all():
            raise ValueError("These numbers are too extreme to draw. Use less extreme ones.")
        if (values == values.flat[0]).all():
            return float(values.flat[0])
        data = _compressible(np.round(values * per)) if per else values.astype("<f8").tobytes()
        return {"column": self.columns.setdefault((per, data), len(self.columns))}

    def pixels(self, value: Any) -> Any:
        if isinstance(value, str):
            return value
        if getattr(value, "ndim", 0) == 0:
            return round(float(value), 2)
        return self.column(np.round(value * SIXTEENTHS) / SIXTEENTHS, SIXTEENTHS)

    def points(self, x: Array, y: Array) -> list[Any]:
        """x and y by turns."""
        x, y = np.broadcast_arrays(x, y)
        if x.ndim == 1:  # a curve that stays still
            return np.column_stack([x, y]).round(2).ravel().tolist()
        return [self.pixels(along[..., k]) for k in range(x.shape[-1]) for along in (x, y)]

    def text(self, part: Part) -> Any:
        if isinstance(part, Words):
            picks = self.column(np.asarray(part.picks, float))
            return {"pick": picks, "of": [*part.phrases]}
        if isinstance(part, Reading):
            values = rounded(part)
            return {"number": self.column(values, _last_place(values))}
        return part

    def mark(self, mark: SvgMark) -> View:
        packed = {
            "tag": mark.tag,
            "colour": mark.colour,
            "attributes": {name: self.pixels(value) for name, value in mark.attributes.items()},
            "place": mark.place and [self.pixels(value) for value in mark.place],
            "points": mark.points and self.points(*mark.points),
            "text": [self.text(part) for part in mark.text],
            "hidden": self.pixels(np.logical_not(mark.shown).astype(float)),
            "secret": mark.secret,
        }
        return {name: value for name, value in packed.items() if value}

    def panel(self, panel: Panel, axes: Sequence[Axis]) -> View:
        readouts = [
            {
                "label": label,
                "text": [self.text(part) for part in text],
                "secret": label in panel.secret_readouts,
            }
            for label, text in panel.readouts
        ]
        scales = zip(panel.scales, axes, strict=False)
        return {
            "role": panel.role,
            "title": panel.title,
            "subtitle": panel.subtitle,
            "size": [panel.width, panel.height + 4],
            "marks": [self.mark(mark) for mark in panel.marks],
            "readouts": readouts,
            "grip": panel.grip and [self.pixels(value) for value in panel.grip],
            "pixels": [scale(axis.floats).round(2).tolist() for scale, axis in scales],
        }

    def following(self, scene: Scene) -> View | None:
        """A template of the working for each case, and the case of each position."""
        if not scene.axes:
            return None
        names, cases = np.unique(scene.cases, return_inverse=True)
        if len(names) > MAX_CASES:
            return None
        templates, start = [], index_of(scene.axes, scene.start)
        for case in range(len(names)):
            here = cases == case
            slots, example = Slots(here), start if here[start] else int(here.argmax())
            try:
                sheet = scene.sheet(point_at(scene.axes, example), slots.within)
            except TypeError:  # sympy's, where the working compares or sorts a moving number
                return None
            if sheet is None:
                return None
            html, values = slots.template(sheet)
            templates.append({"html": html, "slots": [self.text(Reading(v)) for v in values]})
        return {"case": self.column(cases.astype(float)), "templates": templates}


def _last_place(values: Array) -> float:
    """The power of ten that makes all these decimals whole and of four bytes, or 0 if none does."""
    for decimals in range(16):
        scaled = values * 10.0**decimals
        if np.abs(scaled).max() < 2**31 and (np.round(scaled) / 10.0**decimals == values).all():
            return 10.0**decimals
    return 0


def _compressible(whole: Array) -> bytes:
    """Along a smooth curve the changes in the changes are small, so their high bytes repeat."""
    changes = np.diff(whole.astype(np.int64), n=2, prepend=[0, 0]).astype("<i4")
    return changes.view(np.uint8).reshape(-1, 4).T.tobytes()


def view_of(scene: Scene, stops: Iterable[Position] = ()) -> View:
    """Exact working is included for the scene's own points, and for these stops."""
    packer, point = _Packer(), scene.point or scene.start
    worked = {scene.start, point, *scene.extra_points, *stops}
    sheets = {index_of(scene.axes, stop): scene.working(stop) for stop in worked}
    axes = [
        {
            "name": axis.name,
            "labels": axis.labels,
            "sticky": [axis.values.index(extra[k]) for extra in scene.extra_points],
            "named": bool(axis.names),
        }
        for k, axis in enumerate(scene.axes)
    ]
    return {
        "axes": axes,
        "sweep": scene.sweep_axis,
        "index": scene.start_index,
        "settings": [control.label_in(scene) for control in scene.controls],
        "panels": [packer.panel(panel, scene.axes) for panel in scene.drawn],
        "exact": {index: sheet.html() for index, sheet in sorted(sheets.items()) if sheet},
        "following": packer.following(scene),
        "columns": [{"per": per, "data": data} for per, data in packer.columns],
    }


def packed(view: View) -> str:
    """A line of JSON and then the columns' bytes, compressed, as text that a notebook can keep."""
    columns = [{"per": c["per"], "length": len(c["data"])} for c in view["columns"]]
    line = json.dumps(view | {"columns": columns}, separators=(",", ":")) + "\n"
    whole = b"".join([line.encode(), *(column["data"] for column in view["columns"])])
    return base64.b64encode(gzip.compress(whole, 4, mtime=0)).decode()
