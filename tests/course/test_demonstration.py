"""The demonstration, given with a clicker on a projector of 1280 × 720."""

import pytest
from playwright.sync_api import expect
from stage_checks import drag, panel, position

import fold_lab as fl
from fold_lab.cli import main
from fold_lab.course.demonstration import ASK, REVEAL, slides

SLIDES = slides()
FITS = """() => [document.documentElement, ...document.querySelectorAll(".fl-stage")].every(
    (box) => box.scrollHeight <= box.clientHeight + 1 && box.scrollWidth <= box.clientWidth + 1)"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "talk.html"
    main(["demo", str(path), "--no-browser"])
    assert path.stat().st_size < 2_000_000
    return path.as_uri()


@pytest.fixture
def projector(page, address):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(address)
    expect(page.locator(".fl-presenting")).to_have_count(len(SLIDES))
    return page


def test_a_clicker_gives_it_all_with_each_question_before_its_answer(projector, violations):
    stage = projector.locator(".fl-stage:visible")
    assert not violations(projector)
    for slide in SLIDES:
        assert [click.does for click in slide.clicks[:2]] == [ASK, REVEAL]
        for click in slide.clicks:
            projector.keyboard.press("PageDown")
            projector.wait_for_function("document.fullscreenElement")
            assert panel(stage, "leaked").is_visible() == (click.does != ASK)
            answer = stage.locator(".fl-reply").text_content()
            assert bool(answer) == (click.does != ASK)
            assert projector.evaluate(FITS)
            seen = projector.inner_text("body")
            assert (click.caption or answer) in seen and click.note not in seen
    projector.keyboard.press("PageDown")
    expect(projector.locator("h1:visible")).to_contain_text("Fit on the training rows")


def test_going_back_reloading_dragging_and_entering_a_guess(projector, violations):
    stage = projector.locator(".fl-stage:visible")
    for key in ["ArrowRight", "Space", "PageUp"]:
        projector.keyboard.press(key)
    projector.reload()
    expect(stage.locator(".fl-card")).to_be_visible()
    assert not violations(projector)

    stage.get_by_role("button", name="Skip").click()  # it counts as the click that reveals
    drag(projector, stage, -80)
    assert position(stage) != [100]
    projector.keyboard.press("ArrowRight")  # after a drag, the arrows still belong to the clicker
    expect(projector.locator(".fl-caption")).to_have_text(SLIDES[0].clicks[2].caption)

    projector.keyboard.press("b")
    expect(projector.locator(".fl-demo")).to_have_css("opacity", "0")
    projector.keyboard.press("PageDown")  # brings the slide back, and gives nothing away
    expect(projector.locator(".fl-caption")).to_have_text(SLIDES[0].clicks[2].caption)


def test_the_notes_follow_in_their_own_window_and_print(projector):
    with projector.expect_popup() as opening:
        projector.keyboard.press("n")
    notes = opening.value
    projector.keyboard.press("PageDown")
    notes.keyboard.press("PageDown")
    expect(notes.locator("[aria-current]")).to_have_text(SLIDES[0].clicks[1].note)
    projector.emulate_media(media="print")
    on_paper = projector.inner_text("body")
    assert all(click.note in on_paper for slide in SLIDES for click in slide.clicks)


def test_the_leak_flatters_where_the_caption_says():
    clicks = [click for slide in SLIDES for click in slide.clicks]
    (x,) = [click.does[1] for click in clicks if "same leak lowers" in click.caption]
    both = fl.compare([fl.Standardize(), fl.Ridge(1, "mean")], fl.Fold([0, 2], [x], [0, 2], [10]))
    assert both.leaked.error < both.local.error


def test_the_note_on_ridge_quotes_the_error_with_a_refitted_intercept():
    both = fl.compare([fl.Standardize(), fl.Ridge(1)], fl.Fold([0, 2], [10], [0, 2], [10]))
    notes = " ".join(click.note for slide in SLIDES for click in slide.clicks)
    assert f"refits it, and gets {float(both.leaked.error):.2f}." in notes
