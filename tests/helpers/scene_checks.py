"""What must hold of any scene, checked without a browser."""

import re
from html import unescape
from itertools import pairwise

import numpy as np

from fold_lab.explore.drawing import SHAPES
from fold_lab.explore.following import Slots
from fold_lab.explore.lattice import point_at
from fold_lab.explore.phrases import at, words
from fold_lab.explore.views import Choice, Views


def chosen(stage, *settings, typed=()):
    return Views(stage.scene).scene(Choice(settings, typed))


def problem(stage, *settings, typed=()):
    return Views(stage.scene).entry(Choice(settings, typed)).get("problem")


def readout(scene, panel, label):
    return words(dict(scene.drawn[panel].readouts)[label], scene.start_index)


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
                assert 0 <= np.min(x) <= np.max(x) <= panel.width, mark
                assert 0 <= np.min(y) <= np.max(y) <= panel.height, mark


def filled_in(scene, index):
    """The text of the following working at a position, cell by cell."""
    here = scene.cases == scene.cases[index]
    example = scene.start_index if here[scene.start_index] else here.argmax()
    slots = Slots(here)
    html, values = slots.template(scene.sheet(point_at(scene.axes, example), slots.within))
    numbers = (f"<mn>{column[index]:.12f}</mn>" for column in values)
    return re.sub('<mn class="fl-slot"></mn>', lambda _: next(numbers), html)


def results(html):
    """The last number in each cell, where that is a decimal."""
    cells = re.findall("<td data.*?</td>", html)
    texts = [unescape(re.sub("<.*?>", "", cell)).replace("−", "-") for cell in cells]
    return [re.search(r"(?:[=≈]\s*)(-?\d+\.\d+)$", text) for text in texts]


def numbers(text):
    return [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?", text.replace("−", "-"))]


class Seen:
    """One panel at one position, as a reader has it: printed words, and marks beside axes."""

    def __init__(self, panel, index):
        self.title, self.role, self.marks = panel.title, panel.role, []
        self.says = {label: words(text, index) for label, text in panel.readouts}
        for mark in panel.marks:
            if at(mark.shown, index):
                seen = {name: at(value, index) for name, value in mark.attributes.items()}
                seen |= dict(zip("xy", (at(v, index) for v in mark.place or ()), strict=False))
                seen |= {"tag": mark.tag, "colour": mark.colour, "text": words(mark.text, index)}
                self.marks.append(seen)
        self.texts = [mark["text"] for mark in self.marks if mark["text"]]

    def __getitem__(self, label):
        return numbers(self.says[label])

    def find(self, kind, colour):
        """Marks of a tag, or dots of a shape."""
        alike = (m for m in self.marks if m["tag"] == kind or m.get("d", 0) == SHAPES.get(kind))
        return [mark for mark in alike if mark["colour"] == colour]

    def values(self, marks, along, key=None, axis=0):
        """Where the marks lie, by the axis's ticks and their labels alone."""
        across, axes = "y" if along == "x" else "x", {}
        for tick, label in pairwise(self.marks):
            if tick["tag"] == "line" and abs(tick[across + "1"] - tick[across + "2"]) == 4:
                pair = tick[along + "1"], *numbers(label["text"])
                axes.setdefault(tick[across + "1"], []).append(pair)
        (first, low), *_, (last, high) = list(axes.values())[axis]
        return [low + (m[key or along] - first) * (high - low) / (last - first) for m in marks]
