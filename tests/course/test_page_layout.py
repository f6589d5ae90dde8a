"""Small things in the layout of a lesson's web page."""

import re

from nbformat import v4

from fold_lab.course.lesson_page import LessonPage
from fold_lab.course.markup import prose


def test_a_pictures_folded_set_up_joins_its_own_code():
    widget = v4.new_output("display_data", {"text/html": '<div data-widget="stage"></div>'})
    cells = [
        v4.new_code_cell("rows = 1", metadata={"tags": ["hide-input"]}),
        v4.new_code_cell("explore.ridge(rows)", outputs=[widget]),
    ]
    body = LessonPage("01_test", v4.new_notebook(cells=cells)).body
    marks = re.findall("data-widget|<details|rows|</details", body)
    assert marks == ["data-widget", "<details", "rows", "rows", "</details"]


def test_a_formula_keeps_its_comma_and_nothing_more():
    (kept,) = re.findall('<span class="fl-together">(.*?)</span>', prose("$a$ or $b$, then"))
    assert re.sub("<.*?>", "", kept) == "b,"
