"""What a function reads besides its arguments. The verdicts are model-labelled."""

import collections
import contextlib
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
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import fold_lab as fl

pytestmark = [pytest.mark.filterwarnings("ignore"), pytest.mark.usefixtures("outside_only")]


def policies(seed, n=60):
    rng = np.random.default_rng(seed)
    age, value = rng.normal(50, 10, n), rng.lognormal(3, 1, n)
    return pd.DataFrame({"age": age, "value": value, "zone": rng.integers(0, 4, n)})


X = policies(0)
y = (X.age / 10 + np.random.default_rng(1).normal(size=60)).rename("cost")
held_out = X.index % 4 == 3
FOLD = X[~held_out], X[held_out], y[~held_out], y[held_out]
X_train, X_valid = FOLD[:2]


def audit_reading(value, change, fold=FOLD, trust=()):
    """Audit a function that applies `change(rows, value)` to each side."""

    def prepare(a, b, ya, yb):
        return change(a, outside), change(b, outside)

    outside = value
    return fl.audit(prepare, *fold, trust=trust)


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
    "a list": (list(X.age), lambda d, t: d.age / max(t)),
    "polars": (pl.DataFrame(X.to_dict("list")), lambda d, t: d.age - t["age"].mean()),
    "shuffled": (X.sample(frac=1, random_state=0, ignore_index=True), lambda d, t: d - t.mean()),
    "longer": (pd.concat([policies(5), X], ignore_index=True), lambda d, t: d - t.mean()),
    "filtered": (X[X.age > 45], lambda d, t: d - t.mean()),
    "the held-out side": (X_valid, lambda d, t: d - t.mean()),
    "a fill that no row needs": (X, lambda d, t: d.fillna(t.median())),
    "a scaler": (StandardScaler().fit(X), lambda d, t: t.transform(d)),
    "its method": (StandardScaler().fit(X.to_numpy()).transform, lambda d, t: t(d.to_numpy())),
    "an imputer": (SimpleImputer().fit(X[["value"]]), lambda d, t: t.transform(d[["value"]])),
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


def test_labels_that_only_choose_columns_are_a_leak_of_labels():
    def prepare(a, b, ya, yb):
        steps = make_pipeline(StandardScaler(), SelectKBest(f_regression, k=2)).fit(X, y)
        return steps.transform(a), steps.transform(b)

    assert fl.audit(prepare, *FOLD).kinds == ("labels", "predictors")
    fitted = LinearRegression().fit(X, y)
    assert audit_reading(fitted, lambda d, t: t.predict(d)).kinds == ("labels",)


def test_arrays_are_recognised_after_a_shuffle():
    whole = X[["age", "value"]].to_numpy()
    rows = np.random.default_rng(0).permutation(60)
    fold = whole[rows[:45]], whole[rows[45:]]
    for table, verdict in (whole, "leak"), (np.log(whole), "inconclusive"):
        assert audit_reading(table, lambda d, t: d - t.mean(axis=0), fold).verdict == verdict


def test_data_that_was_typed_in_is_no_constant():
    x, sizes = [1.0, 5.0, 2.0, 9.0, 4.0], [3, 3, 1, 1, 1]
    fold = np.array(x[:3]), np.array(x[3:])
    assert fl.audit(lambda a, b: (a / max(x), b / max(x)), *fold).verdict == "leak"
    assert fl.audit(lambda a, b: (a / sum(sizes), b), *fold).unexplained == ("sizes",)


def test_trust_does_not_hide_evidence():
    assert audit_reading(X, lambda d, t: d - t.mean(), trust=["outside"]).verdict == "leak"


def credibility(m):
    sums = y.groupby(X.zone).agg(["sum", "size"])
    return (sums["sum"] + m * y.mean()) / (sums["size"] + m)


def like_x(values):
    return pd.DataFrame(values, columns=X.columns).astype({"zone": int})


DOUBTS = {
    "a column for each case": (X.T, lambda d, t: d - t.mean(axis=1)),
    "an array of turned columns": (np.log(X.T[:2].to_numpy()), lambda d, t: d.age - t[0].mean()),
    "logged": (np.log(X[["age", "value"]]), lambda d, t: np.log(d.age) - t.age.mean()),
    "logged and shuffled": (like_x(np.log1p(X).sample(frac=1).values), lambda d, t: d - t.mean()),
    "nudged": (like_x(X + 1), lambda d, t: d - t.mean()),
    "quantiles": (like_x(np.percentile(X, range(99), axis=0)), lambda d, t: d - t.iloc[50]),
    "means": (X.mean(), lambda d, t: d - t),
    "medians in a dict": (X.median().to_dict(), lambda d, t: d.fillna(t)),
    "a cap": (np.percentile(X.value, 95), lambda d, t: d.value.clip(upper=t)),
    "limits": (tuple(X.age.quantile([0.05, 0.95])), lambda d, t: d.age.clip(*t)),
    "a summary": (X.describe(), lambda d, t: d / t.loc["std"]),
    "means by zone": (X.groupby("zone", as_index=False).mean(), lambda d, t: d.merge(t, on="zone")),
    "an encoding": (y.groupby(X.zone).mean(), lambda d, t: d.zone.map(t)),
    "a smoothed encoding": (credibility(10), lambda d, t: d.zone.map(t)),
    "its logarithm": (np.log(credibility(1)).to_dict(), lambda d, t: d.zone.map(t)),
    "a root's percentile": (np.sqrt(X.age).quantile(0.9), lambda d, t: d / t),
    "directions": (np.linalg.svd(X)[2], lambda d, t: d.to_numpy() @ t),
    "counts": (X.zone.value_counts(), lambda d, t: d.zone.map(t)),
    "scores": ((X.age - X.age.mean()) / X.age.std(), lambda d, t: d.assign(z=t)),
    "encoded rows": (y.groupby(X.zone).transform("mean"), lambda d, t: d.assign(z=t)),
    "our own step": (fl.Standardize().fit(X, exact=False), lambda d, t: t.apply(d)),
    "fractions": (np.array([Fraction(X.age.mean())]), lambda d, t: d.age - float(t[0])),
    "a scaler of unknown origin": (StandardScaler().fit(X**2), lambda d, t: t.transform(d)),
    "means of unknown origin": (np.sqrt(X).mean(), lambda d, t: d - t),
    "a count of the rows": (X, lambda d, t: d / len(t)),
    "the commonest zone": (X, lambda d, t: d.zone == t.zone.mode()[0]),
    "a column of as many rows": (np.linspace(1, 2, 60) ** 2, lambda d, t: d / t.mean()),
    "the held-out side's own mean": (X_valid, lambda d, t: d if len(d) == 45 else d - t.mean()),
    "a table's method": (X.to_numpy().mean, lambda d, t: d - t(axis=0)),
}


@pytest.mark.parametrize("name", DOUBTS)
def test_what_no_experiment_clears_is_named(name):
    report = audit_reading(*DOUBTS[name])
    assert report.unexplained == ("outside",) or report.evidence


def test_a_function_that_loads_the_data_itself_is_not_cleared():
    prepare = each_side(lambda d: d.age / fl.datasets.auto().weight.mean())
    assert fl.audit(prepare, *FOLD).unexplained == ("datasets",)


SOUND = {
    "a reference of the same size": (policies(7), lambda d, t: d - t.mean()),
    "a longer reference": (policies(8, 500), lambda d, t: d - t.mean(axis=0)),
    "the training side": (X_train, lambda d, t: d - t.mean()),
    "training rows, by label": (
        X.join(y).assign(id=1),
        lambda d, t: d - t.age[X_train.index].mean(),
    ),
    "its column names": (X, lambda d, t: d[t.columns[:2]]),
    "a scaler of the training rows": (
        make_pipeline(SimpleImputer(), StandardScaler()).fit(X_train),
        lambda d, t: t.transform(d),
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_what_holds_no_held_out_row_is_fine(name):
    report = audit_reading(*SOUND[name])
    assert report.verdict == "none found", report


def test_other_cases_are_named_in_the_report():
    assert "Taken on trust: 'outside'" in repr(audit_reading(*SOUND["a longer reference"]))


@pytest.mark.parametrize("error", [None, KeyboardInterrupt, SystemExit])
def test_the_users_variables_are_left_as_they_were(error):
    table, scaler, notes, last = X.copy(), StandardScaler().fit(X), {"kept": [1.5]}, None
    features, seen, queue = ["age", "value", "zone"], set(), collections.deque()
    rng, original = np.random.default_rng(0), table
    before = pickle.dumps((scaler, rng, notes, features, seen, queue, config, Settings.table))

    def prepare(a, b, ya, yb, pair=(table, [])):
        nonlocal last
        table["extra"], notes["new"], last, config.new, Settings.new = 1, b, b, b, b
        features.remove("zone")
        for found in notes["kept"], queue, pair[1]:
            found.append(rng.normal())
        seen.update(b.age)
        if error and not table.age.equals(a.age.combine_first(b.age)):
            raise error
        return scaler.fit_transform(a[features]), scaler.transform(b[features])

    defaults = prepare.__defaults__
    with pytest.raises(error) if error else contextlib.nullcontext():
        assert not fl.audit(prepare, *FOLD).doubt
    assert table is original and table.equals(X) and prepare.__defaults__ is defaults
    assert before == pickle.dumps(
        (scaler, rng, notes, features, seen, queue, config, Settings.table)
    )
    assert (last, defaults[0][1], hasattr(Settings, "new")) == (None, [], False)
