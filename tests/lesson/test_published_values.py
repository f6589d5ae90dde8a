"""Real data against values from scikit-learn and R, and two simulations against their papers."""

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest, r_regression
from sklearn.model_selection import PredefinedSplit, RepeatedStratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

import fold_lab as fl
from fold_lab import datasets, simulations

NEAREST = KNeighborsClassifier(1)


def errors(steps, X, y, **options):
    return [fl.cross_validate(steps, X, y, fit_on=on, **options).error for on in ("train", "all")]


def to_digits(expected, digits=6):
    return pytest.approx(expected, abs=0.5 * 10**-digits)


@pytest.mark.parametrize(
    ("load", "shape"),
    [
        (datasets.auto, (397, 9)),
        (datasets.caravan, (5822, 86)),
        (datasets.usarrests, (50, 5)),
        (datasets.nutrimouse, (40, 143)),
        (datasets.pbc_visits, (1945, 14)),
    ],
)
def test_shapes(load, shape):
    assert load().shape == shape


@pytest.mark.parametrize(("powers", "expected"), [([1], 24.2315), ([1, 2], 19.2482)])
def test_auto_least_squares(powers, expected):
    cars = datasets.auto().dropna()
    X = cars[["horsepower"]].to_numpy() ** powers
    assert errors([fl.Standardize(), fl.Ridge(0)], X, cars.mpg, cv="loo") == to_digits(
        [expected] * 2, 4
    )


def test_auto_pipeline():
    cars, steps = datasets.auto(), [fl.Impute(), fl.Standardize(), fl.PCA(3), fl.Ridge(10)]
    assert errors(steps, cars.loc[:, "cylinders":"year"], cars.mpg) == to_digits(
        [18.257165, 18.131784]
    )


def test_usarrests():
    states = datasets.usarrests().drop(columns="State")
    X, y = states.drop(columns="Murder"), states.Murder
    assert errors([fl.Standardize(), fl.Ridge(10)], X, y, cv="loo") == to_digits(
        [7.391111, 7.373456]
    )
    pca = fl.run([fl.Standardize(), fl.PCA(4)], fl.Fold(states, states, exact=False)).fitted[1]
    assert pca.explained == to_digits([0.6201, 0.2474, 0.0891, 0.0434], 4)
    assert pca.directions[0] == to_digits([0.5359, 0.5832, 0.2782, 0.5434], 4)


def test_caravan():
    customers = datasets.caravan()
    X, y, cv = (
        customers.drop(columns="Purchase"),
        customers.Purchase,
        [(range(1000, 5822), range(1000))],
    )
    assert errors([fl.Standardize(), NEAREST], X, y, cv=cv) == to_digits([0.117, 0.118])


def test_nutrimouse():
    mice, steps = datasets.nutrimouse(), [fl.Standardize(), SelectKBest(k=10), NEAREST]
    cv = RepeatedStratifiedKFold(n_splits=4, n_repeats=20, random_state=0)
    assert errors(steps, mice.filter(like="gene_"), mice.diet, cv=cv) == to_digits([0.37375, 0.32])


def test_liver_visits():
    visits, steps = datasets.pbc_visits(), [fl.Impute(), fl.Standardize(), NEAREST]
    X, y = visits.loc[:, "age":"protime"], visits.died
    for unit, expected in ((visits.patient, 0.336960), (visits.index, 0.183548)):
        assert fl.cross_validate(steps, X, y, PredefinedSplit(unit % 5)).error == to_digits(
            expected
        )
    assert y.mean() == to_digits(0.373, 3)


def test_selection_on_pure_noise():
    steps = [SelectKBest(r_regression, k=100), NEAREST]
    local, leaked = map(simulations.estimate, errors(steps, *simulations.pure_noise(50)))
    assert local.mean == pytest.approx(0.5, abs=3 * local.standard_error)
    assert leaked.mean == pytest.approx(0.03, abs=0.015)


class RareCategories(fl.Step):
    """An indicator for each of 20 categories, all zero for one that is seen under four times."""

    def learn(self, table):
        return {"common": (table.x == np.arange(20)).sum(axis=-2) >= 4}

    def transform(self, x, fitted):
        return 1.0 * (x == np.arange(20)) * fitted.common[:, None]


class CategoryMeans(fl.Step):
    is_model = True

    def learn(self, table):
        totals = (table.x * table.y[..., None]).sum(axis=-2)
        return {"means": totals / table.x.sum(axis=-2).clip(min=1)}

    def transform(self, x, fitted):
        return (x * fitted.means[:, None]).sum(axis=-1)


@pytest.mark.parametrize(("noise", "bias"), [(0.25, -0.185), (1.5, 0.107)])
def test_the_bias_of_moscovich_and_rosset_takes_either_sign(noise, bias):
    random = np.random.default_rng(0)
    means, x = random.standard_normal((10_000, 20)), random.integers(20, size=(10_000, 60))
    y = np.take_along_axis(means, x, axis=1) + noise * random.standard_normal(x.shape)
    fold = fl.Fold(x[:, :30, None], x[:, 30:, None], y[:, :30], y[:, 30:], exact=False)
    leaked = fl.run([RareCategories(), CategoryMeans()], fold, "all")
    true_error = noise**2 + ((leaked.fitted[-1].means - means) ** 2).mean(axis=1)
    ours = simulations.estimate(leaked.error - true_error)
    assert ours.standard_error < 0.01
    assert ours.mean == pytest.approx(bias, abs=3 * np.hypot(0.002, ours.standard_error))
