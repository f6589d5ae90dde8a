"""The check of the notebooks can fail: each of these faults is planted, and nbval must find it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from fold_lab.course.lessons import lessons

ROOT = Path(__file__).parents[2]
WRONG_MEAN = """
right_mean = mean
def mean(x, weights=None):
    return right_mean(x, weights) + 1
"""


def opening_of_lesson_01():
    """Up to the first cell that shows the exact leaked fill."""
    lesson = nbformat.read(lessons()[1], 4)
    shows_it = [k for k, cell in enumerate(lesson.cells) if "106/3" in str(cell.get("outputs"))]
    lesson.cells = [cell for cell in lesson.cells[: shows_it[0] + 1] if cell.cell_type == "code"]
    return lesson


def with_a_wrong_mean(folder):
    """A kernel starts in its notebook's folder, and so imports the package that lies there."""
    shutil.copytree(ROOT / "fold_lab", folder / "fold_lab")
    with (folder / "fold_lab/summaries.py").open("a", encoding="utf-8") as file:
        file.write(WRONG_MEAN)
    nbformat.write(opening_of_lesson_01(), folder / "mean.ipynb")


def with_a_stale_still_and_an_order(folder):
    def still(lesson):
        outputs = (out for cell in lesson.cells for out in cell.get("outputs", []))
        return next(out.data for out in outputs if "image/png" in out.get("data", {}))

    lesson = opening_of_lesson_01()
    still(lesson)["image/png"] = still(nbformat.read(lessons()[2], 4))["image/png"]
    sources = ["rows = []", "assert not rows", "rows.append(1)"]
    lesson.cells += [nbformat.v4.new_code_cell(source, execution_count=1) for source in sources]
    nbformat.write(lesson, folder / "ours.ipynb")


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    """Each failed cell's report, by its name."""
    folder = tmp_path_factory.mktemp("planted")
    with_a_wrong_mean(folder / "wrong")
    with_a_stale_still_and_an_order(folder)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "--color=no"]
    command += ["-p", "notebook_checks", "-vv", "-rN", "wrong/mean.ipynb", "ours.ipynb"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests/helpers"), "PYTHONUTF8": "1"}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )
    return re.split(r"^_+ (?=\S+\.ipynb::Cell)", done.stdout, flags=re.MULTILINE)[1:]


def test_a_changed_mean_fails_on_the_exact_value(failures):
    reports = [report for report in failures if report.startswith("wrong/mean.ipynb")]
    assert any("frac{106}{3}" in report and "frac{109}{3}" in report for report in reports)


def test_a_stale_still_and_a_cell_that_depends_on_the_order_fail(failures):
    stale, order, stale_again = (report for report in failures if report.startswith("ours.ipynb"))
    assert "still is stale" in stale
    assert "still is stale" in stale_again
    assert "assert not rows" in order


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.stem)
def test_no_cell_is_exempt(lesson):
    assert not re.search("nbval[-_]|raises-exception", lesson.read_text("utf-8"), re.IGNORECASE)
    cells = nbformat.read(lesson, 4).cells
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code")
