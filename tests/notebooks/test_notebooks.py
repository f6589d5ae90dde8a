"""Each lesson is run in a kernel, forwards and then backwards. Whatever its cells print, display or
draw must be what the saved notebook shows, both times."""

import base64
import copy
import io

import pytest
from lesson_runs import code_cells, run_both_ways
from nbformat import v4
from PIL import Image, ImageChops, ImageFilter

from fold_lab.course.lessons import lessons


def differences(cells, others):
    """The source of each cell that shows something else in the other list."""
    pairs = zip(cells, others, strict=True)
    return [cell.source for cell, other in pairs if not same_outputs(cell, other)]


def same_outputs(cell, other):
    (words, pictures), (other_words, other_pictures) = shown_by(cell), shown_by(other)
    return words == other_words and all(map(same_picture, pictures, other_pictures))


def shown_by(cell):
    forms = [output.get("data") or {output.name: output.text} for output in cell.outputs]
    words = [form | {"image/png": "image/png" in form} for form in forms]
    return words, [form["image/png"] for form in forms if "image/png" in form]


def same_picture(*pair):
    if pair[0] == pair[1]:
        return True
    one, other = (Image.open(io.BytesIO(base64.b64decode(png))) for png in pair)
    # Another release of matplotlib draws each letter a little differently: then compare shapes.
    blur = 1 if one.info.get("Software") == other.info.get("Software") else 8
    if blur == 1 and one.size != other.size:
        return False
    one, other = (
        picture.convert("RGB").resize(one.size).filter(ImageFilter.GaussianBlur(blur))
        for picture in (one, other)
    )
    return max(most for _, most in ImageChops.difference(one, other).getextrema()) < 40


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
def test_a_lesson_shows_what_was_saved(run_of, lesson):
    saved, forwards, backwards = run_of(lesson)
    assert not differences(code_cells(saved), forwards), "run scripts/refresh_notebooks.py"
    assert not differences(forwards, backwards), "these cells depend on the order of running"


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    sources = [
        "from fold_lab import explore\nrows = [2, 4]\nprint(sum(rows))",
        "explore.ridge(brief=True)",
        "explore.ridge(brief=True, penalty=1.5)",
        "rows",  # displayed, not printed
        "rows.append(100)",
    ]
    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
    return run_both_ways(notebook, tmp_path_factory.mktemp("planted") / "planted.ipynb")


def test_a_displayed_result_that_depends_on_the_order_is_caught(planted):
    assert differences(planted.forwards, planted.backwards) == ["rows"]


def test_a_changed_number_is_caught(planted):
    fresh, saved = planted.forwards, copy.deepcopy(planted.forwards)
    saved[0].outputs[0].text = "7\n"
    assert differences(saved, fresh) == [fresh[0].source]


def test_a_stale_still_is_caught_though_its_text_is_right(planted):
    fresh, saved = planted.forwards, copy.deepcopy(planted.forwards)
    saved[1].outputs[0].data["image/png"] = fresh[2].outputs[0].data["image/png"]
    assert differences(saved, fresh) == [fresh[1].source]
