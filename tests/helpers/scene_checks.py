"""What must hold of any scene, checked without a browser."""

import re
from html import unescape

import numpy as np

from fold_lab.explore.drawing import WIDTH
from fold_lab.explore.following import Slots
from fold_lab.explore.lattice import point_at


def assert_inside(scene):
    for panel in scene.drawn:
        for mark in panel.marks:
            a = mark.attributes
            points = [mark.place[:2]] if mark.place else []
            points += [(a["x1"], a["y1"]), (a["x2"], a["y2"])] if mark.tag == "line" else []
            points += (
                [(a["x"] + a["width"], a["y"] + a["height"]), (a["x"], a["y"])]
                if mark.tag == "rect"
                else []
            )
            for x, y in points:
                assert 0 <= np.min(x) <= np.max(x) <= WIDTH, mark
                assert 0 <= np.min(y) <= np.max(y) <= panel.height, mark


def filled_in(scene, index):
    """The text of the following working at a position, cell by cell."""
    here = scene.cases == scene.cases[index]
    example = scene.start_index if here[scene.start_index] else here.argmax()
    slots = Slots(here)
    html, values = slots.template(scene.following(point_at(scene.axes, example), slots))
    numbers = (f"<mn>{column[index]:.12f}</mn>" for column in values)
    return re.sub('<mn class="fl-slot"></mn>', lambda _: next(numbers), html)


def results(html):
    """The last number in each cell, where that is a decimal."""
    cells = re.findall("<td data.*?</td>", html)
    texts = [unescape(re.sub("<.*?>", "", cell)).replace("−", "-") for cell in cells]
    return [re.search(r"(?:[=≈]\s*)(-?\d+\.\d+)$", text) for text in texts]
