"""Input as people bring it gives the same result as clean input, or a message that says why not."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp

import fold_lab as fl

TENTH = sp.Rational(1, 10)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    "train",
    [
        [0.1, None, 2],
        (Fraction(1, 10), float("nan"), Decimal(2)),
        [[TENTH], [pd.NA], [np.int8(2)]],
        [sp.Float(0.1), sp.nan, 2],
        np.array([0.1, np.nan, 2], dtype=np.float32),
        np.ma.masked_equal([0.1, -9, 2], -9),
        pd.Series([0.1, None, 2], dtype="Float64", index=[7, 7, 3]),
        pd.Series([0.1, None, 2], dtype=object),
        pd.DataFrame({"x": np.array([0.1, np.nan, 2], dtype=np.float32)}),
        {"x": [0.1, None, 2]},
    ],
)
def test_every_container_and_gap(train, exact):
    fill = fl.run(fl.Impute(), fl.Fold(train, [None], exact=exact)).valid[0, 0]
    assert fill == (sp.Rational(21, 20) if exact else pytest.approx(1.05))


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("container", [dict, pd.DataFrame])
def test_columns_are_matched_by_name(exact, container):
    train = container({"a": [1, 3], "b": [10, 30]})
    fold = fl.Fold(train, container({"b": [50], "a": [2]}), exact=exact)
    assert fl.run([fl.Standardize()], fold).valid.tolist() == [[0, 3]]
    with pytest.raises(ValueError, match=r"missing \['b'\], extra \['c'\]"):
        fl.Fold(train, container({"a": [1], "c": [2]}), exact=exact)


def test_numbered_dataframe_columns_are_matched_by_number():
    train = pd.DataFrame([[1, 10], [3, 30]])
    assert fl.Fold(train, train[[1, 0]]).valid.tolist() == [[1, 10], [3, 30]]


def test_a_reference_is_matched_by_name_and_never_refitted():
    outside = pd.DataFrame({"b": [0, 20], "a": [0, 2]})
    step = fl.Reference(fl.Standardize(), outside)
    outside.iloc[0] = 99
    for fit_on in ("train", "all", "each"):
        done = fl.run([step], fl.Fold({"a": [5, 6], "b": [7, 8]}, {"a": [4], "b": [50]}), fit_on)
        assert dict(zip(done.stages[-1][1].columns, done.valid[0], strict=True)) == {
            "a": 3,
            "b": 4,
        }
        assert done.valid.tolist() == [[3, 4]]
        assert (done.fitted[0].source, done.fitted[0].rows) == ("an outside reference", ())


def test_a_fold_keeps_its_own_copy():
    train = np.array([1.0, 3.0])
    fold = fl.Fold(train, [2], exact=False)
    train[0] = 99
    assert fold.train[0, 0] == 1


TEXT = pd.DataFrame({"age": [1, 2], "sex": ["f", "m"]})
DATES = pd.DataFrame({"when": pd.to_datetime(["2020-01-01", "2020-01-02"])})


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: fl.Fold([], [1]), "train has no rows"),
        (lambda: fl.Fold([[1, 2], [3]], [[1, 2]]), "differ in length"),
        (lambda: fl.Fold([[1, 2], [3, 4]], [1, 2]), r"one row is \[\[1, 2\]\]"),
        (lambda: fl.Fold([1, "__import__('os')"], [1]), "Column 0 of train holds the text"),
        (lambda: fl.Fold([1, 2], [1j]), "not a finite number"),
        (lambda: fl.Fold([1, 2], [np.inf]), "Column 0 of valid"),
        (lambda: fl.run(fl.MinMax(), fl.Fold(DATES, DATES)), "Column 'when'"),
        (lambda: fl.Fold(DATES.to_numpy(), [1]), "not a finite number"),
        (lambda: fl.Fold([0, 1], [0], [0, 1], ["0"]), "Use one kind"),
        (lambda: fl.Fold(TEXT[::-1], TEXT, TEXT.age), "in another order"),
        (lambda: fl.Tune(fl.Ridge()), "list of candidates"),
        (lambda: fl.Winsorize(0, sp.Symbol("q")), "Use a number"),
        (lambda: fl.Fold([1, 2], [1], [1], [1]), "one response for each row"),
        (lambda: fl.Fold([1, 2], [1], [1, None], [1]), "y_train has a gap in row 1"),
        (lambda: fl.Fold([1, 2], [1], ["a", None], ["a"]), "y_train has a gap in row 1"),
        (lambda: fl.Fold([1, 2], [1], y_valid=[1]), "without y_train"),
        (lambda: fl.Fold([1, sp.Symbol("t")], [1], exact=False), "symbol"),
        (lambda: fl.Fold(TEXT[["age", "age"]], TEXT), "'age' appears twice"),
        (lambda: fl.run([fl.Standardize()], fl.Fold(TEXT, TEXT)), "Column 'sex' holds the text"),
        (lambda: fl.run([fl.PCA(1)], fl.Fold([1, 2], [None])), r"Column 0 has a gap.*Impute"),
        (lambda: fl.run([fl.Ridge()], fl.Fold([1, 2], [1])), "needs a numeric response"),
        (lambda: fl.run([fl.Ridge(), fl.MinMax()], fl.examples.ridge()), "model last"),
        (lambda: fl.run([fl.MinMax], fl.examples.ridge()), r"Call it: MinMax\(\)"),
        (lambda: fl.run(["scale"], fl.examples.ridge()), "not a step"),
        (lambda: fl.run([], fl.examples.ridge(), "test"), "'train', 'all', 'each'"),
        (lambda: fl.run([fl.Standardize(1)], fl.examples.ridge(), "each"), "needs two rows"),
        (lambda: fl.Ridge(-1), "0 or more"),
        (lambda: fl.Ridge("1"), "Use a number"),
        (lambda: fl.Ridge(float("nan")), "Use a number"),
        (lambda: fl.Winsorize(5, 95), "from 0 to 1"),
        (lambda: fl.PCA(0.95), "whole number"),
        (lambda: fl.BlockWeights({"A": "a"}), "list of columns"),
        (lambda: fl.run([fl.BlockWeights({"A": [0, 1]})], fl.examples.blocks()), "'b2' is in 0"),
        (lambda: fl.run([fl.BlockWeights({"A": ["z"]})], fl.examples.blocks()), "'z'"),
    ],
)
def test_bad_input_names_its_cause(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


@pytest.mark.parametrize("role", ["y", "groups", "sample_weight"])
def test_repeated_row_labels_in_another_order_are_refused(role):
    table = pd.DataFrame({"x": [5, 1, 3, 6, 2, 4]}, index=[0, 1, 2] * 2)
    X = table.sort_values("x")
    with pytest.raises(ValueError, match=f"{role} has the same row labels.*sort them as one"):
        fl.cross_validate(fl.Ridge(), X, **{"y": X.x, "cv": 2, role: table.x})
    for mistake in (lambda: fl.Fold(X, X, table.x), lambda: fl.Ridge().fit(X, table.x)):
        with pytest.raises(ValueError, match="in another order"):
            mistake()


@pytest.mark.parametrize("kind", [float, bool, np.int64])
def test_a_divisor_of_any_type(kind):
    fold = fl.Fold([2, 4, 6], [8])
    for step in (fl.Standardize, lambda ddof: fl.PCA(1, ddof)):
        assert repr(fl.run(step(kind(1)), fold)) == repr(fl.run(step(1), fold))


@pytest.mark.parametrize(
    "X, options, cure",
    [
        ({"x": ["1,5", "2,5", "4,5"]}, {}, "decimal="),
        ("claims.csv", {}, "Read the file first"),
        ([1, 2, 4], {"groups": "policy"}, "Pass the column itself"),
        ([1, 2, 4], {"sample_weight": "exposure"}, "Pass the column itself"),
        ([[1, 2, 4], [3, 1, 2]], {}, "pass X.T"),
    ],
)
def test_a_usual_slip_is_told_its_cure(X, options, cure):
    with pytest.raises(ValueError, match=cure):
        fl.cross_validate(fl.Ridge(), X, [1, 2, 3], cv=2, **options)


@pytest.mark.parametrize(
    ("cells", "message"),
    [("1.5 2 <LOD 4", "'<LOD'.*na_values"), ("1.5 2 3 4", "'1.5'.*to_numeric")],
)
def test_the_entry_that_turned_a_column_to_text_is_named(cells, message):
    with pytest.raises(ValueError, match=message):
        fl.cross_validate(fl.Ridge(), pd.DataFrame({"m": cells.split()}), [1, 2, 3, 4], cv=2)
