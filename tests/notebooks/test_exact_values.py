"""Lessons 01, 03 and 04 show their exact results, in a form that nbval compares."""

import pytest
from lesson_text import NOTEBOOKS, OPTIONAL, cells

EXACT = [
    ("01", "(2 + 4)/2 = 3"),
    ("01", "= 106/3"),
    ("01", "= (t + 6)/3"),
    ("03", "3² = 9"),
    ("03", "= (1764/203)²"),
    ("03", "= (252/31)²"),
    ("03", "= 2·(t² − 2·t + 4)/9"),
    ("03", "Eq((2*t + 1)/3, (t**2 + 7*t + 4)/(t**2 - 2*t + 13))"),
    ("03", "{1, 1 - sqrt(6)/2, 1 + sqrt(6)/2}"),
    ("04", "loadings of PC1 (1, 0) (0, 1)"),
    ("04", "(3 − 0) × 0 = 0 (0 − 0) × 0 + (3 − 1) × 1 = 2"),
    ("04", "Matrix([ [2/3, 0], [ 0, 2*h**2/9]])"),
    ("04", "{-sqrt(3), sqrt(3)}"),
]


def typeset(cell):
    """Each typeset output of a cell, as (plain text, markup)."""
    forms = [output.get("data", {}) for output in cell.get("outputs", [])]
    return [
        (" ".join(form["text/plain"].split()), markup)
        for form in forms
        if (markup := form.get("text/markdown") or form.get("text/latex"))
    ]


@pytest.mark.parametrize(("number", "value"), EXACT)
def test_an_exact_value_is_a_typeset_output(number, value):
    assert any(value in text for cell in cells(number, "code") for text, _ in typeset(cell))


def test_sympy_differentiates_both_fills():
    derivatives = [cell for cell in cells("01", "code") if ".diff(t)" in cell.source]
    assert [text for cell in derivatives for text, _ in typeset(cell)] == ["0", "1/3"]


@pytest.mark.parametrize("number", ["01", "04"])
def test_no_open_result_gives_the_guess_away(number):
    for cell in NOTEBOOKS[number].cells:
        if cell.source.startswith(OPTIONAL):
            break
        if "practice." not in cell.source:
            assert all(markup.startswith("<details>") for _, markup in typeset(cell))
