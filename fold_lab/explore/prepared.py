"""A scene worked out ahead for a page with no kernel: a few settings, and a few exact positions."""

import base64
from collections.abc import Iterator
from itertools import product
from typing import Any

from .lattice import Point, index_of
from .packing import option_label, view_of
from .scene import Control, Scene


def prepared(scene: Scene) -> dict[str, Any]:
    """One view for each combination of settings, found by their labels joined with "|"."""
    options = {control.name: _options(control, scene) for control in scene.controls}
    views = {}
    for labels in product(*options.values()):
        settings = {name: options[name][text] for name, text in zip(options, labels, strict=True)}
        try:
            views["|".join(labels)] = _view(scene.changed(**settings), options)
        except ValueError as error:
            views["|".join(labels)] = {"problem": str(error)}
    return {"opening": [option_label(control, scene) for control in scene.controls], "views": views}


def _options(control: Control, scene: Scene) -> dict[str, Any]:
    current = option_label(control, scene)
    offered = {current, *(control.on_pages or control.options)}
    options = dict(control.options) | {current: getattr(scene, control.name)}
    return {text: value for text, value in options.items() if text in offered}


def _view(scene: Scene, options: dict[str, dict[str, Any]]) -> dict[str, Any]:
    view = view_of(scene)
    for control in view["controls"]:
        control["options"] = list(options[control["name"]])
        control["kind"] = control["kind"].replace("typed", "choice")
    for column in view["columns"]:
        column["data"] = base64.b64encode(column["data"]).decode()
    sheets = {index_of(scene.axes, point): scene.working(point) for point in _stops(scene)}
    return view | {"workings": {index: sheet.html() for index, sheet in sheets.items() if sheet}}


def _stops(scene: Scene) -> Iterator[Point]:
    """The worked example, and round values along the axis that Play sweeps."""
    start, k = scene.start, scene.sweep_axis
    yield from (start, scene.point or start, *scene.extra_points)
    if scene.axes:
        yield from ((*start[:k], stop, *start[k + 1 :]) for stop in scene.axes[k].stops)
