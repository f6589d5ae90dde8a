"""The explorers without a browser: every position of many folds must be drawable and right."""

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scene_checks import assert_inside, filled_in, results
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

import fold_lab as fl
from fold_lab import explore
from fold_lab._engine.numbers.budget import TooHard
from fold_lab.explore.drawing import LogScale, scale_over
from fold_lab.explore.lattice import point_at
from fold_lab.explore.packing import view_of
from fold_lab.explore.phrases import Reading, rounded, words
from fold_lab.explore.scene import FoldScene
from fold_lab.explore.views import Choice, Views

DRAGGED = ["imputation", "scaling", "neighbours", "ridge", "pca", "blocks", "loop"]
NAMES = [*DRAGGED, "who_saw_what", "leak_size"]


def chosen(stage, *settings, typed=()):
    return Views(stage.scene).scene(Choice(settings, typed))


def problem(stage, *settings, typed=()):
    return Views(stage.scene).entry(Choice(settings, typed)).get("problem")


@pytest.mark.parametrize("name", NAMES)
def test_every_position_stays_in_its_panel_and_has_a_still(name):
    stage = getattr(explore, name)()
    assert_inside(stage.scene)
    assert stage.picture().startswith(b"\x89PNG")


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


values = st.lists(st.integers(-20, 20), min_size=12, max_size=12)


@pytest.mark.parametrize("units", [(1, 0), (1e-6, 0), (1000, 0), (0.5, 2020)])
@settings(max_examples=2)
@given(v=values, held_out=st.integers(1, 2))
def test_a_learners_own_fold(units, v, held_out):
    x = np.array([0, 0, 1, 2, *v[:8]]).reshape(6, 2) * units[0] + units[1]
    n = 6 - held_out
    one, two = fl.Fold(x[:n, 0], x[n:, 0], v[:n], v[-held_out:]), fl.Fold(x[:n], x[n:])
    stages = [explore.imputation(one), explore.scaling(one, ddof=1), explore.scaling(one, "minmax")]
    stages += [explore.ridge(one), explore.pca(two), explore.blocks(two, {"A": [0], "B": [1]})]
    for stage in stages:
        assert_inside(stage.scene)
        start = point_at(stage.scene.axes, stage.scene.start_index)
        assert float(start[0]) == pytest.approx(x[n, 0])


def readout(scene, panel, label):
    return words(dict(scene.drawn[panel].readouts)[label], scene.start_index)


def test_a_typed_value_joins_the_lattice():
    scene = chosen(explore.ridge(), "1", "refitted", typed=("1 + sqrt(6)/2",))
    assert point_at(scene.axes, scene.start_index) == (1 + sp.sqrt(6) / 2,)
    assert readout(scene, -1, "here the leak") == "changes nothing"
    assert_inside(chosen(explore.ridge(), "1", "refitted", typed=("-5000",)))


@pytest.mark.parametrize("x", ["10", "-1000", "-1e6"])
def test_the_crossings_are_true_however_long_the_axis(x):
    scene = chosen(explore.ridge(), "1", "refitted", typed=(x,))
    assert scene.crossings()[:3] == pytest.approx([1 - 6**0.5 / 2, 1, 1 + 6**0.5 / 2], abs=1e-6)
    assert readout(scene, -1, "they cross at").startswith("−0.22, 1, 2.22")


def test_at_every_crossing_scikit_learn_finds_equal_errors():
    scene = chosen(explore.ridge(), "1", "refitted", typed=("1000",))
    for x in scene.crossings():
        errors = []
        for seen in ([[0], [2]], [[0], [2], [x]]):
            z = StandardScaler().fit(seen).transform([[0], [2], [x]])
            errors.append((10 - Ridge().fit(z[:2], [0, 2]).predict(z[2:])[0]) ** 2)
        assert errors[0] == pytest.approx(errors[1], rel=1e-5)


def test_only_the_worked_example_is_written_over_203():
    def working(scene):
        return scene.working(scene.point or scene.start).text()

    assert "1764/203" in working(explore.ridge(fl.examples.ridge()).scene)
    assert "203" not in working(chosen(explore.ridge(), "5", "held at ȳ", typed=("5",)))
    assert "203" not in working(chosen(explore.ridge(), "1", "held at ȳ", typed=("7",)))


def test_a_refused_setting_says_why():
    refusal = problem(explore.who_saw_what(), "2", "scale → impute → PCA")
    assert "Put Impute() before it" in refusal
    assert "Fold 1" not in refusal
    assert "too far" in problem(explore.scaling(), "min-max", typed=("1e30",))
    assert problem(explore.ridge(), "-1", "refitted") == "λ must be 0 or more."


@pytest.mark.parametrize(("n", "p"), [(10, 5), (10, 7), (15, 10), (50, 1)])
def test_without_a_penalty_the_leak_vanishes_or_the_setting_is_refused(n, p):
    if p == 7:
        with pytest.raises(ValueError, match="more training rows"):
            explore.leak_size(n, p, 0)
    else:
        assert not explore.leak_size(n, p, 0).scene.local_and_shift[1].any()


@pytest.mark.parametrize("name", DRAGGED)
def test_the_following_working_agrees_with_the_exact_one(name):
    scene, compared = getattr(explore, name)().scene, 0
    for index in np.random.default_rng(0).integers(len(scene.cases), size=5):
        exact = scene.working(point_at(scene.axes, index)).html()
        for a, b in zip(results(filled_in(scene, index)), results(exact), strict=True):
            if a and b:
                assert float(a[1]) == pytest.approx(float(b[1]), rel=1e-5)
                compared += 1
    assert compared >= 5


def test_a_fold_too_hard_for_exact_working_is_worked_in_floats(monkeypatch):
    def floats_only(steps, fold, *side):
        if fold.exact:
            raise TooHard("The expressions grow too large.")
        return fl.run(steps, fold, *side)

    monkeypatch.setattr("fold_lab.explore.scene.run", floats_only)
    view = view_of(explore.scaling().scene)
    assert "3.67423" in view["exact"][view["index"]]


def test_a_tie_has_a_working_of_its_own():
    scene = explore.pca().scene
    tie = scene.changed(point=(sp.S.Zero, sp.sqrt(3))).start_index
    assert "not unique" in filled_in(scene, tie)
    assert "not unique" not in filled_in(scene, tie + 1)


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
        (explore.leak_size, "size", "By less than 5%"),
    ],
)
def test_a_questions_answer_follows_the_data(stage, question, answer):
    assert stage().scene.questions[question].answer == answer


@pytest.mark.parametrize("name", NAMES)
def test_every_question_can_be_asked(name):
    stage = getattr(explore, name)()
    for key, question in stage.scene.questions.items():
        assert stage.ask(key).outline["question"]["question"] == question.question


def test_a_whole_table_of_ones_own():
    X = pd.DataFrame({"a": [1, 2, 4, 7, 3, 9, 5, 6], "b": [2, None, 3, 6, 1, 1, 8, 4]})
    y = [1, 2, 4, 6, 3, 8, 5, 5]
    steps = [fl.Impute(), fl.Standardize(), fl.PCA(1), fl.Ridge(1)]
    scene = explore.who_saw_what(X, y, cv=4).scene
    assert_inside(scene)
    expected = fl.cross_validate(steps, X, y, cv=4).error
    assert float(readout(scene, 0, "mean over the folds")) == pytest.approx(expected, abs=1e-4)
    scene = explore.loop(X[["a"]], cv=2).scene
    assert_inside(scene)
    assert (scene.axes[0].name, readout(scene, 0, "fold 2 held out")) == ("a", "3.5 ± 2.2913")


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


def test_long_names_are_told_apart():
    columns = ["blood pressure (systolic)", "blood pressure (diastolic)"]
    train, valid = ([[120, 80], [135, 95]], [[150, 70]])
    fold = fl.Fold(pd.DataFrame(train, columns=columns), pd.DataFrame(valid, columns=columns))
    assert [axis.name for axis in explore.pca(fold).scene.axes] == columns
    blocks = {"transcriptomics": columns[:1], "transcript counts": columns[1:]}
    assert all(f"weight of {name}" in str(explore.blocks(fold, blocks)) for name in blocks)
    cost = fl.Fold([0, 2], [10], pd.Series([0, 2], name="cost"), pd.Series([10], name="cost"))
    assert ("cost",) in [mark.text for mark in explore.ridge(cost).scene.drawn[0].marks]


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
        (lambda: explore.loop(range(20)), "up to 12"),
        (lambda: explore.loop([1, None, 3]), "has a gap"),
        (lambda: explore.who_saw_what([1, 2, 3]), "both X and y"),
        (lambda: explore.ridge().ask("slope"), "'line', 'error'"),
        (lambda: explore.ridge().ask(explore.Place("?", "fill")), "prediction"),
        (lambda: explore.Pick("?", {"a": ""}, "b"), "not among"),
    ],
)
def test_bad_input_names_its_cause(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
