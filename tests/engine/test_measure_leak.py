"""measure_leak against the same table made by hand with scikit-learn."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from imblearn.over_sampling import RandomOverSampler
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from pipelines import PIPELINE, STEPS, data
from sklearn import model_selection as ms
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import RFE, SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

import fold_lab as fl

NOISE, LABELS = np.random.default_rng(0).normal(size=(40, 300)), np.arange(40) % 2


def by_hand(pipeline, X, y, **options):
    """Each fold's score, with the first k steps fitted before the split."""
    tables = [X] + [pipeline[:k].fit_transform(X, y) for k in range(1, len(pipeline))]
    return np.array(
        [ms.cross_val_score(pipeline[k:], table, y, **options) for k, table in enumerate(tables)]
    )


@pytest.mark.parametrize("steps", [STEPS, PIPELINE])
@pytest.mark.parametrize("scoring", [None, "r2"])
def test_each_place_for_the_split(steps, scoring):
    X, y = data(33, 4)
    leak = fl.measure_leak(steps, X, y, scoring=scoring)
    folds = by_hand(PIPELINE, X, y, scoring=scoring or "neg_mean_squared_error")
    folds = folds if scoring else -folds
    table, means = leak.by_step, folds.mean(axis=1)
    np.testing.assert_allclose(table["score" if scoring else "error"], means)
    np.testing.assert_allclose(table.added_by_step[1:], np.diff(means))
    np.testing.assert_allclose(table.lowest, folds.min(axis=1))
    assert leak.difference == pytest.approx(means[-1] - means[0])
    assert leak.leaked.error == fl.cross_validate(steps, X, y, fit_on="all").error
    assert f"in {(np.sign(folds[-1] - folds[0]) == np.sign(leak.difference)).sum()} of 5" in repr(
        leak
    )


OUR_STEPS = [
    fl.Standardize(),
    fl.Standardize(constant="drop"),
    fl.MinMax(),
    fl.Winsorize(),
    fl.Impute("median"),
    fl.GroupMean(1),
    fl.BestPredictors(3),
    fl.BlockWeights({"a": [0], "b": [1, 2, 3]}),
    fl.PCA(3),
]


@settings(max_examples=20)
@example(middle=[fl.BestPredictors(3), fl.GroupMean(1)], rows=20, weighted=False, scoring=None)
@given(
    middle=st.lists(st.sampled_from(OUR_STEPS), max_size=3),
    rows=st.integers(20, 24),
    weighted=st.booleans(),
    scoring=st.sampled_from([None, "neg_mean_absolute_error"]),
)
def test_folds_that_go_together_give_what_the_plain_loop_gives(middle, rows, weighted, scoring):
    X, _ = data(rows, 4)
    X[:, 1] = np.arange(rows) % 3
    y = np.nansum(X[:, 1:] / np.nanstd(X[:, 1:], axis=0), axis=1)
    options = {"scoring": scoring, "sample_weight": np.arange(1, rows + 1) if weighted else None}

    def values(model):  # scikit-learn's model takes the folds one by one
        try:
            return fl.measure_leak([fl.Impute(), *middle, model], X, y, **options).values.tolist()
        except ValueError:
            return None

    ours, plain = values(fl.Ridge(1)), values(Ridge(1))
    assert ours == pytest.approx(plain)


def test_both_sides_get_the_same_folds_from_an_unseeded_splitter():
    leak = fl.measure_leak(STEPS, *data(30, 4), cv=ms.KFold(3, shuffle=True))
    local, leaked = ([f.valid_rows for f in side.folds] for side in (leak.local, leak.leaked))
    assert local == leaked


@pytest.mark.parametrize("groups", [None, np.arange(36) // 3])
def test_repeats_reshuffle_the_same_way_every_time(groups):
    first, second = (fl.measure_leak(STEPS, *data(36, 4), 3, groups, repeats=4) for _ in range(2))
    assert first.by_step.equals(second.by_step)
    assert len({fold.valid_rows for fold in first.local.folds}) == 12
    reshuffles = first.local.errors.reshape(4, 3).mean(axis=1)
    assert first.by_step.highest[0] == pytest.approx(reshuffles.max())
    assert "of 4 reshuffles" in repr(first)


def test_the_step_to_blame_is_named_beside_a_picture():
    steps = [SimpleImputer(), SelectKBest(k=10), LogisticRegression()]
    leak = fl.measure_leak(steps, NOISE, LABELS, scoring="roc_auc")
    InteractiveShell.instance()
    with capture_output() as shown:
        leak._ipython_display_()
    InteractiveShell.clear_instance()
    picture, words = (output.data for output in shown.outputs)
    assert "image/png" in picture
    for phrase in ("look better", "Step 2, SelectKBest", "not a confidence interval"):
        assert phrase in words["text/markdown"]


@pytest.mark.filterwarnings("ignore:overflow", "ignore:invalid value")
def test_an_error_that_overflows_still_prints_and_is_not_drawn():
    huge = TransformedTargetRegressor(
        func=np.log1p, inverse_func=lambda y: 1e200 * y, check_inverse=False
    )
    leak = fl.measure_leak([fl.Standardize(), huge], NOISE[:, :2], LABELS + 1.0)
    assert "is inf wherever the split comes" in repr(leak)
    with pytest.raises(ValueError, match="undefined in some fold"):
        fl.explore.moving_split(leak)


def test_no_difference_is_said_plainly():
    X, y = data(30, 3)
    assert "wherever the split comes" in repr(
        fl.measure_leak([fl.Standardize(), fl.Ridge(0)], X[:, ::2], y)
    )


def test_preprocessing_inside_the_model_gets_a_place_of_its_own():
    model = RFE(LogisticRegression(), n_features_to_select=5, step=0.5)
    leak = fl.measure_leak(model, NOISE, LABELS, scoring="accuracy")
    pipeline = make_pipeline(model, LogisticRegression())
    np.testing.assert_allclose(leak.values, by_hand(pipeline, NOISE, LABELS).mean(axis=1))
    tune = fl.Tune([[SelectKBest(k=k), KNeighborsClassifier(1)] for k in (5, 20)])
    leak = fl.measure_leak([fl.Standardize(), tune], NOISE, LABELS)
    assert list(leak.by_step.last_before_split)[1:] == ["Standardize", "the steps inside Tune"]
    assert leak.difference < -0.25


@pytest.mark.parametrize("fit_on", ["train", "all"])
def test_a_search_with_one_candidate_is_that_candidate_however_deep_it_lies(fit_on):
    flat = [fl.MinMax(), fl.PCA(2), fl.Ridge()]
    nested = fl.Tune([[flat[0], fl.Tune([[flat[1], fl.Tune([flat[2]])]])]])
    X, y = NOISE[:, :3], NOISE[:, 3]
    fold = fl.Fold(X[:30], X[30:], y[:30], y[30:], exact=False)
    expected, found = fl.run(flat, fold, fit_on).predictions, fl.run(nested, fold, fit_on)
    np.testing.assert_allclose(found.predictions, expected)
    np.testing.assert_allclose(found.fitted[0].apply(X[30:]), expected)


def test_a_sampler_before_the_split_is_not_passed_off_as_paired():
    steps = [RandomOverSampler(random_state=0), KNeighborsClassifier(1)]
    leak = fl.measure_leak(steps, NOISE[:, :3], np.arange(40) % 5 == 0, scoring="recall")
    assert leak.leaked.score == 1 > leak.local.score
    assert "other folds" in repr(leak)
    assert len(leak.plot().axes) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"steps": STEPS[:2]}, "End the steps with a model"),
        ({"steps": Ridge(), "X": np.eye(20)}, "no leak to measure"),
        ({"repeats": 0}, "whole number"),
        ({"repeats": 2, "cv": ms.TimeSeriesSplit()}, "cannot be reshuffled"),
        ({"repeats": 2, "cv": "loo"}, "cannot be reshuffled"),
        ({"repeats": 2, "cv": ms.KFold}, "Call it"),
        ({"X": np.ones((2, 20, 3))}, "one data set"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    X, y = data(20, 3)
    with pytest.raises(ValueError, match=message):
        fl.measure_leak(**{"steps": STEPS, "X": X, "y": y} | options)


@pytest.mark.parametrize(
    "model", [RandomForestRegressor(2), fl.Tune([RandomForestRegressor(2)], 2)]
)
def test_an_unseeded_models_randomness_is_not_taken_for_a_leak(model):
    assert (
        fl.measure_leak([FunctionTransformer(), model], NOISE[:, :3], NOISE[:, 3], 2).difference
        == 0
    )


def test_a_scorer_of_ones_own_gets_the_raw_rows_wherever_the_split_comes():
    def by_exposure(pipeline, X, y):
        return -np.average((pipeline.predict(X) - y) ** 2, weights=X[:, 0]) * len(pipeline)

    pipeline = make_pipeline(MinMaxScaler(), LinearRegression())
    leak = fl.measure_leak(pipeline, NOISE[:, :3] + 9, NOISE[:, 3], scoring=by_exposure)
    assert leak.difference == pytest.approx(0, abs=1e-9)
