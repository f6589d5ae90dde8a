"""A learner changes a lesson's data and runs all the cells. Each later one must follow."""

import re

import matplotlib.pyplot as plt
import pytest
from cells import run_cell
from lesson_text import cells

# The lesson, what is retyped in it, and what its cells must then show.
EDITS = {
    "a named column and other values": (
        "01",
        {"[2, 4, None], valid=[100, None]": '{"claim": [1, 5, None, 6]}, valid={"claim": [8]}'},
        ["(t + 12)/4", "leaked:     [1. 5. 5. 6.]"],
    ),
    "two held-out rows": (
        "03",
        {" valid=[10]": " valid=[10, 4]", "y_valid=[10]": "y_valid=[10, 4]"},
        ["mean squared error", "((10 − 7)² + (4 − 3)²)/2 = 5"],
    ),
    "no penalty": ("03", {"penalty = 1": "penalty = 0"}, ["(10 − 10)² = 0² = 0", "Reals"]),
    "training points further apart": (
        "04",
        {"[[-1, 0], [1, 0]]": "[[-2, 0], [2, 0]]"},
        ["{-2*sqrt(3), 2*sqrt(3)}"],
    ),
    "a renamed predictor, and one more": (
        "05",
        {'"power":': '"doors": [2, 4, 4, 2, 5, 3], "engine":'},
        ["predicted repair cost"],
    ),
}


def run_edited(number, edits):
    sources = [cell.source for cell in cells(number, "code") if "practice." not in cell.source]
    for old, new in edits.items():
        (first, *_) = (k for k, source in enumerate(sources) if old in source)
        sources[first] = sources[first].replace(old, new, 1)
    names = {}
    for source in sources:
        print(run_cell(source, names))


@pytest.mark.parametrize(("number", "edits", "expected"), EDITS.values(), ids=EDITS)
def test_every_later_cell_follows(number, edits, expected, capsys, monkeypatch):
    monkeypatch.setattr(plt, "show", plt.close)
    run_edited(number, edits)
    printed = capsys.readouterr().out
    assert [text for text in expected if text not in printed] == []


@pytest.mark.parametrize("number", ["01", "02", "03", "04", "05", "10"])
def test_the_pictures_take_the_lessons_own_data(number):
    pictures = [cell.source for cell in cells(number, "code") if "explore." in cell.source]
    assert all(re.search(r"explore\.\w+\([a-zX]\w*[,)]", source) for source in pictures)
    assert any(".ask(" in source for source in pictures)
