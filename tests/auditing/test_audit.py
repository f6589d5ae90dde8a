import copy
import logging
import pickle
import re
import runpy
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from audit_cases import (
    CLEAN,
    LEAKY,
    centre,
    each_side,
    fill_median,
    lump_rare,
    matrix,
    on_all,
    on_each,
    on_training,
    split,
    stacked,
    table,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import fold_lab as fl
from fold_lab.auditing.calling import MAX_CALLS

pytestmark = pytest.mark.filterwarnings("ignore")

DATA = split(matrix, 0, 40, 10)
FRAMES = split(table, 0, 40, 10)
SPLITS = [(0, 60, 1), (1, 60, 30)]
MANUAL = Path(__file__).parents[2] / "docs/audit.md"


def on_splits(names, step):
    """Every function with many held-out rows, and some of them with a single one too."""
    return [(name, SPLITS[1]) for name in names] + [(n, SPLITS[0]) for n in list(names)[::step]]


@pytest.mark.parametrize("name, sizes", on_splits(LEAKY, 3))
def test_finds_the_leak_and_its_kind(name, sizes):
    data, prepare, kind = LEAKY[name]
    report = fl.audit(prepare, *split(data, *sizes))
    assert report.verdict == "leak"
    if kind == "labels":
        assert report.kinds[0] == "labels"
    elif kind:
        assert report.kinds == (kind,)


@pytest.mark.parametrize("name, sizes", on_splits(CLEAN, 6))
def test_accuses_no_clean_function(name, sizes):
    data, prepare = CLEAN[name]
    fl.assert_no_leak(prepare, *split(data, *sizes), trust=["columns"])


@settings(max_examples=10)
@given(
    values=st.lists(st.integers(-50, 50), min_size=3, max_size=30),
    held_out=st.integers(1, 15),
    unit=st.sampled_from([1, 0.1, 1e-20, 1e12]),
    offset=st.sampled_from([0, 10**9]),
    statistic=st.sampled_from([np.mean, np.median, np.min, np.max]),
)
def test_the_verdict_follows_the_rows_that_were_fitted_on(
    values, held_out, unit, offset, statistic
):
    x, cut = (np.array(values) + offset) * unit, -min(held_out, len(values) // 2)

    def learn(X, y):
        return lambda Z: Z - statistic(X)

    for use, kinds in (on_training, ()), (on_all, ("predictors",)), (on_each, ("refit",)):
        report = fl.audit(use(learn), x[:cut], x[cut:], x[:cut], x[cut:])
        assert (report.kinds, report.reason) == (kinds, "")


DAYS = pd.date_range("2020-01-01", periods=12, tz="UTC")
COLUMNS = {
    "int8": pd.Series([-128, 127, 0] * 4, dtype="int8"),
    "uint64": pd.Series([0, 2**64 - 1, 5] * 4, dtype="uint64"),
    "half": pd.Series([0.5, np.inf, 6e4] * 4, dtype="float16"),
    "nullable": pd.Series([1.5, None, 3] * 4, dtype="Float32"),
    "flag": pd.Series([True, None, False] * 4, dtype="boolean"),
    "objects": pd.Series(["a", None, 3] * 4, dtype=object),
    "text": pd.Series(["a", None, "b"] * 4, dtype="string"),
    "ordered": pd.Series(pd.cut(range(12), 3)),
    "empty": pd.Series([np.nan] * 12),
    "lists": pd.Series([["a"], [], ["b"]] * 4),
    "day": pd.Series(DAYS),
    "wait": pd.Series(DAYS - DAYS[3]),
    "month": pd.Series(pd.period_range("2020", periods=12, freq="M")),
}
INDEXES = [
    pd.RangeIndex(12),
    pd.Index([7, 3, 7] * 4),
    pd.Index(list("lkjihgfedcba")),
    DAYS,
    pd.MultiIndex.from_product([["p", "q", "r"], range(4)]),
]


@settings(max_examples=8)
@given(
    names=st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=5, unique=True),
    index=st.sampled_from(INDEXES),
    cut=st.integers(6, 11),
)
def test_probes_keep_the_types_of_the_columns(names, index, cut):
    X = pd.DataFrame({name: COLUMNS[name] for name in names}).set_axis(index)

    def prepare(a, b):
        assert b.dtypes.equals(X.dtypes)
        assert b.index.is_unique or not index.is_unique
        return a, b

    report = fl.audit(prepare, X.iloc[:cut], X.iloc[cut:], trust=["X", "index"])
    assert (report.verdict, report.refused) == ("none found", ())


@pytest.mark.parametrize(
    "wrap, unwrap",
    [
        (np.ndarray.tolist, np.array),
        (sparse.csr_array, lambda X: X.toarray()),
        (lambda X: X.reshape(-1, 2, 3), lambda X: X[:, 1]),
        (lambda X: {"a": list(X[:, 0])}, lambda X: np.array(X["a"])),
        (lambda X: [{"a": x} for x in X[:, 0]], lambda X: np.array([row["a"] for row in X])),
    ],
)
def test_other_containers(wrap, unwrap):
    a, b, ya, yb = DATA
    for use, verdict in (on_all, "leak"), (on_training, "none found"):

        def prepare(a, b, ya, yb, use=use):
            return use(centre)(unwrap(a), unwrap(b), ya, yb)

        assert fl.audit(prepare, wrap(a), wrap(b), ya, yb).verdict == verdict


def test_the_evidence_is_what_the_function_really_gives():
    report = fl.audit(stacked(lambda x: x - x.mean()), [0.0, 2.0], [1.0])
    # The one held-out value goes from 1 to the highest, 2, and the mean from 1 to 4/3.
    assert report.evidence[0][2:] == ("training row 0, column 0", -1, pytest.approx(-4 / 3))
    assert "changed training row 0, column 0 from −1 to −1.33333." in repr(report)


def test_a_small_move_is_written_with_enough_digits():
    report = fl.audit(stacked(lambda x: x * 0 + x.mean()), [1e9, 1e9 + 1], [1e9 + 0.5])
    before, after = re.search(r"from (\S+) to (\S+)\.\n", repr(report)).groups()
    assert before != after


def test_the_callers_data_is_never_changed():
    def vandal(a, b, ya, yb):
        result = a.copy(), b.copy()
        for data in a, b, ya, yb:
            data[:] = 0
        return result

    data = copy.deepcopy(DATA)
    assert fl.audit(vandal, *data).verdict == "none found"
    assert all(map(np.array_equal, data, DATA))


def test_only_the_first_call_is_heard(capsys):
    def noisy(a, b, ya, yb):
        print("hello")
        warnings.warn("careful", stacklevel=1)
        return a, b

    with pytest.warns(UserWarning) as heard:
        fl.audit(noisy, *DATA)
    assert (capsys.readouterr().out, len(heard)) == ("hello\n", 1)


def test_an_error_on_the_untouched_input_arrives_as_it_is():
    def broken(a, b, ya, yb):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        fl.audit(broken, *DATA)


@pytest.mark.parametrize("size", [1, 1e-5, 1e-6])
def test_a_random_function_is_inconclusive(size):
    rng = np.random.default_rng(0)
    report = fl.audit(each_side(lambda X: X + size * rng.normal(size=X.shape)), *DATA)
    assert report.verdict == "inconclusive"
    assert "seed" in report.reason


@pytest.mark.parametrize("seed", range(10))
def test_a_coin_toss_is_not_a_leak(seed):
    rng = np.random.default_rng(seed)
    report = fl.audit(lambda a, b, ya, yb: (a + rng.integers(2), b), *DATA)
    assert report.verdict == "inconclusive"


def test_what_a_function_remembers_is_forgotten_between_calls():
    cache, largest = {}, [0]

    def cached(a, b):
        means = cache.setdefault("means", np.vstack([a, b]).mean(axis=0))
        return a - means, b - means

    def remembering(a, b):
        largest.append(b.max())
        return a, b / max(largest)

    assert fl.audit(cached, *DATA[:2]).kinds == ("predictors",)
    assert fl.audit(remembering, *DATA[:2]).kinds == ("refit",)


def refusing(condition):
    def prepare(a, b, ya, yb):
        if condition(b, yb):
            raise ValueError("no")
        return a, b

    return prepare


def shared_generator(a, b, ya, yb):
    rng = np.random.default_rng(0)
    b = b + rng.normal(size=b.shape)
    return a + rng.normal(size=a.shape), b


SEEN = np.vstack(DATA[:2])


@pytest.mark.parametrize(
    "prepare, reason",
    [
        (refusing(lambda b, yb: len(b) != 10), "any number of held-out rows"),
        (refusing(lambda b, yb: not np.isin(b, DATA[1]).all()), "could not run"),
        (refusing(lambda b, yb: not np.isin(b[:, 2], SEEN).all()), "2"),
        (refusing(lambda b, yb: not np.array_equal(yb[:10], DATA[3])), "labels"),
        (lambda a, b, ya, yb: DATA[:2], "from outside"),
        (shared_generator, "own generator"),
    ],
)
def test_no_all_clear_without_the_probes_that_matter(prepare, reason):
    report = fl.audit(prepare, *DATA)
    assert report.verdict == "inconclusive"
    assert reason in report.reason
    with pytest.raises(AssertionError, match="Inconclusive"):
        fl.assert_no_leak(prepare, *DATA)


def test_a_refusal_in_one_column_does_not_shield_another():
    def prepare(a, b, ya, yb):
        assert np.isin(b[:, 0], SEEN).all()
        return a / max(a[:, 5].max(), b[:, 5].max()), b

    assert fl.audit(prepare, *DATA).kinds == ("predictors",)


def test_a_rule_that_no_real_row_triggers_is_found():
    assert fl.audit(on_all(lump_rare), *split(table, 0, 1000, 1)).verdict == "leak"


def test_a_refit_is_found_when_the_only_held_out_value_is_a_gap():
    assert fl.audit(each_side(lambda x: x - np.nanmean(x)), [1, 2], [np.nan]).kinds == ("refit",)


def test_rows_may_be_looked_up_by_label():
    weights = pd.concat(FRAMES[:2]).age
    fl.assert_no_leak(
        each_side(lambda X: X.visits * weights[X.index].to_numpy()), *FRAMES, trust="weights"
    )


def test_rows_with_no_label_may_be_dropped():
    a, b, ya, yb = FRAMES
    fl.assert_no_leak(lambda a, b, ya, yb: (a, b[yb.notna()]), a, b, ya, yb.mask(b.smoker))


def test_labels_may_be_left_out():
    a, b, ya, _ = DATA
    assert fl.audit(lambda a, b: (a - b.mean(), b), a, b).verdict == "leak"
    assert fl.audit(lambda a, b, k=2, j=1: (a * k, b * j), a, b).verdict == "none found"
    assert "no y_valid" in repr(fl.audit(on_training(centre), a, b, ya))


def test_the_calls_are_bounded_when_every_fallback_is_needed(caplog):
    a, b, ya, yb = FRAMES
    a, b = (pd.concat([X.add_suffix(str(k)) for k in range(5)], axis=1) for X in (a, b))

    def fussy(train, valid, ya, yb):
        logging.getLogger().warning("called")
        assert valid.age0.isin(b.age0).all() and valid.visits4.isin(b.visits4).all()
        return train.age0, valid.age0

    report = fl.audit(fussy, a, b, ya, yb)
    assert 120 < report.calls == len(caplog.messages) <= MAX_CALLS
    assert f"at most {MAX_CALLS} times" in MANUAL.read_text(encoding="utf-8")


def test_reports_are_repeatable_and_can_be_pickled():
    first, second = (fl.audit(on_all(fill_median), *FRAMES) for _ in range(2))
    assert repr(first) == repr(pickle.loads(pickle.dumps(second)))
    with pytest.raises(AssertionError, match="Leak of predictors"):
        fl.assert_no_leak(on_all(fill_median), *FRAMES)


def test_a_column_name_stays_text():
    X = pd.DataFrame({"<b>$a$*": [1.0, 2, 4]})
    report = fl.audit(stacked(lambda X: X - X.mean()), X[:2], X[2:])
    assert "<b>$a$*" in repr(report)
    assert not re.search(r"<b>|\$|a\*", report._repr_markdown_())


@pytest.mark.parametrize(
    "arguments, message",
    [
        ((object(), *DATA), "Wrap it in a function"),
        ((lambda a: a, *DATA), "The function takes"),
        ((lambda a, b: a, *DATA[:2]), "returned ndarray"),
        ((lambda a, b: (a, None), *DATA[:2]), "not a table of rows"),
        ((lambda a, b: (a, b), [1], []), "X_valid has no rows"),
        ((lambda a, b: (a, b), [[1], [1, 2]], [[1]]), "equal length"),
        ((lambda a, b: (a, b), [[1, 2]], [1, 2]), "same columns"),
        ((lambda a, b: (a, b), FRAMES[0], FRAMES[1].drop(columns="age")), "'age'"),
        ((lambda a, b: (a, b), [1], [2], None, [3]), "without y_train"),
        ((lambda a, b: (a, b), [1], [2], [3, 4], [5]), "one label for each row"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        fl.audit(*arguments)


def test_the_manual_runs_and_prints_what_it_shows(capsys, tmp_path):
    text, script = MANUAL.read_text(encoding="utf-8"), tmp_path / "manual.py"
    script.write_text("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)))
    runpy.run_path(str(script))["test_preparation_does_not_leak"]()
    shown = " ".join(re.findall(r"```text\n(.*?)```", text, re.DOTALL))
    assert capsys.readouterr().out.split() == shown.split()
