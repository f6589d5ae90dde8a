"""The lessons as documents: they read without running, and lead where they say."""

import re
from pathlib import Path

import pytest
from lesson_text import LINK, NOTEBOOKS, cells, prose

from fold_lab.course.lessons import lessons

FILES = [path.name for path in lessons()]


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_a_lesson_reads_without_running(number):
    assert "widgets" not in NOTEBOOKS[number].metadata
    for cell in cells(number, "code"):
        kinds = {kind for output in cell.outputs for kind in output.get("data", {})}
        assert not any("widget" in kind for kind in kinds)
        assert ("image/png" in kinds) == ("explore." in cell.source or "alt" in cell.metadata)
    if number not in ("00", "12"):
        assert any("practice.check(" in cell.source for cell in cells(number, "code"))


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_the_lessons_sections_and_source_files_that_it_names_exist(number):
    for target, anchor in LINK.findall(prose(number)):
        assert target in FILES
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in prose(target[:2])
    for source in re.findall(r"`(fold_lab/\S+\.py)`", prose(number)):
        assert (Path(__file__).parents[2] / source).exists()


def test_the_first_lesson_lists_the_others():
    assert {target for target, _ in LINK.findall(prose("00"))} == set(FILES[1:])
