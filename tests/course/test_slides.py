"""The slides: what they claim, and giving them with a clicker."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from stage_checks import drag, panel, position, swipe

from fold_lab.cli import main
from fold_lab.course.classroom import class_slides
from fold_lab.course.slides import TEACHING, filled_in, slide_show
from fold_lab.explore.phrases import Reading

FITS = """() => [document.documentElement, ...document.querySelectorAll(".fl-slide, .fl-stage")]
    .every((box) => box.scrollHeight <= box.clientHeight + 1
        && box.scrollWidth <= box.clientWidth + 1)"""
# One trip to the browser for each click keeps the whole class quick.
ON_SCREEN = f"""() => {{
    const slide = document.querySelector(".fl-slide:not([hidden])");
    const shown = [...slide.querySelectorAll(".fl-panel")].filter((one) => one.offsetWidth);
    return {{
        fits: ({FITS})(),
        text: document.body.innerText,
        reply: slide.querySelector(".fl-reply")?.textContent,
        widths: shown.map((one) => one.offsetWidth),
        parts: slide.querySelectorAll(".fl-shows:not(.fl-to-come)").length,
    }};
}}"""
# At both ends of the point's range, the question and the reply that are on show with no label
# to say which position they are about.
LEFT_OVER = """() => {
    const stage = document.querySelector(".fl-slide:not([hidden]) .fl-stage");
    const where = () => stage.querySelector(".fl-grip").getAttribute("aria-valuetext");
    const opening = where();
    return [-1e9, 1e9].flatMap((end) => {
        stage.explorer.moveTo(end, end);
        return [...stage.querySelectorAll(".fl-question, .fl-reply")]
            .filter((one) => getComputedStyle(one).visibility === "visible" && where() !== opening)
            .filter((one) => getComputedStyle(one, "::after").content === "none")
            .map((one) => one.textContent);
    });
}"""


@pytest.fixture(scope="module")
def slides():
    return class_slides()


@pytest.fixture(scope="module")
def address(slides, tmp_path_factory):
    path = tmp_path_factory.mktemp("class") / "slides.html"
    path.write_text(slide_show(slides, filled_in("aims.html", {})), encoding="utf-8")
    assert path.stat().st_size < 2_000_000
    return path.as_uri()


@pytest.fixture
def projector(page, address, slides):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(address)
    expect(page.locator(".fl-presenting")).to_have_count(sum(bool(one.stage) for one in slides))
    return page


def readouts(stage):
    """For each panel and each line under it, its first number at every position."""
    size = np.prod([len(axis.floats) for axis in stage.scene.axes])

    def first_number(parts):
        values = next(part.values for part in parts if isinstance(part, Reading))
        return np.broadcast_to(np.asarray(values, dtype=float), size)

    return [[first_number(parts) for _, parts in one.readouts] for one in stage.scene.drawn]


def moves(values):
    return np.ptp(values) > 1e-9


def rises(values):
    return (np.diff(values) > 0).all()


# What each caption says of its picture, given the left panel's read-outs and the right one's.
# None marks a caption that only explains a word or a mark.
CLAIMS = {
    "Fold-local means": lambda left, _: (left[0] == 3).all() and (left[1] == 3).all(),
    "On the orange side": lambda left, right: rises(right[0]) and not moves(left[0]),
    "Standardise x.": None,
    "Compare the two errors": lambda left, right: {-1, 1} <= {*np.sign(right[2] - left[2])},
    "Only the leaked line": lambda left, right: moves(right[0]) and not moves(left[0]),
    "Principal components analysis": lambda left, right: min(*left[1], *right[1]) > 0.4999,
    "PCA learns from": lambda left, right: moves(right[0]) and not moves(left[0]),
    "A territory's rate": lambda left, _: (left[0] == (4 + 8) / 2).all(),
    "The leaked rate follows": lambda left, right: rises(right[0]) and not moves(left[0]),
    "We predict who": lambda left, _: (abs(left[1] - 50) <= 3).all(),
    "With enough noise": lambda _, right: (right[1][right[0] >= 2000] <= 10).all(),
    "Each turn fits its own": None,
    "In the turn that holds": lambda left, _: [*map(moves, left)] == [True, True, False],
    "Each square": None,
    "With more candidates": lambda left, right: (
        (np.diff(left[1]) <= 0).all() and (abs(right[0] - 50) < 4).all()
    ),
    "Every fit of the model": None,
    "The outer turns need not": lambda left, right: (
        moves(right[1]) and np.allclose(left[0].mean(), left[2])
    ),
}


def test_every_caption_holds_at_every_position(slides):
    unused = dict(CLAIMS)
    for slide in slides:
        for caption in filter(None, (click.caption for click in slide.clicks)):
            (opening,) = filter(caption.startswith, unused)
            claim = unused.pop(opening)
            assert claim is None or claim(*readouts(slide.stage)[:2]), caption
            assert not re.search(r"\d|\bhere\b", caption, re.IGNORECASE), "a drag would outdate it"
    assert not unused


def test_the_notes_on_where_a_leak_flatters(slides):
    by_title = {slide.title: slide for slide in slides}
    ridge = by_title["A leak can change the error"]
    (x,) = [click.does[1] for click in ridge.clicks if "so the leak flatters" in click.note]
    local, leaked = readouts(ridge.stage)
    assert (leaked[2] < local[2])[ridge.stage.scene.axes[0].floats == x].tolist() == [True]
    local, leaked = readouts(by_title["When the response leaks"].stage)
    assert (leaked[1] <= local[1]).all()


def test_no_number_is_typed_into_the_words():
    for name in ("demonstration.toml", "class.toml", "analysts.toml", "handout.html", "aims.html"):
        text = (TEACHING / name).read_text(encoding="utf-8")
        words = re.sub(r"\{\{.*?\}\}|\{%.*?%\}|<.*?>|\n(minutes|does) = [\d\[].*|n − 1", "", text)
        assert not re.findall(r".*\d.*", words)


def test_the_numbers_are_those_worked_by_hand(slides):
    words = " ".join(click.shows + click.note for slide in slides for click in slide.clicks)
    words = " ".join(re.sub("<.*?>", " ", words).split())
    for worked in [
        "75.51 is by the hand formula",
        "refits the intercept, and gets 66.08. Fold-local, both give 9.",
        "falls from 36 to 16",
        "Fold-local 3 1 −1, 1 5 Leaked 4.67 2.49 −1.07, −0.27 1.34",
        "gives z = 3.54",
        "2, 6 7 13 6 8 3, 9 6 9 6 9 5, 11 5 18 6 13 mean 13.33 10",
    ]:
        assert worked in words
    found = re.search(r"score (\S+) The nested estimate (\S+) The truth, on new rows (\S+)", words)
    score, nested, truth = map(float, found.groups())
    assert score < truth - 0.3 and truth < nested < truth + 0.1


def test_the_demonstration_is_the_first_ten_minutes_of_a_class_with_slack(slides, tmp_path):
    main(["demo", str(tmp_path / "talk.html"), "--no-browser"])
    titles = re.findall(r"<h2>\d+\. (.*?) <small>", (tmp_path / "talk.html").read_text("utf-8"))
    opening = slides[: len(titles)]
    assert titles == [slide.title for slide in opening]
    assert sum(slide.minutes for slide in opening) == 10
    assert 44 <= sum(slide.minutes for slide in slides) <= 47


def test_a_clicker_gives_it_all_with_each_question_before_its_answer(projector, slides, violations):
    assert "You need" in projector.inner_text("body") and not violations(projector)
    for slide in slides:
        assert not slide.stage or [one.does for one in slide.clicks[:2]] == [["ask"], ["reveal"]]
        for count, click in enumerate(slide.clicks, start=1):
            projector.keyboard.press("PageDown")
            seen = projector.evaluate(ON_SCREEN)
            assert seen["fits"] and click.note not in seen["text"], slide.title
            if slide.stage:
                assert (len(seen["widths"]), bool(seen["reply"])) == (min(count, 2), count > 1)
                assert (click.caption or seen["reply"] or "") in seen["text"]
                holds_anywhere = slide.stage.outline["question"].get("about") == []
                if count > 1 and (click.caption or not holds_anywhere):
                    assert projector.evaluate(LEFT_OVER) == []
            else:
                assert seen["parts"] == count
        if slide.title == "Cross-validation repeats everything":
            assert not violations(projector)
    projector.wait_for_function("document.fullscreenElement")


def test_the_clicker_outlasts_a_reload_a_guess_and_a_drag(projector, slides, violations):
    stage, caption = projector.locator(".fl-stage:visible"), projector.locator(".fl-caption")
    for key in ["ArrowRight", "Space", "PageUp"]:
        projector.keyboard.press(key)
    projector.reload()
    expect(stage.locator(".fl-card")).to_be_visible()
    assert not violations(projector)

    stage.get_by_role("button", name="Skip").click()  # it counts as the click that reveals
    projector.keyboard.press("ArrowLeft")
    panel(stage, "local").locator("svg").click(position={"x": 350, "y": 200})
    projector.keyboard.press("ArrowRight")
    expect(stage.locator(".fl-reply")).to_contain_text("You guessed")
    expect(panel(stage, "leaked").locator(".fl-guess")).to_be_visible()

    drag(projector, stage, -80)
    dragged = position(stage)
    box = panel(stage, "leaked").locator(".fl-grip").bounding_box()
    swipe(projector, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, -60, 0)
    assert position(stage) < dragged < [100]
    projector.keyboard.press("ArrowRight")
    expect(caption).to_have_text(slides[0].clicks[2].caption)

    projector.keyboard.press("b")
    expect(projector.locator(".fl-demo")).to_have_css("opacity", "0")
    projector.keyboard.press("PageDown")  # brings the slide back, and gives nothing away
    expect(caption).to_have_text(slides[0].clicks[2].caption)


def test_the_notes_follow_through_a_reload_and_print(projector, slides):
    with projector.expect_popup() as opening:
        projector.keyboard.press("n")
    notes, clicks = opening.value, slides[0].clicks
    now = notes.locator("[aria-current]")
    projector.keyboard.press("PageDown")
    expect(now).to_have_text(clicks[0].note)
    projector.reload()
    projector.keyboard.press("PageDown")
    expect(now).to_have_text(clicks[1].note)
    notes.keyboard.press("PageDown")
    expect(projector.locator(".fl-caption")).to_have_text(clicks[2].caption)
    projector.emulate_media(media="print")
    on_paper = projector.inner_text("body")
    assert all(click.note in on_paper for slide in slides for click in slide.clicks)


def test_the_refitted_picture_is_large_on_an_old_projector(projector, slides):
    projector.set_viewport_size({"width": 1024, "height": 768})
    for _ in range(len(slides[0].clicks) + len(slides[1].clicks)):
        projector.keyboard.press("PageDown")
    assert min(projector.evaluate(ON_SCREEN)["widths"]) > 450
    expect(panel(projector.locator(".fl-stage:visible"), "each")).to_be_visible()
