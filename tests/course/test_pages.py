"""The exported site, opened from file:// with the network blocked."""

import re
from html import escape
from urllib.parse import unquote

import pytest
from nbformat import v4
from playwright.sync_api import expect
from stage_checks import drag, position, press

from fold_lab import practice
from fold_lab.course.lesson_page import LessonPage
from fold_lab.course.lessons import lessons

PAGES = ["index", *(lesson.stem for lesson in lessons())]


@pytest.fixture
def visit(site, page):
    def visit(name, number=0):
        page.goto((site / f"{name}.html").as_uri())
        expect(page.locator("[data-packed]")).to_have_count(0)
        return page.locator(".fl-stage").nth(number)

    return visit


def test_an_export_over_an_earlier_one_keeps_other_files(site):
    assert (site / "notes.txt").read_text() == "mine"


def test_the_front_page_drags_and_leads_through_every_lesson(visit, page):
    stage = visit("index")
    before = position(stage)
    drag(page, stage, -60, role="local")
    assert position(stage) != before
    titles = page.locator(".fl-contents b").all_inner_texts()
    summaries = page.locator(".fl-contents b + span").all_inner_texts()
    assert len(titles) == len(lessons()) and all(summaries)
    page.get_by_role("link", name="Start the course").click()
    for number, (lesson, title) in enumerate(zip(lessons(), titles, strict=True)):
        page.wait_for_url(re.compile(f"{lesson.stem}.html"))
        expect(page.locator("h1")).to_contain_text(title)
        expect(page.locator(".fl-menu [aria-current]")).to_contain_text(title)
        if number:
            expect(page.locator("[rel=prev]")).to_contain_text(titles[number - 1])
        if title != titles[-1]:
            page.locator("[rel=next]").click()
    expect(page.locator("[rel=next]")).to_have_count(0)


def test_the_column_is_centred_the_picture_is_wider_and_paper_gets_only_the_lesson(visit, page):
    picture = visit("01_imputation").bounding_box()
    text = page.locator("h1").bounding_box()
    assert text["x"] + text["width"] / 2 == pytest.approx(650, abs=10)
    assert picture["width"] > 1.3 * text["width"]
    page.emulate_media(media="print")
    expect(page.locator("header:visible, nav:visible, .fl-folded:visible")).to_have_count(0)
    expect(page.locator("h1")).to_be_visible()
    printed, problems = page.locator("main").inner_text(), practice.CHECKS["imputation"]
    assert all(one.choices[-1] in printed for one in problems)
    expect(page.locator(".fl-still ol:visible[type=A]")).to_have_count(len(problems))


def test_a_reload_keeps_the_readers_place_and_a_teacher_puts_every_question_back(visit, page):
    stage = visit("01_imputation")
    press(stage, "Skip, and show me")
    page.wait_for_url(re.compile("explorer1"))
    choice = page.locator("[data-key='choice A']")
    choice.click()
    top = choice.bounding_box()["y"]
    page.reload()
    expect(choice).to_have_attribute("aria-pressed", "true")
    expect(stage.locator(".fl-reply")).to_contain_text("35.33")
    page.wait_for_timeout(300)
    assert choice.bounding_box()["y"] == pytest.approx(top, abs=30)

    page.on("dialog", lambda dialog: dialog.accept())
    other = visit("02_scaling")
    for name in ("Skip, and show me", "Present", "Ask every question again"):
        press(other, name)
    expect(other.locator(".fl-card")).to_be_visible()
    expect(visit("01_imputation").locator(".fl-card")).to_be_visible()
    expect(choice).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize(
    ("source", "tags", "shown"),
    [
        ("from fold_lab import explore\n\nexplore.ridge(fold).ask()", [], "folded"),
        ("practice.check('imputation')", ["show-input"], "open"),
        ("fold = fl.Fold([1], [2])\nexplore.ridge(fold)", [], "open"),
        ("fl.compare(steps, fold)", [], "open"),
        ("%time f()", [], "open"),
        ("plot(errors)", ["hide-input"], "folded"),
        ("print(1)", ["notebook-only"], "absent"),
    ],
)
def test_which_code_is_folded(source, tags, shown):
    cell = v4.new_code_cell(source, metadata={"tags": tags})
    body = LessonPage("01_test", v4.new_notebook(cells=[cell])).body
    assert ("fl-code" in body, "<details" in body) == (shown != "absent", shown == "folded")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_small_typeset_linked_and_accessible(site, visit, page, violations, name):
    assert (site / f"{name}.html").stat().st_size < 2_000_000
    for scheme, width in (("dark", 375), ("light", 1300)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        if page.url == "about:blank":
            visit(name)
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        expect(page.locator(f"[data-theme]:not([data-theme={scheme}])")).to_have_count(0)
        assert not violations(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not re.search(r"\$|\\[a-z]{2}|Run All|&#|\*\*[A-Z]", page.inner_text("main"))
    for href in page.locator("a").evaluate_all("links => links.map(a => a.getAttribute('href'))"):
        if not href.startswith("https:"):
            target, _, anchor = unquote(href).partition("#")
            text = (site / (target or f"{name}.html")).read_text(encoding="utf-8")
            assert (f'id="{escape(anchor)}"' if anchor else "<h1") in text


def test_questions_give_their_diagnoses_and_the_exam_can_be_sat(visit, page):
    visit("01_imputation")
    problem = practice.CHECKS["imputation"][0]
    for letter in problem.lettered:
        page.locator(f"[data-key='choice {letter}']").click()
        expect(page.locator(".quiz-reply")).to_have_text(problem.mark(letter).feedback)
    visit("12_exam_practice")
    expect(page.get_by_role("button", name="Start", exact=True)).to_be_visible()
