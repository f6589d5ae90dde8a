import re

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.parsing.sympy_parser import parse_expr

import fold_lab as fl
from fold_lab._engine.working.maths import decimal, number
from fold_lab._engine.working.sheet import mathml

RIDGE = [fl.Standardize(), fl.Ridge(1, "mean")]


def test_the_headline_in_both_forms():
    text = repr(fl.working(fl.compare(RIDGE, fl.examples.ridge()), denominator=203))
    assert "(10 − 7)² = 3² = 9" in text
    assert "= (1764/203)² = (252/29)² = 63504/841 ≈ 75.5101" in text


def test_numbers_are_substituted_side_by_side():
    both = fl.compare([fl.Impute()], fl.examples.imputation())
    assert re.search(r"\(2 \+ 4\)/2 = 3 +\(2 \+ 4 \+ 100\)/3 = 106/3 ≈ 35.3333", repr(both))
    assert r"\frac{2 + 4 + 100}{3}" in both._repr_markdown_()
    assert "<mfrac>" in fl.working(both).html()


def value_of(text):
    """Sympy's reading of a formula that we printed."""
    text = re.sub(r"√(\d+)", r"sqrt(\1)", text).replace("√", "sqrt")
    text = re.sub(r"(\d)sqrt", r"\1*sqrt", text)
    return float(parse_expr(text.translate({ord("−"): "-", ord("×"): "*", ord("²"): "**2"})))


@settings(max_examples=15)
@given(
    st.lists(st.integers(-9, 9), min_size=12, max_size=12, unique=True),
    st.sampled_from(
        [
            [fl.Standardize(ddof=1), fl.PCA(1), fl.Ridge(2)],
            [fl.MinMax(), fl.Ridge(0.5, "mean")],
            [fl.BlockWeights({"A": [0, 1]}), fl.PCA(1), fl.Ridge(1, "mean")],
        ]
    ),
)
def test_every_printed_equation_is_true(values, steps):
    rows, y = [values[i : i + 2] for i in range(0, 8, 2)], values[8:]
    sheet = fl.working(fl.compare(steps, fl.Fold(rows[:3], rows[3:], y[:3], y[3:])))
    cells = [
        "".join(getattr(p, "text", p) for p in cell) for row in sheet.rows for cell in row.cells
    ]
    equations = [re.split(" [=≈] ", cell) for cell in cells if not re.search(r"[a-zȳ,\[]|^≈", cell)]
    assert len(equations) >= 6
    for *sides, last in filter(all, equations):
        for side in sides:
            assert value_of(side) == pytest.approx(value_of(last), rel=1e-3, abs=1e-3)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (1234567.8, "1234568"),
        (-1e-20, "−1e−20"),
        (sp.S(2) / 3, "0.666667"),
    ],
)
def test_decimals(value, text):
    assert decimal(value) == text


def test_a_long_closed_form_becomes_a_marked_decimal():
    shown = number(sp.sqrt(2 + sp.sqrt(7)))
    assert (shown.text, shown.rounded) == ("2.1554", True)


def test_a_users_text_stays_text():
    name = "<img src=x> | $a$ \\(b\\) *c*\n[d](e)"
    fold = fl.Fold({name: [1, 2], "b": [3, 5]}, {name: [4], "b": [sp.Symbol(r"\href{x}{y}$")]})
    sheet = fl.working(fl.compare([fl.BlockWeights({name: [name], "B": ["b"]})], fold))
    for written in (sheet.markdown(), fold._repr_markdown_()):
        assert not any(live in written for live in ("<img", "$a$", "\\(b", "*c*", "[d]", r"\href"))
    assert len({line.count("|") for line in sheet.markdown().splitlines()}) == 1
    assert "<img" not in sheet.html()


def test_a_large_offset_does_not_hide_the_spread():
    fold = fl.Fold([1000000.1, 1000000.2, 1000000.4], [1000000.9], exact=False)
    assert "(1000000.9 − 1000000.2333)" in repr(fl.run(fl.Standardize(), fold))


def test_a_batch_prints():
    x = np.random.default_rng(0).normal(size=(3, 12, 2))
    x[1, :, 1] = 1
    for step in (fl.Standardize(), fl.Standardize(constant="drop")):
        result = fl.cross_validate([step, fl.MinMax()], x, cv=3)
        assert "3 data sets" in repr(result)
        assert "constant" in repr(result.folds[0])


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(("offset", "unit"), [(1_700_000_000_000, 1), (1, 1e-7), (2006, 1)])
def test_equations_stay_true_when_values_share_their_leading_digits(offset, unit, exact):
    x = [round(offset + unit * k, 9) for k in (1, 2, 4, 9)]
    fold = fl.Fold(x[:3], x[3:], [1, 2, 5], [7], exact=exact)
    assert len(set(re.findall(r"[\d./]+", repr(fold).splitlines()[1]))) == 4
    for steps in (fl.Standardize(), fl.MinMax(), fl.PCA(1), fl.Ridge(0)):
        lines = repr(fl.run(steps, fold)).splitlines()
        (line,) = (line for line in lines if re.match("  (validation value|prediction)", line))
        formula, *_, result = re.split(" [=≈] ", line.split("   ")[-1])
        assert value_of(formula) == pytest.approx(value_of(result), rel=2e-3)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (lambda t: 2**t, "2^t"),
        (lambda t: sp.sqrt(3) * t**2 / 2, "√3·t²/2"),
        (lambda t: 1 / sp.sqrt(t + 1), "1/√(t + 1)"),
        (lambda t: (t - 1) ** -2, "1/(t − 1)²"),
        (lambda t: 2 * sp.sqrt(5) / t**3, "2√5/t^3"),
    ],
)
def test_formulas_with_symbols(value, text):
    assert text in repr(fl.Fold([value(sp.Symbol("t")), 4], [1]))


def test_a_minus_sign_is_not_spaced_as_a_subtraction():
    assert mathml("(-3, -2) - x = -1").count('<mo form="prefix">') == 3


def test_chosen_rows_can_be_folded_away():
    both = fl.compare([fl.Standardize(), fl.Ridge(1, "mean")], fl.examples.ridge())
    sheet = fl.working(both, 203, rows=["squared error"], folded="In <exact> form")
    assert sheet.markdown().startswith("<details><summary>In &#60;exact&#62; form</summary>\n\n|")
    assert "(1764/203)²" in sheet.text()
    assert "slope" not in sheet.text()
    with pytest.raises(ValueError, match="'squared error'"):
        fl.working(both, rows=["error"])
