"""Lessons 06 and 08: their pictures at every position, and the claims that no cell prints."""

import re
from fractions import Fraction
from functools import cache

import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scene_checks import assert_inside, filled_in, results
from sklearn.cross_decomposition import PLSRegression
from sklearn.feature_selection import SelectKBest, f_regression, r_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors

import fold_lab as fl
from fold_lab import explore
from fold_lab._engine.working.sheet import as_text
from fold_lab.course.lessons import lessons
from fold_lab.explore.lattice import point_at
from fold_lab.explore.packing import view_of
from fold_lab.explore.scenes.pure_noise import COUNTS, _leanings

MSE = "neg_mean_squared_error"


@cache
def lesson(number):
    """A lesson's variables, its explorers and its prose."""
    (path,) = (path for path in lessons() if path.name.startswith(number))
    cells, names, stages = nbformat.read(path, as_version=4).cells, {}, []
    for source in (cell.source for cell in cells if cell.cell_type == "code"):
        if source.startswith("explore."):
            stages.append(eval(source, names))  # noqa: S307  (our own lesson)
        else:
            exec(source, names)
    return names, stages, "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def readings(scene, label):
    """The fold-local and the leaked value of a read-out, at every position."""
    return [dict(panel.readouts)[label][0].values for panel in scene.drawn]


@pytest.mark.parametrize("number", ["06", "08"])
def test_every_position_stays_in_its_panel(number):
    for stage in lesson(number)[1]:
        assert_inside(stage.scene)


def test_the_answers_to_the_questions():
    asked = [stage.outline["question"] for n in ("06", "08") for stage in lesson(n)[1]]
    answers = [re.match("(It is|The answer is) “?([^.”]+)", q["skipped"])[2] for q in asked if q]
    assert answers[:5] == ["8", "x₂", "About 5%", "Only PLS", "Anywhere"]
    assert answers[5:] == ["100 neighbours", "7", "Under all of them"]


@pytest.mark.parametrize("name", ["group_rate", "best_predictor", "gap_in_time"])
def test_the_following_working_agrees_with_the_exact_one(name):
    scene, compared = getattr(explore, name)().scene, 0
    for index in (1, 111, len(scene.cases) - 2):
        exact = scene.working(point_at(scene.axes, index)).html()
        for a, b in zip(results(filled_in(scene, index)), results(exact), strict=True):
            if a and b:
                assert float(a[1]) == pytest.approx(float(b[1]), rel=1e-5, abs=1e-9)
                compared += 1
    assert compared >= 3


def cells_of(scene, point=()):
    return [[as_text(cell) for cell in row.cells] for row in scene.working(point).rows]


@pytest.mark.parametrize("count", [200, 5000])
def test_the_noise_working_counts_scikit_learns_mistakes(count):
    (X,), (y,) = fl.simulations.pure_noise(1)
    steps = [SelectKBest(r_regression, k=100), KNeighborsClassifier(1)]
    fold = fl.Fold(X[10:, :count], X[:10, :count], y[10:], y[:10], exact=False)
    scene = explore.pure_noise().scene
    drawn, overall = cells_of(scene, (count,))
    shown = [errors[COUNTS.index(count)] for errors in readings(scene, "cross-validated error")]
    for k, side in enumerate(("train", "all")):
        wrong = (fl.run(steps, fold, side).predictions != y[:10]).sum()
        assert drawn[k].split() == [f"{wrong}/10", "=", f"{10 * wrong}%"]
        assert round(100 * Fraction(overall[k].split()[0])) == shown[k]
    assert len(view_of(scene)["exact"]) == len(COUNTS)


def test_the_oversampling_working_follows_the_driver():
    scene = explore.oversampling().scene
    assert cells_of(scene, scene.start) == [
        ["3 each of 25, 60", "3 each of 25, 60, and 2 copies of 43"],
        ["40 (no claim)", "43 (its own copy)"],
        ["|43 − 40| = 3", "|43 − 43| = 0"],
        ["no claim", "claim"],
    ]
    ages, distances = scene.axes[0].floats, readings(scene, "distance to the nearest")[0]
    for index in (0, 60, len(ages) - 1):
        assert f"{distances[index]:.12f}" in filled_in(scene, index)
        assert f"{ages[index]:.12f}" in filled_in(scene, index)
    assert view_of(scene)["following"]


@pytest.mark.parametrize("fold", [1, 4])
def test_the_policies_working_counts_the_held_out_rows(fold):
    names, stages, _ = lesson("08")
    written = cells_of(stages[0].scene.changed(fold=fold))
    for cells, cv in zip(written, names["splits"].values(), strict=True):
        train, valid = (names["fund"].iloc[rows] for rows in cv[fold - 1])
        counts = valid.policy.isin(train.policy).sum(), (valid.year > train.year.max()).sum()
        assert [cell.split()[0] for cell in cells] == [f"{n}/{len(valid)}" for n in counts]


def test_the_workings_of_errors_average_scikit_learns_folds():
    def terms(cell):
        return [float(term) for term in re.findall(r"\d\.\d+", cell)]

    names, stages, _ = lesson("06")
    sound = -cross_val_score(PLSRegression(1), names["X"], names["y"], scoring=MSE)
    assert terms(cells_of(stages[3].scene)[1][0]) == pytest.approx([*sound, sound.mean()], rel=5e-3)
    names, stages, _ = lesson("08")
    cv = names["splits"]["By year"]
    line = -cross_val_score(LinearRegression(), names["X"], names["y"], cv=cv, scoring=MSE)
    assert terms(cells_of(stages[1].scene)[-3][0]) == pytest.approx([*line, line.mean()], rel=5e-3)
    bare = explore.ranking({"a": {"x": 1, "y": 2}, "b": {"x": 2, "y": 1}})
    assert bare.scene.working(()) is None


def test_while_dragging_r_squared_is_one_short_fraction():
    assert filled_in(explore.best_predictor().scene, 111).count("<mfrac>") == 5


def test_the_leaked_rate_shrinks_the_error_by_four_ninths_everywhere():
    local, leaked = readings(explore.group_rate().scene, "squared error")
    assert leaked == pytest.approx(local * 4 / 9)


def test_in_a_new_territory_the_leaked_rate_is_the_answer():
    stage = explore.group_rate(fl.Fold([1, 1], [2], [1, 3], [12]))
    assert str(stage).splitlines() == [
        "Fold-local: rate for the held-out row 2; squared error 100",
        "Leaked: rate for the held-out row 12; squared error 0",
    ]
    assert "any other group" in stage.scene.working(stage.scene.start).text()


def test_the_leaked_selection_is_scikit_learns():
    scene = explore.best_predictor().scene
    x, t = scene.values, scene.axes[0].floats
    local, leaked = readings(scene, "squared error")
    for k in range(0, len(t), 20):
        kept = SelectKBest(f_regression, k=1).fit_transform(x, [0, 2, 4, t[k]])
        prediction = LinearRegression().fit(kept[:3], [0, 2, 4]).predict(kept[3:])[0]
        assert leaked[k] == pytest.approx((t[k] - prediction) ** 2, abs=1e-9)
    assert leaked[np.isin(t, [2, 6])] == pytest.approx([0, 0])
    assert t[0] == -2.4 and leaked[0] > local[0]


def test_on_noise_the_leaked_error_falls_from_a_half_and_the_other_stays():
    local, leaked = readings(explore.pure_noise().scene, "cross-validated error")
    assert local == pytest.approx(50, abs=2)
    assert local[0] == leaked[0]
    assert leaked[1] == pytest.approx(50, abs=2)
    assert (np.diff(leaked[1:]) < 0).all()


def test_the_strips_put_each_held_out_row_on_the_side_of_its_prediction():
    (X,), (y,) = fl.simulations.pure_noise(1)
    steps = [SelectKBest(r_regression, k=100), KNeighborsClassifier(1)]
    fold = fl.Fold(X[10:], X[:10], y[10:], y[:10], exact=False)
    for side in ("train", "all"):
        says_claim = _leanings(X, y, np.arange(10, 50), side)[-1, :10] > 0
        assert (says_claim == fl.run(steps, fold, side).predictions).all()


def test_what_copying_does_to_the_caravan_buyers():
    names = lesson("06")[0]
    customers, missed, copied = (names[n] for n in ("customers", "share_missed", "oversample"))
    train, valid = train_test_split(customers, random_state=0)
    assert missed(copied(train), valid) == pytest.approx(missed(train, valid), abs=0.03)
    train, valid = train_test_split(copied(customers), random_state=0)
    others = train[train.Purchase == "No"].assign(Purchase="Yes").drop_duplicates()
    with_no_twin = valid.merge(others, how="left", indicator=True).query("_merge == 'left_only'")
    assert missed(train, with_no_twin.drop(columns="_merge")) == 0


def test_leaked_pls_copies_the_response():
    names, stages, _ = lesson("06")
    X, y = names["X"], names["y"]
    sound = cross_val_score(PLSRegression(1), X, y, scoring=MSE)
    assert readings(stages[3].scene, "error of PLS")[0] == pytest.approx(-sound.mean())
    assert y.var() == pytest.approx(0.8, abs=0.05)
    assert np.corrcoef(PLSRegression(1).fit(X, y).transform(X)[:, 0], y)[0, 1] ** 2 > 0.9


def test_the_nearest_driver_is_scikit_learns():
    scene = explore.oversampling().scene
    model = KNeighborsClassifier(1).fit(scene.train[:, None], scene.is_claim)
    ages = scene.axes[0].floats
    untied = ages % 2.5 != 0
    says_claim = dict(scene.drawn[0].readouts)["prediction"][0].picks
    assert (says_claim == model.predict(ages[:, None]))[untied].all()


@settings(max_examples=5)
@given(st.lists(st.integers(-20, 20), min_size=12, max_size=12), st.sampled_from([1, 1e-3, 1000]))
def test_a_learners_own_numbers(v, unit):
    y = [value * unit for value in v]
    series = [y[0], None, y[1], None, None, y[2], y[3]]
    in_time = explore.gap_in_time(fl.Fold(series[:5], series[5:])).scene
    local, leaked = readings(in_time, "year 5 gets")
    assert local == pytest.approx(y[1])
    assert leaked[in_time.start_index] == pytest.approx(pd.Series(series).interpolate()[4])
    x = np.column_stack([[0, 1, *v[4:7]], [1, 0, *v[7:10]]])
    for stage in (
        explore.group_rate(fl.Fold([1, 7, 7, 3], [7, 5], y[:4], y[4:6])),
        explore.best_predictor(fl.Fold(x[:3], x[3:], y[:3], y[3:5])),
        explore.oversampling(fl.Fold(y[:4], y[4:5], [0, 1, 0, 0], [1])),
    ):
        assert_inside(stage.scene)
    assert_inside(in_time)


def test_held_out_rows_often_meet_themselves_among_ten_neighbours():
    names = lesson("08")[0]
    policy, met = names["fund"].policy.to_numpy(), []
    for train, valid in names["splits"]["Random rows"]:
        z = fl.Standardize().fit(names["X"].iloc[train], exact=False).apply(names["X"])
        nearest = NearestNeighbors(n_neighbors=10).fit(z[train]).kneighbors(z[valid])[1]
        met += [*(policy[train][nearest] == policy[valid, None]).any(axis=1)]
    assert np.mean(met) == pytest.approx(1 / 3, abs=0.04)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_for_new_customers_100_neighbours_win_after_a_reshuffle(seed):
    names, cv = lesson("08")[0], GroupKFold(4, shuffle=True, random_state=seed)
    data = names["X"], names["y"], cv, names["fund"].policy
    models = [KNeighborsRegressor(100), KNeighborsRegressor(10), fl.Ridge(0)]
    errors = [fl.cross_validate([fl.Standardize(), model], *data).error for model in models]
    assert np.argmin(errors) == 0


def test_the_errors_that_lesson_08_quotes():
    names = lesson("08")[0]
    ten = [result.error for result in names["models"]["10 neighbours"].values()]
    assert ten == pytest.approx([0.25, 0.29, 0.275], abs=0.005)
    for name, error in {"without loss": 0.30, "with loss": 0.09}.items():
        found = [result.error for result in names["predictors"][name].values()]
        assert found == pytest.approx([error] * 3, abs=0.006)
    assert ((names["fund"].loss > 0) == (names["fund"].claims > 0)).all()


def test_the_assignments_solution(capsys):
    names, _, prose = lesson("08")
    capsys.readouterr()
    (code,) = re.findall(r"```python\n(.*?)```", prose, re.DOTALL)
    exec(code, solved := dict(names))
    printed = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert printed == [["0.322", "0.232", "0.142"], ["0.297", "0.370", "0.124"]]
    assert all(" | ".join(line) in prose for line in printed)
    for new_customers, others in zip(solved["local"].folds, solved["without"].folds, strict=True):
        assert new_customers.predictions.std() < others.predictions.std() / 10


SPLITS = {"By year": fl.forward_in_time([1, 2, 2])}


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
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
        (lambda: explore.policies_by_year(SPLITS, [1, 1, 2], [1, 2, 2], fold=2), "from 1 to 1"),
        (lambda: explore.ranking({"a": {"x": 1, "y": 2}, "b": {"x": 1}}), "the same 2 or 3"),
    ],
)
def test_bad_input_names_its_cause(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
