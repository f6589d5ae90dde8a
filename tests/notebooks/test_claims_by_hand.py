"""The arithmetic that lessons 01 to 06 do in their prose, checked by other means."""

import re
from itertools import permutations

import numpy as np
import pytest
import sympy as sp
from lesson_text import cells, prose, shown
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.preprocessing import StandardScaler

import fold_lab as fl

t = sp.Symbol("t", real=True)


def test_the_median_leaks_too_and_a_refit_is_another_mistake():
    medians = fl.compare(fl.Impute("median"), fl.examples.imputation())
    assert (medians.local.train[2, 0], medians.leaked.train[2, 0]) == (3, 4)
    assert "Refitted on validation: training gaps get 3; held-out gaps get 100" in shown("01")


def test_a_leaked_scaler_makes_an_outlier_look_ordinary():
    both = fl.compare(fl.Standardize(), fl.Fold([2, 4, 6], [t]))
    assert sp.limit(both.local.valid[0, 0], t, sp.oo) == sp.oo
    assert sp.limit(both.leaked.valid[0, 0], t, sp.oo) == sp.sqrt(3)
    values = np.array([8, 10, 12, 30])
    assert f"unremarkable {(30 - values.mean()) / values.std(ddof=1):.2f}" in prose("02")


def test_a_leaked_scaler_multiplies_the_penalty_wherever_the_point_is():
    penalty, fold = sp.Symbol("lambda", positive=True), fl.Fold([0, 2], [t], [0, 2])
    leaked = fl.run([fl.Standardize(), fl.Ridge(penalty)], fold, "all").predictions[0]
    variance = 2 * (t**2 - 2 * t + 4) / 9
    assert sp.simplify(leaked - 1 - 2 * (t - 1) / (2 + penalty * variance)) == 0
    assert set(sp.solve(variance - 1)) == {1 - sp.sqrt(6) / 2, 1 + sp.sqrt(6) / 2}


def test_the_second_analysts_two_answers_are_scikit_learns():
    z = StandardScaler().fit_transform([[0], [2], [10]])
    assert f"${z[0, 0]:.3f}$ and ${z[1, 0]:.3f}$" in prose("03")
    hers = Ridge(56 / 3).fit([[-1], [1]], [0, 2])
    assert (hers.coef_[0], hers.predict([[9]])[0]) == pytest.approx((3 / 31, 58 / 31))
    ridge = Ridge().fit(z[:2], [0, 2]).predict(z)[2]
    hand_formula = 1 + Ridge(fit_intercept=False).fit(z[:2], [-1, 1]).predict(z)[2]
    assert (10 - ridge, 10 - hand_formula) == pytest.approx((252 / 31, 1764 / 203))


def test_without_a_penalty_only_the_hand_formula_feels_the_leak():
    moved = fl.Fold([0, 2], [-2], [0, 2], [10])
    for intercept, same in (("fit", True), ("mean", False)):
        both = fl.compare([fl.Standardize(), fl.Ridge(0, intercept)], moved)
        assert (both.local.error == both.leaked.error) == same
    both = fl.compare([fl.Standardize(), fl.Ridge(1)], moved)
    assert both.leaked.error < both.local.error
    assert both.leaked.fitted[0].variance[0] > both.local.fitted[0].variance[0]


def test_the_loadings_of_the_four_points():
    rows = np.array([[-3, -2], [-1, 0], [1, 2], [3, 0]])
    directions = np.array([[1, 0], [2, 1], [1, 1], [0, 1]])
    loadings = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    assert (rows @ loadings.T).var(axis=0) == pytest.approx([5, 6, 5.5, 2])
    pca = PCA(1).fit(rows)
    assert "({:.3f}, {:.3f})".format(*pca.components_[0]) in prose("04")
    assert f"= {pca.transform(rows)[3, 0]:.2f}$" in prose("04")


def test_the_scree_plot():
    pca = PCA().fit(StandardScaler().fit_transform(fl.datasets.usarrests().iloc[:, -4:]))
    shares = pca.explained_variance_ratio_
    described = str([cell.metadata.get("alt") for cell in cells("04", "code")])
    assert "{:.0%}, {:.0%}, {:.0%} and {:.0%}".format(*shares) in described
    assert f"PC1's is {np.sqrt(4 * shares[0]):.3f}" in prose("04")
    assert f"which explain {shares[:2].sum():.0%}" in prose("04")


@pytest.mark.parametrize("penalty", [0, 10])
def test_mixing_two_kept_components_changes_no_prediction(penalty):
    random = np.random.default_rng(0)
    scores, y = PCA(3).fit_transform(random.normal(size=(30, 3))), random.normal(size=30)
    kept, mixed, swapped = scores[:, :2], scores[:, :2] @ [[0.6, -0.8], [0.8, 0.6]], scores[:, ::2]
    first, second, third = (Ridge(penalty).fit(z, y).predict(z) for z in (kept, mixed, swapped))
    assert first == pytest.approx(second)
    assert first != pytest.approx(third, abs=0.01)


def test_the_leak_takes_either_sign_over_the_deals_of_six_cars():
    names = {}
    exec(next(cell.source for cell in cells("05", "code") if cell.source.startswith("X =")), names)
    X, y = np.array([*names["X"].values()], float).T, np.array(names["y"])
    table = re.findall(r"^\| \d \| (.*) \|$", prose("05").replace("*gap*", "nan"), re.MULTILINE)
    np.testing.assert_equal(np.loadtxt(table, delimiter="|"), np.column_stack([X, y]))

    def error(valid, leak):
        train = np.setdiff1d(range(6), valid)
        seen = slice(None) if leak else train
        filled = np.where(np.isnan(X), np.nanmean(X[seen], axis=0), X)
        z = (filled - filled[seen].mean(axis=0)) / filled[seen].std(axis=0)
        score = z @ np.linalg.svd(z[seen]).Vh[0]
        score -= score[train].mean()
        slope = score[train] @ y[train] / (score[train] @ score[train] + 1)
        return np.mean((y - y[train].mean() - slope * score)[valid] ** 2)

    deals = {frozenset(map(frozenset, (p[:2], p[2:4], p[4:]))) for p in permutations(range(6))}
    changes = np.array([sum(error([*f], True) - error([*f], False) for f in d) for d in deals])
    assert len(deals) == 15
    lower, higher = -changes[changes < 0], changes[changes > 0]
    assert f"{len(lower)} deals, often by a lot, and raises it a little in {len(higher)}" in prose(
        "05"
    )
    assert np.median(lower) > 3 * higher.max()
    in_order = np.mean([error(fold, False) for fold in ([0, 1], [2, 3], [4, 5])])
    assert f"fold-local: {in_order:.4f}" in shown("05")
    assert f"scikit-learn: {in_order:.4f}" in shown("05")


@pytest.mark.parametrize(("held_out", "kept", "prediction"), [(2, 0, 2), (6, 1, 6), (-2.4, 1, 6)])
def test_what_the_leaked_selection_keeps(held_out, kept, prediction):
    x, y = np.array([[0, 1], [1, 0], [2, 2], [1, 5]]), [0, 2, 4, held_out]
    assert SelectKBest(f_regression, k=1).fit(x, y).get_support()[kept]
    line = LinearRegression().fit(x[:3, [kept]], y[:3])
    assert line.predict(x[3:, [kept]]) == pytest.approx([prediction])
