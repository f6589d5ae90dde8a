"""Explorers saved as pages of their own: a mouse, a finger and the keys, with no kernel."""

import io
import re
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect
from stage_checks import (
    CHECKS,
    drag,
    drag_and_check,
    faults,
    marks,
    panel,
    position,
    press,
    readout,
    swipe,
    type_in,
)

import fold_lab as fl
from fold_lab import explore


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorers")

    def saved(name, question=None):
        path = folder / f"{name}-{question}.html"
        if not path.exists():
            stage = getattr(explore, name)()
            (stage.ask(question) if question else stage).save(path)
        return path.as_uri()

    return saved


@pytest.fixture
def visit(saved, page):
    def visit(name, question=None, page=page):
        page.goto(saved(name, question))
        page.locator(".fl-stage svg").first.wait_for()
        return page.locator(".fl-stage")

    return visit


@pytest.mark.parametrize("name", CHECKS)
def test_dragging_draws_what_the_core_computes(visit, page, name):
    stage = visit(name)
    drag_and_check(page, stage, name)
    for dx, dy in ((-900, -900), (900, -900), (900, 900), (-900, 900)):
        drag(page, stage, dx, dy, steps=1)
        CHECKS[name](marks(stage, "leaked"), "leaked", *position(stage))
        assert not faults(stage)


def test_the_working_follows_the_point_and_is_exact_at_round_positions(visit):
    stage = visit("ridge")
    working = stage.locator(".fl-sheet")
    expect(working).to_contain_text("1764203")  # the fraction's top, then its bottom
    stage.get_by_label("Intercept").select_option("refitted")
    expect(working).to_contain_text("63504961")
    type_in(stage, "x", "-1.3")
    expect(stage.locator("summary")).to_have_text("Working for x = −1.3")
    expect(working).to_contain_text("0+2+(−1.3)3")
    error = readout(marks(stage, "leaked"), "squared error")[0]
    expect(working.locator("tr").last).to_contain_text(str(error))
    press(stage, "Reset")
    type_in(stage, "x", "4.0")
    expect(stage.locator(".fl-working")).to_have_attribute("data-state", "exact")
    type_in(stage, "x", "4.01")
    expect(stage.get_by_role("alert")).to_contain_text("nearest position")
    assert position(stage) == [4]
    type_in(stage, "λ", "2.7")
    expect(stage.get_by_role("alert")).to_contain_text("The notebook takes any")
    expect(stage.get_by_label("λ", exact=True)).to_have_value("1")


def test_a_link_restores_everything_on_screen(visit, page):
    stage = visit("ridge")
    stage.get_by_label("λ slider").press("End")
    stage.locator(".fl-grip").first.press("ArrowRight")
    for name in ("Refit on validation", "Present", "Hide the leak"):
        press(stage, name)
    page.wait_for_url(re.compile("hidden"))
    link, drawn = page.url, marks(stage, "local")
    page.goto("about:blank")
    page.add_init_script("onload = () => document.body.style.paddingBlock = '3000px'")
    page.goto(link)
    expect(panel(stage, "local")).to_be_in_viewport()
    assert (position(stage), marks(stage, "local")) == ([10.1], drawn)
    expect(panel(stage, "leaked")).to_be_hidden()
    stage.evaluate("stage => stage.explorer.reveal()")
    expect(panel(stage, "each")).to_be_visible()


def test_a_guess_is_placed_and_then_stands_beside_the_answer(visit, page, violations):
    stage = visit("imputation", "fill")
    assert "35.3" not in stage.inner_text() + stage.aria_snapshot()
    expect(stage.get_by_role("button", name="Place your guess")).to_be_disabled()
    assert not violations(page)
    drag(page, stage, -30, role="local")
    stage.get_by_role("slider", name="Your guess").press("Shift+ArrowRight")
    guess = stage.get_by_role("slider", name="Your guess").get_attribute("aria-valuetext")
    press(stage, f"My guess is {guess}")
    expect(stage.locator(".fl-reply")).to_contain_text(f"{guess}, which is too low. It is 35.33.")
    expect(panel(stage, "leaked").locator(".fl-guess")).to_be_visible()
    assert position(stage) == [100]
    assert not violations(page)


def test_the_guess_covers_no_label_and_is_not_mistaken_for_another_position(visit, page):
    stage = visit("scaling", "value")
    stage.get_by_role("slider", name="Your guess").press("ArrowRight")
    stage.get_by_role("button", name="My guess is").click()
    guess, label = (panel(stage, "leaked").get_by_text(text) for text in ("your guess", "drag it"))
    note = "reply => getComputedStyle(reply, '::after').content"
    expect(guess).to_be_visible()
    expect(label).to_be_hidden()
    assert stage.locator(".fl-reply").evaluate(note) == "none"
    (start,) = position(stage)
    drag(page, stage, -40)
    expect(guess).to_be_hidden()
    expect(label).to_be_visible()
    for words in (".fl-question", ".fl-reply"):
        assert f"For x = {start:g}" in stage.locator(words).evaluate(note)
    type_in(stage, "x", f"{start:g}")
    expect(guess).to_be_visible()


def test_working_that_wraps_after_a_drag_is_shown_whole_on_a_phone(visit, page):
    page.set_viewport_size({"width": 280, "height": 667})
    stage = visit("group_rate")
    type_in(stage, "loss", "10.15")
    page.wait_for_function(
        """[...document.querySelectorAll(".fl-working :is(.fl-scroll, tr)")]
            .every(part => part.scrollHeight <= part.offsetHeight + 6)""",
        timeout=5000,
    )
    expect(stage.locator(".fl-working")).to_have_attribute("data-state", "decimals")


def test_a_guess_is_picked_or_skipped_and_nothing_gives_it_away(visit):
    stage = visit("loop", "folds")
    assert not re.search(r"moves|still|± \d", stage.inner_text() + stage.aria_snapshot())
    press(stage, "3")
    expect(stage.locator(".fl-reply")).to_contain_text("with the leak. The answer is “2”.")
    expect(panel(stage, "leaked")).to_contain_text("moves: a leak")
    stage = visit("ridge", "error")
    assert not re.search("hurts|75.5", stage.inner_text() + stage.aria_snapshot())
    press(stage, "Skip, and show me")
    expect(stage.locator(".fl-reply")).to_contain_text("“Larger”. It is 75.51")


def test_a_page_can_drive_an_explorer(visit, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    stage = visit("ridge", "line")
    stage.evaluate(
        """stage => {
            stage.parentNode.style.cssText = "position: fixed; inset: 0";
            const { explorer } = stage;
            explorer.present(); explorer.reveal(); explorer.set("penalty", 10);
            explorer.moveTo(-2); explorer.refit();
        }"""
    )
    done = fl.run([fl.Standardize(), fl.Ridge(10, "mean")], fl.Fold([0, 2], [-2], [0, 2]), "all")
    prediction = pytest.approx(float(done.predictions[0]), abs=1e-4)
    assert readout(marks(stage, "leaked"), "prediction") == [prediction]
    expect(panel(stage, "each")).to_be_in_viewport(ratio=1)
    assert stage.evaluate("stage => stage.scrollHeight") == 720
    stage.evaluate("stage => stage.explorer.ask()")
    expect(panel(stage, "leaked")).to_be_hidden()
    assert position(stage) == [10]


def test_a_grab_moves_nothing_and_a_mouse_finds_the_flip(visit, page):
    stage = visit("pca")
    box = panel(stage, "leaked").locator(".fl-grip").bounding_box()
    x, y = box["x"] + box["width"] / 2 + 6, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 1, y)
    assert position(stage) == [0, 3]
    directions = set()
    for down in range(0, 90, 3):
        page.mouse.move(x + down % 4, y + down)  # a hand is never quite straight
        directions.add(panel(stage, "leaked").get_by_text(re.compile(r"\(.*\)")).text_content())
    assert directions == {"(0, 1)", "a tie: (1, 0)", "(1, 0)"}


def test_a_question_can_fill_the_screen_before_it_is_answered(visit):
    stage = visit("imputation", "refit")
    buttons = stage.locator(".fl-bar, .fl-tools").get_by_role("button")
    press(stage, "Present")
    expect(buttons).to_have_text(["Present", "Full screen", "Ask every question again"])
    press(stage, "Full screen")
    expect(stage).to_have_class(re.compile("fl-presenting"))
    expect(buttons).to_have_text(["Present", "Full screen"])
    assert "35.3" not in stage.inner_text()
    press(stage, "Skip, and show me")
    expect(stage.get_by_role("button", name="Hide the leak")).to_be_visible()


def test_presenting(visit, page):
    stage = visit("imputation")
    expect(stage.get_by_role("button")).to_have_text(["Refit on validation", "Reset", "Present"])
    press(stage, "Present")
    press(stage, "Hide the leak")
    assert "35.3" not in stage.inner_text()
    press(stage, "Hide the leak")

    press(stage, "Full screen")
    expect(stage).to_have_class(re.compile("fl-presenting"))
    assert panel(stage, "leaked").bounding_box()["width"] > 600
    press(stage, "Full screen")

    for kind in ("SVG", "PNG"):
        with page.expect_download() as download:
            press(stage, f"Save {kind}")
        assert download.value.suggested_filename.startswith("imputation_x_100")
        saved = download.value.path().read_bytes()
        if kind == "SVG":
            texts = set(ElementTree.fromstring(saved).itertext())
            assert {
                "Imputation",
                "35.3333",
                "gap, filled",
                "x = 100  ·  Fill with the: mean",
            } < texts
        else:
            colours = {colour for _, colour in Image.open(io.BytesIO(saved)).getcolors(10**6)}
            assert (184, 67, 0, 255) in colours

    press(stage, "Play")
    expect(stage.locator(".fl-grip").first).not_to_have_attribute("aria-valuetext", "x = 100")
    page.emulate_media(reduced_motion="reduce")
    press(stage, "Pause")
    before = position(stage)
    press(stage, "Step")
    after = position(stage)
    page.wait_for_timeout(200)
    assert before != after == position(stage)


def test_on_a_phone_a_swipe_scrolls_and_only_the_point_drags(visit, page):
    page.set_viewport_size({"width": 375, "height": 700})
    stage = visit("pca")
    local, leaked = (panel(stage, role).bounding_box() for role in ("local", "leaked"))
    assert local["y"] + local["height"] <= leaked["y"]
    assert leaked["y"] + leaked["height"] - local["y"] <= 700  # both sides fit on one screen

    page.touchscreen.tap(local["x"] + 200, local["y"] + 220)
    tapped = position(stage)
    assert tapped[0] > 0 > tapped[1]
    press(stage, "Reset")
    page.evaluate("scrollTo(0, 0)")

    box = panel(stage, "local").locator(".fl-grip").bounding_box()
    swipe(page, box["x"] + 22, box["y"] + 22, 40, 80)
    x, y = position(stage)
    assert (x > 0.5, y < 1, page.evaluate("scrollY")) == (True, True, 0)
    CHECKS["pca"](marks(stage, "leaked"), "leaked", x, y)

    swipe(page, local["x"] + 70, local["y"] + 260, 0, -120)
    page.wait_for_function("scrollY > 50")
    assert position(stage) == [x, y]


def touch(screen, kind, *where):
    points = [dict(zip("xy", where, strict=True))] if where else []
    screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_only_a_real_tap_or_drag_moves_anything(visit, page):
    page.set_viewport_size({"width": 375, "height": 700})
    stage, screen = visit("ridge"), page.context.new_cdp_session(page)
    page.evaluate("document.body.style.paddingBottom = '9000px'")
    box = panel(stage, "local").bounding_box()
    x, y = box["x"] + 100, box["y"] + 150

    touch(screen, "touchStart", x, y)  # a thumb rests
    page.wait_for_timeout(600)
    touch(screen, "touchEnd")
    assert position(stage) == [10]

    # After a flick the page coasts. Here it rocks, so that the picture stays under the finger.
    page.evaluate("""() => addEventListener("touchend", () => {
        const coasting = setInterval(() => scrollTo(0, scrollY === 20 ? 21 : 20), 10);
        addEventListener("touchstart", () => clearInterval(coasting));
    }, { once: true })""")
    swipe(page, 10, 300, 0, -40)
    page.wait_for_function("scrollY === 21")
    page.touchscreen.tap(x, y)
    assert position(stage) == [10]
    page.wait_for_timeout(600)
    page.touchscreen.tap(x, y)
    assert position(stage) != [10]

    slider, penalty = stage.get_by_label("λ slider"), stage.get_by_label("λ", exact=True)
    for dx, dy, moves in ((5, -40, False), (40, 4, True)):
        page.wait_for_timeout(300)
        slider.evaluate("slider => slider.scrollIntoView({ block: 'center' })")
        box = slider.bounding_box()
        swipe(page, box["x"] + 0.65 * box["width"], box["y"] + 12, dx, dy)
        assert (penalty.input_value() != "1") == moves


def test_a_guess_and_a_place_outlive_a_reload_until_they_are_reset(visit, page):
    stage = visit("imputation", "fill")
    expect(stage.locator(".fl-hint")).to_contain_text("Imputation")
    stage.get_by_role("slider", name="Your guess").press("Shift+ArrowRight")
    guess = stage.get_by_role("button", name="My guess is").inner_text()
    page.reload()
    press(stage, guess)
    reply = stage.locator(".fl-reply").inner_text()
    stage.get_by_label("Fill with the").select_option("median")
    type_in(stage, "x", "14/2")
    stage = visit("imputation", "fill")  # tomorrow, with no place in the address
    expect(stage.locator(".fl-reply")).to_have_text(reply)
    expect(stage.get_by_label("Fill with the")).to_have_value("median")
    assert position(stage) == [7]
    press(stage, "Reset")
    page.reload()
    expect(stage.get_by_role("button", name="Place your guess")).to_be_visible()
    assert position(stage) == [100]


def test_the_arrow_keys_follow_an_axis_that_runs_down(page, tmp_path):
    steps = [fl.Impute(), fl.Standardize(), fl.Ridge(1)]
    leak = fl.measure_leak(steps, [1, 2, None, 8, 5, 7], [1, 3, 2, 5, 4, 4], cv=2)
    page.goto(explore.moving_split(leak).save(tmp_path / "split.html").as_uri())
    grip = page.locator(".fl-grip:visible").first
    grip.press("Home")
    top = grip.bounding_box()["y"]
    grip.press("ArrowDown")
    assert grip.bounding_box()["y"] > top
    grip.press("ArrowUp")
    assert grip.bounding_box()["y"] == top


def test_a_full_screen_enlarges_a_tall_picture_and_its_working_fits_a_phone(visit, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    stage = visit("neighbours", "nearest")
    for name in ("Skip, and show me", "Present"):
        press(stage, name)
    before = panel(stage, "local").bounding_box()["width"]
    press(stage, "Full screen")
    expect(stage).to_have_class(re.compile("fl-presenting"))
    assert panel(stage, "local").bounding_box()["width"] > before
    stage = visit("pca")
    page.set_viewport_size({"width": 350, "height": 700})
    type_in(stage, "x₁", "-2.1")
    assert stage.locator(".fl-scroll").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_an_output_draws_wherever_its_script_is_put_and_is_a_still_with_none(page):
    markup, script = explore.imputation().output(line="").split("<script>")
    page.set_content(markup)
    stills = page.get_by_role("img")
    expect(stills.last).to_have_attribute("alt", re.compile("Leaked: .* 35.33"))
    page.wait_for_function("[...document.images].every(image => image.naturalWidth > 300)")
    page.add_script_tag(content=script.removesuffix("</script>"))  # as VS Code does
    drag_and_check(page, page.locator(".fl-stage"), "imputation")


def test_nothing_shifts_during_a_drag_with_scrollbars_showing(visit, playwright, launching):
    with playwright.chromium.launch(
        **launching, ignore_default_args=["--hide-scrollbars"]
    ) as ordinary:
        for name, width in (("imputation", 1280), ("ridge", 1280), ("scaling", 375)):
            page = ordinary.new_page(viewport={"width": width, "height": 560})
            stage = visit(name, page=page)
            assert page.evaluate("document.documentElement.clientWidth") < width
            panel(stage, "leaked").locator(".fl-grip").hover()
            stage.evaluate(
                """stage => {
                    window.layouts = new Set();
                    const parts = stage.querySelectorAll(":scope > :not(.fl-unseen), .fl-panel");
                    const box = part => JSON.stringify(part.getBoundingClientRect());
                    (function watch() {
                        layouts.add([stage, ...parts].map(box).join());
                        requestAnimationFrame(watch);
                    })();
                }"""
            )
            drag(page, stage, -110, steps=25)
            page.wait_for_timeout(250)
            assert page.evaluate("layouts.size") == 1


def test_the_working_of_a_whole_pipeline_fits_the_page(visit):
    stage = visit("who_saw_what")
    stage.locator("summary").click()
    expect(stage.locator(".fl-sheet")).to_contain_text("slope")
    expect(stage.locator(".fl-sheet tr").last).to_contain_text("·0 ≈ 6.25")  # no rounding noise
    assert stage.locator(".fl-scroll").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_the_theme_follows_any_host(visit, page):
    stage = visit("imputation")
    for ink, paper in (("#ddd", "rgb(17, 17, 17)"), ("#222", "rgb(255, 255, 255)")):
        stage.evaluate("(stage, ink) => stage.parentNode.style.color = ink", ink)
        expect(stage).to_have_css("background-color", paper)


def test_a_teachers_own_page_keeps_labels_as_text(page, tmp_path, violations):
    title, name = "</title></script><img src=x onerror=fail()>", "<b>£ & $x$"
    fold = fl.Fold({name: [1200, 1500, None]}, {name: [9000]})
    page.goto(explore.imputation(fold, title=title).save(tmp_path / "one.html").as_uri())
    stage = page.locator(".fl-stage")
    expect(stage.locator("summary")).to_have_text(f"Working for {name} = 9000")
    assert (page.title(), page.locator("img").count()) == (title, 0)
    assert readout(marks(stage, "leaked"), "training gaps get") == [3900]
    assert not violations(page)


OWN_FOLDS = {
    "nine digits": ([125_000_001, 480_000_020, 310_500_300], [975_000_004]),
    "years": ([2019, 2020, 2022], [2027, 2018]),
    "doses": ([0.00012, 0.00031, 0.0002], [0.0009]),
}


@pytest.mark.parametrize("units", OWN_FOLDS)
@pytest.mark.parametrize("name", ["imputation", "scaling", "ridge", "pca", "blocks"])
def test_other_units_stay_readable(page, tmp_path, name, units):
    train, valid = OWN_FOLDS[units]
    fold, more = fl.Fold(train, valid, train[::-1], valid), []
    if name in ("pca", "blocks"):
        fold = fl.Fold([*zip(train, sorted(train)[::-1], strict=True)], [[v, v] for v in valid])
        more = [{"transcriptomics": [0], "metabolites": [1]}] if name == "blocks" else []
    explorer = getattr(explore, name)(fold, *more, **({"brief": True} if name == "ridge" else {}))
    page.goto(explorer.save(tmp_path / "own.html").as_uri())
    stage = page.locator(".fl-stage")
    for dx, dy in ((0, 0), (-900, 900), (900, -900)):
        drag(page, stage, dx, dy, steps=1)
        assert not faults(stage)
