import pytest
from browsing import command, wait_for_kernel
from playwright.sync_api import expect
from stage_checks import (
    CHECKS,
    drag,
    drag_and_check,
    faults,
    marks,
    panel,
    position,
    readout,
    settle,
)

IMPORT = "import fold_lab as fl\nfrom fold_lab import explore"


@pytest.fixture
def show(lab, page):
    def show(*calls):
        lab.run(page, IMPORT, *calls)
        page.locator(".fl-stage svg").first.wait_for()
        return page.locator(".fl-stage").first

    return show


def type_in(stage, label, text):
    stage.get_by_label(label, exact=True).fill(text)
    stage.get_by_label(label, exact=True).press("Enter")
    settle(stage)


def test_the_command_opens_lesson_00_behind_a_token(lab, page):
    assert lab.record["hostname"] == "localhost"
    assert page.request.get(f"http://127.0.0.1:{lab.port}/api/contents").status == 403
    page.goto(f"http://127.0.0.1:{lab.port}/?token={lab.token}")
    wait_for_kernel(page)
    expect(page.locator(".jp-mod-current.lm-TabBar-tab", has_text="00_start_here")).to_be_visible()
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    page.locator(".fl-stage .fl-grip").first.wait_for(state="attached")


@pytest.mark.parametrize("name", CHECKS)
def test_dragging_draws_what_the_core_computes(show, page, name, violations):
    stage = show(f"explore.{name}()")
    start = position(stage)
    drag_and_check(page, stage, name)
    settle(stage)
    where = stage.locator(".fl-grip").first.get_attribute("aria-valuetext")
    expect(stage.locator("summary")).to_have_text(f"Working for {where}")
    assert not violations(page, ".fl-stage")
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(stage).to_have_css("background-color", "rgb(17, 17, 17)")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    assert not violations(page, ".fl-stage")
    command(page, "apputils:change-theme", theme="JupyterLab Light")
    expect(stage).to_have_css("background-color", "rgb(255, 255, 255)")
    stage.get_by_role("button", name="Reset").click()
    settle(stage)
    assert position(stage) == start


def test_typed_values_settings_and_the_third_view(show, page):
    stage = show("explore.ridge()")
    working = stage.locator(".fl-sheet")
    expect(working).to_contain_text("1764203")  # the fraction's top, then its bottom
    stage.get_by_label("Intercept").select_option("refitted")
    expect(working).to_contain_text("63504961")
    type_in(stage, "x", "7/3")
    expect(stage.locator("summary")).to_have_text("Working for x = 7/3")
    type_in(stage, "λ", "0")
    assert readout(marks(stage, "leaked"), "prediction") == [2.3333]
    expect(panel(stage, "ink")).to_contain_text("changes nothing")
    for bad, message in (("-1", "0 or more"), ("1/0", "zero"), ("<b>x</b>", "")):
        type_in(stage, "λ", bad)
        expect(stage.get_by_role("alert")).not_to_be_empty()
        expect(stage.get_by_role("alert")).to_contain_text(message)
        expect(stage.get_by_label("λ")).to_have_value("0")
    stage.get_by_role("button", name="Refit on validation").click()
    assert readout(marks(stage, "each"), "prediction") == [1]
    assert not faults(stage)


def test_keys_find_the_flip_and_never_reach_the_notebook(show, page):
    stage = show("explore.pca()")
    stage.locator(".fl-grip").last.focus()
    for key in ["Shift+ArrowDown", "ArrowDown", "ArrowDown", "d", "d"]:
        page.keyboard.press(key)
    assert (position(stage), readout(marks(stage, "leaked"), "direction")) == ([0, 1.8], [0, 1])
    page.keyboard.press("ArrowDown")
    expect(stage.locator(".fl-sheet")).to_contain_text("not unique")
    page.keyboard.press("ArrowDown")
    assert (position(stage), readout(marks(stage, "leaked"), "direction")) == ([0, 1.7], [1, 0])
    expect(stage.get_by_role("status")).to_contain_text("all rows: direction (1, 0)")


def test_sliders(show):
    stage = show("explore.leak_size()")
    stage.get_by_label("λ").press("Home")
    settle(stage)
    assert readout(marks(stage, "leaked"), "mean") == [0]
    stage.get_by_label("Rows n").press("Home")
    stage.get_by_label("Predictors p").press("End")
    expect(stage.get_by_role("alert")).to_contain_text("no single answer")


def test_two_at_once_a_reload_and_a_restart(show, page):
    first = show("explore.imputation()", "explore.imputation()")
    second = page.locator(".fl-stage").nth(1)
    drag(page, first, -50)
    settle(first)
    moved = position(first)
    assert position(second) == [100] != moved
    command(page, "docmanager:save")
    page.reload()
    wait_for_kernel(page)
    assert position(first) == moved

    panel(first, "leaked").locator(".fl-grip").hover()
    page.mouse.down()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.mouse.up()
    drag(page, first, -30)
    CHECKS["imputation"](marks(first, "leaked"), "leaked", *position(first))
    expect(first.get_by_role("alert")).to_contain_text("not answering", timeout=10_000)
    expect(first.locator(".fl-sheet")).to_be_hidden()
    command(page, "notebook:run-all-cells")
    expect(first.locator("summary")).to_have_text("Working for x = 100")


def test_a_busy_kernel_catches_up_with_the_newest_position(show, page):
    stage = show("explore.scaling()", "import time; time.sleep(2)")
    for dx in (-40, -30, 20):
        drag(page, stage, dx)
        CHECKS["scaling"](marks(stage, "leaked"), "leaked", *position(stage))
    settle(stage)
    expect(stage.locator("summary")).to_have_text(f"Working for x = {position(stage)[0]:g}")
