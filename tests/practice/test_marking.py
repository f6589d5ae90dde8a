"""What a typed number is told."""

from fractions import Fraction

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from fold_lab import Fold, practice
from fold_lab.practice.dice import Dice
from fold_lab.practice.kinds.one_column import ask_fill
from fold_lab.practice.marking import Mark, Wrong, last_place, mark_number
from fold_lab.practice.problems import set_problem

FILL = set_problem(ask_fill(Fold([2, 4, 100, None], [9, None])), Dice(0))  # 106/3


def marked(text, answer, *slips):
    wrong = [Wrong(Fraction(slip), "It leaked.", ("M1",)) for slip in slips]
    return mark_number(text, sp.Rational(answer), Mark(True, "Right."), wrong)


def standing(mark):
    return 2 if mark.correct else 0 if mark.counted else 1


@pytest.mark.parametrize(
    "text", ["106/3", " 35.333 ", "35 1/3", "35.3", "35.38", "3533%", f" ({FILL.letter.lower()}) "]
)
def test_right_answers(text):
    assert FILL.mark(text).correct


@pytest.mark.parametrize(
    ("text", "reply", "counted", "misconceptions"),
    [
        ("35", "Right, but give more digits", False, ()),
        ("35.39", "Close", False, ()),
        ("35.0", "Close", False, ()),
        ("36", "none of the usual slips", True, ()),
        ("-35.333", "the sign is wrong", True, ()),
        ("35,333", "ambiguous", False, ()),
        ("", "empty", False, ()),
        ("9^9^9^9", "too large", False, ()),
        ("115/4", "the validation 9 leaked in", True, ("M1",)),
        ("28.8", "the validation 9 leaked in", True, ("M1",)),
        ("29", "the validation 9 leaked in", True, ("M1",)),
        ("9", "validation rows themselves", True, ("M2",)),
        ("26.5", "as a zero", True, ("M9",)),
    ],
)
def test_other_answers(text, reply, counted, misconceptions):
    mark = FILL.mark(text)
    assert reply in mark.feedback
    assert (mark.correct, mark.counted, mark.misconceptions) == (False, counted, misconceptions)


def test_a_rounding_is_asked_for_more_digits_even_if_a_slip_gives_it_too():
    mark = marked("6.6", "6.557", "6.602")
    assert not mark.counted and "more digits" in mark.feedback and "leaked" not in mark.feedback
    assert "It leaked" in marked("6.602", "6.557", "6.602").feedback
    assert "One digit" in marked("7", "6.557", "6.602").feedback


def test_three_digits_are_enough_at_any_size():
    assert marked("1060", "1056.3").correct and marked("1180", "1178.78").correct
    assert marked("0.00106", "0.0010563").correct
    assert not marked("161", "160.44").counted


@settings(max_examples=300)
@given(
    st.integers(1000, 9999),
    st.integers(-6, 2),
    st.lists(st.tuples(st.floats(-0.12, 0.12), st.integers(1, 5)), min_size=2, max_size=6),
    st.floats(-0.12, 0.12),
)
def test_a_nearer_answer_never_does_worse(digits, power, tries, slip):
    answer = digits * Fraction(10) ** power
    texts = [f"{float(answer) * (1 + off):.{kept}g}" for off, kept in tries]
    texts.sort(key=lambda text: abs(Fraction(text) - answer))
    standings = [standing(marked(text, answer, float(answer) * (1 + slip))) for text in texts]
    assert standings == sorted(standings, reverse=True)
    assert marked(f"{float(answer):.3g}", answer).correct
    assert standing(marked(f"{float(answer):.2g}", answer, f"{float(answer):.2g}")) > 0


@pytest.mark.parametrize("kind", ["fit_count", "model_count"])
def test_a_count_is_not_nearly_right(kind):
    for seed in range(10):
        problem = practice.problem(kind, seed)
        mark = problem.mark(str(problem.answer + 1))
        assert mark.counted and not mark.correct


def test_last_place():
    places = [last_place(text) for text in ("35", "−3.50", "62.5%", "7/2", "3 1/2")]
    assert places == [1, Fraction(1, 100), Fraction(1, 1000), None, None]


def test_answers_in_passing_forms():
    z = practice.problem("z_score", 7)
    copied = f"({z.letter}) {z.lettered[z.letter]}"
    assert all(z.mark(text).correct for text in ("5.29.", "5.292…", "~5.29", "14/√7", copied))
    assert (marked("98.7", "0.987").counted, marked("98.7%", "0.987").correct) == (False, True)
