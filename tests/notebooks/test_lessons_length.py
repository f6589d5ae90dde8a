"""How long a lesson takes, by the yardstick in docs/teaching.md. Run this file to see the sums."""

import re

import nbformat
import pytest

from fold_lab.course.lesson_page import teaches_nothing
from fold_lab.course.lessons import lessons

NOTEBOOKS = {path.name[:2]: nbformat.read(path, as_version=4) for path in lessons()[:-1]}
OPTIONAL, STOP = "## If you have more time", "**A good place to stop.**"
WORDS_A_MINUTE, PICTURE, CODE_OR_WORKING, QUESTION = 130, 1.5, 0.5, 1
OPEN_WORKING = re.compile(
    r"explore\.(imputation|scaling|neighbours|ridge|pca|blocks|loop|group_rate|gap_in_time)"
    r"\((?!.*(folded|brief)=True)"
)


def reading(text):
    """Folded answers count, since they hold the reasons. A term of a formula counts as a word."""
    text = re.sub(r"</?(details|summary|span)[^>]*>|\]\([^)]*\)", " ", text)
    return sum(bool(re.search(r"\w", word)) for word in text.split()) / WORDS_A_MINUTE


def doing(cell):
    shown = [output.get("data", {"text/plain": output.get("text")}) for output in cell.outputs]
    if "practice." in cell.source:
        text = shown[0]["text/plain"]
        minutes = QUESTION * text.count("\n(A) ")
    elif any("image/png" in data for data in shown):
        minutes = PICTURE + CODE_OR_WORKING * bool(OPEN_WORKING.search(cell.source))
    else:
        minutes = CODE_OR_WORKING * bool(shown)
    folded = "hide-input" in cell.metadata.get("tags", []) or teaches_nothing(cell.source)
    return minutes + CODE_OR_WORKING * (not folded)


def sittings(notebook):
    """The minutes up to each stopping point, and then to the lesson's end."""
    minutes = [0]
    for cell in notebook.cells:
        if cell.source.startswith(OPTIONAL):
            break
        if cell.cell_type == "code":
            minutes[-1] += doing(cell)
        else:
            first, *later = map(reading, cell.source.split(STOP))
            minutes = [*minutes[:-1], minutes[-1] + first, *later]
    return minutes


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_a_sitting_is_a_quarter_of_an_hour_or_so(number):
    minutes = sittings(NOTEBOOKS[number])
    assert max(minutes) < 16.5
    assert sum(minutes) < 21


def test_the_first_lesson_gives_the_time_of_each_other():
    text = NOTEBOOKS["00"].cells[-1].source
    rows = re.findall(r"^\| \[(\d\d)(.*) \*(\d+)\smin\* \|$", text, re.MULTILINE)
    assert [number for number, *_ in rows] == [*NOTEBOOKS][1:]
    for number, words, stated in rows:
        minutes = sittings(NOTEBOOKS[number])
        assert int(stated) == round(minutes[0] if "first half" in words else sum(minutes)), number
    evening = sum(sittings(NOTEBOOKS["00"])) + sum(int(m) for n, _, m in rows if n <= "07")
    assert evening == pytest.approx(100, abs=3)


if __name__ == "__main__":
    for number, notebook in NOTEBOOKS.items():
        print(number, *(f"{minutes:.1f}" for minutes in sittings(notebook)))
