"""A score means what it says: it is scikit-learn's number, a fold-local one, or a refusal."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context, metrics
from sklearn import model_selection as ms
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    SplineTransformer,
    StandardScaler,
    TargetEncoder,
)

import fold_lab as fl

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(120, 3))
Y = X[:, 0] ** 2 + X[:, 1] + RANDOM.normal(size=120)
RARE = (X[:, 0] + 2 * RANDOM.normal(size=120) > 2.4).astype(int)
WEIGHTS = RANDOM.exponential(size=120) ** 2
ZONES = pd.DataFrame({"zone": RANDOM.choice(list("abcdefgh"), 120)})
WALK = pd.DataFrame({"level": 1000 + RANDOM.normal(size=120).cumsum()})
GAPPY = WALK.mask(np.arange(120)[:, None] % 20 == 3)
IN_TIME = ms.TimeSeriesSplit(5)


def auc_of_raw_rows(model, rows, y):
    assert np.isin(rows, X).all()
    return metrics.roc_auc_score(y, model.predict_proba(rows)[:, 1])


@pytest.mark.parametrize("scoring", ["roc_auc", "neg_log_loss", auc_of_raw_rows])
@pytest.mark.parametrize("fit_on", ["train", "all"])
def test_tune_ranks_by_the_outer_score(scoring, fit_on):
    models = [DummyClassifier(), LogisticRegression(class_weight="balanced")]
    tune = fl.Tune([[StandardScaler(), model] for model in models])
    ours = fl.cross_validate(tune, X, RARE, 3, fit_on=fit_on, scoring=scoring)
    first, rows = StandardScaler(), X
    if fit_on == "all":
        first, rows = "passthrough", StandardScaler().fit_transform(X)
        scoring = scoring if isinstance(scoring, str) else "roc_auc"
    pipeline = Pipeline([("first", first), ("model", models[0])])
    search = ms.GridSearchCV(pipeline, {"model": models}, cv=3, scoring=scoring)
    theirs = ms.cross_validate(search, rows, RARE, cv=3, scoring=scoring, return_estimator=True)
    np.testing.assert_allclose(ours.scores, theirs["test_score"])
    inner = theirs["estimator"][0].cv_results_["mean_test_score"]
    np.testing.assert_allclose(ours.folds[0].fitted[0].scores, inner)


def test_tune_ranks_our_own_steps_by_the_outer_score_too():
    penalties, scoring = [0.1, 30, 300], "neg_mean_absolute_error"
    ours = fl.cross_validate(fl.Tune([fl.Ridge(k) for k in penalties]), X, Y, scoring=scoring)
    search = ms.GridSearchCV(Ridge(), {"alpha": penalties}, cv=3, scoring=scoring)
    np.testing.assert_allclose(ours.scores, ms.cross_val_score(search, X, Y, scoring=scoring))


@pytest.mark.parametrize("requests", [(1, 1, 1), (1, 0, 1), (0, 1, 0), (1, 1, 0), (0, 0, 1)])
@pytest.mark.parametrize("step", [StandardScaler(), SplineTransformer(knots="quantile")])
def test_with_metadata_routing_the_weights_go_where_they_are_requested(step, requests):
    with config_context(enable_metadata_routing=True):
        first, model, score = map(bool, requests)
        pipeline = make_pipeline(
            step.set_fit_request(sample_weight=first),
            Ridge(9).set_fit_request(sample_weight=model),
        )
        scorer = metrics.get_scorer("r2").set_score_request(sample_weight=score)
        ours = fl.cross_validate(pipeline, X, Y, scoring=scorer, sample_weight=WEIGHTS)
        weights = {"sample_weight": WEIGHTS}
        theirs = ms.cross_val_score(pipeline, X, Y, scoring=scorer, params=weights)
    np.testing.assert_allclose(ours.scores, theirs)


def test_with_metadata_routing_an_unsaid_request_is_refused():
    with config_context(enable_metadata_routing=True), pytest.raises(ValueError, match="request"):
        fl.cross_validate(Ridge(), X, Y, sample_weight=WEIGHTS)


class CentredOnWhateverComes(fl.Step):
    def learn(self, table):
        return {}

    def transform(self, x, fitted):
        return x - x.mean(axis=0)


class Smoother(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        return self

    def predict(self, X):
        return X.level.rolling(3, center=True, min_periods=1).mean()


def centred(rows):
    return rows.rolling(3, center=True, min_periods=1).mean()


@pytest.mark.parametrize(
    ("step", "rows"),
    [
        (FunctionTransformer(centred), WALK),
        (FunctionTransformer(lambda rows: centred(rows).astype("float32") - 1000), WALK),
        (FunctionTransformer(lambda rows: sparse.csr_matrix(centred(rows))), WALK),
        (make_column_transformer((FunctionTransformer(centred), ["level"])), WALK.join(ZONES)),
        (FunctionTransformer(lambda rows: rows.shift(-1).fillna(0)), WALK),
        (FunctionTransformer(lambda rows: rows.rank()), WALK),
        (FunctionTransformer(lambda rows: rows.bfill().fillna(0)), GAPPY),
        (FunctionTransformer(lambda rows: rows.interpolate()), GAPPY),
        (CentredOnWhateverComes(), WALK),
        (fl.Reference(FunctionTransformer(centred), WALK), WALK),
        (Smoother(), WALK),
    ],
)
def test_a_step_that_reads_later_held_out_rows_is_named(step, rows):
    steps, y = [step] if isinstance(step, Smoother) else [step, Ridge()], WALK.level
    message = "(Transformer|Comes|Smoother).* is not fold-local"
    with pytest.raises(ValueError, match=message):
        fl.cross_validate(steps, rows, y, IN_TIME)
    with pytest.raises(ValueError, match=message):
        fl.run(steps, fl.Fold(rows[:100], rows[100:], y[:100], y[100:], exact=False))


@pytest.mark.parametrize(
    ("function", "rows"),
    [
        (lambda rows: rows.rolling(3, min_periods=1).mean(), WALK),
        (lambda rows: rows.ffill().diff().fillna(0), GAPPY),
        (lambda rows: rows.to_numpy("float32") @ np.float32([[0.3, -7]]), WALK),
        (lambda rows: np.convolve(rows.level, [1] * 15)[: len(rows), None], WALK),
    ],
)
def test_a_step_that_reads_earlier_rows_gets_scikit_learns_number(function, rows):
    model, y = make_pipeline(FunctionTransformer(function), Ridge()), WALK.level
    ours = fl.cross_validate(model, rows, y, IN_TIME, scoring="r2")
    np.testing.assert_allclose(ours.scores, ms.cross_val_score(model, rows, y, cv=IN_TIME), 1e-4)


@pytest.mark.parametrize("order", [np.arange(120), np.arange(120)[::-1], RANDOM.permutation(120)])
def test_later_means_later_by_the_dates_however_the_rows_are_sorted(order):
    rows = WALK.assign(date=pd.date_range("2020", periods=120, freq="MS")).iloc[order]

    def error(shift):
        step = FunctionTransformer(
            lambda t: t.sort_values("date")[["level"]].shift(shift).fillna(1000).loc[t.index]
        )
        years = fl.forward_in_time(rows.date.dt.year)
        return fl.cross_validate([step, Ridge()], rows, rows.level, years).error

    assert error(shift=1) > 0
    with pytest.raises(ValueError, match="not fold-local"):
        error(shift=-1)


def test_a_random_step_is_not_taken_to_look_ahead():
    jitter = FunctionTransformer(lambda rows: rows + RANDOM.normal(0, 0.01, rows.shape))
    plain = fl.cross_validate(Ridge(), X, Y).error
    assert fl.cross_validate([jitter, Ridge()], X, Y).error == pytest.approx(plain, rel=0.01)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
@pytest.mark.parametrize(
    ("steps", "y", "cv", "scoring"),
    [
        (LogisticRegression(), RARE, "loo", "roc_auc"),
        (fl.Ridge(), Y, "loo", "r2"),
        (fl.Tune([fl.Ridge()], "loo"), Y, 3, "r2"),
        (Ridge(), Y, 3, lambda model, rows, y: np.nan),
        (Ridge(), Y, 3, lambda model, rows, y: -np.inf),
    ],
)
def test_an_undefined_score_is_refused(steps, y, cv, scoring):
    with pytest.raises(ValueError, match=r"Fold 1 of .* is undefined .* larger folds"):
        fl.cross_validate(steps, X, y, cv, scoring=scoring)


@pytest.mark.parametrize(
    "steps",
    [
        [TargetEncoder(), Ridge()],
        [make_column_transformer((TargetEncoder(), ["zone"])), Ridge()],
        [fl.Tune([[TargetEncoder(), Ridge()]], ms.KFold(2, shuffle=True))],
    ],
)
def test_a_leak_is_one_number_though_a_step_shuffles(steps):
    np.random.seed(1)
    differences = {fl.measure_leak(steps, ZONES, Y, 2).difference for _ in range(3)}
    assert len(differences) == 1
    assert np.random.rand() == np.random.RandomState(1).rand()  # the user's own stream is untouched


def test_a_target_encoder_keeps_groups_together():
    groups = np.arange(120) // 4
    for fold in fl.cross_validate([TargetEncoder(), Ridge()], ZONES, Y, 2, groups).folds:
        train, valid = list(fold.train_rows), list(fold.valid_rows)
        inner = list(ms.GroupKFold().split(train, groups=groups[train]))
        model = make_pipeline(TargetEncoder(cv=inner), Ridge()).fit(ZONES.iloc[train], Y[train])
        np.testing.assert_allclose(fold.predictions, model.predict(ZONES.iloc[valid]))


def test_a_measured_leak_names_its_measures_and_gives_both_ranges():
    scoring = metrics.make_scorer(metrics.mean_poisson_deviance, greater_is_better=False)
    steps = [SelectKBest(k=1), PoissonRegressor()]
    leak = fl.measure_leak(steps, X[:, ::-1] * [1, 1, 0.1], RARE[::-1], scoring=scoring, repeats=3)
    folds, first = leak.local.scores, leak.by_step.iloc[0]
    assert (first.lowest_fold, first.highest_fold) == (folds.min(), folds.max())
    assert first.lowest == folds.reshape(3, 5).mean(axis=1).min() > first.lowest_fold
    words = [
        "neg_mean_poisson_deviance",
        "mean squared error",
        "between folds",
        "between reshuffles",
    ]
    assert all(phrase in repr(leak) for phrase in words)
