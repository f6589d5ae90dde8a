"""The steps that read the response, and the split by time, against scikit-learn and pandas."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_selection import SelectKBest, f_regression, r_regression
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder

import fold_lab as fl
from fold_lab import simulations

seeds = st.integers(0, 10**6)


def squared_errors(model, X, y, cv):
    return -cross_val_score(model, X, y, cv=cv, scoring="neg_mean_squared_error")


def test_a_rate_follows_the_held_out_loss():
    both = fl.compare([fl.GroupMean()], fl.examples.territories())
    assert (both.local.valid[0, 0], both.leaked.valid[0, 0]) == (6, 8)
    assert "(4 + 8 + 12)/3 = 8" in repr(both)


@pytest.mark.parametrize("m", [1, 2, 5])
def test_the_leak_shrinks_a_residual_by_m_over_m_plus_one(m):
    t = sp.Symbol("t")
    both = fl.compare([fl.GroupMean()], fl.Fold([0] + [1] * m, [1], range(m + 1), [t]))
    local, leaked = t - both.local.valid[0, 0], t - both.leaked.valid[0, 0]
    assert sp.expand(leaked - local * m / (m + 1)) == 0


@settings(max_examples=10)
@given(seeds)
def test_group_means_in_uneven_folds_with_unseen_groups(seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"size": random.normal(size=23), "zone": random.integers(12, size=23)})
    y, expected = random.normal(size=23), []
    for train, valid in KFold(4).split(X):
        encoder = TargetEncoder(smooth=0, target_type="continuous")
        zones = encoder.fit(X[["zone"]].iloc[train], y[train]).transform(X[["zone"]])
        expected += [*squared_errors(Ridge(), X.assign(zone=zones), y, [(train, valid)])]
    result = fl.cross_validate([fl.GroupMean("zone"), fl.Ridge()], X, y, cv=4)
    assert result.errors == pytest.approx(expected)


@settings(max_examples=10)
@given(seeds, st.integers(1, 5))
def test_selection_in_uneven_folds(seed, k):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(2, 23, 5)), random.normal(size=(2, 23))
    model = make_pipeline(SelectKBest(f_regression, k=k), Ridge())
    result = fl.cross_validate([fl.BestPredictors(k), fl.Ridge()], X, y, cv=4)
    assert result.errors[1] == pytest.approx(squared_errors(model, X[1], y[1], 4))


def test_a_selection_that_is_refitted_to_other_columns_is_refused():
    X, y = np.random.default_rng(0).normal(size=(20, 9)), np.arange(20)
    with pytest.raises(ValueError, match=r"Fold \d of 2: Refitted .* keeps other columns"):
        fl.cross_validate([fl.BestPredictors(1), fl.Ridge()], X, y, cv=2, fit_on="each")


def test_the_leak_keeps_the_other_predictor():
    both = fl.compare([fl.BestPredictors(1), fl.Ridge(0)], fl.examples.two_candidates())
    assert [str(r) for r in both.local.fitted[0].r_squared] == ["1", "1/4"]
    assert [str(r) for r in both.leaked.fitted[0].r_squared] == ["2/5", "7/10"]
    assert (both.local.error, both.leaked.error) == (16, 0)
    assert both.leaked.fitted[1].columns == ("x₂",)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_choice_flips_where_the_two_tie(sign):
    example, flip = fl.examples.two_candidates(), (4 + sign * 4 * sp.sqrt(7)) / 3

    def kept(y):
        fold = fl.Fold(example.train, example.valid, example.y_train, [y])
        return fl.run([fl.BestPredictors(1)], fold, "all").fitted[0].kept.tolist()

    assert (kept(flip), kept(flip + sp.Rational(sign, 10**6))) == ([0], [1])


@pytest.mark.parametrize("exact", [True, False])
def test_a_constant_predictor_ranks_last_and_the_first_wins_a_tie(exact):
    x = {"constant": [0.1] * 3, "metres": [0.1, 0.2, 0.7], "inches": [3.937, 7.874, 27.559]}
    best = fl.BestPredictors(1).fit(x, [1, 5, 2], exact)
    assert (best.r_squared[0], best.kept.tolist()) == (0, [1])


def test_selection_on_noise_is_scikit_learns():
    X, y = simulations.pure_noise(2, p=400)
    select, nearest = SelectKBest(r_regression, k=100), KNeighborsClassifier(1)
    local, leaked = simulations.selection_on_noise([150, 400], sets=2)
    for k, p in enumerate([150, 400]):
        sets = X[..., :p]
        inside = [cross_val_score(make_pipeline(select, nearest), x, y[0]) for x in sets]
        before = [cross_val_score(nearest, select.fit_transform(x, y[0]), y[0]) for x in sets]
        assert (local[k], leaked[k]) == pytest.approx((1 - np.mean(inside), 1 - np.mean(before)))


@pytest.mark.parametrize(
    "periods", [range(5), pd.period_range("2020-11", periods=5, freq="M"), np.arange(5) / 2]
)
def test_with_a_row_to_a_period_it_is_a_time_series_split(periods):
    ours, theirs = fl.forward_in_time(periods), TimeSeriesSplit(4).split(range(5))
    assert [(list(a), list(b)) for a, b in ours] == [(list(a), list(b)) for a, b in theirs]


def test_dates_in_any_order():
    dates = [datetime.date(2020, month, 1) for month in (10, 2, 10)]
    ((train, valid),) = fl.forward_in_time(pd.Series(dates, index=[7, 5, 3]))
    assert (train.tolist(), valid.tolist()) == ([1], [0, 2])


@pytest.mark.parametrize("order", [[12, 1, 2], ["Dec", "Jan", "Feb"]])
def test_ordered_categories_keep_their_own_order(order):
    months = pd.Categorical(order[::-1], categories=[*order, "never"], ordered=True)
    kinds = [months, pd.Series(months), pd.CategoricalIndex(months)]
    kinds.append(pl.Series(map(str, order[::-1]), dtype=pl.Enum(map(str, order))))
    for periods in kinds:
        pairs = [(train.tolist(), valid.tolist()) for train, valid in fl.forward_in_time(periods)]
        assert pairs == [([2], [1]), ([1, 2], [0])]


@given(seeds, st.sampled_from([1e-140, 1e-90, 1, 1e80, 1e140]), st.sampled_from([1e-90, 1, 1e80]))
def test_selection_is_blind_to_units_and_to_rounding_noise(seed, x_unit, y_unit):
    x, y = np.split(np.random.default_rng(seed).normal(size=(9, 4)), [3], axis=1)
    expected = r_regression(x, y[:, 0]) ** 2
    noise = np.where(y > np.median(y), np.nextafter(0.1, 1), 0.1)  # it follows y closely
    best = fl.BestPredictors(1).fit(np.c_[noise, x * x_unit], y * y_unit, exact=False)
    assert best.r_squared == pytest.approx([0, *expected])
    assert best.kept.tolist() == [1 + expected.argmax()]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: fl.GroupMean("zone").fit({"age": [1, 2]}, [1, 2]), "no column 'zone'"),
        (lambda: fl.GroupMean().fit([1, 2]), "numeric response"),
        (lambda: fl.GroupMean().fit([10**17, 10**17 + 1], [1, 2]), "too long"),
        (lambda: fl.BestPredictors(3).fit([[1, 2], [2, 1]], [1, 2]), "3 predictors of 2"),
        (lambda: fl.forward_in_time(["May", "June"]), "text"),
        (lambda: fl.forward_in_time([2006, None]), "gap in row 1"),
        (lambda: fl.forward_in_time([2006, 2006]), "from 2 to"),
        (lambda: fl.forward_in_time([2020, pd.Timestamp("2021")]), "one kind throughout"),
        (lambda: fl.forward_in_time([pd.Timestamp(0), pd.Timestamp(9, tz="UTC")]), "one kind"),
        (lambda: fl.forward_in_time(2006), "one column"),
        (lambda: simulations.selection_on_noise(10), "100 to"),
    ],
)
def test_bad_input_names_its_cause(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
