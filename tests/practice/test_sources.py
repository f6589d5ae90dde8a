"""Each question points to a place that exists, and a default paper's to the one-evening route."""

import re
from functools import cache

import nbformat
import pytest

from fold_lab import practice
from fold_lab.course.lessons import lessons
from fold_lab.practice.banks import CLAIMS, ITEMS
from fold_lab.practice.catalogue import kinds_in
from fold_lab.practice.kinds.odd_one_out import LINEUPS
from fold_lab.practice.kinds.statements import SUBJECTS
from fold_lab.practice.sources import LESSONS, Source

BANKS = {kind: (CLAIMS | ITEMS)[row[0]] for kind, row in (SUBJECTS | LINEUPS).items()}


@cache
def text_of(lesson):
    (path,) = (path for path in lessons() if path.stem == Source(lesson).notebook)
    cells = nbformat.read(path, 4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def headings(text):
    return {"", *re.findall(r"^#{2,3} (.*)", text, re.M)}


def is_on_the_route(source):
    if source.lesson not in range(1, 8):
        return False
    end = "A good place to stop" if source.lesson == 6 else "If you have more time"
    return source.heading in headings(text_of(source.lesson)[: text_of(source.lesson).index(end)])


@cache
def sources_of(kind):
    if kind in BANKS:
        return {point.source for point in BANKS[kind].values()}
    problems = [practice.problem(kind, seed) for seed in range(2)]
    assert all(problem.sources[0].label in problem.solution for problem in problems)
    return {source for problem in problems for source in problem.sources}


def missing(sources):
    named = (source for source in sources if source.lesson or not source.isl)
    return {source for source in named if source.heading not in headings(text_of(source.lesson))}


def test_every_question_points_to_a_place_that_exists():
    assert missing(source for kind in practice.KINDS for source in sources_of(kind)) == set()
    assert missing([Source(3, "The lasso by hand")])


def test_the_courses_kinds_are_taught_on_the_route():
    sources = {source for kind in kinds_in("course") for source in sources_of(kind)}
    assert {source for source in sources if not is_on_the_route(source)} == set()
    assert not is_on_the_route(Source(6, "PLS beside PCR"))


def test_no_srm_kind_sends_a_candidate_to_a_lesson_for_analysts():
    assert not {source.lesson for kind in kinds_in("srm") for source in sources_of(kind)} & {10, 11}


@pytest.mark.parametrize(("number", "name"), LESSONS.items())
def test_a_lessons_check_asks_what_it_or_an_earlier_lesson_teaches(number, name):
    sources = {source for problem in practice.CHECKS[name] for source in problem.sources}
    assert missing(sources) == set() and all(source.lesson for source in sources)
    assert max(source.lesson for source in sources) == number


def test_a_section_that_the_exam_leaves_out_is_marked():
    assert Source(isl="5.2").label == "ISL 5.2 (off the syllabus)"
    assert Source(isl="12.2.1").label == "ISL 12.2.1"
