import numpy as np
import pandas as pd
import pytest
from audit_cases import diary, split
from hypothesis import given
from hypothesis import strategies as st

import fold_lab as fl

TRAIN, VALID, _, _ = split(diary, 0, 60, 15)
seeds = st.integers(0, 10**6)


@given(*[st.lists(st.integers(0, 9), min_size=1, max_size=8)] * 2)
def test_shared_groups_are_those_on_both_sides(first, second):
    check = fl.check_split([0] * len(first), [1] * len(second), first, second)
    assert sorted(check.shared_groups) == sorted(set(first) & set(second))
    assert (check.verdict == "leak") == bool(set(first) & set(second))


def test_groups_may_be_text_or_several_columns():
    assert "1 group: 'p2'" in repr(fl.check_split([1, 2], [3], ["p1", "p2"], pd.Series(["p2"])))
    check = fl.check_split([1, 2], [3, 4], [("a", 1), ("b", 2)], [("a", 2), ("b", 2)])
    assert check.shared_groups == (("b", 2),)


@given(seeds, st.integers(1, 8), st.integers(1, 10))
def test_copies_of_measurements_are_a_leak(seed, width, copies):
    X = np.random.default_rng(seed).normal(size=(50, width))
    check = fl.check_split(X[:40], np.vstack([X[40:], X[:copies]]))
    assert (check.verdict, check.copied_rows) == ("leak", tuple(range(10, 10 + copies)))
    assert fl.check_split(X[:40], X[40:]).verdict == "none found"


@given(seeds, st.integers(1, 6), st.integers(2, 6), st.sampled_from([20, 100, 1000]), st.booleans())
def test_equal_rows_among_few_values_are_put_down_to_chance(seed, width, levels, rows, one_hot):
    X = pd.DataFrame(np.random.default_rng(seed).integers(levels, size=(rows, width)))
    X = pd.get_dummies(X.astype(str)) if one_hot else X / 7
    a, b = X[: rows // 2], X[rows // 2 :]
    check, seen = fl.check_split(a, b), set(a.itertuples(index=False))
    assert check.verdict == "none found"
    assert check.equal_rows == tuple(
        i for i, row in enumerate(b.itertuples(index=False)) if row in seen
    )
    assert ("by chance" in repr(check)) == bool(check.equal_rows)


def test_rows_of_zeros_are_not_copies():
    rng = np.random.default_rng(0)
    X = rng.lognormal(size=(100, 4)) * (rng.random((100, 1)) < 0.7)
    check = fl.check_split(X[:70], X[70:])
    assert check.equal_rows and not check.copied_rows


def test_copies_are_found_through_gaps_and_another_order_of_columns():
    check = fl.check_split(TRAIN, pd.concat([VALID, TRAIN[:1]]).iloc[:, ::-1])
    assert check.copied_rows == (15,)
    assert "another order" in repr(check)


@pytest.mark.parametrize(
    "valid, words",
    [
        (VALID.drop(columns="age"), "Only X_train has 'age'"),
        (VALID.assign(extra=1), "Only X_valid has 'extra'"),
        (VALID.astype({"age": str}), "numbers and X_valid has text in 'age'"),
        (VALID.assign(plan=VALID.plan.cat.remove_categories("c")), "codes differ, in 'plan'"),
        (np.zeros((2, 3)), "8 column(s) and X_valid has 3"),
    ],
)
def test_columns_that_do_not_line_up(valid, words):
    check = fl.check_split(TRAIN, valid)
    assert check.verdict == "mismatch"
    assert words in repr(check)


def test_a_sound_split_says_that_groups_were_not_checked():
    check = fl.check_split(TRAIN, VALID.astype({"visits": float}))
    assert check.verdict == "none found"
    assert "Not checked: Groups" in repr(check)


@pytest.mark.parametrize(
    "groups, message",
    [
        (([1, 2], None), "Give both"),
        (([1], [1]), "one group for each row"),
        (([1, None], [1]), "has gaps"),
        (([1, 2], ["1"]), "same type"),
    ],
)
def test_bad_groups(groups, message):
    with pytest.raises(ValueError, match=message):
        fl.check_split([1, 2], [3], *groups)


@pytest.mark.parametrize(
    "as_held",
    [
        lambda X: X,
        lambda X: X.assign(seen=X.seen.dt.strftime("%d/%m/%Y")),
        lambda X: X.assign(seen=X.seen.dt.date),
        lambda X: X.set_index("seen"),
    ],
)
def test_dates_that_interleave(as_held):
    X = as_held(pd.concat([TRAIN, VALID]))
    assert fl.check_split(X[:45], X[45:]).verdict == "none found"
    check = fl.check_split(X[::2], X[1::2])
    assert (check.verdict, check.interleaved_dates) == ("inconclusive", ("seen",))
    assert "Dates interleave" in repr(check)


def test_a_date_of_birth_may_interleave_and_so_may_other_patients_visits():
    a, b = TRAIN[::2], TRAIN[1::2]
    assert fl.check_split(a, b, a.index, b.index).verdict == "none found"
    a, b = (side.rename(columns={"seen": "birth_date"}) for side in (a, b))
    assert fl.check_split(a, b).verdict == "none found"


@pytest.mark.parametrize("ids", [range(100, 118), range(18), [f"new{k}" for k in range(18)]])
def test_copies_with_a_new_id(ids):
    train = TRAIN.drop(columns="seen").assign(id=range(45)).astype({"id": type(ids[0])})
    valid = pd.concat([VALID, TRAIN[20:23]]).drop(columns="seen").assign(id=ids)
    check = fl.check_split(train, valid)
    assert (check.copied_rows, check.ignored_columns) == ((15, 16, 17), ("id",))
    assert fl.check_split(train, valid[:15]).verdict == "none found"


@given(seeds, st.integers(1, 5), st.booleans())
def test_copies_that_went_through_float32(seed, width, whole_side):
    X = np.random.default_rng(seed).normal(size=(50, width))
    valid = np.vstack([X[40:], X[:2].astype(np.float32)])
    valid = valid.astype(np.float32) if whole_side else valid
    assert fl.check_split(X[:40], valid).copied_rows == (10, 11)


def test_float32_values_coincide_by_chance_in_a_long_column():
    x = np.random.default_rng(0).normal(size=50_000).astype(np.float32)
    check = fl.check_split(x[:40_000], x[40_000:])
    assert check.equal_rows and check.verdict == "none found"


def test_a_patient_in_the_index_on_both_sides():
    X = pd.DataFrame({"x": [0.1, 0.7, 0.4, 0.9]}, pd.Index(list("aabb"), name="patient"))
    assert fl.check_split(X[::2], X[1::2]).verdict == "inconclusive"
    assert "index 'patient'" in repr(fl.check_split(X[::2], X[1::2]))
    assert fl.check_split(X[:2], X[2:]).verdict == "none found"


def test_a_copy_in_a_wide_table():
    X = np.random.default_rng(0).normal(size=(12, 450))
    assert fl.check_split(X[:8], X[7:]).copied_rows == (0,)
    assert fl.check_split(X[:8], X[8:]).verdict == "none found"
