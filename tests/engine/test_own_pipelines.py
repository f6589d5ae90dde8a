"""Whatever an analyst brings, a fold-local result is cross_val_score's number or a refusal."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from pipelines import mean_error
from scipy import sparse
from sklearn import ensemble, metrics
from sklearn import model_selection as ms
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import (
    RFE,
    RFECV,
    SelectKBest,
    SequentialFeatureSelector,
    f_regression,
)
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge, RidgeCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, KNeighborsTransformer
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import fold_lab as fl

RANDOM = np.random.default_rng(0)
N = 48
X = RANDOM.uniform(1, 9, (N, 4))
Y = X[:, 0] - X[:, 1] + RANDOM.normal(size=N)
CLASSES = (np.quantile(Y, 0.7) < Y).astype(int)
WEIGHTS = RANDOM.uniform(0.1, 3, N)
GROUPS = RANDOM.permutation(N) % 12
SHUFFLED = ms.KFold(4, shuffle=True, random_state=0)


class ZoneMeans(TransformerMixin, BaseEstimator):
    """Relies on y and X sharing an index."""

    def fit(self, X, y):
        self.means_ = pd.Series(y).groupby(X.a > 5).mean()
        return self

    def transform(self, X):
        return X.assign(zone=(X.a > 5).map(self.means_))


def frame(index):
    return pd.DataFrame(X, index, list("abcd"))


INDEXES = [
    range(N),
    RANDOM.permutation(N),
    np.arange(N) % 7,
    pd.date_range("2020", periods=N),
    pd.MultiIndex.from_arrays([GROUPS, range(N)]),
]
CONTAINERS = [
    np.asarray,
    np.ndarray.tolist,
    lambda x: x.astype(np.float32),
    lambda x: x.astype(int),
    sparse.coo_matrix,
    lambda x: pl.DataFrame(x, list("abcd")),
]
TRANSFORMERS = [
    MaxAbsScaler(),
    StandardScaler(with_mean=False),
    SelectKBest(f_regression, k=2),
    TruncatedSVD(2, random_state=0),
    make_union(MaxAbsScaler(), TruncatedSVD(1, random_state=0)),
    "passthrough",
]
REGRESSORS = [
    Ridge(solver="sparse_cg"),
    KNeighborsRegressor(3),
    ensemble.RandomForestRegressor(2, random_state=0),  # feels the order of the rows
    TransformedTargetRegressor(Ridge(), transformer=StandardScaler()),
]
CLASSIFIERS = [LogisticRegression(), DecisionTreeClassifier(random_state=0)]
SPLITTERS = [
    3,
    SHUFFLED,
    ms.ShuffleSplit(2, train_size=30, test_size=12, random_state=0),
    ms.TimeSeriesSplit(2, gap=1),
    ms.PredefinedSplit(np.arange(N) % 3 - 1),
    ms.GroupShuffleSplit(2, random_state=0),
]


@settings(max_examples=60)
@given(
    container=st.sampled_from([*CONTAINERS, *[frame] * 4]),
    index=st.sampled_from(INDEXES),
    transformers=st.lists(st.sampled_from(TRANSFORMERS), max_size=2),
    model=st.sampled_from(REGRESSORS + CLASSIFIERS),
    labels=st.sampled_from([[0, 1], [False, True], ["ill", "well"], [2**60, 2**60 + 1]]),
    cv=st.sampled_from(SPLITTERS),
)
def test_drawn_pipelines_give_cross_val_scores_number(
    container, index, transformers, model, labels, cv
):
    classifier = model in CLASSIFIERS
    y = np.array(labels)[CLASSES] if classifier else Y
    if isinstance(y[0], str):
        transformers = [step for step in transformers if not isinstance(step, SelectKBest)]
    if container is frame:
        rows, y = frame(index), pd.Series(y, index)
        transformers = transformers if classifier else [ZoneMeans(), *transformers]
    else:
        rows = container(X)
    pipeline = Pipeline([(f"step{k}", step) for k, step in enumerate([*transformers, model])])
    options = {"cv": cv, "groups": GROUPS if "Group" in repr(cv) else None}
    scoring = "accuracy" if classifier else "neg_mean_squared_error"
    expected = ms.cross_val_score(
        pipeline, rows, y, scoring=scoring, error_score="raise", **options
    )
    ours = fl.cross_validate(pipeline, rows, y, scoring=scoring, **options)
    np.testing.assert_allclose(ours.scores, expected, rtol=1e-6)
    np.testing.assert_allclose(ours.errors, classifier - expected, rtol=1e-5, atol=1e-12)


TEXTS = pd.Series([f"w{i % 5} w{i % 3} w{i % 7}" for i in range(N)], name="note")
FITTED = make_pipeline(StandardScaler(), Ridge(30)).fit(X[:9], Y[:9])
STACK = ensemble.StackingRegressor([("ridge", Ridge()), ("near", KNeighborsRegressor())])


@pytest.mark.parametrize(
    ("model", "rows"),
    [
        (FrozenEstimator(FITTED), X),
        (make_pipeline(FrozenEstimator(FITTED[0]), Ridge(30)), X),
        (STACK, X),
        (make_pipeline(KNeighborsTransformer(), KNeighborsRegressor(3, metric="precomputed")), X),
        (make_pipeline(TfidfVectorizer(), Ridge()), TEXTS),
        (make_pipeline(TfidfVectorizer(), Ridge()), list(TEXTS)),
        (make_pipeline(TfidfVectorizer(), Ridge()), pl.Series(list(TEXTS))),
        (
            make_pipeline(FunctionTransformer(lambda d: d.note), TfidfVectorizer(), Ridge()),
            TEXTS.to_frame(),
        ),
        (make_pipeline(DictVectorizer(), Ridge()), [{"a": a, "z": f"{a > 5}"} for a in X[:, 0]]),
        (
            make_pipeline(FunctionTransformer(lambda d: d.select(pl.col("a") ** 2)), Ridge()),
            pl.DataFrame(X, list("abcd")),
        ),
        (ms.GridSearchCV(make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": [1, 9]}), X),
    ],
)
def test_unusual_models_and_containers(model, rows):
    assert fl.cross_validate(model, rows, Y, 3).error == pytest.approx(
        mean_error(model, rows, Y, cv=3)
    )


def test_polars_gives_what_pandas_gives():
    columns = {"a": [None, *X[1:, 0]], "zone": [f"z{row % 3}" for row in range(N)]}
    encode = make_column_transformer((OneHotEncoder(), ["zone"]), remainder="passthrough")
    for steps, names in (([fl.Impute()], ["a"]), ([encode, fl.Impute()], ["a", "zone"])):
        errors = [
            fl.cross_validate([*steps, fl.Ridge()], rows, series(Y), 3, series(GROUPS)).error
            for rows, series in (
                (pd.DataFrame(columns)[names], pd.Series),
                (pl.DataFrame(columns)[names], pl.Series),
                (pl.DataFrame(columns)[names].lazy(), pl.Series),
            )
        ]
        assert errors == pytest.approx([errors[0]] * 3)


def test_the_index_survives_one_of_our_steps():
    rows, y = frame(INDEXES[1]), pd.Series(Y, INDEXES[1])
    ours = fl.cross_validate([fl.Impute(), ZoneMeans(), Ridge()], rows, y, SHUFFLED)
    assert ours.error == pytest.approx(
        mean_error(make_pipeline(ZoneMeans(), Ridge()), rows, y, cv=SHUFFLED)
    )


def test_a_splitter_is_shown_the_callers_table():
    class ByColumn:
        def split(self, X, y, groups):
            yield np.flatnonzero(X.a < 6), np.flatnonzero(X.a >= 6)

    result = fl.cross_validate(fl.Ridge(), frame(range(N)), Y, ByColumn())
    assert result.folds[0].valid_rows == tuple(np.flatnonzero(X[:, 0] >= 6))


@pytest.mark.parametrize("cv", [SHUFFLED, ms.TimeSeriesSplit(3)])
@pytest.mark.parametrize("inside_tune", [False, True])
@pytest.mark.parametrize(
    "step",
    [
        FunctionTransformer(lambda rows: rows.cumsum()),
        SelectKBest(f_regression, k=3),
    ],
)
def test_the_leak_preprocesses_the_whole_table_in_its_own_order(step, inside_tune, cv):
    rows = frame(range(N))
    steps = fl.Tune([[step, Ridge()]]) if inside_tune else [step, Ridge()]
    leaked = fl.cross_validate(steps, rows, Y, cv, fit_on="all")
    assert leaked.error == pytest.approx(mean_error(Ridge(), step.fit_transform(rows, Y), Y, cv=cv))
    assert leaked.folds[0].fitted[0].rows == tuple(range(N))


@pytest.mark.parametrize("steps", [LogisticRegression(), fl.Tune([LogisticRegression()])])
def test_a_count_stratifies_for_a_classifier(steps):
    y = np.sort(CLASSES)
    accuracy = ms.cross_val_score(LogisticRegression(), X, y)
    np.testing.assert_allclose(fl.cross_validate(steps, X, y).errors, 1 - accuracy)


def inner_folds(splitter, train, y=Y):
    return list(splitter.split(X[train], y[train], GROUPS[train]))


def near(cv):
    return ms.GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [1, 3, 9]}, cv=cv)


@pytest.mark.parametrize(
    ("make", "inner"),
    [
        (lambda cv: TransformedTargetRegressor(near(cv)), ms.GroupKFold(5)),
        (
            lambda cv: make_pipeline(SequentialFeatureSelector(Ridge(), cv=cv), Ridge()),
            ms.GroupKFold(5),
        ),
        (
            lambda cv: RidgeCV([0.1, 9, 90], cv=cv, scoring=cv and "neg_mean_squared_error"),
            ms.LeaveOneGroupOut(),
        ),
    ],
)
def test_groups_bind_every_inner_loop(make, inner):
    for fold in fl.cross_validate(make(None), X, Y, 2, GROUPS).folds:
        train, valid = list(fold.train_rows), list(fold.valid_rows)
        by_hand = make(inner_folds(inner, train)).fit(X[train], Y[train])
        np.testing.assert_allclose(fold.predictions, by_hand.predict(X[valid]))


def test_a_classifiers_inner_folds_are_stratified_groups():
    y, seen = np.isin(GROUPS, [0, 1, 2, 3]), []

    def positives(model, X, y):
        seen.append(y.sum())
        return 0

    search = ms.GridSearchCV(LogisticRegression(), {}, scoring=positives, cv=2)
    fl.cross_validate(search, X, y, 2, GROUPS)
    assert seen == [4] * 4


@pytest.mark.parametrize(
    "sampler", [SMOTE(k_neighbors=2, random_state=0), RandomOverSampler(random_state=0)]
)
def test_a_sampler_stays_on_the_training_rows_unless_it_is_leaked(sampler):
    model, rows = KNeighborsClassifier(1), frame(INDEXES[1])
    pipeline = make_sampling_pipeline(StandardScaler(), sampler, model)
    local, leaked = (
        fl.cross_validate(pipeline, rows, CLASSES, fit_on=on, scoring="f1")
        for on in ("train", "all")
    )
    np.testing.assert_allclose(
        local.scores, ms.cross_val_score(pipeline, rows, CLASSES, scoring="f1")
    )
    first = sampler.fit_resample(StandardScaler().fit_transform(rows), CLASSES)
    np.testing.assert_allclose(leaked.scores, ms.cross_val_score(model, *first, scoring="f1"))
    assert "Fold 1" in repr(leaked)


@pytest.mark.parametrize("scoring", ["roc_auc", "neg_log_loss"])
@pytest.mark.parametrize("scaler", [StandardScaler(), fl.Standardize()])
@pytest.mark.parametrize("tuned", [False, True])
def test_scores_of_probabilities(scoring, scaler, tuned):
    steps, y = [scaler, LogisticRegression()], np.array(["no", "yes"])[CLASSES]
    ours = fl.cross_validate(fl.Tune([steps]) if tuned else steps, X, y, scoring=scoring)
    oracle = make_pipeline(StandardScaler(), LogisticRegression())
    np.testing.assert_allclose(ours.scores, ms.cross_val_score(oracle, X, y, scoring=scoring))
    assert ours.error == fl.cross_validate(steps, X, y).error
    assert list(ours.to_frame().score) == list(ours.scores)


def test_a_scorer_of_ones_own_gets_the_pipeline_and_the_raw_rows():
    def per_unit(pipeline, rows, y):
        return np.mean((pipeline.predict(rows) - y) / rows.d) + pipeline["ridge"].intercept_

    pipeline, rows = make_pipeline(StandardScaler(), Ridge()), frame(range(N))
    ours = fl.cross_validate(pipeline, rows, Y, scoring=per_unit)
    np.testing.assert_allclose(ours.scores, ms.cross_val_score(pipeline, rows, Y, scoring=per_unit))


@pytest.mark.parametrize(
    ("ours", "oracle", "metric", "scoring"),
    [
        (PoissonRegressor(), None, metrics.mean_poisson_deviance, "neg_mean_poisson_deviance"),
        (fl.Ridge(5), Ridge(5), metrics.mean_absolute_error, "neg_mean_absolute_error"),
        (fl.Tune([fl.Ridge(5)]), Ridge(5), metrics.mean_absolute_error, "neg_mean_absolute_error"),
        (TransformedTargetRegressor(Ridge()), None, None, None),
        (fl.Ridge(5), Ridge(5), None, None),
    ],
)
def test_weights_go_to_the_model_and_the_score(ours, oracle, metric, scoring):
    y = np.exp(Y / 4)
    result = fl.cross_validate(
        [fl.Standardize(), ours], X, y, scoring=scoring, sample_weight=WEIGHTS
    )
    for fold, (train, valid) in zip(result.folds, ms.KFold().split(X), strict=True):
        z = StandardScaler().fit(X[train]).transform(X)
        model = (oracle or ours).fit(z[train], y[train], sample_weight=WEIGHTS[train])
        pair, weights = (y[valid], model.predict(z[valid])), {"sample_weight": WEIGHTS[valid]}
        assert fold.error == pytest.approx(metrics.mean_squared_error(*pair, **weights))
        assert fold.score == (metric and pytest.approx(-metric(*pair, **weights)))


YEARS = pd.Series(GROUPS)
SAMPLED = {"steps": [SMOTE(k_neighbors=2), LogisticRegression()], "y": CLASSES}


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scoring": "auc"}, "roc_auc"),
        ({"scoring": ["r2", "max_error"]}, "one scorer"),
        ({"scoring": metrics.r2_score}, "make_scorer"),
        ({"scoring": "roc_auc"}, "cannot score"),
        ({"scoring": "r2", "steps": fl.Impute()}, "End the steps with a model"),
        ({"sample_weight": WEIGHTS, "steps": KNeighborsRegressor()}, "cannot take sample_weight"),
        ({"sample_weight": WEIGHTS, "steps": near(3)}, "cannot take sample_weight"),
        ({"sample_weight": WEIGHTS, **SAMPLED}, "have no sample_weight"),
        ({"sample_weight": WEIGHTS - 1}, "0 or more"),
        ({"sample_weight": [None, *WEIGHTS[1:]]}, "row 0"),
        ({"sample_weight": WEIGHTS[1:]}, "one weight for each row"),
        ({"sample_weight": np.arange(N) > 20}, "Fold 1 of 5: Every sample_weight"),
        ({"sample_weight": WEIGHTS, "steps": RFECV(Ridge())}, "cannot take sample_weight"),
        ({"sample_weight": WEIGHTS, "scoring": lambda model, X, y: 0}, "scorer cannot take"),
        ({"cv": fl.forward_in_time(GROUPS[:36])}, "36 periods for 48 rows"),
        ({"steps": fl.Tune([fl.Ridge()], fl.forward_in_time(GROUPS))}, "use TimeSeriesSplit"),
        ({"X": frame(range(N))[::-1], "cv": fl.forward_in_time(YEARS)}, "in another order"),
        ({"X": frame(range(N))[::-1], "cv": [(YEARS < 9, YEARS >= 9)]}, "in another order"),
        ({"cv": ms.KFold}, r"Call it: cv=KFold\(\)"),
        ({"fit_on": "all", "groups": GROUPS, **SAMPLED}, "belong to no group"),
        ({"fit_on": "all", "cv": list(SHUFFLED.split(X)), **SAMPLED}, "changes the rows"),
        ({"fit_on": "all", "steps": PLSRegression()}, "out of our reach"),
        ({"fit_on": "all", "steps": ms.GridSearchCV(RFE(Ridge()), {})}, r"\(RFE\)"),
        ({"fit_on": "all", "steps": REGRESSORS[-1]}, "nothing to fit before the split"),
        ({"steps": SVC(kernel="precomputed"), "y": CLASSES}, "precomputed"),
        ({"steps": FunctionTransformer(lambda x: x[1:])}, "no longer match y"),
        ({"groups": GROUPS, "steps": ensemble.BaggingRegressor(RidgeCV())}, "picks the rows"),
        ({"groups": GROUPS, "steps": ms.GridSearchCV(RidgeCV(), {})}, "picks the rows"),
        (
            {"groups": GROUPS, "steps": near(ms.KFold(3))},
            "Fold 1 of 5: In the inner loop of GridSearchCV: Fold 1 has group",
        ),
        (
            {"groups": GROUPS, "steps": fl.Tune([fl.Ridge()], ms.KFold(3))},
            "Fold 1 of 5: In the inner loop of Tune: Fold 1 has group",
        ),
    ],
)
def test_a_refusal_names_its_cause(options, message):
    with pytest.raises(ValueError, match=message):
        fl.cross_validate(**{"steps": fl.Ridge(), "X": X, "y": Y} | options)
