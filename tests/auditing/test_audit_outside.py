"""What a function reads besides its arguments. The verdicts are model-labelled."""

import copy
import functools
import pickle
import re
import types
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from audit_cases import each_side
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import fold_lab as fl

pytestmark = pytest.mark.filterwarnings("ignore")


def policies(seed, n=60):
    rng = np.random.default_rng(seed)
    age, value = rng.normal(50, 10, n), rng.lognormal(3, 1, n)
    return pd.DataFrame({"age": age, "value": value, "zone": rng.integers(0, 4, n)})


X = policies(0)
y = (X.age / 10 + np.random.default_rng(1).normal(size=60)).rename("cost")
held_out = X.index % 4 == 3
FOLD = X[~held_out], X[held_out], y[~held_out], y[held_out]
X_train, X_valid = FOLD[:2]
plate = pd.Series(np.arange(60) // 20, name="plate")


def audit_reading(value, change, fold=FOLD):
    """Audit a function that applies `change(rows, value)` to each side."""

    def prepare(a, b, ya, yb):
        return change(a, outside), change(b, outside)

    outside = value
    return fl.audit(prepare, *fold)


def through_a_global(a, b):
    return a - X.mean(), b - X.mean()


def centred(rows):
    return rows - X.mean()


def through_a_default(a, b, ya, yb, table=X):
    return a - table.mean(), b - table.mean()


def through_a_keyword(a, b, *, table=X):
    return a - table.mean(), b - table.mean()


def with_table(table, a, b):
    return a - table.mean(), b - table.mean()


@dataclass(frozen=True, slots=True)
class Study:
    data: pd.DataFrame

    def prepare(self, a, b):
        return a - self.means, b - self.means

    __call__ = prepare

    @property
    def means(self):
        return self.data.mean()


class Settings:
    table = X


@functools.cache
def cached_means():
    return X.mean()


cached_means()
config = types.SimpleNamespace(tables={"all": [(X,)]})
helpers = types.ModuleType("helpers")
helpers.whole = X
mean_of_all = X.mean
step = FunctionTransformer(centred)

ROUTES = {
    "global": (through_a_global, "'X'"),
    "helper": (each_side(centred), "'X'"),
    "default": (through_a_default, "'table'"),
    "keyword": (through_a_keyword, "'table'"),
    "partial": (functools.partial(with_table, X), "'table'"),
    "partial's keyword": (functools.partial(through_a_keyword, table=X.copy()), "'table'"),
    "bound method": (Study(X).prepare, "'self.data'"),
    "callable object": (Study(X), "'self.data'"),
    "class": (each_side(lambda d: d - Settings.table.mean()), "'Settings.table'"),
    "module": (each_side(lambda d: d - helpers.whole.mean()), "'helpers.whole'"),
    "nested": (each_side(lambda d: d - config.tables["all"][0][0].mean()), "config.tables['all']"),
    "cache": (each_side(lambda d: d - cached_means()), "'X'"),
    "the table's method": (each_side(lambda d: d - mean_of_all()), "'mean_of_all'"),
    "inside a step": (each_side(lambda d: step.transform(d)), "'X'"),
    "by its name": (each_side(lambda d: d - globals()["X"].mean()), "'X'"),
}


@pytest.mark.parametrize("route", ROUTES)
def test_the_whole_table_is_found_and_named_however_it_is_reached(route):
    prepare, name = ROUTES[route]
    report = fl.audit(prepare, *FOLD[:2])
    assert report.kinds == ("predictors",)
    assert name in repr(report)


LEAKS = {
    "an array": (X.to_numpy(), lambda d, t: d - t.mean(axis=0)),
    "a column": (X.value, lambda d, t: d.value.clip(upper=np.percentile(t, 95))),
    "a column for each case": (X.T, lambda d, t: d - t.mean(axis=1)),
    "an array of such columns": (np.log(X.T[:2].to_numpy()), lambda d, t: d.age - t[0].mean()),
    "a list": (list(X.age), lambda d, t: d.age / max(t)),
    "polars": (pl.DataFrame(X.to_dict("list")), lambda d, t: d.age - t["age"].mean()),
    "shuffled": (X.sample(frac=1, random_state=0, ignore_index=True), lambda d, t: d - t.mean()),
    "longer": (pd.concat([policies(5), X], ignore_index=True), lambda d, t: d - t.mean()),
    "filtered": (X[X.age > 45], lambda d, t: d - t.mean()),
    "logged": (np.log(X[["age", "value"]]), lambda d, t: np.log(d.age) - t.age.mean()),
    "the held-out side": (X_valid, lambda d, t: d - t.mean()),
    "a fill that no row needs": (X, lambda d, t: d.fillna(t.median())),
    "means": (X.mean(), lambda d, t: d - t),
    "medians in a dict": (X.median().to_dict(), lambda d, t: d.fillna(t)),
    "a cap": (np.percentile(X.value, 95), lambda d, t: d.value.clip(upper=t)),
    "limits": (tuple(X.age.quantile([0.05, 0.95])), lambda d, t: d.age.clip(*t)),
    "a summary": (X.describe(), lambda d, t: d / t.loc["std"]),
    "an encoding": (y.groupby(X.zone).mean(), lambda d, t: d.zone.map(t)),
    "counts": (X.zone.value_counts(), lambda d, t: d.zone.map(t)),
    "scores": ((X.age - X.age.mean()) / X.age.std(), lambda d, t: d.assign(z=t)),
    "encoded rows": (y.groupby(X.zone).transform("mean"), lambda d, t: d.assign(z=t)),
    "a scaler": (StandardScaler().fit(X), lambda d, t: t.transform(d)),
    "its method": (StandardScaler().fit(X.to_numpy()).transform, lambda d, t: t(d.to_numpy())),
    "an imputer": (SimpleImputer().fit(X[["value"]]), lambda d, t: t.transform(d[["value"]])),
    "our own step": (
        fl.Standardize().fit(X[["age"]], exact=False),
        lambda d, t: t.apply(d[["age"]]),
    ),
    "fractions": (np.array([Fraction(X.age.mean())]), lambda d, t: d.age - float(t[0])),
    "frozen": (FrozenEstimator(StandardScaler().fit(X)), lambda d, t: t.fit(d, None).transform(d)),
}


@pytest.mark.parametrize("name", LEAKS)
def test_what_came_from_all_the_rows_is_a_leak(name):
    report = audit_reading(*LEAKS[name])
    assert report.kinds == ("predictors",)
    assert re.search("variable ['\"]outside", repr(report))


def test_outside_labels_are_a_leak_of_labels():
    report = audit_reading(y, lambda d, t: d.age * t.mean())
    assert report.kinds == ("labels",)


def test_arrays_are_recognised_after_a_shuffle_and_a_log():
    whole = X[["age", "value"]].to_numpy()
    rows = np.random.default_rng(0).permutation(60)
    fold = whole[rows[:45]], whole[rows[45:]]
    for table in whole, np.log(whole):
        assert audit_reading(table, lambda d, t: d - t.mean(axis=0), fold).verdict == "leak"


DOUBTS = {
    "a scaler of unknown origin": (StandardScaler().fit(X**2), lambda d, t: t.transform(d)),
    "means of unknown origin": (np.sqrt(X).mean(), lambda d, t: d - t),
    "a count of the rows": (X, lambda d, t: d / len(t)),
    "a column of as many rows": (np.linspace(1, 2, 60) ** 2, lambda d, t: d / t.mean()),
}


@pytest.mark.parametrize("name", DOUBTS)
def test_what_cannot_be_traced_is_named_and_never_cleared(name):
    report = audit_reading(*DOUBTS[name])
    assert report.verdict == "inconclusive"
    assert "'outside" in report.reason


def test_a_function_that_loads_the_data_itself_is_not_cleared():
    prepare = each_side(lambda d: d.age / fl.datasets.auto().weight.mean())
    assert "reads data for itself" in fl.audit(prepare, *FOLD).reason


rates = pd.DataFrame({"zone": range(4), "rate": [0.9, 1.0, 1.13, 1.4]})
SOUND = {
    "a lookup": (rates, lambda d, t: d.merge(t, on="zone", how="left")),
    "a dict": (dict(rates.values), lambda d, t: d.zone.map(t)),
    "a reference of the same size": (policies(7), lambda d, t: d - t.mean()),
    "a longer reference": (policies(8, 500).to_numpy(), lambda d, t: d - t.mean(axis=0)),
    "the training side": (X_train, lambda d, t: d - t.mean()),
    "training rows, by a mask": ((X, held_out), lambda d, t: d - t[0][~t[1]].mean()),
    "training rows, by a column": (
        X.assign(fold=X.index % 4),
        lambda d, t: d.age - t[t.fold != 3].age.mean(),
    ),
    "its column names": (X, lambda d, t: d[t.columns[:2]]),
    "each row's own entry": (np.log(X.value), lambda d, t: d.age * t.loc[d.index].to_numpy()),
    "each case's own column": (X.T, lambda d, t: d * t[d.index].T.to_numpy()),
    "training means": (X_train.mean(), lambda d, t: d - t),
    "a constant": (0.45359237, lambda d, t: d * t),
    "fixed bins": (np.array([0, 18, 40, 65]), lambda d, t: np.digitize(d.age, t)),
    "a scaler of the training rows": (
        make_pipeline(SimpleImputer(), StandardScaler()).fit(X_train),
        lambda d, t: t.transform(d),
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_what_holds_no_held_out_row_is_fine(name):
    report = audit_reading(*SOUND[name])
    assert report.verdict == "none found", report


def test_what_was_taken_on_trust_is_named():
    assert "Taken on trust: 'outside'" in repr(audit_reading(*SOUND["a lookup"]))


@pytest.mark.parametrize("unwrap", [lambda d: d, lambda d: d.to_numpy()])
def test_groups_in_a_separate_series(unwrap):
    refit = each_side(lambda d: unwrap(d - d.groupby(plate).transform("mean")))
    assert fl.audit(refit, *FOLD).kinds == ("refit",)

    def sound(a, b):
        means = a.age.groupby(plate).mean()
        return [unwrap(d.age - plate[d.index].map(means)) for d in (a, b)]

    fl.assert_no_leak(sound, *FOLD[:2])


def test_a_fit_that_is_cached_on_the_first_call_is_seen():
    cache = {}

    def prepare(a, b):
        means = cache.setdefault("means", pd.concat([a, b]).mean())
        return a - means, b - means

    assert fl.audit(prepare, *FOLD[:2]).kinds == ("predictors",)
    assert not cache


@pytest.mark.parametrize("error", [None, KeyboardInterrupt, SystemExit])
def test_the_users_variables_are_left_as_they_were(error):
    table, scaler, notes, last = X.copy(), StandardScaler().fit(X), {"kept": 1.5}, None
    rng, calls, original = np.random.default_rng(0), 0, table
    before = pickle.dumps((scaler, rng))

    def prepare(a, b, ya, yb, pair=(table, 2.0)):
        nonlocal last, calls
        calls += 1
        table["extra"], notes["kept"], notes["new"], last = 1, b.age.mean(), b, b
        rng.normal()
        if (
            error
            and not table.age.equals(a.age.combine_first(b.age))
            and len(b) == 15
            and calls > 60
        ):
            raise error
        return scaler.fit_transform(a), scaler.transform(b)

    defaults = prepare.__defaults__
    if error:
        with pytest.raises(error):
            fl.audit(prepare, *copy.deepcopy(FOLD))
    else:
        report = fl.audit(prepare, *FOLD)
        assert (report.verdict, report.calls) == ("none found", calls)
    assert table is original and table.equals(X) and prepare.__defaults__ is defaults
    assert (pickle.dumps((scaler, rng)), notes, last) == (before, {"kept": 1.5}, None)
