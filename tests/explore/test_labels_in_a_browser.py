"""The pictures of whole data sets, in a browser: they drag, and no label lies on another."""

import pytest
from stage_checks import drag, faults, marks

import fold_lab as fl
from fold_lab import explore, simulations

X, Y = simulations.three_matter()
SIX, STEPS = fl.examples.six_rows(), [fl.Impute(), fl.Standardize(), fl.Ridge()]
STAGES = {
    "reshuffles": lambda: explore.reshuffles(fl.Ridge(), X, Y, sample=20),
    "deals": lambda: explore.deals(STEPS, *SIX),
    "ridge_penalty": explore.ridge_penalty,
    "lasso_penalty": explore.lasso_penalty,
    "winner": explore.winner,
    "nested": explore.nested,
    "moving_split": lambda: explore.moving_split(fl.measure_leak(STEPS, *SIX, cv=3)),
    "leak_sign": explore.leak_sign,
}


@pytest.mark.parametrize("name", STAGES)
def test_a_drag_moves_the_picture_and_no_labels_overlap(name, page, tmp_path):
    stage = STAGES[name]()
    for question in stage.scene.questions:
        stage.ask(question)
    page.goto(stage.save(tmp_path / "page.html").as_uri())
    page.wait_for_function("document.querySelector('.fl-stage')?.explorer")
    shown = page.locator(".fl-stage")
    shown.evaluate("stage => stage.explorer.reveal()")
    grip = shown.locator(".fl-grip:not([hidden])").first
    role = grip.evaluate("grip => grip.parentNode.dataset.role")
    grip.press("Home")
    assert not faults(shown)
    drag(page, shown, 90, 90, role)
    assert int(grip.get_attribute("aria-valuenow")) > 0
    assert not faults(shown)
    grip.press("End")
    assert not faults(shown)


def test_near_the_y_axis_the_held_out_points_label_stands_beside_it(page, tmp_path):
    page.goto(explore.ridge(intercept="fit", at=-2).save(tmp_path / "page.html").as_uri())
    page.wait_for_function("document.querySelector('.fl-stage')?.explorer")
    drawn = marks(page.locator(".fl-stage"), "leaked")
    (label,) = (mark for mark in drawn if mark["text"] == "held out: drag it")
    (halo,) = (mark for mark in drawn if mark["tag"] == "ellipse")
    assert label["at"][0] > halo["at"][0] + 50  # so clear of the axis and of the dashed line
