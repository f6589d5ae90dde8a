"""Exact work is counted, so a call has one outcome: on any machine, first time or tenth."""

import os
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp

import fold_lab as fl
from fold_lab._engine.numbers.budget import budget

SCALED_RIDGE = [fl.Standardize(), fl.Ridge(1)]
CHAINS = """
import numpy as np, sympy as sp, fold_lab as fl
from fold_lab._engine.numbers.budget import budget
x = np.random.default_rng(0).integers(1, 20, (6, 3))
fold = fl.Fold(x[1:, :2], x[:1, :2], x[1:, 2], x[:1, 2])
chains = [
    [fl.Standardize(), fl.PCA(1), fl.Ridge()],
    [fl.Reference(fl.Standardize(), x[:, :2]), fl.Ridge(sp.Symbol("t"))],
    [fl.Log(), fl.Winsorize()],
]
for steps in chains * 2:
    with budget() as account:
        fl.compare(steps, fold)
    print(account.spent)
"""


def fold_of(rows, columns, below=100):
    x = np.random.default_rng(0).integers(1, below, (rows, columns + 1))
    return fl.Fold(x[1:, 1:], x[:1, 1:], x[1:, 0], x[:1, 0])


def test_the_count_is_the_same_in_every_process_and_on_every_try():
    counts = [
        subprocess.check_output(
            [sys.executable, "-c", CHAINS], env=os.environ | {"PYTHONHASHSEED": seed}
        ).split()
        for seed in "12"
    ]
    assert counts[0] == counts[1] == counts[0][:3] * 2


@pytest.mark.parametrize(
    ("steps", "shape"),
    [
        (SCALED_RIDGE, (30, 10)),
        (SCALED_RIDGE, (2000, 1)),
        ([fl.Impute(), fl.Winsorize(), fl.MinMax(), fl.Ridge()], (100, 10)),
        ([fl.Standardize(), fl.PCA(1), fl.Ridge()], (100, 2)),
        ([fl.PCA(1)], (3, 100)),
        ([fl.Log()], (1000, 2)),
        ([fl.Log(), *SCALED_RIDGE], (4, 1)),
    ],
)
def test_the_sizes_in_the_manual_fit_and_are_right(steps, shape):
    fold = fold_of(*shape)
    floats = fl.Fold(fold.train, fold.valid, fold.y_train, fold.y_valid, exact=False)
    exact, rounded = fl.compare(steps, fold).leaked, fl.compare(steps, floats).leaked
    np.testing.assert_allclose(exact.valid.astype(float), rounded.valid)
    assert exact.error is None or float(exact.error) == pytest.approx(rounded.error)


def test_a_refusal_states_the_limit_and_is_repeated():
    fold = fold_of(44, 44)
    for _ in range(2):
        with pytest.raises(ValueError, match=r"more than 100,000 operations.*exact=False"):
            fl.compare(fl.PCA(1), fold)


def test_many_symbols_are_refused_before_sympy_hangs():
    with pytest.raises(ValueError, match="exact=False"):
        fl.Standardize().fit(sp.symbols("t:30"))


def test_exact_tuning_by_group():
    tune = fl.Tune([[fl.Standardize(), fl.Ridge(k)] for k in (1, 10)], cv=2)
    x, y, groups = [1, 2, 4, 5, 7, 8, 11, 13], [2, 1, 5, 4, 9, 7, 12, 12], [0, 1, 2, 3] * 2
    exact, rounded = (
        fl.cross_validate(tune, x, y, 2, groups, exact=e).error for e in (True, False)
    )
    assert exact.is_Rational
    assert float(exact) == pytest.approx(rounded)


def test_a_debugger_keeps_its_hook():
    seen, previous = set(), sys.gettrace()
    sys.settrace(lambda frame, *_: seen.add(frame.f_code.co_name))
    try:
        with budget():
            fl.Standardize().fit([2, 4])
    finally:
        sys.settrace(previous)
    assert "learn" in seen
