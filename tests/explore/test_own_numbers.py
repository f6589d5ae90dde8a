"""The explorers on a learner's own numbers: every position is drawn, or the input is refused."""

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from matplotlib.path import Path
from scene_checks import Seen, assert_inside, problem, readout
from sklearn.preprocessing import StandardScaler

import fold_lab as fl
from fold_lab import explore, simulations
from fold_lab.explore.lattice import point_at

X, Y = simulations.three_matter()


STEPS = [fl.Impute(), fl.Standardize(), fl.Ridge()]
SPLITS = {"By year": fl.forward_in_time([1, 2, 2])}
values = st.lists(st.integers(-20, 20), min_size=12, max_size=12)


@pytest.mark.parametrize("units", [(1, 0), (1e-6, 0), (1000, 0), (0.5, 2020)])
@settings(max_examples=1)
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


@settings(max_examples=3)
@given(st.lists(st.integers(-20, 20), min_size=12, max_size=12), st.sampled_from([1, 1e-3, 1000]))
def test_a_learners_own_responses_and_series(v, unit):
    y = [value * unit for value in v]
    series = [y[0], None, y[1], None, None, y[2], y[3]]
    in_time = explore.gap_in_time(fl.Fold(series[:5], series[5:])).scene
    local, leaked = (Seen(panel, in_time.start_index)["year 5 gets"] for panel in in_time.drawn)
    assert local == pytest.approx([y[1]])
    assert leaked == pytest.approx([pd.Series(series).interpolate()[4]], rel=5e-3, abs=1e-12)
    x = np.column_stack([[0, 1, *v[4:7]], [1, 0, *v[7:10]]])
    for stage in (
        explore.group_rate(fl.Fold([1, 7, 7, 3], [7, 5], y[:4], y[4:6])),
        explore.best_predictor(fl.Fold(x[:3], x[3:], y[:3], y[3:5])),
        explore.oversampling(fl.Fold(y[:4], y[4:5], [0, 1, 0, 0], [1])),
    ):
        assert_inside(stage.scene)
    assert_inside(in_time)


@settings(max_examples=3)
@given(st.integers(10, 60), st.integers(1, 20), st.sampled_from([1e-4, 1, 1e5]))
def test_a_learners_own_table_stays_in_its_panels(n, p, unit):
    x, y = simulations.linear(1, n, p)
    for explorer in (explore.ridge_penalty, explore.lasso_penalty, explore.nested):
        assert_inside(explorer(x[0], unit * y[0]).scene)
    assert_inside(explore.deals(STEPS, x[0, :11], unit * y[0, :11], cv=n % 5 + 2).scene)
    assert_inside(explore.reshuffles(STEPS, x[0], unit * y[0], sample=5).scene)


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


@settings(max_examples=4)
@given(st.lists(st.integers(-9, 9), min_size=6, max_size=6), st.sampled_from([1, 1000]))
def test_the_shaded_part_is_nearer_to_b_by_scikit_learns_scaler(values, unit):
    rows = np.reshape(values, (3, 2)) * [1, unit]
    assume((rows[0] != rows[1]).any())
    scene = explore.neighbours(fl.Fold(rows[:2], rows[2:])).scene
    assert_inside(scene)
    x, y = scene.scales
    for side, done in scene.runs.items():
        corners = np.stack(scene.side_of_b(done), axis=-1)
        for index in range(0, len(scene.valid), 797):
            point = scene.valid[index]
            scaler = StandardScaler().fit(rows[:2] if side == "train" else [*rows[:2], *point])
            distances = ((scaler.transform(rows[:2]) - scaler.transform(point)) ** 2).sum(axis=1)
            assert scene.distances(done)[index] == pytest.approx(distances, abs=1e-6)
            if distances.max() > 1.002 * distances.min():
                shaded = Path(corners[index] if corners.ndim == 3 else corners)
                assert shaded.contains_point((x(point[0, 0]), y(point[0, 1]))) == distances.argmin()


def test_in_a_new_territory_the_leaked_rate_is_the_answer():
    stage = explore.group_rate(fl.Fold([1, 1], [2], [1, 3], [12]))
    assert str(stage).splitlines() == [
        "Fold-local: rate for the held-out row 2; squared error 100",
        "Leaked: rate for the held-out row 12; squared error 0",
    ]
    assert "any other group" in stage.scene.working(stage.scene.start).text()


def test_long_names_are_told_apart():
    columns = ["blood pressure (systolic)", "blood pressure (diastolic)"]
    train, valid = ([[120, 80], [135, 95]], [[150, 70]])
    fold = fl.Fold(pd.DataFrame(train, columns=columns), pd.DataFrame(valid, columns=columns))
    assert [axis.name for axis in explore.pca(fold).scene.axes] == columns
    blocks = {"transcriptomics": columns[:1], "transcript counts": columns[1:]}
    assert all(f"weight of {name}" in str(explore.blocks(fold, blocks)) for name in blocks)
    cost = fl.Fold([0, 2], [10], pd.Series([0, 2], name="cost"), pd.Series([10], name="cost"))
    assert ("cost",) in [mark.text for mark in explore.ridge(cost).scene.drawn[0].marks]


def test_a_refused_setting_says_why():
    refusal = problem(explore.who_saw_what(), "2", "scale → impute → PCA")
    assert "Impute first" in refusal
    assert "Fold 1" not in refusal
    assert "too far" in problem(explore.scaling(), "min-max", typed=("1e30",))
    assert problem(explore.ridge(), "-1", "refitted") == "λ must be 0 or more."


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
        (lambda: explore.ridge_penalty(X), "both X and y"),
        (lambda: explore.ridge_penalty(X[:5], Y[:5]), "10 to 5000 rows"),
        (lambda: explore.lasso_penalty(np.where(X > 2, np.nan, X), Y), "missing value"),
        (lambda: explore.nested(penalties=[1]), "2 to 10 penalties"),
        (lambda: explore.nested(penalties=[1, -1]), "0 or more"),
        (lambda: explore.winner(candidates=100), "up to 40 candidates"),
        (lambda: explore.reshuffles(fl.Standardize(), X, Y), "End the steps with a model"),
        (lambda: explore.moving_split(STEPS), "measure_leak"),
        (lambda: explore.moving_split(fl.measure_leak(STEPS, X, Y), ["a"]), "Give 3 names"),
        (lambda: explore.leak_chart({"a": (1, 2)}), "sound, leaked"),
        (lambda: explore.leak_chart({"a": {"b": (0, 2)}}), "sound error of 'b'"),
        (lambda: explore.group_rate(fl.Fold(range(5), [1], range(5), [1])), "up to 4 groups"),
        (lambda: explore.group_rate(fl.Fold([1, 2], [1], [1, 2])), "y_valid"),
        (lambda: explore.best_predictor(fl.examples.ridge()), "2 column"),
        (lambda: explore.oversampling(fl.examples.ridge()), "0s and 1s"),
        (lambda: explore.oversampling([1, 2]), "takes a fold"),
        (lambda: explore.gap_in_time(fl.Fold([1, 2], [3])), "end with a gap"),
        (lambda: explore.gap_in_time([1, 2]), "takes a fold"),
        (lambda: explore.held_out_predictions([fl.Ridge()], [1, 2], [1, 2]), "two procedures"),
        (lambda: explore.policies_by_year({"a": 5}, [1, 1], [1, 2]), "list of"),
        (lambda: explore.policies_by_year(SPLITS, [1, 1], [1, 2]), "more rows"),
        (lambda: explore.policies_by_year(SPLITS, [1, 1, 2], [1, 2, 2], fold=2), "was given 2"),
        (lambda: explore.ranking({"a": {"x": 1, "y": 2}, "b": {"x": 1}}), "the same 2 or 3"),
        (lambda: explore.neighbours(fl.Fold([[0, 0], [1, 2], [3, 3]], [[5, 5]])), "exactly two"),
        (lambda: explore.neighbours(fl.Fold([[1, 2], [1, 2]], [[5, 5]])), "must differ"),
        (lambda: explore.blocks(blocks={"A": [0, 1, 2]}), "2 to 6 blocks"),
        (lambda: explore.leak_size(20.5), "5 to 200 rows"),
        (lambda: explore.ridge_penalty(np.stack([X, X]), Y), "one data set"),
        (lambda: explore.ridge(at=np.nan), "at is nan"),
        (lambda: explore.deals(STEPS, X, Y), "4 to 12 rows"),
        (lambda: explore.deals(STEPS, X[:6], Y[:6], cv=6), "2 to 5 folds"),
        (lambda: explore.deals(STEPS, X[:6], Y[:6], cv="loo"), "was given loo"),
        (lambda: explore.reshuffles(STEPS, X, Y, sample=40), "5 to 20 rows in a sample"),
        (lambda: explore.leak_chart({"a": {"b": 0.5}}), "'b' has 0.5. Give two errors"),
        (lambda: explore.leak_chart({"a": {"b": (1, 2, 3)}}), "Give two errors"),
        (lambda: explore.leak_chart({"a": {"b": (1, np.inf)}}), "leaked error of 'b'"),
        *(
            (
                lambda e=e: explore.ranking({"a": {"x": 1, "y": e}, "b": {"x": 1, "y": 2}}),
                "'a' under 'y'",
            )
            for e in (np.inf, np.nan, -1, None, "low")
        ),
    ],
)
def test_bad_input_names_its_cause(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
