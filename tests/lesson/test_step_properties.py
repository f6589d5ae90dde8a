"""What every step must do. A new step joins by adding one line to STEPS."""

import dataclasses

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import base, decomposition, impute, linear_model, preprocessing

import fold_lab as fl

BLOCKS = {"A": [0], "B": [1]}
OUTSIDE = [[1, 7], [4, 2], [9, 3]]


class Caps(base.BaseEstimator):
    def fit(self, x, y):
        self.caps = np.nanquantile(x, [0.2, 0.9], axis=0)
        return self

    def transform(self, x):
        return np.clip(x, *self.caps)


# Each step, with an independent implementation where there is one.
STEPS = [
    (fl.Impute(), impute.SimpleImputer()),
    (fl.Impute("median"), impute.SimpleImputer(strategy="median")),
    (fl.Standardize(), preprocessing.StandardScaler()),
    (fl.Standardize(ddof=1), None),
    (fl.MinMax(), preprocessing.MinMaxScaler()),
    (fl.Winsorize(0.2, 0.9), Caps()),
    (fl.Log(1), preprocessing.FunctionTransformer(np.log1p)),
    (fl.Log("half-min", base=2), None),
    (fl.BlockWeights(BLOCKS), None),
    (fl.BlockWeights({"A": [0, 1]}, rule="total"), None),
    (fl.PCA(1), decomposition.PCA(1, svd_solver="full")),
    (fl.PCA(2), decomposition.PCA(2, svd_solver="full")),
    (fl.Ridge(0.5), linear_model.Ridge(0.5)),
    (fl.Ridge(0), linear_model.LinearRegression()),
    (fl.Ridge(2, intercept="mean"), None),
    (fl.Reference(fl.Standardize(), OUTSIDE), None),
]
every_step = pytest.mark.parametrize("step", [step for step, _ in STEPS], ids=repr)
tables = arrays(
    int, st.tuples(st.integers(6, 8), st.just(3)), elements=st.integers(1, 30), fill=st.nothing()
)


def fold_of(table, step, exact=False, valid=None):
    """Two predictors and a response; the last two rows are held out."""
    x, y = table[:, :2].astype(float), table[:, 2]
    assume(np.linalg.matrix_rank(x[:-2] - x[:-2].mean(axis=0)) == 2)
    if step.takes_gaps:
        x[0, 0] = x[-1, 1] = np.nan
    return fl.Fold(x[:-2], x[-2:] if valid is None else valid, y[:-2], y[-2:], exact=exact)


def numbers(run):
    parts = [run.train, run.valid, *(v for fit in run.fitted for v in fit.parameters.values())]
    parts += [] if run.error is None else [run.predictions, run.error]
    return np.concatenate([np.ravel(part).astype(float) for part in parts])


@every_step
@settings(max_examples=12)
@given(table=tables, fit_on=st.sampled_from(["train", "all"]))
def test_exact_agrees_with_float(step, table, fit_on):
    exact, rounded = (fl.run([step], fold_of(table, step, e), fit_on) for e in (True, False))
    np.testing.assert_allclose(numbers(exact), numbers(rounded), rtol=1e-8, atol=1e-8)
    assert all(hasattr(entry, "is_Rational") and not entry.is_Float for entry in exact.valid.flat)
    assert repr(exact).count("\n") == repr(rounded).count("\n") > 2


@pytest.mark.parametrize(("step", "oracle"), [pair for pair in STEPS if pair[1]], ids=repr)
@given(table=tables)
def test_float_agrees_with_an_oracle(step, oracle, table):
    fold = fold_of(table, step)
    ours, theirs = fl.run([step], fold), oracle.fit(fold.train.copy(), fold.y_train)
    if step.is_model:
        np.testing.assert_allclose(ours.predictions, theirs.predict(fold.valid), atol=1e-8)
        return
    if isinstance(step, fl.PCA):  # on a tie, either direction or sign is right
        assume(ours.fitted[0].unique.all() and abs(np.ptp(abs(theirs.components_[0]))) > 1e-9)
    np.testing.assert_allclose(ours.valid, theirs.transform(fold.valid), atol=1e-8)


@every_step
@settings(max_examples=15)
@given(table=tables, other=arrays(float, (2, 2), elements=st.floats(0.5, 1e6)))
def test_validation_rows_never_change_a_fold_local_parameter(step, table, other):
    before, after = (fl.run([step], fold_of(table, step, valid=v)) for v in (None, other))
    np.testing.assert_equal(before.fitted[0].parameters, after.fitted[0].parameters)
    np.testing.assert_equal(before.train, after.train)


@every_step
@pytest.mark.parametrize("fit_on", ["train", "all", "each"])
@pytest.mark.parametrize("order", "CF")
def test_inputs_stay_untouched(step, fit_on, order):
    table = np.random.default_rng(0).uniform(1, 9, (12, 3))
    x, y = table[:, :2].copy(order), table[:, 2].copy()
    fold = fl.Fold(x[:8], x[8:], y[:8], y[8:], exact=False)
    fl.run([step], fold, fit_on)
    fl.cross_validate([step], x, y, cv=3, fit_on=fit_on)
    step.fit(x, y, exact=False).apply(x)
    np.testing.assert_equal(np.c_[x, y], table)
    np.testing.assert_equal(np.r_[fold.train, fold.valid], x)


@every_step
@pytest.mark.parametrize("fit_on", ["train", "all"])
def test_a_batch_is_its_members_one_by_one(step, fit_on):
    random = np.random.default_rng(1)
    train, valid, y = random.uniform(1, 9, (5, 2)), random.uniform(1, 9, (4, 2, 2)), range(5)
    batch = fl.run(
        [step, *[fl.Ridge()] * (not step.is_model)], fl.Fold(train, valid, y, [1, 2], False), fit_on
    )
    for k, member in enumerate(valid):
        alone = fl.run(
            [f.step for f in batch.fitted], fl.Fold(train, member, y, [1, 2], False), fit_on
        )
        assert batch.error[k] == pytest.approx(alone.error)


@every_step
def test_a_fitted_step_cannot_be_changed(step):
    fitted = step.fit([[1, 5], [2, 3], [7, 4]], [1, 2, 4])
    with pytest.raises(dataclasses.FrozenInstanceError):
        fitted.rows = ()
    assert not any(v.flags.writeable for v in fitted.parameters.values() if np.ndim(v))


CHAINABLE = [
    fl.Standardize(),
    fl.MinMax(),
    fl.Winsorize(0.1, 0.9),
    fl.BlockWeights(BLOCKS),
    fl.PCA(2),
]


@given(table=tables, chain=st.lists(st.sampled_from(CHAINABLE), max_size=3))
def test_a_chain_is_exact_and_right_or_says_why_not(table, chain):
    steps = [fl.Impute(), *chain, fl.Ridge()]
    try:
        rounded = fl.run(steps, fold_of(table, steps[0]), "all")
        exact = fl.run(steps, fold_of(table, steps[0], exact=True), "all")
    except ValueError as error:
        assert "exact=False" in str(error) or "rank" in str(error)
        assume(False)
    np.testing.assert_allclose(numbers(exact), numbers(rounded), rtol=1e-7, atol=1e-7)


@settings(max_examples=15)
@given(arrays(int, (3, 9), elements=st.integers(-9, 9), fill=st.nothing()), st.booleans())
def test_wide_data_agrees_with_scikit_learn(x, exact):
    assume(np.linalg.matrix_rank(x - x.mean(axis=0)) == 2)
    pca, oracle = fl.PCA(2, ddof=1).fit(x, exact=exact), decomposition.PCA(2).fit(x)
    assume(pca.unique.all())
    np.testing.assert_allclose(pca.variances.astype(float), oracle.explained_variance_)
    np.testing.assert_allclose(
        abs(pca.directions.astype(float)), abs(oracle.components_), atol=1e-8
    )
    ours, theirs = fl.Ridge(3).fit(x, [1, 5, 2], exact), linear_model.Ridge(3).fit(x, [1, 5, 2])
    np.testing.assert_allclose(ours.coefficients.astype(float), theirs.coef_, atol=1e-10)


@every_step
def test_going_together_changes_no_fold(step):
    table = np.random.default_rng(2).uniform(1, 9, (14, 3))
    x, y, steps = table[:, :2], table[:, 2], [step] if step.is_model else [step, fl.Ridge()]
    for fold in fl.cross_validate(steps, x, y, cv=3).folds:
        train, valid = list(fold.train_rows), list(fold.valid_rows)
        alone = fl.run(steps, fl.Fold(x[train], x[valid], y[train], y[valid], exact=False))
        assert fold.error == pytest.approx(alone.error)


@pytest.mark.parametrize("offset", [0, 7.3, 50])
def test_the_mean_of_a_centred_column_is_zero_and_a_small_true_mean_is_not(offset):
    x = np.random.default_rng(0).normal(offset, 1, (15, 2))
    steps = [fl.Standardize(), fl.Standardize()]
    assert fl.run(steps, fl.Fold(x, x, exact=False)).fitted[1].mean.tolist() == [0, 0]
    small = fl.Impute().fit([-1, 1 + 2e-9], exact=False).fill
    assert small == pytest.approx([1e-9], rel=1e-6, abs=0)
