import itertools
import pickle
import tracemalloc
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import assume, given
from hypothesis import strategies as st
from pipelines import PIPELINE, STEPS, data, mean_error
from sklearn import model_selection as ms
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsClassifier

import fold_lab as fl
from fold_lab import loop, procedure
from fold_lab._engine.numbers import sums
from fold_lab._engine.running import together
from fold_lab._engine.running.scoring import BY_COLUMN


@pytest.mark.parametrize("scoring", BY_COLUMN)
@pytest.mark.parametrize("rows", [12, 23])  # folds of two rows and of three; of four and of five
def test_folds_scored_together_get_their_own_scores(scoring, rows):
    X, y = data(rows, 3)
    cv = ms.KFold(5, shuffle=True, random_state=0)
    y[next(cv.split(X))[1]] = 4  # a fold with no variance, for which r² has a rule of its own
    expected = ms.cross_val_score(PIPELINE, X, y, cv=cv, scoring=scoring)
    for steps in STEPS, PIPELINE:
        result = fl.cross_validate(steps, X, y, cv, scoring=scoring)
        np.testing.assert_allclose(result.scores, expected)


@given(st.integers(10, 30), st.integers(3, 40), st.integers(2, 10), st.integers(0, 99))
def test_agrees_with_scikit_learn(rows, columns, folds, seed):
    X, y = data(rows, columns, seed=seed)
    ours = fl.cross_validate(STEPS, X, y, cv=folds)
    np.testing.assert_allclose(ours.predictions, ms.cross_val_predict(PIPELINE, X, y, cv=folds))
    leaked = fl.cross_validate(STEPS, X, y, cv=folds, fit_on="all")
    assert leaked.error == pytest.approx(
        mean_error(Ridge(2), PIPELINE[:-1].fit_transform(X), y, cv=folds)
    )


@pytest.mark.parametrize("steps", [STEPS, PIPELINE, [SimpleImputer(), *STEPS[1:3], Ridge(2)]])
@pytest.mark.parametrize(
    "cv",
    [
        ms.LeaveOneOut(),
        ms.KFold(4, shuffle=True, random_state=0),
        ms.RepeatedKFold(n_splits=3, n_repeats=2, random_state=0),
        ms.ShuffleSplit(3, train_size=12, test_size=5, random_state=0),
        ms.TimeSeriesSplit(2),
        [(range(5, 22), range(5))],
    ],
)
def test_splitters_and_mixed_steps(steps, cv):
    X, y = data(22, 4)
    ours = fl.cross_validate(steps, X, y, cv=cv)
    pairs = [tuple(map(list, pair)) for pair in (cv.split(X) if hasattr(cv, "split") else cv)]
    assert ours.error == pytest.approx(mean_error(PIPELINE, X, y, cv=pairs))
    for fold, (train, valid) in zip(ours.folds, pairs, strict=True):
        assert [list(fit.rows) for fit in fold.fitted] == [train] * 4
        np.testing.assert_allclose(
            fold.predictions, PIPELINE.fit(X[train], y[train]).predict(X[valid])
        )
    first = np.atleast_2d(ours.predictions)[0]
    np.testing.assert_allclose(first[pairs[0][1]], ours.folds[0].predictions)
    assert np.isfinite(ours.predictions).sum() == sum(len(valid) for _, valid in pairs)
    assert "Fold 1" in repr(ours)


@pytest.mark.parametrize("fit_on", ["train", "all", "each"])
@pytest.mark.parametrize("steps", [STEPS, PIPELINE])
def test_each_fold_is_a_run(fit_on, steps):
    X, y = data(17, 3)
    for fold in fl.cross_validate(steps, X, y, cv=3, fit_on=fit_on).folds:
        train, valid = list(fold.train_rows), list(fold.valid_rows)
        alone = fl.run(steps, fl.Fold(X[train], X[valid], y[train], y[valid], False), fit_on)
        assert fold.error == pytest.approx(alone.error)
        for name, value in alone.fitted[1].parameters.items():
            np.testing.assert_allclose(fold.fitted[1].parameters[name], value)
        assert len(fold.fitted[1].rows) == (17 if fit_on == "all" else len(train))


@pytest.mark.parametrize("block", [10, 200, 10**6])
@pytest.mark.parametrize("steps", [STEPS, [*STEPS[:3], Ridge(2)]])
def test_many_data_sets_in_blocks_of_any_size(monkeypatch, block, steps):
    X, y = data(5, 23, 3)
    alone = [fl.cross_validate(STEPS, *pair) for pair in zip(X, y, strict=True)]
    monkeypatch.setattr(together, "BLOCK", block)
    monkeypatch.setattr(sums, "PIECE", block)
    batch = fl.cross_validate(steps, X, y)
    np.testing.assert_allclose(batch.error, [one.error for one in alone])
    np.testing.assert_allclose(batch.predictions, [one.predictions for one in alone])
    np.testing.assert_allclose(
        batch.folds[4].fitted[0].fill, [one.folds[4].fitted[0].fill for one in alone]
    )


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_groups():
    X, y = data(30, 3)
    sizes = [2, 3, 4, 5, 7, 9]  # no ties, which releases of scikit-learn break differently
    groups = [
        f"patient {k}" for k in np.random.default_rng(0).permutation(np.repeat(range(6), sizes))
    ]
    ours = fl.cross_validate(STEPS, X, y, cv=3, groups=groups)
    assert ours.error == pytest.approx(
        mean_error(PIPELINE, X, y, cv=ms.GroupKFold(3), groups=groups)
    )
    assert len(fl.cross_validate(STEPS, X, y, cv="loo", groups=groups).folds) == 6
    with pytest.raises(ValueError, match=r"Fold 1 has group 'patient \d' on both sides"):
        fl.cross_validate(STEPS, X, y, cv=ms.KFold(3), groups=groups)


def test_exact():
    result = fl.cross_validate(
        [fl.Standardize(), fl.Ridge()], [0, 2, 10], [0, 2, 10], "loo", exact=True
    )
    assert result.predictions.tolist() == [2, 3, 7]
    assert result.error == sp.Rational(14, 3)


@pytest.mark.parametrize("exact", [True, False])
def test_a_scaler_outside_the_inner_search_changes_the_winner(exact):
    x, y, penalties = [0, 1, 2, 9], [0, 1, 2, 3], (0.1, 1, 10)
    fold = fl.Fold(x, [5], y, exact=exact)
    inside = fl.run(fl.Tune([[fl.Standardize(), fl.Ridge(k)] for k in penalties], "loo"), fold)
    outside = fl.run([fl.Standardize(), fl.Tune([fl.Ridge(k) for k in penalties], "loo")], fold)
    for done, best, error in ((inside, 2, 1.0258), (outside, 1, 0.9123)):
        assert done.fitted[-1].best == best
        assert float(done.fitted[-1].errors[best]) == pytest.approx(error, abs=5e-5)
        assert "chosen" in repr(done)


@pytest.mark.parametrize("grouped", [False, True])
def test_nested_selection_agrees_with_grid_search(grouped):
    X, y = data(36, 4)
    groups, penalties = np.arange(36) % 9 if grouped else None, [0.1, 10, 300]
    tune = fl.Tune([[*STEPS[:3], fl.Ridge(k)] for k in penalties], cv=3)
    for fold in fl.cross_validate(tune, X, y, cv=3, groups=groups).folds:
        train, valid = list(fold.train_rows), list(fold.valid_rows)
        inner = ms.GroupKFold(3) if grouped else 3
        search = ms.GridSearchCV(
            PIPELINE, {"ridge__alpha": penalties}, cv=inner, scoring="neg_mean_squared_error"
        )
        search.fit(X[train], y[train], groups=groups[train] if grouped else None)
        np.testing.assert_allclose(fold.fitted[0].errors, -search.cv_results_["mean_test_score"])
        np.testing.assert_allclose(fold.predictions, search.predict(X[valid]))


X6, Y6 = [1, 2, 3, 4, 5, 7], [1, 2, 2, 4, 5, 5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": 7}, "7 folds from 6 rows"),
        ({"cv": 4, "groups": [0, 0, 1, 1, 2, 2]}, "4 folds from 3 groups"),
        ({"cv": 1}, "at least 2"),
        ({"cv": 2.5}, "Use a count"),
        ({"cv": iter([])}, "no folds"),
        ({"cv": [([0, 1, 2], [2, 3])]}, "Fold 1 has row 2 on both sides"),
        ({"cv": [([0, 1], [9])]}, "from 0 to 5"),
        ({"cv": [([0, 1], [])]}, "empty side"),
        ({"groups": [0, 1]}, "one label to a row"),
        ({"groups": ["a", None, "b", "b", "c", "c"]}, "gap in row 1"),
        ({"y": None}, "Pass y"),
        ({"X": [None] * 4 + [1, 2], "cv": 3}, "Fold 3 of 3: Column 0 has no observed"),
        (
            {"X": np.array([X6, [1, 2] + [np.nan] * 4])[..., None], "cv": 3},
            "Data set 1: Fold 1 of 3",
        ),
        ({"steps": [Ridge()], "X": {"a": [None, *X6[1:]]}}, "Column 'a' has a gap.*Impute"),
        (
            {"steps": [Ridge()], "X": pd.DataFrame({"a": list("uvwxyz")})},
            "Column 'a' holds the text",
        ),
        ({"steps": [Ridge()], "exact": True}, "exact=False"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(ValueError, match=message):
        fl.cross_validate(**{"steps": [fl.Impute(), fl.Ridge()], "X": X6, "y": Y6} | options)


def test_a_result_holds_no_copy_of_the_data():
    X, y = data(2000, 20)
    result = fl.cross_validate([fl.Impute(), KNeighborsClassifier()], X, y > 3)
    assert len(pickle.dumps(result)) < X.nbytes / 4


@pytest.mark.parametrize("fit_on", ["train", "all", "each"])
@pytest.mark.parametrize(
    ("shape", "cv"), [((60_000, 50), 5), ((60, 40_000), 5), ((1500, 3), 300), ((180, 4000), 60)]
)
def test_memory_stays_within_four_inputs_and_a_block(shape, cv, fit_on):
    X, y = data(*shape)
    peak = peak_memory(lambda: fl.cross_validate(STEPS, X, y, cv=cv, fit_on=fit_on))
    assert peak < 4 * X.nbytes + 20e6


@pytest.mark.parametrize("fit_on", ["train", "all"])
def test_parameters_too_many_to_keep_are_still_there_when_asked_for(monkeypatch, fit_on):
    X, y = data(12, 30)
    kept = fl.cross_validate(STEPS, X, y, "loo", fit_on=fit_on)
    monkeypatch.setattr(together, "BLOCK", 10)
    refitted = pickle.loads(pickle.dumps(fl.cross_validate(STEPS, X, y, "loo", fit_on=fit_on)))
    X[:] = y[:] = 0
    for one, other in zip(kept.fitted[-1], refitted.fitted[-1], strict=True):
        for name, value in one.parameters.items():
            np.testing.assert_allclose(other.parameters[name], value, atol=1e-12)


def test_the_leak_reaches_the_steps_inside_tune():
    X, y = data(30, 4)
    tune = fl.Tune([[*STEPS[:3], fl.Ridge(k)] for k in (0.1, 30)])
    search = ms.GridSearchCV(Ridge(), {"alpha": [0.1, 30]}, cv=3, scoring="neg_mean_squared_error")
    leaked = fl.cross_validate(tune, X, y, fit_on="all")
    assert leaked.error == pytest.approx(mean_error(search, PIPELINE[:-1].fit_transform(X), y))
    assert len(leaked.folds[0].fitted[0].rows) == 30


@pytest.mark.parametrize("label", [lambda k: ("site", k), lambda k: date(2020, 1, 1 + k), float])
def test_a_group_may_be_any_label(label):
    groups = [label(k // 2) for k in range(6)]
    assert fl.cross_validate([], X6, cv="loo", groups=groups).folds[0].valid_rows == (4, 5)
    with pytest.raises(ValueError, match="on both sides"):
        fl.cross_validate([], X6, cv=[([0, 2], [1])], groups=groups)


@pytest.mark.parametrize("progress", [True, False])
def test_a_long_run_shows_progress_and_a_short_one_does_not(monkeypatch, capsys, progress):
    fl.cross_validate(Ridge(), X6, Y6, cv=3, progress=progress)
    assert not capsys.readouterr().err
    monkeypatch.setattr("tqdm.std.time", itertools.count(step=5).__next__)  # a fast clock
    fl.cross_validate(Ridge(), X6, Y6, cv=3, progress=progress)
    assert ("Cross-validating: 100%" in capsys.readouterr().err) == progress


@given(st.lists(st.integers(0, 24), min_size=30, max_size=30), st.integers(2, 4))
def test_groups_are_dealt_as_group_k_fold_deals_them(groups, count):
    assume(len(set(groups)) >= count)
    ours = fl.cross_validate([], range(30), cv=count, groups=groups)
    theirs = ms.GroupKFold(count).split(groups, groups=groups)
    assert sorted(len(fold.valid_rows) for fold in ours.folds) == sorted(len(v) for _, v in theirs)
    assert all(
        len({k for k, f in enumerate(ours.folds) for row in f.valid_rows if groups[row] == g}) == 1
        for g in groups
    )


CHAINS = [
    [fl.Impute("median"), fl.MinMax(), fl.Ridge(1, "mean")],
    [fl.Winsorize(0.2, 0.8), fl.Impute(), fl.BlockWeights({"A": [0], "B": [1, 2]}), fl.Ridge(0)],
    [fl.Winsorize(), fl.Log(9), fl.Impute(), fl.Standardize(1), fl.PCA(2, 1), fl.Ridge()],
]


@pytest.mark.parametrize("steps", CHAINS)
@pytest.mark.parametrize("fit_on", ["train", "each"])
def test_folds_of_unequal_size_are_each_a_run(steps, fit_on):
    X, y = data(30, 3)
    groups = np.repeat([0, 1, 2], [15, 9, 6])
    for fold in fl.cross_validate(steps, X, y, 3, groups, fit_on).folds:
        train, valid = list(fold.train_rows), list(fold.valid_rows)
        alone = fl.run(steps, fl.Fold(X[train], X[valid], y[train], y[valid], False), fit_on)
        np.testing.assert_allclose(fold.predictions, alone.predictions)
        assert fold.error == pytest.approx(alone.error)


@pytest.mark.parametrize("noise", [0, 1])
def test_the_first_candidate_wins_a_tie_in_floats(noise):
    tune = fl.Tune([[fl.Standardize(), fl.Ridge(0)], [fl.MinMax(), fl.Ridge(0)]])
    for seed in range(30):
        x, e = np.random.default_rng(seed).normal(size=(2, 12, 2))
        assert tune.fit(x, 1000 + x.sum(axis=1) + noise * e[:, 0], exact=False).best == 0


@pytest.mark.parametrize("sizes", [{}, {"train_size": 0.5}])
def test_many_shuffles_keep_to_the_bound_on_memory(sizes):
    X, y = data(50_000, 3)
    splitter = ms.ShuffleSplit(200, test_size=0.1, random_state=0, **sizes)
    tracemalloc.start()
    result = fl.cross_validate([fl.Impute(), fl.Ridge()], X, y, cv=splitter)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * X.nbytes + 20e6
    assert sorted(result.folds[-1].train_rows) == sorted(list(splitter.split(X))[-1][0])


def test_a_saved_result_of_our_own_steps_holds_no_rows():
    X, y = data(2000, 20)
    assert len(pickle.dumps(fl.cross_validate(STEPS, X, y))) < X.nbytes / 4


def peak_memory(work):
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def test_a_thousand_periods_keep_to_the_bound_on_memory():
    X, periods = np.arange(100_000.0)[:, None], np.arange(100_000) // 100
    peak = peak_memory(lambda: fl.cross_validate([], X, cv=fl.forward_in_time(periods)))
    assert peak < 4 * X.nbytes + 20e6


def test_data_sets_with_groups_of_their_own_keep_to_the_bound_on_memory():
    random = np.random.default_rng(0)
    X, y = np.arange(6000.0).reshape(300, 20, 1) // 2, random.normal(size=(300, 20))
    steps, cv, results = [fl.GroupMean(), fl.Ridge()], [(range(1, 20), [0])], []
    peak = peak_memory(lambda: results.append(fl.cross_validate(steps, X, y, cv)))
    assert peak < 4 * X.nbytes + 20e6
    assert results[0].error[7] == pytest.approx(fl.cross_validate(steps, X[7], y[7], cv).error)


@pytest.mark.parametrize(("seed", "unit", "rows"), [(0, 1, 12), (1, 100, 12), (2, 100, 10)])
def test_an_unwieldy_mean_of_exact_errors_shows_as_a_decimal(seed, unit, rows):
    table = np.random.default_rng(seed).integers(100 * unit, size=(rows, 4)) / unit
    steps = [fl.Standardize(), fl.Ridge()]
    exact, rounded = (
        fl.cross_validate(steps, table[:, :3], table[:, 3], "loo", exact=e) for e in (True, False)
    )
    assert exact.error == sum(exact.errors) / rows
    assert float(exact.error) == pytest.approx(rounded.error)
    assert f"Mean squared error ≈ {rounded.error:.6g}"[:-1] in repr(exact)
    assert str(exact.error)


def test_a_mean_too_long_for_python_to_write_is_a_decimal():
    errors = np.array([sp.Rational(1, sp.nextprime(10**60 + 10**6 * k)) for k in range(90)])
    result = replace(fl.cross_validate(fl.Ridge(), X6, Y6, 3, exact=True), errors=errors)
    assert float(str(result.error)) == pytest.approx(1e-60, abs=0)
    assert "≈ 1e−60" in repr(result)


@pytest.mark.parametrize(
    ("rows", "options", "turns"),
    [(20, {}, 1), (22, {}, 2), (20, {"exact": True}, 5), (20, {"steps": Ridge()}, 5)],
)
def test_everything_goes_through_the_loop_that_a_learner_reads(monkeypatch, rows, options, turns):
    seen = []
    monkeypatch.setattr(loop, "one_turn", lambda *a: seen.append(a[2]) or procedure.one_turn(*a))
    fl.cross_validate(**{"steps": fl.Ridge(), "X": range(rows), "y": range(rows)} | options)
    assert len(seen) == turns
    assert sorted(np.concatenate([valid.x.ravel() for valid in seen])) == list(range(rows))
