"""Lesson 11: the verdict on each case is the one that its answer gives, and each repair works."""

import re
import sys

import pytest
from browsing import command
from IPython.core.interactiveshell import InteractiveShell
from lesson_text import NOTEBOOKS, PYTHON, cells, prose, shown
from playwright.sync_api import expect
from quizzing import choose

from fold_lab.practice.votes import VERDICTS

CASES = [cell.source for cell in cells("11", "code") if "practice.suspect" in cell.source]
ANSWERS = [cell.source for cell in NOTEBOOKS["11"].cells if cell.source.startswith("<details>")]
OPENINGS = dict(
    zip(VERDICTS.values(), ["Labels", "Predictors", "A refit", "Innocent"], strict=True)
)
REPAIRED_SCALE = CASES[0].replace("fit_transform(X_valid", "transform(X_valid")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a cell after the lesson's first, and gives its result."""
    main = sys.modules["__main__"]
    shell = InteractiveShell(ipython_dir=str(tmp_path_factory.mktemp("ipython")))
    sys.modules["__main__"] = main

    def run(cell):
        shell.run_cell(re.sub(r"(?m)^(practice\.|fl\.audit)", r"result = \1", cell)).raise_error()
        return shell.user_ns.pop("result", None)

    run(cells("11", "code")[0].source)
    return run


def answer(vote):
    return vote.round.problems[0].answer


@pytest.mark.parametrize(
    "case, explanation", list(zip(CASES, ANSWERS, strict=True)), ids=range(1, 9)
)
def test_the_verdict_and_the_repair(case, explanation, run):
    verdict = answer(run(case))
    assert f"\n{OPENINGS[verdict]}" in explanation
    if verdict != "Nothing leaks":
        call = case.splitlines()[-1]
        repair = REPAIRED_SCALE if case == CASES[0] else PYTHON.search(explanation)[1] + call
        assert answer(run(repair)) == "Nothing leaks"


@pytest.mark.parametrize(
    "case, old, new, verdict",
    [
        (4, "fit(X_train[numeric], y_train)", "fit(X[numeric], y)", "Labels leak"),
        (5, "[*X_train.weight, *X_valid.weight]", "cars.weight", "Predictors leak"),
        (7, "known.searchsorted(X_valid.weight)", "X_valid.weight.rank()", VERDICTS["refit"]),
    ],
)
def test_a_learners_edit(case, old, new, verdict, run):
    assert answer(run(CASES[case - 1].replace(old, new))) == verdict


def test_dummies_that_each_side_makes_for_itself(run):
    cell = """def dummies(X_train, X_valid):
    train, valid = (pd.get_dummies(side, drop_first=True) for side in (X_train, X_valid))
    return train, valid.reindex(columns=train.columns, fill_value=False)
fl.audit(dummies, *split[:2])"""
    assert run(cell).kinds == ("refit",)


def test_an_inconclusive_repair_shows_the_report_and_its_advice_works(run):
    repair = CASES[4].replace("np.percentile([*X_train.weight, *X_valid.weight], 95)", "top")
    report = run(f"top = split[0].weight.quantile(0.95)\n{repair}")
    advice = re.search(r"trust=\[.*\]", repr(report))[0]
    assert answer(run(repair.replace("*split)", f"*split, {advice})"))) == "Nothing leaks"


def test_the_reports_and_buttons_are_as_the_prose_says():
    verdicts = re.findall(r"^(None found|Leak|Inconclusive)\.", shown("11"), re.MULTILINE)
    assert verdicts == ["None found", "Leak", "Leak", "None found", "Inconclusive"]
    assert re.findall(r"### Case (\d)", prose("11")) == list("12345678")
    rows = re.findall(r"^\| (.*?) \|", prose("11"), re.MULTILINE)[1:]
    buttons = re.findall(r"^\([A-D]\) (.*)", shown("11"), re.MULTILINE)[:4]
    assert all(button.startswith(row) for button, row in zip(buttons, rows, strict=True))


def test_one_vote_leaves_the_other_seven_unanswered_and_a_repair_is_a_new_vote(lab, lab_page):
    lab.run(lab_page, cells("11", "code")[0].source, *CASES)
    votes = lab_page.locator(".fl-quiz")
    answered = votes.locator(".quiz-reply").filter(has_text=re.compile(r"\S"))
    expect(votes).to_have_count(8, timeout=120_000)
    choose(votes.nth(1), "A")  # wrong, on the first of three innocent cases
    expect(votes.nth(1)).to_contain_text("Not quite")
    expect(answered).to_have_count(1)

    lab_page.evaluate(
        """source => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = 1;
            notebook.activeCell.model.sharedModel.setSource(source);
        }""",
        REPAIRED_SCALE,
    )
    command(lab_page, "notebook:run-cell")
    expect(votes).to_have_count(8)
    expect(answered).to_have_count(1)
    choose(votes.first, "D")
    expect(votes.first).to_contain_text("Right.")
    expect(answered).to_have_count(2)
