"""People's own pipelines must give what scikit-learn gives, and harm nothing."""

import numpy as np
import pandas as pd
import pytest
from audit_cases import seeded_target_encoder
from pipelines import data, mean_error
from scipy import sparse
from sklearn import model_selection as ms
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, OneHotEncoder, StandardScaler

import fold_lab as fl


def test_a_dataframe_with_text_gaps_and_text_labels():
    X, y = data(40, 3)
    frame = pd.DataFrame(X, columns=["a", "b", "c"]).assign(site=list("xyzx") * 10)
    labels = pd.Series(np.where(y > 3, "ill", "well"))
    encode = make_column_transformer((OneHotEncoder(), ["site"]), remainder="passthrough")
    pipeline = make_pipeline(encode, SimpleImputer(), StandardScaler(), LogisticRegression())
    expected = ms.cross_val_predict(pipeline, frame, labels, cv=ms.StratifiedKFold(4))
    for steps in (pipeline, [encode, fl.Impute(), fl.Standardize(), LogisticRegression()]):
        ours = fl.cross_validate(steps, frame, labels, cv=ms.StratifiedKFold(4))
        assert ours.predictions.tolist() == expected.tolist()
        assert ours.error == pytest.approx((expected != labels).mean())
        both = fl.compare(steps, fl.Fold(frame[:30], frame[30:], labels[:30], labels[30:]))
        assert "share misclassified" in repr(both)
    assert not hasattr(pipeline[-1], "coef_")


def test_sparse_output_and_fit_transform_follow_the_pipeline():
    random = np.random.default_rng(0)
    frame, y = pd.DataFrame({"k": random.choice(list("abcde"), 60)}), random.normal(size=60)
    for encoder in (OneHotEncoder(), seeded_target_encoder()):
        pipeline = make_pipeline(encoder, Ridge())
        expected = mean_error(pipeline, frame, y)
        for steps in (pipeline, [encoder, fl.Ridge()]):
            assert fl.cross_validate(steps, frame, y).error == pytest.approx(expected, rel=1e-3)
        leaked = mean_error(Ridge(), encoder.fit_transform(frame, y), y)
        if isinstance(encoder, OneHotEncoder):
            assert fl.cross_validate(pipeline, frame, y, fit_on="all").error == pytest.approx(
                leaked
            )


def encoding(dtype):
    chosen = make_column_selector(dtype_include=dtype)
    return make_column_transformer((OneHotEncoder(), chosen), remainder="passthrough")


def test_column_types_reach_the_pipeline_on_both_sides():
    frame = pd.DataFrame({"k": [0, 1, 2] * 4, "a": np.arange(12) / 2})
    y = 5.0 * (frame.k == 1)
    both = fl.compare(
        [encoding("int64"), LinearRegression()], fl.Fold(frame[:9], frame[9:], y[:9], y[9:])
    )
    assert [both.local.error, both.leaked.error] == pytest.approx([0, 0], abs=1e-12)
    train, valid = (pd.DataFrame({"c": pd.Categorical(c)}) for c in (["x", "y"], ["x"]))
    assert fl.compare(encoding("category"), fl.Fold(train, valid)).leaked.valid.tolist() == [[1, 0]]


def test_a_transformer_that_works_in_place_changes_no_input():
    def doubled(frame):
        frame["a"] *= 2
        return frame["a"]

    frame = pd.DataFrame({"a": [1.0, 2, 4], "t": list("xyx")})
    both = fl.compare(FunctionTransformer(doubled), fl.Fold(frame[:2], frame[2:]))
    assert both.local.valid.a.tolist() == both.leaked.valid.a.tolist() == [8]
    x = np.array([[1.0], [3.0]])
    fl.Reference(StandardScaler(copy=False), x).fit(x).apply(x)
    assert x.tolist() == [[1], [3]]


def test_a_search_keeps_groups_together_in_its_inner_folds():
    random, groups = np.random.default_rng(0), np.tile(np.arange(30), 4)
    X, y = random.normal(size=(30, 5))[groups], random.normal(size=30)[groups]
    search = ms.GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [1, 40]}, cv=3)
    result = fl.cross_validate(search, X, y, groups=groups)
    assert [fit.chosen for (fit,) in result.fitted] == [{"n_neighbors": 40}] * 5


def test_a_leak_that_cannot_be_applied_is_refused_and_not_reported_as_zero():
    X, y = np.random.default_rng(0).normal(size=(30, 50)), np.arange(30) % 2
    pipeline = make_pipeline(SelectKBest(k=3), KNeighborsClassifier())
    with pytest.raises(ValueError, match="use Tune"):
        fl.cross_validate(ms.GridSearchCV(pipeline, {}), X, y, fit_on="all")
    with pytest.raises(ValueError, match="no longer line up"):
        fl.cross_validate(pipeline, X, y, fit_on="each")


def test_sparse_input_stays_sparse():
    X, y = sparse.eye(20_000, 10**6, format="csr"), np.ones(20_000)
    assert fl.cross_validate([MaxAbsScaler(), Ridge()], X, y, cv=2).error == pytest.approx(0)


def test_rows_sorted_by_class_are_pointed_out():
    with pytest.warns(UserWarning, match="every row of class 'a'"):
        fl.cross_validate(KNeighborsClassifier(1), range(6), list("aabbcc"), cv=ms.KFold(3))
