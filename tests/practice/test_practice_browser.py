"""Quizzes in a real JupyterLab: with a kernel, with a dead one, and before any cell has run."""

import pytest
from browsing import command, wait_for_kernel
from playwright.sync_api import expect
from quizzing import choose, chosen, hand_in, press, question, stored

from fold_lab import practice

IMPORT = "from fold_lab import practice\n"


@pytest.fixture
def page(lab_page):
    return lab_page


def test_two_checks_by_keyboard_through_a_reload(lab, page, violations):
    problem = practice.CHECKS["imputation"][0]
    slip = f"{3 * next(iter(problem.wrong.values())).value}/3"
    assert problem.mark(slip).misconceptions
    lab.run(page, IMPORT + "practice.check('imputation')", "practice.check('scaling')")
    first, second = page.locator(".fl-quiz").nth(0), page.locator(".fl-quiz").nth(1)
    reply = first.locator(".quiz-reply")
    first.get_by_label("Or type it").click()
    page.keyboard.type("dd\n")  # JupyterLab's shortcut for deleting a cell
    expect(reply).to_contain_text("'dd' cannot be read")
    expect(first).not_to_contain_text("right first time")
    page.keyboard.press("Control+a")
    page.keyboard.type(f"{slip}\n")
    expect(reply).to_have_text(problem.mark(slip).feedback)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(first).to_contain_text(problem.hint)
    for key in ("Tab", "Space"):
        page.keyboard.press(key)
    expect(first.locator(".quiz-solution")).to_contain_text(f"Answer: ({problem.letter})")
    expect(first.get_by_role("button", name="Solution")).to_be_focused()
    expect(second.locator(".quiz-reply")).to_be_empty()
    assert violations(page, ".fl-quiz") == []

    command(page, "docmanager:save")
    page.reload()
    wait_for_kernel(page)
    expect(first.get_by_label("Or type it")).to_have_value(slip)
    choose(first, problem.letter)
    expect(reply).to_contain_text("Right.")
    expect(first).to_contain_text("0 of 1 right first time")


def test_the_drill_restocks_shows_the_explorer_and_links_to_the_lesson(lab, page):
    lab.run(page, IMPORT + "practice.drill('z_score', seed=1)")
    quiz = page.locator(".fl-quiz")
    press(quiz, "Show me")
    explorer = page.locator(".fl-quiz + div .fl-stage svg")
    expect(explorer.first).to_be_visible()
    expect(quiz).to_contain_text("Today: 0 of 1 right")
    for _ in range(8):  # more than it opened with
        press(quiz, "Next")
    expect(explorer).to_have_count(0)
    expect(question(quiz)).to_be_focused()
    assert len({draw["problem"] for draw in stored(page)["drills"][0]["drawn"]}) == 9
    press(quiz, "Solution")
    link = quiz.locator(".quiz-study a").first
    lesson = link.get_attribute("href").partition("#")[0]
    link.click()
    page.wait_for_function("name => jupyterapp.shell.currentWidget.title.label == name", arg=lesson)


def test_an_exam_outlives_an_unsaved_reload_and_a_dead_kernel(lab, page):
    lab.run(page, IMPORT + "practice.exam(3)")
    exam = page.locator(".fl-quiz")
    press(exam, "Start")
    choose(exam, "C")
    asked = question(exam).inner_text()
    page.on("dialog", lambda dialog: dialog.accept())  # "Leave site?"
    page.reload()
    wait_for_kernel(page)
    command(page, "notebook:run-all-cells")  # this draws another paper, which has to wait
    expect(chosen(exam)).to_have_text("C")
    assert question(exam).inner_text() == asked

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    press(exam, "Next")
    choose(exam, "A")
    expect(exam).to_contain_text("2 of 3 answered")
    hand_in(exam)
    expect(exam).to_contain_text("You handed in C")


def test_a_quiz_works_from_saved_state_and_one_press_marks_typed_text(lab, page):
    problem = practice.problem("z_score", seed=7)
    name = lab.write(IMPORT + "practice.ask(practice.problem('z_score', seed=7))")
    lab.switch(page, name)
    command(page, "notebook:run-all-cells")
    expect(page.locator(".fl-quiz")).to_be_visible()
    command(page, "docmanager:save")

    lab.switch(page, name)  # with a new kernel
    card = page.locator(".fl-quiz")
    wrong = next(letter for letter in problem.lettered if letter != problem.letter)
    choose(card, wrong)
    expect(card.locator(".quiz-reply")).to_have_text(problem.mark(wrong).feedback)
    card.get_by_label("Or type it").fill(f"{float(problem.answer):.5f}")
    press(card, "Mark")
    expect(card).to_contain_text("Marking a typed answer needs Python")
    press(card, "Run the cells")
    expect(card.locator(".quiz-reply")).to_contain_text("Right.")
    expect(card).not_to_contain_text("needs Python")
