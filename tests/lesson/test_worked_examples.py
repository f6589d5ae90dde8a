"""The worked examples, against values found by hand."""

import pytest
import sympy as sp
from sympy import Rational as R
from sympy import sqrt

import fold_lab as fl
from fold_lab import examples


def column(values):
    return values[:, 0].tolist()


def test_imputation():
    both = fl.compare([fl.Impute()], examples.imputation())
    assert (column(both.local.train), column(both.local.valid)) == ([2, 4, 3], [100, 3])
    assert column(both.leaked.train) == [2, 4, R(106, 3)]
    assert (both.local.fitted[0].rows, both.leaked.fitted[0].rows) == ((0, 1, 2), (0, 1, 2, 3, 4))
    again = fl.run([fl.Impute()], examples.imputation(), "each")
    assert (column(again.train), column(again.valid)) == ([2, 4, 3], [100, 100])
    assert again.refitted[0].rows == (3, 4)


@pytest.mark.parametrize(
    ("intercept", "fit", "prediction", "error"),
    [
        ("mean", (1, 28 / (29 * sqrt(R(56, 3)))), R(266, 203), R(1764, 203) ** 2),
        ("fit", (R(40, 31), 2 * sqrt(42) / 31), R(58, 31), R(252, 31) ** 2),
    ],
)
def test_ridge(intercept, fit, prediction, error):
    both = fl.compare([fl.Standardize(), fl.Ridge(1, intercept)], examples.ridge())
    assert (column(both.local.train), column(both.local.valid)) == ([-1, 1], [9])
    assert both.local.fitted[1].coefficients[0] == R(2, 3)
    assert (both.local.predictions[0], both.local.error) == (7, 9)
    scaler, model = both.leaked.fitted
    assert (scaler.mean[0], scaler.variance[0]) == (4, R(56, 3))
    assert (model.intercept, model.coefficients[0]) == fit
    assert (both.leaked.predictions[0], both.leaked.error) == (prediction, error)
    assert model.rows == (0, 1)


@pytest.mark.parametrize(("intercept", "leaked"), [("fit", 10), ("mean", R(8, 5))])
def test_least_squares_is_blind_to_scaling_only_with_a_fitted_intercept(intercept, leaked):
    both = fl.compare([fl.Standardize(), fl.Ridge(0, intercept)], examples.ridge())
    assert (both.local.predictions[0], both.leaked.predictions[0]) == (10, leaked)


def test_ridge_as_a_function_of_the_validation_x():
    t, k = sp.symbols("t lambda", real=True)
    both = fl.compare([fl.Standardize(), fl.Ridge(k)], fl.Fold([0, 2], [t], [0, 2], [10]))
    leaked, q = both.leaked.predictions[0], t**2 - 2 * t + 4
    assert sp.cancel(both.leaked.fitted[0].variance[0] - 2 * q / 9) == 0
    assert sp.cancel(leaked - (k * q + 9 * t) / (k * q + 9)) == 0
    crossings = sp.solve((leaked - both.local.predictions[0]).subs(k, 1), t)
    assert set(crossings) == {1, 1 - sqrt(6) / 2, 1 + sqrt(6) / 2}


@pytest.mark.parametrize(
    ("fold", "local", "centre", "leaked", "score"),
    [
        (examples.pca(), [1, 0], 1, [R(2, 3), 2], 2),
        (fl.Fold([[-2, 0], [2, 0]], [[0, 4]]), [4, 0], R(4, 3), [R(8, 3), R(32, 9)], R(8, 3)),
    ],
)
def test_pca(fold, local, centre, leaked, score):
    both = fl.compare([fl.PCA(1)], fold)
    (inside,), (outside,) = both.local.fitted, both.leaked.fitted
    assert sp.Matrix(inside.covariance) == sp.diag(*local)
    assert sp.Matrix(outside.covariance) == sp.diag(*leaked)
    assert (inside.centre.tolist(), outside.centre.tolist()) == ([0, 0], [0, centre])
    assert (inside.directions.tolist(), outside.directions.tolist()) == ([[1, 0]], [[0, 1]])
    assert (both.local.valid[0, 0], both.leaked.valid[0, 0]) == (0, score)


@pytest.mark.parametrize(
    ("h", "direction", "unique"),
    [(1.732, [1, 0], True), (sqrt(3), [1, 0], False), (1.733, [0, 1], True)],
)
def test_the_leaked_direction_flips_at_root_three(h, direction, unique):
    (pca,) = fl.run([fl.PCA(1)], fl.Fold([[-1, 0], [1, 0]], [[0, h]]), "all").fitted
    assert (pca.directions[0].tolist(), pca.unique[0]) == (direction, unique)


def test_two_features_with_the_sample_sd():
    both = fl.compare([fl.Standardize(ddof=1)], examples.two_features())
    assert both.local.valid.tolist() == [[3, 10]]
    assert (both.leaked.fitted[0].mean[1], both.leaked.fitted[0].variance[1]) == (15, R(308, 3))
    assert both.leaked.valid[0, 1] == 15 / sqrt(R(308, 3))


def test_block_weights():
    blocks = {"A": [0], "B": ["b1", "b2"]}
    both = fl.compare([fl.BlockWeights(blocks)], examples.blocks())
    assert both.local.fitted[0].block_variances.tolist() == [1, R(5, 2)]
    assert both.local.fitted[0].weights.tolist() == [1, sqrt(10) / 5]
    assert both.local.valid.tolist() == [[2, 2 * sqrt(10) / 5, -sqrt(10) / 5]]
    assert both.leaked.fitted[0].block_variances.tolist() == [R(5, 3), R(55, 24)]
    by_total = fl.run([fl.BlockWeights(blocks, rule="total")], examples.blocks())
    assert by_total.fitted[0].weights.tolist() == [1, 1 / sqrt(5)]


def test_min_max():
    both = fl.compare([fl.MinMax()], examples.scaling())
    assert column(both.local.train) + column(both.local.valid) == [0, R(1, 2), 1, 2]
    assert column(both.leaked.train) + column(both.leaked.valid) == [0, R(1, 4), R(1, 2), 1]


def test_quick_questions():
    q1 = fl.compare([fl.Impute()], fl.Fold([1, 5, None], [9, None]))
    assert (q1.local.valid[1, 0], q1.leaked.valid[1, 0]) == (3, 5)
    q2 = fl.compare([fl.Standardize()], fl.Fold([2, 4], [8]))
    assert (q2.local.valid[0, 0], q2.leaked.valid[0, 0]) == (5, 10 / sqrt(56))
    assert fl.Standardize(ddof=1).fit([2, 4, 6]).apply([8])[0, 0] == 2
    q5 = fl.BlockWeights({"A": [0], "B": [1]}).fit([[-1, -2], [0, 0], [1, 2]])
    assert q5.weights.tolist() == [1, R(1, 2)]
