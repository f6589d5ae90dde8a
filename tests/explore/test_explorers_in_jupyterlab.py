"""Explorers in a real JupyterLab: with a kernel, a slow one, a busy one, and none."""

import re
from contextlib import contextmanager

import nbformat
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
    press,
    readout,
    settle,
    type_in,
)

import fold_lab as fl

IMPORT = "import fold_lab as fl\nfrom fold_lab import explore"


@pytest.fixture
def page(lab_page):
    return lab_page


@pytest.fixture
def show(lab, page):
    def show(*calls):
        lab.run(page, IMPORT, *calls)
        page.locator(".fl-stage svg").first.wait_for()
        return page.locator(".fl-stage").first

    return show


def test_on_a_phone_the_columns_of_a_working_fit(show, page):
    show("explore.ridge()", "fl.compare([fl.Standardize(), fl.Ridge()], fl.examples.ridge())")
    output, size = page.locator(".jp-OutputArea-output:has(mjx-container)"), page.viewport_size
    page.set_viewport_size({"width": 375, "height": 3000})
    try:
        expect(output.locator("td").last).to_have_css("display", "block")
        assert output.evaluate("output => output.scrollWidth <= output.clientWidth")
    finally:
        page.set_viewport_size(size)


def test_dragging_saving_and_a_theme_that_changes_in_the_background(lab, show, page, violations):
    stage = show(
        "explore.scaling()",
        "fl.measure_leak([fl.Standardize(), fl.Ridge(1)], [1, 2, 4, 8], [1, 3, 2, 5], 2)",
        "import matplotlib.pyplot as plt\nplt.imshow([[0, 1]]);",
    )
    figures = page.locator(".jp-RenderedImage img")
    expect(figures).to_have_count(2)
    drag_and_check(page, stage, "scaling")
    where = stage.locator(".fl-grip").first.get_attribute("aria-valuetext")
    expect(stage.locator("summary")).to_have_text(f"Working for {where}")
    expect(stage.locator(".fl-working")).to_have_attribute("data-state", "exact")
    with page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url) as saving:
        page.keyboard.press("Control+s")
    name = saving.value.json()["path"]
    assert nbformat.read(lab.folder / name, 4).cells[1].outputs
    assert not violations(page, ".fl-stage")

    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(stage).to_have_css("background-color", "rgb(17, 17, 17)")
    expect(figures.first).to_have_css("filter", re.compile("invert"))  # ours is redrawn
    expect(figures.last).to_have_css("filter", re.compile("brightness"))  # theirs is only dimmed
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    assert not violations(page, ".fl-stage")
    command(page, "launcher:create")
    command(page, "apputils:change-theme", theme="JupyterLab Light")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "true")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    command(page, "docmanager:open", path=name)
    expect(stage).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(figures.first).to_have_css("filter", "none")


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
        expect(stage.get_by_label("λ", exact=True)).to_have_value("0")
    stage.get_by_role("button", name="Refit on validation").click()
    assert readout(marks(stage, "each"), "prediction") == [1]
    assert not faults(stage)


def test_keys_find_the_flip_and_never_reach_the_notebook(show, page):
    stage = show("explore.pca()")
    stage.locator(".fl-grip").last.focus()
    for key in ["Shift+ArrowDown", "ArrowDown", "ArrowDown", "d", "d"]:
        page.keyboard.press(key)
    assert (position(stage), readout(marks(stage, "leaked"), "loadings")) == ([0, 1.8], [0, 1])
    page.keyboard.press("ArrowDown")
    expect(stage.locator(".fl-sheet")).to_contain_text("not unique")
    page.keyboard.press("ArrowDown")
    assert (position(stage), readout(marks(stage, "leaked"), "loadings")) == ([0, 1.7], [1, 0])
    expect(stage.locator(".fl-voice")).to_contain_text("all rows: loadings (1, 0)")


def test_sliders(show):
    stage = show("explore.leak_size()")
    stage.get_by_label("λ").press("Home")
    settle(stage)
    assert readout(marks(stage, "leaked"), "mean") == [0]
    stage.get_by_label("Rows n").press("Home")
    stage.get_by_label("Predictors p").press("End")
    expect(stage.get_by_role("alert")).to_contain_text("more training rows")


def test_two_at_once_a_reload_and_a_restart(show, page):
    first = show("explore.imputation()", "explore.imputation()")
    second = page.locator(".fl-stage").nth(1)
    drag(page, first, -50)
    expect(first.locator(".fl-working")).to_have_attribute("data-state", "exact")
    moved = position(first)
    command(page, "docmanager:save")
    page.reload()
    wait_for_kernel(page)
    assert position(first) == moved != position(second) == [100]
    type_in(first, "x", "1/7")  # the kernel is still there
    expect(first.locator("summary")).to_have_text("Working for x = 1/7")

    panel(first, "leaked").locator(".fl-grip").hover()
    page.mouse.down()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.mouse.up()
    drag(page, first, 30)
    CHECKS["imputation"](marks(first, "leaked"), "leaked", *position(first))
    expect(first.locator("summary")).to_have_text(f"Working for x = {position(first)[0]:g}")
    type_in(first, "x", "1/3")
    press(first, "Run the cells")
    expect(first.locator("summary")).to_have_text("Working for x = 1/3")


def test_run_save_restart_save_and_reopen(lab, page):
    name = lab.write(IMPORT, "explore.ridge().ask('error')", "print('\\n' * 200)")
    lab.switch(page, name)
    command(page, "notebook:run-all-cells")
    stage = page.locator(".fl-stage")
    press(stage, "Smaller")
    reply = stage.locator(".fl-reply").inner_text()
    type_in(stage, "λ", "7")
    type_in(stage, "x", "7/3")
    page.locator("[data-views]").wait_for(state="attached")
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    command(page, "docmanager:save")

    lab.open(page, name)  # a new tab, and a new kernel
    expect(stage.locator("summary")).to_have_text("Working for x = 7/3")
    assert readout(marks(stage, "leaked"), "squared error") == ridge_error(7 / 3, 7)
    expect(stage.locator(".fl-reply")).to_have_text(reply)
    assert "model not found" not in page.inner_text("body")
    press(stage, "Reset")
    press(stage, "Skip, and show me")
    stage.get_by_label("λ slider").press("End")  # this view was saved after the picture was
    type_in(stage, "x", "7/2")
    penalty = float(stage.get_by_label("λ", exact=True).input_value())
    assert readout(marks(stage, "leaked"), "squared error") == ridge_error(3.5, penalty)
    expect(stage.get_by_role("alert")).to_be_empty()

    type_in(stage, "x", "1/3")
    expect(stage.get_by_role("alert")).to_contain_text("“1/3” needs Python")
    stage.get_by_role("alert").evaluate("alert => alert.scrollIntoView({ block: 'center' })")
    top = stage.bounding_box()["y"]
    press(stage, "Run the cells")
    expect(stage.locator("summary")).to_have_text("Working for x = 1/3")
    assert readout(marks(stage, "leaked"), "squared error") == ridge_error(1 / 3, penalty)
    assert stage.bounding_box()["y"] == pytest.approx(top, abs=40)


def test_a_stopped_kernel_and_shift_enter_give_one_line_and_one_button(lab, page):
    lab.switch(page, "01_imputation.ipynb")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    cell = page.locator(".jp-CodeCell", has_text="explore.imputation(").first
    cell.locator(".cm-content").click()
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".jp-OutputArea")).to_have_text(re.compile(r"^[^.]*\. Run the cells$"))
    press(cell, "Run the cells")
    expect(cell.locator(".fl-stage .fl-card")).to_be_in_viewport()

    cell.locator(".cm-content").fill("explore.imputation(fodl)")  # a slip is still an error
    page.keyboard.press("Control+Enter")
    expect(cell).to_contain_text("NameError")


def test_an_untrusted_notebook_shows_stills_beside_a_live_one(lab, show, page):
    show("explore.imputation()")
    command(page, "docmanager:save")
    path = lab.folder / page.evaluate("jupyterapp.shell.currentWidget.context.path")
    notebook = nbformat.read(path, 4)
    notebook.cells[0].source += "  # changed elsewhere"
    nbformat.write(notebook, lab.folder / "handed_out.ipynb")
    command(page, "docmanager:open", path="handed_out.ipynb")
    expect(page.get_by_role("img", name=re.compile("^Leaked: training gaps"))).to_be_visible()
    expect(page.get_by_role("button", name="Run the cells")).to_be_visible()


def test_other_numbers_start_afresh_and_an_explorer_works_inside_a_box(show, page):
    box = "import ipywidgets as w\nw.VBox([w.Label('Mine'), explore.scaling(fl.Fold([2, 4], [9]))])"
    stage = show(box)
    type_in(stage, "x", "1/3")
    expect(stage.locator("summary")).to_have_text("Working for x = 1/3")
    for held_out, opens_at in (("8", "8"), ("9", "1/3")):
        page.locator(".cm-content").nth(1).fill(box.replace("9", held_out))
        page.keyboard.press("Control+Enter")
        expect(stage.locator("summary")).to_have_text(f"Working for x = {opens_at}")


def ridge_error(x, penalty):
    fold = fl.Fold([0, 2], [x], [0, 2], [10])
    error = fl.run([fl.Standardize(), fl.Ridge(penalty, "mean")], fold, "all").error
    return [pytest.approx(float(error), abs=1e-3)]


def test_a_setting_and_a_drag_both_hold_while_the_kernel_is_busy(show, page):
    stage = show("explore.ridge()", "import time; time.sleep(2)")
    stage.get_by_label("λ", exact=True).fill("7")  # and no Enter
    drag(page, stage, -60)
    (x,) = position(stage)
    settle(stage)
    assert position(stage) == [x] != [10]
    assert readout(marks(stage, "leaked"), "squared error") == ridge_error(x, 7)
    expect(stage.locator(".fl-working")).to_have_attribute("data-state", "exact")


@contextmanager
def slow_link(page):
    """Each message to the kernel takes a tenth of a second longer."""
    send = page.evaluate_handle("() => WebSocket.prototype.send")
    send.evaluate("""send => { WebSocket.prototype.send = function (message) {
        setTimeout(() => send.call(this, message), 100);
    } }""")
    try:
        yield
    finally:
        send.evaluate("send => { WebSocket.prototype.send = send }")


def test_fast_typing_over_a_slow_link_is_never_overwritten(show, page):
    stage = show("explore.ridge()")
    with slow_link(page):
        stage.get_by_label("x", exact=True).fill("3.01")
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")  # past the slider
        page.keyboard.type("0.5125", delay=90)  # the answer about x arrives in the midst of this
        settle(stage)
        expect(stage.get_by_label("λ", exact=True)).to_have_value("0.5125")
        page.keyboard.press("Enter")
        settle(stage)
    assert readout(marks(stage, "leaked"), "squared error") == ridge_error(3.01, 0.5125)
