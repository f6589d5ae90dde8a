"""The explorers without a browser: every position of many folds must be drawable and right."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import fold_lab as fl
from fold_lab import explore
from fold_lab.explore.drawing import WIDTH, Reading
from fold_lab.explore.lattice import point_at
from fold_lab.explore.packing import rounded
from fold_lab.explore.still import words

NAMES = ["imputation", "scaling", "ridge", "pca", "blocks", "loop", "who_saw_what", "leak_size"]


def ask(stage, **changes):
    """Send what the browser would, and return the problem that comes back."""
    replies = []
    stage.send = replies.append
    request = {"id": "1", "version": stage.version, "index": stage.working["index"]}
    stage._answer(stage, request | {"changes": changes}, [])
    return replies[0]["problem"]


def assert_inside(stage):
    for panel in stage.scene.panels():
        for mark in panel.marks:
            a = mark.attributes
            points = [mark.place[:2]] if mark.place else []
            points += [(a["x1"], a["y1"]), (a["x2"], a["y2"])] if mark.tag == "line" else []
            points += (
                [(a["x"] + a["width"], a["y"] + a["height"]), (a["x"], a["y"])]
                if mark.tag == "rect"
                else []
            )
            for x, y in points:
                assert 0 <= np.min(x) <= np.max(x) <= WIDTH, mark
                assert 0 <= np.min(y) <= np.max(y) <= panel.height, mark


@pytest.mark.parametrize("name", NAMES)
def test_every_position_stays_in_its_panel_and_has_a_still(name):
    stage = getattr(explore, name)()
    assert_inside(stage)
    assert stage.picture().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["imputation", "scaling", "pca"])
def test_the_fold_local_fit_is_still_and_the_leaked_one_moves(name):
    local, leaked, *_ = getattr(explore, name)().view["panels"]

    def moves(panel):
        return any(
            "column" in str(m)
            for m in panel["marks"]
            if m["colour"] == panel["role"] and m["tag"] != "text"
        )

    assert (moves(local), moves(leaked)) == (False, True)


values = st.lists(st.integers(-20, 20), min_size=12, max_size=12)


@settings(max_examples=15)
@given(values, st.sampled_from([(1, 0), (1e-6, 0), (1000, 0), (0.5, 2020)]), st.integers(1, 2))
def test_a_learners_own_fold(v, units, held_out):
    x = np.array([0, 0, 1, 2, *v[:8]]).reshape(6, 2) * units[0] + units[1]
    n = 6 - held_out
    one, two = fl.Fold(x[:n, 0], x[n:, 0], v[:n], v[-held_out:]), fl.Fold(x[:n], x[n:])
    stages = [explore.imputation(one), explore.scaling(one, ddof=1), explore.scaling(one, "minmax")]
    stages += [explore.ridge(one), explore.pca(two), explore.blocks(two, {"A": [0], "B": [1]})]
    for stage in stages:
        assert_inside(stage)
        start = point_at(stage.scene.axes, stage.working["index"])
        assert float(start[0]) == pytest.approx(x[n, 0])


def readout(stage, panel, label):
    return words(dict(stage.scene.panels()[panel].readouts)[label], stage.working["index"])


def test_typed_values_join_the_lattice_and_outlast_a_setting():
    stage = explore.ridge()
    assert not ask(stage, **{"axis 0": "1 + sqrt(6)/2"})
    assert not ask(stage, intercept="refitted")
    assert point_at(stage.scene.axes, stage.working["index"]) == (1 + sp.sqrt(6) / 2,)
    assert readout(stage, -1, "here the leak") == "changes nothing"
    assert readout(stage, -1, "crossings (+)") == "−0.22, 1, 2.22"
    assert not ask(stage, **{"axis 0": "-5000"})
    assert_inside(stage)


def test_a_refused_setting_changes_nothing():
    stage = explore.who_saw_what()
    before = stage.view
    assert "Put Impute() before it" in ask(stage, order="scale → impute → PCA")
    assert stage.view is before
    assert not ask(stage, fold="2")
    assert "too far" in ask(explore.scaling(), **{"axis 0": "1e30"})


@given(st.floats(-1e12, 1e12).filter(lambda v: abs(v) > 1e-200))
def test_a_reading_is_right_to_three_digits_at_least(value):
    assert rounded(Reading(value, 2)) == pytest.approx(value, rel=5.1e-3, abs=0)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: explore.scaling([1, 2]), "takes a fold"),
        (lambda: explore.scaling(fl.examples.pca()), "1 column"),
        (lambda: explore.scaling(fl.Fold(range(20), [1])), "up to 12"),
        (lambda: explore.scaling(fl.examples.imputation()), "has a gap"),
        (lambda: explore.imputation(fl.Fold([1, 2], [None])), "none can be dragged"),
        (lambda: explore.ridge(fl.Fold([1, 2], [3], [1, 2])), "y_valid"),
        (lambda: explore.pca(fl.Fold([[1, 1]], [[0, 0]])), "rank 0"),
        (lambda: explore.scaling(fl.Fold([1, 2], [sp.Symbol("t")])), "symbol"),
    ],
)
def test_bad_input_names_its_cause(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
