import math

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from fold_lab.reading import read_number

R = sp.Rational
READINGS = {
    "106/3": R(106, 3),
    "35.333": R(35333, 1000),
    "35 1/3": R(106, 3),
    "-35 1/3": R(-106, 3),
    "35⅓": R(106, 3),
    "−½": R(-1, 2),
    "1,234.5": R(2469, 2),
    "1,234,567": 1234567,
    "1 000/3": R(1000, 3),
    "1 250 / 3": R(1250, 3),
    "1\u202f056.3": R(10563, 10),
    "12 000 000": 12_000_000,
    "62%": R(31, 50),
    " 62 % ": R(31, 50),
    "10/sqrt(56)": 10 / sp.sqrt(56),
    "10 / SQRT 56": 10 / sp.sqrt(56),
    "10/√56": 10 / sp.sqrt(56),
    "2√10/5": 2 * sp.sqrt(10) / 5,
    "(1764/203)^2": R(63504, 841),
    "(1764/203)²": R(63504, 841),
    "2**-1": R(1, 2),
    "10⁻²": R(1, 100),
    "3^0.5": sp.sqrt(3),
    "2^3^2": 512,
    "-2^2": -4,
    "8/2/2": 2,
    "7 - 2 - 1": 4,
    "2 − −3 × 4": 14,
    "3(1 + 2)": 9,
    "1.5E-3": R(3, 2000),
    ".5": R(1, 2),
    "5.": 5,
    "007": 7,
    "z = 5": 5,
    "≈ 1.5": R(3, 2),
    "\u00a01２\t": 12,
    "√(3+2√2)-1-√2": 0,
}
REFUSALS = {
    "": "empty",
    "  ": "empty",
    "35,333": "ambiguous.*35333 or 35.333",
    "0,333": "point for decimals",
    "1,23,4": "point for decimals",
    "9^9^9^9": "too large",
    "((9^30)^30)^30": "too many digits",
    "1e999999999": "too large",
    "1e-999999999": "too small",
    "(" * 50 + "1" + ")" * 50: "deep",
    "(" * 100_000: "too long",
    "√" * 50 + "2": "roots and powers",
    "1/0": "divides by zero",
    "1 1/0": "divides by zero",
    "0^-1": "divides by zero",
    "1/(√(3+2√2)-1-√2)": "divides by zero",
    "√(1-√2)": "negative",
    "2^√2": "whole number or a half",
    "1/2√3": "Add brackets",
    "1 23": "sign is missing",
    "1 2345": "sign is missing",
    "1 250/500": "ambiguous.*1250/500 or 1 . 250/500",
    "1 3/2": "not a mixed number",
    "1.2.3": "sign is missing",
    "(1": "left open",
    "1)": "out of place",
    "1+": "stops short",
    "nan": "cannot be read",
    "print(1)": "cannot be read",
}


@pytest.mark.parametrize("text", READINGS)
def test_reads_what_people_type(text):
    number = read_number(text)
    assert isinstance(number, sp.Expr) and number == READINGS[text]


@pytest.mark.parametrize("text", REFUSALS, ids=lambda text: text[:20])
def test_refuses_and_says_why(text):
    with pytest.raises(ValueError, match=REFUSALS[text]):
        read_number(text)


PIECES = [*"0123456789+-*/^()√%,. e²½", "sqrt(", "99", "1e30", "^30", "^.5", "√2", "√(1+"]


@settings(max_examples=300)
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_a_real_number_or_advice(text):
    try:
        assert math.isfinite(float(read_number(text)))
    except ValueError as error:
        assert str(error)[-1] == "." and ". " in str(error)  # a cause, then a cure


def combined(parts):
    """Pairs of a text and its value in floats, all positive."""
    pairs = st.tuples(parts, parts)
    return (
        pairs.map(lambda p: (f"({p[0][0]} + {p[1][0]})", p[0][1] + p[1][1]))
        | pairs.map(lambda p: (f"{p[0][0]}×{p[1][0]}", p[0][1] * p[1][1]))
        | pairs.map(lambda p: (f"{p[0][0]}/({p[1][0]})", p[0][1] / p[1][1]))
    )


WHOLE = st.integers(1, 999)
LEAVES = WHOLE.map(lambda n: (str(n / 8), n / 8)) | WHOLE.map(lambda n: (f"√{n}", math.sqrt(n)))


@settings(max_examples=150)
@given(st.recursive(LEAVES, combined, max_leaves=6))
def test_agrees_with_float_arithmetic(pair):
    assert float(read_number(pair[0])) == pytest.approx(pair[1], rel=1e-12)
