"""The quiz in a real JupyterLab, and on a page with no kernel."""

import pytest
from browsing import command, wait_for_kernel
from playwright.sync_api import expect

from fold_lab import practice
from fold_lab.practice.catalogue import paper
from fold_lab.practice.quiz import Quiz

IMPORT = "from fold_lab import practice\n"
SLOW = 30_000


@pytest.fixture(autouse=True)
def patient():
    expect.set_options(timeout=SLOW)
    yield
    expect.set_options(timeout=5000)


def press(quiz, name):
    quiz.get_by_role("button", name=name, exact=True).click()


def choose(quiz, letter):
    quiz.locator(f'[data-key="choice {letter}"]').click()


def test_two_checks_by_keyboard_through_a_reload(lab, page, violations):
    lab.run(page, IMPORT + "practice.check(1)", "practice.check(2)")
    first, second = page.locator(".fl-quiz").nth(0), page.locator(".fl-quiz").nth(1)
    reply = first.locator(".quiz-reply")
    first.get_by_label("Or type it").click()
    page.keyboard.type("dd\n")  # JupyterLab's shortcut for deleting a cell
    expect(reply).to_contain_text("'dd' cannot be read")
    page.keyboard.press("Control+a")
    page.keyboard.type("15/3\n")
    expect(reply).to_contain_text("the validation 9 leaked in")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(first).to_contain_text("One number fills the gaps")
    for key in ("Tab", "Space"):
        page.keyboard.press(key)
    expect(first.locator(".quiz-solution math").first).to_be_visible()
    expect(first.get_by_role("button", name="Solution")).to_be_focused()
    expect(second.locator(".quiz-reply")).to_be_empty()
    assert violations(page, ".fl-quiz") == []
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(first).to_have_css("background-color", "rgb(17, 17, 17)")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    assert violations(page, ".fl-quiz") == []
    command(page, "apputils:change-theme", theme="JupyterLab Light")

    command(page, "docmanager:save")
    page.reload()
    wait_for_kernel(page)
    expect(first.get_by_label("Or type it")).to_have_value("15/3")
    choose(first, practice.CHECKS[1][0].letter)
    expect(reply).to_have_text("Right.")


def test_drill_shows_the_explorer_and_owns_up_to_a_dead_kernel(lab, page):
    lab.run(page, IMPORT + "practice.drill('z_score', seed=1)")
    quiz = page.locator(".fl-quiz")
    press(quiz, "Show me")
    explorer = page.locator(".fl-quiz + div svg")
    expect(explorer.first).to_be_visible()
    quiz.get_by_label("Topic").select_option("Nearest neighbours")
    expect(quiz).to_contain_text("Euclidean")
    expect(explorer).to_have_count(0)
    press(quiz, "Next")
    expect(quiz.get_by_role("group", name="Question", exact=True)).to_be_focused()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    press(quiz, "Hint")
    expect(quiz).to_contain_text("The kernel is not answering")


def test_the_exam_ends_when_time_runs_out(lab, page, violations):
    lab.run(page, IMPORT + "practice.exam(2, seed=5, minutes_each=0.05)")
    quiz = page.locator(".fl-quiz")
    press(quiz, "Start")
    choose(quiz, paper(2, "srm", 5)[0].letter)
    expect(quiz.get_by_role("timer")).to_contain_text("left")
    expect(quiz).to_contain_text("You scored 1 of 2")
    assert violations(page, ".fl-quiz") == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_narrow_page_with_no_kernel(page, violations, tmp_path, scheme):
    vote = practice.vote("Is <b>x</b> safe?", {"<i>Yes": "<img src=x>", "No": "Quite."}, "No")
    elements = practice.check(3).page_element() + vote.page_element()
    path = tmp_path / "page.html"
    path.write_text(
        f'<!doctype html><meta charset="utf-8"><style>{Quiz._css}</style><body>{elements}'
        f"<script>{Quiz.page_script()}</script>",
        encoding="utf-8",
    )
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme=scheme)
    page.goto(path.as_uri())
    check, ballot = page.locator(".fl-quiz").nth(0), page.locator(".fl-quiz").nth(1)
    choose(ballot, "A")
    expect(ballot.locator(".quiz-reply")).to_have_text("Not quite. <img src=x>")
    expect(ballot).to_contain_text("Is <b>x</b> safe?")
    for number, problem in enumerate(practice.CHECKS[3], 1):
        check.get_by_role("button", name=f"Question {number},").click()
        for letter in "ABCDE":
            choose(check, letter)
            expect(check.locator(".quiz-reply")).to_have_text(problem.mark(letter).feedback)
        press(check, "Solution")
        expect(check).to_contain_text(f"Answer: ({problem.letter})")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        if number == 3:
            assert violations(page, ".fl-quiz") == []
