"""Lessons 07 and 09: their pictures against scikit-learn, and the claims that no cell prints."""

import re
from itertools import product
from pathlib import Path

import nbformat
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scene_checks import assert_inside, filled_in
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from stage_checks import drag, faults

import fold_lab as fl
from fold_lab import explore, simulations
from fold_lab.explore.scenes.winner import expected_best

MSE = "neg_mean_squared_error"
X, Y = simulations.three_matter()
CARS = fl.datasets.auto().dropna()
STEPS = [fl.Impute(), fl.Standardize(), fl.Ridge()]
STAGES = {
    "reshuffles": lambda: explore.reshuffles(fl.Ridge(0), CARS.horsepower, CARS.mpg),
    "ridge_penalty": explore.ridge_penalty,
    "lasso_penalty": explore.lasso_penalty,
    "winner": explore.winner,
    "nested": explore.nested,
    "moving_split": lambda: explore.moving_split(
        fl.measure_leak(STEPS, *fl.examples.six_rows(), cv=3)
    ),
    "leak_sign": explore.leak_sign,
}


def scaled(model):
    return make_pipeline(StandardScaler(), model)


def ridges(penalties):
    return [[fl.Standardize(), fl.Ridge(penalty)] for penalty in penalties]


def searched(penalties, cv):
    return GridSearchCV(scaled(Ridge()), {"ridge__alpha": penalties}, cv=cv, scoring=MSE)


@pytest.mark.parametrize("name", STAGES)
def test_a_drag_moves_the_picture_and_no_labels_overlap(name, page, tmp_path):
    stage = STAGES[name]()
    assert_inside(stage.scene)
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


@settings(max_examples=5)
@given(st.integers(10, 60), st.integers(1, 20), st.sampled_from([1e-4, 1, 1e5]))
def test_a_learners_own_table_stays_in_its_panels(n, p, unit):
    x, y = simulations.linear(1, n, p)
    for explorer in (explore.ridge_penalty, explore.lasso_penalty, explore.nested):
        assert_inside(explorer(x[0], unit * y[0]).scene)


def test_the_three_estimates():
    x, y = CARS[["horsepower"]].to_numpy(), CARS.mpg.to_numpy()
    estimates = STAGES["reshuffles"]().scene.estimates.values()
    halves, folds, singles = (kinds["shuffles"] for kinds in estimates)
    assert (round(halves.min()), round(halves.max())) == (22, 28)
    assert np.ptp(folds) < np.ptp(halves) / 5
    assert singles == pytest.approx(24.2315, abs=5e-5)  # ISL's lab 5

    design = np.column_stack([np.ones(len(x)), x])
    hat = design @ np.linalg.pinv(design)
    assert np.mean(((y - hat @ y) / (1 - hat.diagonal())) ** 2) == pytest.approx(singles[0])
    squares = np.sort((y - hat @ y) ** 2)
    assert 0.44 < squares[-39:].sum() / squares.sum() < 0.5


def test_ridges_curves_and_the_one_standard_error_rule():
    scene = explore.ridge_penalty().scene
    for k in (0, scene.best, scene.simplest, -1):
        model = scaled(Ridge(scene.penalties[k]))
        errors = -cross_val_score(model, X, Y, cv=5, scoring=MSE)
        assert scene.errors[k] == pytest.approx(errors.mean())
        assert scene.standard_errors[k] == pytest.approx(errors.std(ddof=1) / 5**0.5)
        assert scene.whole.errors[k] == pytest.approx(
            np.mean((Y - model.fit(X, Y).predict(X)) ** 2)
        )
    assert scene.penalties[[scene.best, scene.simplest]].tolist() == [15, 60]
    assert (scene.errors[scene.best], scene.limit) == pytest.approx((18.94, 21.14), abs=5e-3)
    doubled = scene.limit + scene.standard_errors[scene.best]
    assert scene.penalties[scene.errors <= doubled].max() == 120
    assert (np.diff(scene.whole.errors) > 0).all()
    assert scene.questions["turn"].answer == "It falls, then rises"
    assert f"{scene.standard_errors[3]:.12f}"[:10] in filled_in(scene, 3)


def test_the_lassos_folds_keep_what_scikit_learns_do():
    scene = explore.lasso_penalty().scene
    model = scaled(Lasso(scene.penalties[scene.best] / (2 * 32), tol=1e-10))
    found = cross_validate(model, X, Y, cv=5, scoring=MSE, return_estimator=True)
    kept = np.array([fitted[-1].coef_ != 0 for fitted in found["estimator"]])
    assert (scene.kept[:, scene.best] == kept).all()
    assert scene.errors[scene.best] == pytest.approx(-found["test_score"].mean())
    assert (np.flatnonzero(kept.all(axis=0)) + 1).tolist() == [1, 2, 3, 11, 14]
    assert scene.questions["same"].answer == "No"


@pytest.mark.parametrize(("n", "m"), [(1, 1), (2, 2), (4, 2), (3, 3), (2, 5)])
def test_the_expected_best_score_by_listing_every_toss(n, m):
    tosses = np.array([*product((0, 1), repeat=n * m)]).reshape(-1, m, n)
    assert expected_best(n, m) == sp.Rational(tosses.sum(axis=2).min(axis=1).sum(), n * len(tosses))


def test_the_winners_working():
    assert "93/256" in explore.winner(4, 2).scene.working((sp.Integer(2),)).text()
    assert "with this many 21.34%" in str(explore.winner(10, 20))
    scene = explore.winner(100).scene
    assert scene.scores.min() > explore.winner(10).scene.scores.min()
    assert np.abs(scene.test_errors - 50).max() < 5
    assert f"{float(expected_best(100, 7)):.9f}"[:-1] in filled_in(scene, 6)


def test_the_nested_picture_is_scikit_learns_nested_search():
    scene = explore.nested(penalties=[3, 10, 30]).scene
    found = cross_validate(searched([3, 10, 30], 3), X, Y, cv=5, return_estimator=True)
    assert scene.result.errors == pytest.approx(-found["test_score"])
    assert scene.winners.tolist() == [search.best_index_ for search in found["estimator"]]
    assert len(set(scene.winners)) > 1
    assert scene.questions["fits"].answer == "50"


def test_the_best_of_many_lines_agrees_with_scikit_learn():
    x, y = simulations.linear(2, 30, 3)
    found = simulations.best_of_many_lines(x, y, n=20)
    line = make_pipeline(FunctionTransformer(), LinearRegression())
    columns = [lambda table, j=j: table[:, [j]] for j in range(3)]
    search = GridSearchCV(line, {"functiontransformer__func": columns}, scoring=MSE)
    nested = cross_val_score(search, x[1, :20], y[1, :20]).mean()
    search.fit(x[1, :20], y[1, :20])
    expected = [search.best_score_, nested, search.score(x[1, 20:], y[1, 20:])]
    assert [-errors[1] for errors in found.values()] == pytest.approx(expected)


def test_the_nested_estimate_is_fair_to_a_search_on_32_observations():
    x, y = simulations.linear(500, 140, 20)
    on_40, on_32 = (simulations.best_of_many_lines(x, y, n) for n in (40, 32))
    gap = simulations.estimate(on_40["nested estimate"] - on_32["test error"])
    assert abs(gap.mean) < 3 * gap.standard_error
    score, nested, test_error = (errors.mean() for errors in on_40.values())
    assert 0 < nested - test_error < (test_error - score) / 3


def test_the_winning_penalty_scores_better_than_any_penalty_does():
    x, y = simulations.linear(2000, 20, 5)
    candidates = ridges([0.01, 0.1, 1, 3, 10, 30, 100, 1000])
    scores = np.array([fl.cross_validate(candidate, x, y).error for candidate in candidates])
    assert scores.min(axis=0).mean() == pytest.approx(1.339, abs=5e-4)
    assert scores.mean(axis=1).min() == pytest.approx(1.431, abs=5e-4)

    nested = []  # `Tune` takes the data sets one at a time, so here is the same loop on all at once
    for train, valid in KFold(5).split(range(20)):
        fold = fl.Fold(x[:, train], x[:, valid], y[:, train], y[:, valid], exact=False)
        inner = [fl.cross_validate(c, fold.train, fold.y_train, 4).error for c in candidates]
        nested.append(np.argmin(inner, axis=0).choose([fl.run(c, fold).error for c in candidates]))
    assert np.mean(nested) == pytest.approx(1.579, abs=5e-4)
    tuned = fl.cross_validate(fl.Tune(candidates, cv=4), x[:3], y[:3], progress=False)
    assert tuned.error == pytest.approx(np.mean(nested, axis=0)[:3])


@pytest.mark.parametrize(("noise", "best"), [(0.5, 2), (1, 7), (2, 30)])
def test_the_leak_changes_sign_at_the_best_penalty(noise, best):
    scene = explore.leak_sign(noise).scene
    (local, change), penalties = scene.local_and_change, scene.axes[0].floats
    assert penalties[local.argmin()] == best
    assert (change[penalties < best] < 0).all()
    assert (change[penalties > best] > 0).all()


def test_the_leaked_penalty_is_raised_most_where_the_held_out_rows_are_far_out():
    x = simulations.linear(2000, 20, 1)[0][..., 0]
    ratio = x.var(axis=1) / x[:, 4:].var(axis=1)
    distance = ((x[:, :4] - x[:, 4:].mean(axis=1, keepdims=True)) ** 2).mean(axis=1)
    assert np.corrcoef(ratio, distance)[0, 1] > 0.8


def test_the_shortcut_gives_the_leaked_error():
    states = fl.datasets.usarrests()
    crime, murder = states[["Assault", "UrbanPop", "Rape"]], states.Murder
    z = np.column_stack([np.ones(50), StandardScaler().fit_transform(crime)])
    hat = z @ np.linalg.solve(z.T @ z + np.diag([0, 10, 10, 10]), z.T)
    shortcut = np.mean(((murder - hat @ murder) / (1 - hat.diagonal())) ** 2)
    leak = fl.measure_leak([fl.Standardize(), fl.Ridge(10)], crime, murder, "loo")
    assert shortcut == pytest.approx(leak.leaked.error)
    assert leak.values == pytest.approx([7.3911, 7.3735], abs=5e-5)


def test_the_closing_chart_has_the_reference_values():
    """Read from the saved lesson, which tests/test_notebooks.py holds to a fresh run."""
    lesson = nbformat.read(Path(__file__).parents[2] / "notebooks/09_how_big_is_it.ipynb", 4)
    (cell,) = (cell for cell in lesson.cells if "explore.leak_chart" in cell.source)
    text = cell.outputs[0].data["text/plain"]
    for pair in [
        "cars (09) 13.79 → 13.78",
        "USArrests (09) 7.39 → 7.37",
        "Caravan (09) 0.117 → 0.118",
        "fund (09) 0.322 → 0.322",
        "both sides (10) 0.337 → 0.184",
        "policies (08) 0.232 → 0.142",
        "afterwards (08) 0.305 → 0.09",
    ]:
        assert pair in text
    mice = (Path(__file__).parents[2] / "notebooks/10_multi_omics.ipynb").read_text("utf-8")
    local, leaked = re.findall(r"goes from (\S+) \(fold-local\) to (\S+)", mice)[0]
    assert f"120 (10) {local} → {leaked}" in text


def test_only_the_step_that_reads_the_response_moves_the_cars_error():
    cars = fl.datasets.auto()
    assert (len(cars), cars.name.nunique()) == (397, 304)
    assert (cars.name.value_counts() == 1).mean() > 0.5
    table = cars.loc[:, "cylinders":"year"].assign(name=cars.name.factorize()[0])
    steps = [fl.Impute(), fl.GroupMean("name"), fl.Standardize(), fl.PCA(3), fl.Ridge(10)]
    shuffled = KFold(5, shuffle=True, random_state=0)
    leak = fl.measure_leak(steps, table, cars.mpg, shuffled)
    assert (np.abs(np.diff(leak.values)) > 0.1).tolist() == [False, True, False, False]
    assert explore.moving_split(leak).scene.questions["step"].answer == "2. GroupMean"
    without_pca = fl.measure_leak([*steps[:3], steps[-1]], table, cars.mpg, shuffled)
    assert without_pca.leaked.error < leak.leaked.error / 2


def test_no_step_is_blamed_for_a_leak_that_changes_nothing():
    leak = fl.measure_leak([fl.Standardize(), fl.Ridge(0)], X, Y)
    assert explore.moving_split(leak).scene.questions["step"].answer == "None of them"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: explore.ridge_penalty(X), "both X and y"),
        (lambda: explore.ridge_penalty(X[:5], Y[:5]), "10 to 5000 rows"),
        (lambda: explore.lasso_penalty(np.where(X > 2, np.nan, X), Y), "missing value"),
        (lambda: explore.nested(penalties=[1]), "2 to 10 penalties"),
        (lambda: explore.nested(penalties=[1, -1]), "0 or more"),
        (lambda: explore.winner(candidates=100), "from 1 to 40"),
        (lambda: explore.reshuffles(fl.Standardize(), X, Y), "End the steps with a model"),
        (lambda: explore.moving_split(STEPS), "measure_leak"),
        (lambda: explore.moving_split(fl.measure_leak(STEPS, X, Y), ["a"]), "Give 3 names"),
        (lambda: explore.leak_chart({"a": (1, 2)}), "sound, leaked"),
        (lambda: explore.leak_chart({"a": {"b": (0, 2)}}), "sound error of 'b'"),
    ],
)
def test_bad_input_names_its_cause(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
