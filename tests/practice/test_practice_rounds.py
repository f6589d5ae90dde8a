"""The banks that quizzes hand to the browser, and what they answer when it asks."""

import pytest

from fold_lab import practice
from fold_lab.practice.bank import problem_data
from fold_lab.practice.papers import paper, syllabus_note


def asked(quiz, want, **details):
    """The reply that the browser would get."""
    replies = []
    quiz.send = replies.append
    quiz._handle_custom_msg({"id": 1, "want": want, **details}, [])
    return replies[0]


def reference(data):
    return {key: data[key] for key in ("id", "kind", "seed")}


@pytest.fixture(scope="module")
def drill():
    return practice.drill(seed=1)


def test_a_problem_kept_from_another_kernel_is_still_marked(drill):
    problem = practice.problem("z_score", 2**60)  # more digits than JavaScript keeps
    kept = reference(problem_data(problem))
    reply = asked(drill, "mark", problem=kept, text=f"{float(problem.answer):.5f}")
    assert reply["result"]["tone"] == "right"
    assert asked(drill, "mark", problem=kept, text="1/0")["result"]["tone"] == "again"


@pytest.mark.parametrize("change", [{"id": "old"}, {"kind": "gone"}, {"seed": "1e9"}])
def test_a_problem_that_we_would_not_make_today_is_never_marked_by_another_key(drill, change):
    kept = reference(drill.bank["stock"]["z_score"][0]) | change
    assert "Another version" in asked(drill, "mark", problem=kept, text="A")["error"]


def test_every_problem_of_a_paper_can_be_marked_in_the_review():
    exam = practice.exam(35, seed=3)
    for data, problem in zip(
        exam.bank["papers"][0]["problems"], paper(35, "course", 3), strict=True
    ):
        reply = asked(exam, "mark", problem=reference(data), text=problem.letter)
        assert reply["result"]["tone"] == "right"


def test_a_seed_fixes_the_problems_and_no_seed_still_finds_the_sitting():
    assert practice.exam(3, seed=4).bank == practice.exam(3, seed=4).bank
    first, again = practice.exam(3).bank, practice.exam(3).bank
    assert first["name"] == again["name"] and first["papers"] != again["papers"]
    assert first["name"] != practice.exam(4).bank["name"]
    following = asked(practice.exam(3, seed=4), "paper", number=1)["result"]
    assert following == practice.exam(3, seed=5).bank["papers"][0]


def test_a_saved_notebook_folds_the_answers_and_names_the_syllabus():
    vote = practice.vote("Leak?", {"Yes": "It pools.", "No": "Look again."}, "Yes")
    shown, folded = vote.text()["text/markdown"].split("<details>")
    assert "It pools." in folded and "It pools." not in shown + vote.text()["text/plain"]
    solutions = practice.check("scaling").text()["text/markdown"].count("<summary>Solution")
    assert solutions == len(practice.CHECKS["scaling"])
    assert practice.exam().text()["text/plain"].startswith(syllabus_note("course"))


@pytest.mark.parametrize("kind", practice.KINDS)
def test_show_me_opens_where_it_is_offered(drill, kind):
    data = drill.bank["stock"][kind][0]
    reply = asked(drill, "explorer", problem=reference(data), line="")
    assert ("result" in reply) == data["explorer"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: practice.ask("z_score"), "is not a problem"),
        (lambda: practice.exam(minutes_each=0), "minutes_each is 0"),
        (lambda: practice.exam(count=0), "count is 0"),
        (lambda: practice.drill("trees"), "no topic 'trees'"),
        (lambda: practice.drill(seed=-1), "seed is -1"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
