"""Marking, and what the check, the drill and the exam make of the marks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fold_lab import Fold, practice
from fold_lab.practice import rounds
from fold_lab.practice.catalogue import paper
from fold_lab.practice.dice import Dice
from fold_lab.practice.kinds.imputation import ask_fill
from fold_lab.practice.problems import set_problem

FILL = set_problem(ask_fill(Fold([2, 4, 100, None], [9, None])), Dice(0))  # 106/3


def wrong_letter(problem):
    return next(letter for letter in "ABCDE" if letter != problem.letter)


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
        ("35.0", "none of the usual slips", True, ()),
        ("36", "none of the usual slips", True, ()),
        ("-35.333", "none of the usual slips", True, ()),
        ("35,333", "ambiguous", False, ()),
        ("", "empty", False, ()),
        ("9^9^9^9", "too large", False, ()),
        ("115/4", "the validation 9 leaked in", True, ("M1",)),
        ("28.8", "the validation 9 leaked in", True, ("M1",)),
        ("9", "validation rows themselves", True, ("M2",)),
        ("26.5", "as a zero", True, ("M9",)),
    ],
)
def test_other_answers(text, reply, counted, misconceptions):
    mark = FILL.mark(text)
    assert reply in mark.feedback
    assert (mark.correct, mark.counted, mark.misconceptions) == (False, counted, misconceptions)


@given(
    st.sampled_from(["z_score", "ridge_error", "pca_share", "block_weight"]), st.integers(0, 999)
)
def test_three_digits_are_enough_and_one_per_cent_off_is_not(kind, seed):
    problem = practice.problem(kind, seed)
    answer = float(problem.answer)
    assert problem.mark(f"{answer:.3g}" if abs(answer) < 1000 else f"{answer:.0f}").correct
    assert not answer or not problem.mark(f"{answer * 1.01:.8f}").correct


def test_a_count_is_not_nearly_right():
    for seed in range(10):
        problem = practice.problem("fit_count", seed)
        mark = problem.mark(str(problem.answer + 1))
        assert mark.counted and not mark.correct


def test_only_the_first_real_try_scores():
    check = rounds.Check("Check", [FILL] * 3)
    for action in [("answer", "35,3"), ("hint",), ("answer", "35"), ("answer", "106/3")]:
        check.act(*action)
    for action in [("next",), ("answer", "9"), ("answer", "106/3")]:
        check.act(*action)
    for action in [("next",), ("solution",), ("answer", "106/3")]:
        check.act(*action)
    assert [attempt.scored for attempt in check.attempts] == [True, False, False]
    assert check.view()["status"] == "1 of 3 right first time"


def test_the_drill_returns_to_a_miss_until_it_is_mended():
    drill = rounds.Drill("all", seed=3)
    for turn in range(12):
        problem = drill.current.problem
        drill.act("answer", wrong_letter(problem) if turn in (0, 3) else problem.letter)
        drill.act("next")
    kinds = [attempt.problem.kind for attempt in drill.attempts]
    assert [turn for turn, kind in enumerate(kinds) if kind == kinds[0]] == [0, 3, 6]


def test_the_drill_keeps_to_the_chosen_topic():
    drill = rounds.Drill("ridge", seed=0)
    drill.act("solution")
    drill.act("topic", "Principal components")
    for _ in range(6):
        assert "pca" in drill.current.problem.kind
        drill.act("next")
    drill.act("topic", "Ridge regression")
    assert drill.current.problem.kind == drill.attempts[0].problem.kind and drill.returned


def test_the_exam_keeps_its_marks_back_and_then_reviews():
    first, second = practice.problem("z_score", 7), practice.problem("ridge_slope", 1)
    leaked = next(x for x in "ABCDE" if first.mark(x).misconceptions == ("M1",))
    exam = rounds.Exam([first, second, second], minutes_each=6)
    assert "3 questions in 18 minutes" in exam.view()["question"]
    for action in [("start",), ("answer", first.letter), ("answer", leaked), ("solution",)]:
        exam.act(*action)
    assert not exam.view()["feedback"] and not exam.view()["solution"]
    for action in [("next",), ("answer", second.letter), ("finish",)]:
        exam.act(*action)
    assert "1 unanswered" in exam.view()["feedback"]["text"]
    exam.act("finish")
    exam.act("answer", first.letter)  # too late to score
    assert "You scored 1 of 3" in exam.view()["result"]
    topics, slips = exam.review()
    assert [(row.label, *row.cells[0]) for row in topics.rows + slips.rows] == [
        ("Standardising", "0 of 1"),
        ("Ridge regression", "1 of 2"),
        ("Transform, then split", "1"),
    ]


@pytest.mark.parametrize(("minutes_each", "score"), [(6, 0), (None, 1)])
def test_an_answer_after_time_is_refused(monkeypatch, minutes_each, score):
    exam = rounds.Exam(paper(1, "srm", 0), minutes_each)
    monkeypatch.setattr(rounds.time, "time", lambda: 1000)
    exam.act("start")
    monkeypatch.setattr(rounds.time, "time", lambda: 1000 + 361)
    exam.act("answer", exam.current.problem.letter)
    exam.act("finish")
    assert f"You scored {score} of 1" in exam.view()["result"]


def test_an_answer_meant_for_the_last_problem_is_dropped():
    quiz = practice.drill(seed=0)
    quiz.act("next", at=0)
    quiz.act("answer", "A", at=0)
    assert quiz.view["at"] == 1 and not quiz.view["feedback"]


def test_a_saved_notebook_folds_the_answers():
    vote = practice.vote("Leak?", {"Yes": "It pools.", "No": "Look again."}, "Yes")
    shown, folded = vote.text()["text/markdown"].split("<details>")
    assert "It pools." in folded and "It pools." not in shown + vote.text()["text/plain"]
    assert practice.check(2).text()["text/markdown"].count("<summary>Solution") == 5


@pytest.mark.parametrize("kind", practice.KINDS)
def test_show_me_opens_where_it_is_offered(kind):
    quiz = practice.drill(kind, seed=1)
    offered = "explorer" in [button["action"] for button in quiz.view["buttons"]]
    quiz.act("explorer")
    assert bool(quiz.view["explorer"]) == offered
    quiz.act("next")
    assert not quiz.view["explorer"]
