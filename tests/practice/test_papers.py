"""What a paper is made of, and that it asks nothing twice."""

import re
from collections import Counter
from itertools import combinations

import pytest

from fold_lab import practice
from fold_lab.practice.kinds.statements import NOT_GIVEN
from fold_lab.practice.papers import paper, papers, syllabus_note

WORKED_EXAMPLES = {"imputed_value", "ridge_error", "pca_rotation"}


@pytest.fixture(scope="module")
def default_papers():
    return [practice.exam(seed=seed).round.first for seed in range(12)]


def test_a_default_paper_tests_the_course(default_papers):
    for sitting in default_papers:
        kinds = [practice.KINDS[problem.kind] for problem in sitting]
        assert all(kind.course for kind in kinds) and len({p.kind for p in sitting}) == 10
        assert sum(problem.kind in WORKED_EXAMPLES for problem in sitting) == 1
        styles = Counter(kind.style for kind in kinds)
        assert (styles["concept"], styles["output"], styles["calculation"]) == (4, 2, 3)
        assert len({problem.sources[0].lesson for problem in sitting}) >= 4
        assert any(NOT_GIVEN in problem.choices for problem in sitting)
    assert {problem.kind for sitting in default_papers for problem in sitting} > WORKED_EXAMPLES


@pytest.mark.parametrize("form", ["NOT true", "Importance of components"])
def test_every_default_paper_has_the_exams_other_forms(default_papers, form):
    assert all(form in repr(sitting) for sitting in default_papers)


def test_the_shortest_paper_is_a_worked_example():
    assert {paper(1, "course", seed)[0].kind for seed in range(12)} == WORKED_EXAMPLES


@pytest.mark.parametrize("topics", ["course", "srm"])
def test_a_full_paper_repeats_nothing_and_each_question_can_be_made_again(topics):
    sitting = paper(35, topics, seed=3)
    points = [name for problem in sitting for name in problem.draft.points]
    assert len(set(points)) == len(points)
    assert [repr(practice.problem(p.kind, p.seed)) for p in sitting] == list(map(repr, sitting))
    if topics == "srm":
        assert not all(practice.KINDS[problem.kind].course for problem in sitting)
        assert not re.search("min-max|block|eigen", repr(sitting), re.I)


@pytest.mark.parametrize(
    ("topics", "seed", "count"),
    [("course", 29, 4), ("srm", 222964, 2), (["more_pca_statements", "z_score"], 1, 2)],
)
def test_versions_have_the_same_kinds_and_share_no_question_or_statement(topics, seed, count):
    def asked(version):
        return {text for p in version for text in p.draft.points or [p.question]}

    for first, second in combinations(papers(10, topics, seed, count), 2):
        assert len(first) == 10 and [p.kind for p in first] == [p.kind for p in second]
        assert asked(first).isdisjoint(asked(second))


def test_versions_that_would_have_to_share_are_refused():
    with pytest.raises(ValueError, match="too few different questions for 2 versions of 3"):
        papers(3, "choose_the_split", 1, versions=2)


def test_a_paper_repeats_statements_only_when_it_has_run_out():
    names = [name for p in paper(5, "statements", seed=1) for name in p.draft.points]
    assert len(set(names)) == len(names) >= 15
    assert len(paper(6, "uses_the_response", seed=1)) == 6


def test_the_note_says_what_a_paper_covers_and_what_it_cannot_predict():
    assert "lessons 01 to 07" in syllabus_note("course") and "out-of-bag" in syllabus_note("srm")
    assert "Ridge and the lasso; Imputation (enrichment)" in syllabus_note(["imputation", "ridge"])
    for words in ("subset selection", "AIC and BIC", "boosting", "forests", "does not predict"):
        assert words in syllabus_note("course")
