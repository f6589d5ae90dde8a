"""Every size of leak on the property fund, against values computed with scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsRegressor

import fold_lab as fl

FUND = fl.datasets.property_fund()
X, Y = np.log(FUND[["coverage", "deductible"]]), np.log1p(FUND.claims)
BY_ROW = PredefinedSplit(FUND.index % 5)
BY_POLICY = PredefinedSplit(pd.factorize(FUND.policy)[0] % 5)
BY_YEAR = [
    (np.flatnonzero(FUND.year < year), np.flatnonzero(FUND.year == year))
    for year in range(2007, 2011)
]
LAST_YEAR = BY_YEAR[-1:]


def test_the_table():
    assert FUND.shape == (5639, 11)
    assert not FUND.duplicated(["policy", "year"]).any()
    assert not FUND.isna().any(axis=None)
    assert (FUND.no_claim_credit[FUND.year <= 2007] == 0).all()
    assert Y.var(ddof=0) == pytest.approx(0.3714, abs=5e-5)


@pytest.mark.parametrize("fit_on", ["train", "all"])
def test_leaked_scaling_moves_nothing_in_six_decimals(fit_on):
    result = fl.cross_validate([fl.Standardize(), fl.Ridge(10)], X, Y, LAST_YEAR, fit_on=fit_on)
    assert result.error == pytest.approx(0.322376, abs=5e-7)


def test_a_predictor_known_only_afterwards():
    with_loss = X.assign(loss=np.log1p(FUND.loss))
    errors = [fl.cross_validate([fl.Ridge(0)], x, Y, LAST_YEAR).error for x in (X, with_loss)]
    assert errors == pytest.approx([0.322296, 0.103614], abs=5e-7)


@pytest.mark.parametrize(
    ("model", "expected", "tolerance"),
    [
        (fl.Ridge(0), [0.2961, 0.2971, 0.3050], 5e-5),
        # Neighbours tie here, and which of them is taken is not specified.
        (KNeighborsRegressor(10), [0.2473, 0.3073, 0.2745], 5e-3),
        (KNeighborsRegressor(100), [0.2711, 0.2802, 0.2879], 5e-3),
    ],
)
def test_three_splits(model, expected, tolerance):
    steps, splits = [fl.Standardize(), model], (BY_ROW, BY_POLICY, BY_YEAR)
    errors = [fl.cross_validate(steps, X, Y, cv).error for cv in splits]
    assert errors == pytest.approx(expected, abs=tolerance)
