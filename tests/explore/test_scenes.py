"""The explorers without a browser: their stills, lattices and questions."""

from xml.etree import ElementTree

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scene_checks import Seen, assert_inside, chosen, filled_in, numbers, readout
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

import fold_lab as fl
from fold_lab import explore
from fold_lab.explore.drawing import LogScale, scale_over
from fold_lab.explore.lattice import point_at
from fold_lab.explore.packing import view_of
from fold_lab.explore.phrases import Reading, rounded
from fold_lab.explore.scene import FoldScene
from fold_lab.explore.still import svg


@pytest.mark.parametrize("name", ["ridge", "pca", "neighbours"])
def test_every_kind_of_mark_has_a_still(name):
    stage = getattr(explore, name)()
    assert stage.picture().startswith(b"\x89PNG")
    for panel in stage.scene.drawn:
        elements = ElementTree.fromstring(f"<g>{svg(panel, 7)}</g>")
        assert [(e.tag, e.text or "") for e in elements] == [
            (m["tag"], m["text"]) for m in Seen(panel, 7).marks
        ]


@pytest.mark.parametrize("name", ["imputation", "scaling", "pca"])
def test_the_fold_local_fit_is_still_and_the_leaked_one_moves(name):
    local, leaked, *_ = view_of(getattr(explore, name)().scene)["panels"]

    def moves(panel):
        return any(
            "column" in str(m)
            for m in panel["marks"]
            if m["colour"] == panel["role"] and m["tag"] != "text"
        )

    assert (moves(local), moves(leaked)) == (False, True)


@pytest.mark.parametrize("name", ["imputation", "ridge", "group_rate", "best_predictor"])
def test_a_mouse_can_land_on_every_position(name):
    scene = getattr(explore, name)().scene
    pixels = scene.drawn[0].scales[0](scene.axes[0].floats)
    assert np.abs(np.diff(pixels)).min() > 1.2


def test_a_typed_value_joins_the_lattice():
    scene = chosen(explore.ridge(), "1", "refitted", typed=("1 + sqrt(6)/2",))
    assert point_at(scene.axes, scene.start_index) == (1 + sp.sqrt(6) / 2,)
    assert readout(scene, -1, "here the leak") == "changes nothing"
    assert_inside(chosen(explore.ridge(), "1", "refitted", typed=("-5000",)))


@pytest.mark.parametrize("x", ["10", "-1000", "-1e6"])
def test_the_crossings_are_true_however_long_the_axis(x):
    scene = chosen(explore.ridge(), "1", "refitted", typed=(x,))
    assert scene.bands()[0][:3] == pytest.approx([1 - 6**0.5 / 2, 1, 1 + 6**0.5 / 2], abs=2e-4)
    assert readout(scene, -1, "they cross at").startswith("x = −0.22, 1, 2.22")


def test_at_every_crossing_scikit_learn_finds_equal_errors():
    scene = chosen(explore.ridge(), "1", "refitted", typed=("1000",))
    crossings, effects = scene.bands()
    assert effects.tolist() == [1, -1, 1, -1]
    for x in crossings:
        errors = []
        for seen in ([[0], [2]], [[0], [2], [x]]):
            z = StandardScaler().fit(seen).transform([[0], [2], [x]])
            errors.append((10 - Ridge().fit(z[:2], [0, 2]).predict(z[2:])[0]) ** 2)
        assert errors[0] == pytest.approx(errors[1], rel=1e-3)


@pytest.mark.parametrize(("n", "p"), [(10, 5), (10, 7), (50, 1)])
def test_without_a_penalty_the_leak_vanishes_or_the_setting_is_refused(n, p):
    if p == 7:
        with pytest.raises(ValueError, match="more training rows"):
            explore.leak_size(n, p, 0)
    else:
        assert not explore.leak_size(n, p, 0).scene.local_and_shift[1].any()


@pytest.mark.parametrize(("noise", "best"), [(0.5, 2), (1, 7), (2, 30)])
def test_the_leak_changes_sign_at_the_best_penalty(noise, best):
    scene = explore.leak_sign(noise).scene
    (local, change), penalties = (
        (p.readouts[0][1][0].values for p in scene.drawn),
        scene.axes[0].floats,
    )
    assert penalties[local.argmin()] == best
    assert (change[penalties < best] < 0).all()
    assert (change[penalties > best] > 0).all()


@pytest.mark.parametrize(
    ("stage", "question", "answer"),
    [
        (explore.ridge, "error", "Larger"),
        (lambda: explore.ridge(fl.Fold([0, 2], [-2], [0, 2], [10])), "error", "Smaller"),
        (lambda: explore.ridge(penalty=0, intercept="fit"), "error", "The same"),
        (explore.ridge, "line", "Yes"),
        (lambda: explore.ridge(penalty=0, intercept="fit"), "line", "No"),
        (explore.pca, "turn", "By 45° or more"),
        (lambda: explore.pca(fl.Fold([[-1, 0], [1, 0]], [[0, 1]])), "turn", "Not at all"),
        (explore.blocks, "weights", "It falls"),
        (explore.scaling, "training", "They move"),
        (lambda: explore.loop(range(8), cv=4), "folds", "3"),
        (explore.neighbours, "nearest", "A"),
        (lambda: explore.neighbours(fl.Fold([[0, 0], [2, 2]], [[3, 3]])), "nearest", "B"),
        (lambda: explore.neighbours(fl.Fold([[0, 1], [4, 1]], [[2, 0]])), "nearest", "They tie"),
        (explore.best_predictor, "kept", "x₂"),
        (explore.pure_noise, "error", "About 5%"),
        (explore.ridge_penalty, "turn", "It falls, then rises"),
        (explore.lasso_penalty, "same", "No"),
        (lambda: explore.nested(penalties=[3, 10, 30]), "fits", "50"),
        (explore.leak_size, "size", "By less than 5%"),
    ],
)
def test_a_questions_answer_follows_the_data(stage, question, answer):
    assert stage().scene.questions[question].answer == answer


@pytest.mark.parametrize(
    ("name", "question", "truth"),
    [
        ("imputation", "fill", 106 / 3),
        ("scaling", "value", 9 / 35**0.5),
        ("ridge", "prediction", 38 / 29),
        ("group_rate", "rate", 8),
        ("gap_in_time", "fill", 7),
    ],
)
def test_a_placed_guess_is_judged_against_the_leaked_value(name, question, truth):
    asked = getattr(explore, name)().ask(question).outline["question"]
    assert numbers(asked["skipped"])[0] == pytest.approx(truth, rel=5e-3)
    misses = np.array([numbers(label)[0] for label in asked["labels"]]) - truth
    verdicts = np.array(asked["verdicts"])
    assert verdicts[np.abs(misses).argmin()] == "which is close"
    assert (misses[verdicts == "which is too high"] > 0).all()
    assert (misses[verdicts == "which is too low"] < 0).all()


class Rate(FoldScene):
    """A scene of one's own, in which the held-out response moves up and down."""

    drags_response = True
    sides = ("train", "all")
    steps = (fl.Standardize(), fl.Ridge())

    def panels(self):
        return self.side_by_side(200, self.draw)

    def draw(self, panel, run):
        t = self.axes[0].floats
        y = scale_over([t], 190, 60)
        panel.handle(100, y(t), y)
        panel.area(np.array([0, 50, 50]), y(np.column_stack([t, t, 0 * t])), "valid")
        panel.x_axis(LogScale(0.01, 1000, 20, 340), 170)
        panel.readout("error", Reading(run.error))


def test_a_scene_can_drag_the_response():
    stage = explore.Stage(Rate(fl.Fold([0, 2], [10], [0, 2], [10])))
    moved = stage.scene.changed(point=(sp.Integer(5),))
    assert readout(moved, 0, "error") == "4"
    assert "4.000000000000" in filled_in(stage.scene, moved.start_index)
    assert [text for _, text in LogScale(0.01, 10, 0, 300).ticks(40)] == ["0.01", "0.1", "1", "10"]
    assert stage.picture().startswith(b"\x89PNG")


@settings(max_examples=30)
@given(st.floats(-1e12, 1e12).filter(lambda v: abs(v) > 1e-200))
def test_a_reading_is_right_to_three_digits_at_least(value):
    assert rounded(Reading(value, 2)) == pytest.approx(value, rel=5.1e-3, abs=0)
