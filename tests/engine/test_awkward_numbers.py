"""Numbers on which tools of this kind have gone wrong, in both arithmetics."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

import fold_lab as fl
from fold_lab._engine.numbers import surds

both_arithmetics = pytest.mark.parametrize("exact", [True, False])


def close(values, expected):
    np.testing.assert_allclose(np.ravel(values).astype(float), np.ravel(expected), atol=1e-12)


@both_arithmetics
@pytest.mark.parametrize("scaler", [fl.Standardize(), fl.MinMax(), fl.BlockWeights({"A": [0]})])
class TestConstantColumns:
    def test_constant_up_to_rounding(self, exact, scaler):
        done = fl.run([fl.Impute(), scaler], fl.Fold([0.1] * 6 + [None], [0.1], exact=exact))
        assert done.train.tolist() + done.valid.tolist() == [[0]] * 8

    def test_constant_in_training_only(self, exact, scaler):
        done = fl.run([scaler], fl.Fold([5, 5], [7], exact=exact))
        assert done.valid[0, 0] == 2
        assert done.fitted[0].constant[0]
        assert "constant" in repr(done)

    def test_tiny_units_are_not_constant(self, exact, scaler):
        tiny, plain = (
            scaler.fit(x, exact=exact).apply(x) for x in ([1e-20, 2e-20, 3e-20], [1, 2, 3])
        )
        close(tiny, plain.astype(float))


def test_rounding_noise_is_not_spread():
    close(fl.run([fl.Standardize()], fl.Fold([0.3, 0.1 + 0.2], [0.3], exact=False)).train, [0, 0])


@both_arithmetics
def test_the_drop_rule_looks_at_training_rows_alone(exact):
    fold = fl.Fold({"a": [5, 5], "b": [1, 3]}, {"a": [7, 9], "b": [4, 4]}, exact=exact)
    both = fl.compare([fl.Standardize(constant="drop")], fold)
    close(both.local.valid, [2, 2])
    assert both.leaked.valid.shape == (2, 2)
    assert "dropped" in repr(both)
    with pytest.raises(ValueError, match="no longer line up"):
        fl.run([fl.Standardize(constant="drop")], fold, "each")
    weights = fl.BlockWeights({"A": ["a", "b"]}, constant="drop")
    close(fl.run([weights], fold).fitted[0].block_variances, [2])


@both_arithmetics
def test_large_offset(exact):
    pca = fl.PCA(1, ddof=1).fit(np.array([[1, -1], [-1, 1]] * 10) + 1e9, exact=exact)
    close(pca.directions, np.array([1, -1]) / np.sqrt(2))
    close(pca.variances, 40 / 19)


@both_arithmetics
@pytest.mark.parametrize("sign", [1, -1])
def test_sign_of_a_direction(exact, sign):
    rows = sign * np.array([[1, 2], [2, 4], [4, 8]])
    close(fl.PCA(1).fit(rows, exact=exact).directions, np.array([1, 2]) / np.sqrt(5))


@both_arithmetics
@pytest.mark.parametrize("rows", [[[1, 0], [0, 1]], [[3, 4], [-4, 3]], [[0.6, 0.8], [0.8, -0.6]]])
@pytest.mark.parametrize("padding", [0, 7])
def test_tied_eigenvalues(exact, rows, padding):
    rows = np.pad(np.r_[rows, -np.array(rows)], ((0, 0), (0, padding)))
    for k in (1, 2):
        pca = fl.PCA(k).fit(rows, exact=exact)
        close(pca.directions, np.eye(2 + padding)[:k])
        assert not pca.unique.any()
        assert "not unique" in repr(pca)


@both_arithmetics
@pytest.mark.parametrize(
    ("rows", "k", "rank"),
    [
        ([[1, 2, 3], [4, 1, 0], [2, 2, 7]], 3, 2),
        ([[0.1, 0.3], [0.2, 0.6], [0.7, 2.1], [1.1, 3.3]], 2, 1),
        ([[1e9 + 0.1, 0.3], [1e9 + 0.2, 0.6], [1e9 + 0.7, 2.1]], 2, 1),
        ([[0.1, 0.7]] * 3, 1, 0),
        ([[1, 2], [3, 1], [0, 0]], 5, 2),
    ],
)
def test_more_components_than_the_data_has(exact, rows, k, rank):
    with pytest.raises(ValueError, match=f"rank {rank}"):
        fl.PCA(k).fit(rows, exact=exact)


@given(st.integers(0, 999), st.integers(2, 40), st.integers(3, 300))
def test_rounding_noise_never_passes_for_a_component(seed, columns, rows):
    random = np.random.default_rng(seed)
    rank = random.integers(1, min(columns, rows - 1))
    x = random.normal(size=(rows, rank)) @ random.normal(size=(rank, columns))
    with pytest.raises(ValueError, match=f"rank {rank}"):
        fl.PCA(rank + 1).fit(x, exact=False)


@both_arithmetics
def test_narrow_integers(exact):
    x = np.array([-100, 0, 100], dtype=np.int8)
    close(fl.MinMax().fit(x, exact=exact).apply(x), [0, 0.5, 1])


@both_arithmetics
@pytest.mark.parametrize("step", [fl.Impute(), fl.Impute("median"), fl.Winsorize()])
def test_nothing_observed_in_training(exact, step):
    with pytest.raises(ValueError, match="Column 'age' has no observed value"):
        fl.run([step], fl.Fold({"age": [None, None]}, {"age": [4]}, exact=exact))


@both_arithmetics
def test_gaps_and_quantiles(exact):
    x = [1, 2, 3, 4, 100, None]
    close(fl.Winsorize(0.1, 0.9).fit(x, exact=exact).apply(x), [1.4, 2, 3, 4, 61.6, np.nan])
    close(fl.Winsorize(1 / 3, 1).fit(x, exact=exact).low, np.quantile(x[:-1], 1 / 3))


@both_arithmetics
def test_logs(exact):
    with pytest.raises(ValueError, match=r"Column 'count'.*pseudocount"):
        fl.run([fl.Log()], fl.Fold({"count": [0, 1, 2]}, {"count": [1]}, exact=exact))
    both = fl.compare([fl.Log("half-min", base=2)], fl.Fold([0, 4, 6, None], [1], exact=exact))
    close(both.local.train, [1, np.log2(6), 3, np.nan])
    close(both.leaked.fitted[0].pseudocount, 0.5)
    assert fl.run([fl.Log(1)], fl.Fold([0], [1], exact=exact), "all").fitted[0].rows == ()


@both_arithmetics
@pytest.mark.parametrize(
    "rows", [[[0.1, 0.3], [0.2, 0.6], [0.7, 2.1]], [[0.1, 1], [0.1, 2], [0.1, 4]], np.eye(3, 5)]
)
def test_singular_least_squares(exact, rows):
    with pytest.raises(ValueError, match="penalty"):
        fl.Ridge(0).fit(rows, [1, 2, 4], exact)


@pytest.mark.parametrize("x", [[1e-200, 2e-200], [1e200, 2e200], [1, np.inf]])
def test_numbers_beyond_floats_are_refused(x):
    with pytest.raises(ValueError, match=r"Column 0.*units"):
        fl.Standardize().fit(x, exact=False)


@pytest.mark.parametrize(
    ("shape", "steps"),
    [
        ((8, 3), [fl.PCA(1)]),
        ((60, 30), [fl.Standardize(), fl.Ridge()]),
        ((900, 900), [fl.Impute()]),
        ((9, 4), [fl.Log(), fl.Standardize(), fl.Ridge()]),
    ],
)
def test_exact_arithmetic_gives_up_and_points_to_floats(shape, steps):
    x = np.random.default_rng(0).integers(1, 99, shape)
    with pytest.raises(ValueError, match="exact=False"):
        fl.compare(steps, fl.Fold(x[1:], x[:1], x[1:, 0], x[:1, 0]))


def test_symbols_where_order_matters():
    t = sp.Symbol("t", real=True)
    assert fl.compare([fl.MinMax()], fl.Fold([2, 6], [t])).leaked.fitted[0].max[0] == sp.Max(6, t)
    with pytest.raises(ValueError, match="symbol"):
        fl.compare([fl.Impute("median")], fl.Fold([2, 6], [t]))
    with pytest.raises(ValueError, match="symbol"):
        fl.compare([fl.PCA(1)], fl.Fold([[-1, 0], [1, 0]], [[0, t]]))


small = st.integers(-5, 5)
roots = st.sampled_from([sp.sqrt(n) for n in (2, 3, 6, 10, 2 + sp.sqrt(3), 3 + 2 * sp.sqrt(2))])
surd = st.builds(lambda a, b, r, c, s: a + b * r + c * s, small, small, roots, small, roots)


@given(surd, surd)
def test_simplest_form_keeps_the_value(a, b):
    if abs(float(b)) < 1e-12:
        assert surds.simplest(b) == 0
    else:
        assert float(surds.simplest(a**2 / b)) == pytest.approx(float(a) ** 2 / float(b), abs=1e-9)


def test_a_disguised_zero_is_zero_and_a_tiny_number_is_not():
    assert surds.simplest(sp.sqrt(3 + 2 * sp.sqrt(2)) - 1 - sp.sqrt(2)) == 0
    assert surds.simplest(sp.sqrt(2) - sp.Rational(str(sp.sqrt(2).n(80)))) != 0


@pytest.mark.parametrize("first", [fl.Standardize(), fl.MinMax(), fl.BlockWeights({"A": [0]})])
@pytest.mark.parametrize("second", [fl.Standardize(), fl.MinMax()])
def test_rounding_noise_does_not_become_spread_at_a_later_step(first, second):
    close(fl.run([first, second], fl.Fold([0.1 + 0.2, 0.3, 0.3], [0.4], exact=False)).valid, 0.1)
    ones = fl.Fold([0.7 + 0.2 + 0.1, 1, 1], [np.e], exact=False)
    close(fl.run([fl.Log(), first, second], ones).valid, 1)


@pytest.mark.parametrize("seed", range(30))
def test_a_penalty_lost_in_rounding_still_gives_the_ridge_fit(seed):
    x, y = np.random.default_rng(seed).integers(0, 9, (4, 7)) * 10**8, [1, 2, 3, 5]
    exact, rounded = (fl.Ridge(1).fit(x, y, e).coefficients.astype(float) for e in (True, False))
    np.testing.assert_allclose(rounded, exact, rtol=1e-6, atol=1e-15)
