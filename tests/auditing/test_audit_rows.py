"""Polars, groups, time and long tables. The verdicts are model-labelled."""

import logging
from datetime import date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from audit_cases import by_label, each_side, marked, on_all, on_each, on_training, stack, stacked

import fold_lab as fl

pytestmark = pytest.mark.filterwarnings("ignore")

rng = np.random.default_rng(0)
PANEL = pd.DataFrame(
    {
        "patient": np.repeat(np.arange(12), 5),
        "year": np.tile(np.arange(2015, 2020), 12),
        "zone": rng.choice(["a", "b", "c"], 60),
        "x": rng.normal(size=60),
    }
)
COST = pd.Series(rng.lognormal(size=60))


def fold(held_out, X=PANEL):
    return X[~held_out], X[held_out], COST[~held_out], COST[held_out]


BY_PATIENT, BY_YEAR = fold(PANEL.patient % 4 == 1), fold(PANEL.year >= 2018)
AT_RANDOM = fold(pd.Series(rng.random(60) < 0.3))

POLARS = pl.DataFrame(
    {
        "x": [1.5, None, 4.0, 2.5, None, 9.0, 3.0, 0.5],
        "both gaps": [1.5, None, np.nan, 2.5, None, np.nan, 3.0, 0.5],
        "count": pl.Series([1, 2, None, 4, 5, 127, 7, 8], dtype=pl.Int8),
        "flag": [True, None, False, True] * 2,
        "text": ["a", "b", None, "a"] * 2,
        "kind": pl.Series(["u", "v"] * 4, dtype=pl.Enum(["u", "v", "w"])),
        "label": pl.Series(["u", "v"] * 4, dtype=pl.Categorical),
        "day": [date(2020, 1, k % 3 + 1) for k in range(8)],
        "time": pl.Series([datetime(2020, 1, k % 3 + 1) for k in range(8)]).dt.replace_time_zone(
            "UTC"
        ),
        "wait": [timedelta(k % 3) for k in range(8)],
        "price": [Decimal("1.25"), Decimal("2.50")] * 4,
        "tags": [["a"], []] * 4,
    }
)


def test_polars_columns_keep_their_types_and_gaps():
    def prepare(a, b, ya, yb):
        assert b.schema == POLARS.schema and isinstance(yb, pl.Series) and yb.dtype == pl.Int64
        assert not b["x"].is_nan().any()
        return [d.with_columns(pl.col("x").fill_null(a["x"].mean())) for d in (a, b)]

    y = pl.Series("y", range(8))
    report = fl.audit(prepare, POLARS[:5], POLARS[5:], y[:5], y[5:])
    assert (report.verdict, report.refused) == ("none found", ())


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("column", ["x", "count"])
def test_polars_fills(column, lazy):
    X = POLARS.select(column, "text")
    a, b = (side.lazy() if lazy else side for side in (X[:5], X[5:]))
    fill = pl.col(column).fill_null(strategy="mean")
    assert fl.audit(each_side(lambda d: d.with_columns(fill)), a, b).kinds == ("refit",)

    def pooled(a, b):
        both = pl.concat([a, b]).with_columns(fill)
        return both.head(5), both.slice(5)

    assert fl.audit(pooled, a, b).kinds == ("predictors",)


def test_polars_frames_in_a_check_of_the_split():
    X = pl.DataFrame({"x": rng.normal(size=30), "id": range(30)})
    check = fl.check_split(X[:20], X[18:], X["id"][:20], X["id"][18:])
    assert (check.shared_groups, check.copied_rows) == ((18, 19), (0, 1))


@pytest.mark.parametrize("keys", [["zone"], ["year"], ["zone", "year"]])
def test_each_side_filled_with_its_own_group_means_though_it_has_no_gap(keys):
    fill = each_side(lambda d: d.x.fillna(d.groupby(keys).x.transform("mean")))
    assert fl.audit(fill, *AT_RANDOM).kinds == fl.audit(fill, *BY_YEAR).kinds == ("refit",)


@pytest.mark.parametrize(
    "lead, verdict",
    [
        (lambda d: d.x.shift(-1), "leak"),
        (lambda d: d.x.shift(-3).to_numpy(), "leak"),
        (lambda d: d.groupby("patient").x.shift(-1), "inconclusive"),  # are all visits at hand?
    ],
)
def test_a_look_at_later_rows(lead, verdict):
    assert fl.audit(each_side(lead), *BY_PATIENT).verdict == verdict


def test_a_refit_is_called_a_different_mistake():
    report = fl.audit(each_side(lambda d: d.x - d.x.mean()), *AT_RANDOM)
    assert (report.verdict, report.kinds) == ("leak", ("refit",))
    assert repr(report).startswith("Refit. This is a different mistake from a leak")


def lagged_cost(lag):
    def prepare(a, b, ya, yb):
        both = stack(a, b).assign(cost=stack(ya, yb)).sort_values("year", kind="stable")
        both["cost"] = both.groupby("patient").cost.shift(lag)
        return both.loc[a.index], both.loc[b.index]

    return prepare


def test_last_years_response_is_a_look_back_and_this_years_is_a_leak():
    earlier, own = (fl.audit(lagged_cost(lag), *BY_YEAR) for lag in (1, 0))
    assert earlier.kinds == own.kinds == ("labels",)
    assert (earlier.looks_back, own.looks_back) == (True, False)
    assert "one step ahead" in repr(earlier) and "Leak of labels" in repr(own)
    assert not fl.audit(lagged_cost(-1), *BY_YEAR).looks_back


def carried_forward(time):
    return by_label(lambda d: d.sort_values(time, kind="stable").groupby("zone").x.shift())


def test_a_look_back_in_a_time_that_is_no_date():
    fl.assert_no_leak(carried_forward("year"), *BY_YEAR)
    as_text = PANEL.assign(year=PANEL.year.astype(str) + "-06-30").rename(columns={"year": "seen"})
    fl.assert_no_leak(carried_forward("seen"), *fold(PANEL.year >= 2018, as_text))
    unnamed = fold(PANEL.year >= 2018, PANEL.rename(columns={"year": "k"}))
    assert "a name such as 'year'" in fl.audit(carried_forward("k"), *unnamed).reason


def test_a_patients_rows_may_be_summed_up():
    def summed(d):
        return d.groupby("patient").x.mean()

    fl.assert_no_leak(each_side(summed), *BY_PATIENT)
    assert fl.audit(each_side(lambda d: summed(d) / summed(d).std()), *BY_PATIENT).kinds == (
        "refit",
    )
    own_mean = marked(lambda d: d.assign(x=d.groupby("patient").x.transform("mean")))
    assert "same value in column 'patient'" in fl.audit(own_mean, *BY_PATIENT).reason
    assert fl.audit(own_mean, *AT_RANDOM).kinds == ("predictors",)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y"])
def test_dates_held_as_text(form):
    days = pd.Series(pd.date_range("2020-01-13", periods=20).strftime(form))

    def days_left(X, y):
        return lambda Z: pd.to_datetime(X, format=form).max() - pd.to_datetime(Z, format=form)

    sides = days.drop([4, 9]), days[[4, 9]], np.zeros(18), np.ones(2)
    assert fl.audit(on_all(days_left), *sides).kinds == ("predictors",)
    fl.assert_no_leak(on_training(days_left), *sides)


def test_the_row_index_is_probed():
    X = PANEL.set_axis(pd.date_range("2020", periods=60))

    def days_left(X, y):
        return lambda Z: Z.assign(left=(X.index.max() - Z.index).days)

    assert fl.audit(on_each(days_left), X[:40], X[40:]).kinds == ("refit",)
    assert fl.audit(stacked(lambda d: days_left(d, 0)(d)), X[:40], X[40:]).kinds == ("predictors",)


def test_a_fill_from_all_rows_is_a_leak_though_only_held_out_rows_have_gaps():
    report = fl.audit(
        stacked(lambda d: d.fillna(d.mean())), pd.Series([1.0, 2, 4]), pd.Series([9, None])
    )
    assert report.kinds == ("predictors",)


def test_refits_that_hide():
    assert fl.audit(each_side(lambda d: d.x / len(d)), *AT_RANDOM).kinds == ("refit",)
    report = fl.audit(each_side(lambda d: np.sort(d.x > d.x.median())), *AT_RANDOM)
    assert "in the order in which they came" in report.reason


def test_a_long_table_is_probed_mostly_on_a_sample(caplog):
    X, log = pd.DataFrame({"x": rng.normal(size=12_000), "zone": "a"}), logging.getLogger()
    X.loc[7_777, "zone"] = "rare"

    def prepare(a, b):
        log.warning(len(a))
        assert "rare" in set(a.zone)
        return a.x - a.x.mean(), b.x - a.x.mean()

    fl.assert_no_leak(prepare, X[:10_000], X[10_000:])
    assert 3 < caplog.messages.count("10000") < len(caplog.messages) / 3

    def only_when_long(d):
        return d.x - d.x.mean() if len(d) == 12_000 else d.x

    assert fl.audit(stacked(only_when_long), X[:10_000], X[10_000:]).kinds == ("predictors",)


def test_groups_in_a_separate_series():
    plate = pd.Series(np.arange(60) // 20)
    refit = each_side(lambda d: (d.x - d.x.groupby(plate).transform("mean")).to_numpy())
    assert fl.audit(refit, *AT_RANDOM).kinds == ("refit",)

    def sound(a, b):
        return [d.x - plate[d.index].map(a.x.groupby(plate).mean()) for d in (a, b)]

    fl.assert_no_leak(sound, *AT_RANDOM[:2], trust=["plate"])


@pytest.mark.parametrize("kept", [np.s_[1:], np.s_[:-1]], ids=["first", "last"])
def test_a_dummy_that_each_side_drops_for_itself(kept):
    def prepare(a, b):
        train, valid = (pd.get_dummies(d.zone).iloc[:, kept] for d in (a, b))
        return train, valid.reindex(columns=train.columns, fill_value=False)

    assert fl.audit(prepare, *AT_RANDOM[:2]).kinds == ("refit",)


@pytest.mark.parametrize(
    "X, by, place",
    [
        (PANEL.set_index(["patient", "zone"]).x, {"level": 0}, "the index level 'patient'"),
        (PANEL.x, {"by": PANEL.patient}, "the outside variable"),
    ],
    ids=["index", "series"],
)
def test_a_patient_who_is_in_no_column(X, by, place):
    def audit(change, held_out=PANEL.patient % 4 == 1):
        return fl.audit(each_side(change), *fold(held_out.to_numpy(), X))

    def centred(d):
        return d - d.groupby(**by).transform("mean")

    assert f"same value in {place}" in audit(centred).reason
    assert audit(lambda d: d.groupby(**by).mean()).verdict != "leak"
    assert audit(lambda d: centred(d) / d.std()).kinds == ("refit",)
    assert audit(lambda d: d.groupby(**by).mean() / d.std()).kinds == ("refit",)
    assert audit(centred, PANEL.year >= 2018).kinds == ("refit",)
