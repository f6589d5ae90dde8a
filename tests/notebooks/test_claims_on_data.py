"""The morals of lessons 06 to 10, on seeds and deals of the folds that the lessons do not use."""

import re
from itertools import product

import numpy as np
import pytest
from lesson_text import PYTHON, cells, prose, shown
from sklearn.cross_decomposition import PLSRegression
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    RepeatedStratifiedKFold,
    cross_val_score,
    train_test_split,
)
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import fold_lab as fl
from fold_lab import simulations

SEEDS = [1, 2]
SCALE, LINE = fl.Standardize(), fl.Ridge(0)
NEAREST, TEN_NEAREST = KNeighborsClassifier(1), [SCALE, KNeighborsRegressor(10)]
FUND = fl.datasets.property_fund()
SIZE, CLAIMS = np.log(FUND[["coverage", "deductible"]]), np.log1p(FUND.claims)
BY_YEAR = fl.forward_in_time(FUND.year)


def error(*study, **options):
    return fl.cross_validate(*study, **options).error


def change(*study):
    """What the leak does to the error, as a share of it."""
    return np.mean(error(*study, fit_on="all")) / np.mean(error(*study)) - 1


def by_row(seed, folds=4):
    return KFold(folds, shuffle=True, random_state=seed)


def by_group(groups, seed, folds=4):
    return list(GroupKFold(folds, shuffle=True, random_state=seed).split(groups, groups=groups))


def random_rows_like(splits, seed):
    """Random rows of the fund, in training and validation sets of the same sizes as these."""
    random = np.random.default_rng(seed)
    sizes = [np.cumsum([len(train), len(valid)]) for train, valid in splits]
    return [np.split(random.permutation(len(FUND)), ends)[:2] for ends in sizes]


def variables_of(number, *phrases):
    """Run the lesson's cells that hold these words."""
    names = {"fl": fl}
    for phrase in phrases:
        exec(next(cell.source for cell in cells(number, "code") if phrase in cell.source), names)
    return names


# 00 and 06: when labels leak


def test_selection_on_noise_flatters_once_there_are_many_predictors():
    assert re.findall(r"cross-validated error (\d+)%", shown("00")) == ["50", "4"]
    local, leaked = simulations.selection_on_noise([200, 1000, 5000], sets=30, seed=1)
    assert [*local, leaked[0]] == pytest.approx([0.5] * 4, abs=0.05)
    assert leaked[2] < 0.06 < leaked[1] < 0.4


@pytest.mark.parametrize("seed", SEEDS)
def test_on_noise_leaked_pls_copies_the_response_and_leaked_pca_does_not(seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(50, 500)), random.normal(size=50)
    assert change([SCALE, PLSRegression(1), LINE], X, y) < -0.85
    assert abs(change([SCALE, fl.PCA(1), LINE], X, y)) < 0.2
    assert np.corrcoef(PLSRegression(1).fit(X, y).transform(X)[:, 0], y)[0, 1] ** 2 > 0.85


def test_copying_buyers_does_nothing_after_the_split_and_everything_before_it():
    names = variables_of("06", "def share_missed")
    customers, missed, copied = (names[n] for n in ("customers", "share_missed", "oversample"))
    train, valid = train_test_split(customers[:2000], random_state=1)
    assert missed(copied(train), valid) == missed(train, valid) > 0.75
    assert missed(*train_test_split(copied(customers[:2000]), random_state=1)) < 0.05


# 07: choosing


def three_estimates(steps, X, y):
    """Over samples of 40: the validation set, 5-fold and leave-one-out."""
    return np.array([error(steps, X, y, cv) for cv in ([(range(20), range(20, 40))], 5, "loo")])


@pytest.mark.parametrize("seed", SEEDS)
def test_leave_one_out_varies_more_than_five_folds_only_for_the_unsteady_method(seed):
    cars = fl.datasets.auto().dropna()
    samples = np.random.default_rng(seed).random((1000, len(cars))).argsort()[:, :40]
    line = three_estimates(LINE, cars[["horsepower"]].values[samples], cars.mpg.values[samples])
    assert (np.diff(line.mean(axis=1)) < 0).all()  # the order of their biases
    half, five_fold, one_out = line.std(axis=1)
    assert 0.9 * five_fold < one_out < five_fold < 0.7 * half

    best = [fl.BestPredictors(1), LINE]
    _, five_fold, one_out = three_estimates(best, *simulations.linear(400, 40, 20, seed)).std(
        axis=1
    )
    assert one_out > five_fold


def test_the_leverage_shortcut_is_exact_for_least_squares_and_leaks_for_ridge():
    def shortcut(X, y, penalty):
        z = np.column_stack([np.ones(len(y)), StandardScaler().fit_transform(X)])
        hat = z @ np.linalg.solve(z.T @ z + np.diag([0] + [penalty] * X.shape[1]), z.T)
        return np.mean(((y - hat @ y) / (1 - hat.diagonal())) ** 2)

    cars, states = fl.datasets.auto().dropna(), fl.datasets.usarrests()
    found = shortcut(cars[["horsepower"]], cars.mpg, 0)
    assert found == pytest.approx(error(LINE, cars.horsepower, cars.mpg, "loo"))
    assert f"both give {found:.2f}" in prose("07")
    crime = states[["Assault", "UrbanPop", "Rape"]], states.Murder
    leak = fl.measure_leak([SCALE, fl.Ridge(10)], *crime, "loo")
    assert shortcut(*crime, 10) == pytest.approx(leak.leaked.error)
    assert all(f"{value:.4f}" in prose("09") for value in leak.values)


def test_the_one_standard_error_rule_as_worked():
    X, y = simulations.three_matter()
    folds = {p: fl.cross_validate([SCALE, fl.Ridge(p)], X, y).errors for p in (15, 60, 120, 150)}
    least, se = np.mean(folds[15]), np.std(folds[15], ddof=1) / np.sqrt(5)
    assert f"{least:.2f}, at $\\lambda = 15$" in prose("07")
    assert f"{se:.2f}, to get a limit of {least + se:.2f}" in prose("07")
    assert "{:.1f}, {:.1f}, {:.1f}, {:.1f} and {:.1f}".format(*folds[15]) in prose("07")
    assert np.mean(folds[60]) < least + se < np.mean(folds[120])
    assert np.mean(folds[120]) < least + 2 * se < np.mean(folds[150])


@pytest.mark.parametrize("seed", [3, 4])
def test_ridges_error_turns_and_the_lasso_beats_it_when_few_predictors_matter(seed):
    X, y = simulations.three_matter(seed=seed)
    ridge = [error([SCALE, fl.Ridge(penalty)], X, y) for penalty in (0.1, 3, 10, 30, 1000)]
    lasso = [error([SCALE, Lasso(penalty / 64)], X, y) for penalty in (20, 50)]
    assert min(lasso) < min(ridge) < min(ridge[0], ridge[-1])


def test_the_lassos_turns_agree_on_two_useless_predictors():
    X, y = simulations.three_matter()
    lasso = make_pipeline(StandardScaler(), Lasso(30 / 64))  # it divides RSS by twice the 32 rows
    always = np.all([lasso.fit(X[t], y[t])[-1].coef_ != 0 for t, _ in KFold().split(X)], axis=0)
    assert (np.flatnonzero(always) + 1).tolist() == [1, 2, 3, 11, 14]


@pytest.mark.parametrize(("rows", "share"), [(2, 10 / 32), (4, 93 / 256)])
def test_the_better_of_two_coins(rows, share):
    tosses = np.reshape([*product((0, 1), repeat=2 * rows)], (-1, 2, rows))
    assert tosses.mean(axis=2).min(axis=1).mean() == share


def test_the_winners_score_is_optimistic_and_the_nested_estimate_a_little_high():
    study = simulations.linear(300, 140, 20, seed=1)
    on_40, on_32 = (simulations.best_of_many_lines(*study, n) for n in (40, 32))
    score, nested, test_error = (errors.mean() for errors in on_40.values())
    assert 0 < nested - test_error < (test_error - score) / 3
    gap = simulations.estimate(on_40["nested estimate"] - on_32["test error"])
    assert abs(gap.mean) < 3 * gap.standard_error  # it is fair to a search on 32 observations


def test_the_winning_penalty_scores_better_than_any_penalty_does():
    x, y = simulations.linear(2000, 20, 5)
    candidates = [[SCALE, fl.Ridge(penalty)] for penalty in (0.01, 0.1, 1, 3, 10, 30, 100, 1000)]
    scores = np.array([error(candidate, x, y) for candidate in candidates])
    assert scores.min(axis=0).mean() == pytest.approx(1.339, abs=5e-4)
    assert scores.mean(axis=1).min() == pytest.approx(1.431, abs=5e-4)

    nested = []  # `Tune` takes the data sets one at a time, so here is the same loop on all at once
    for train, valid in KFold(5).split(range(20)):
        fold = fl.Fold(x[:, train], x[:, valid], y[:, train], y[:, valid], exact=False)
        inner = [error(candidate, fold.train, fold.y_train, 4) for candidate in candidates]
        nested.append(np.argmin(inner, axis=0).choose([fl.run(c, fold).error for c in candidates]))
    assert np.mean(nested) == pytest.approx(1.579, abs=5e-4)
    tuned = error(fl.Tune(candidates, cv=4), x[:3], y[:3])
    assert tuned == pytest.approx(np.mean(nested, axis=0)[:3])


def test_the_simulated_search_is_scikit_learns():
    x, y = simulations.linear(2, 30, 3)
    found = simulations.best_of_many_lines(x, y, n=20)
    line = make_pipeline(FunctionTransformer(), LinearRegression())
    columns = [lambda table, j=j: table[:, [j]] for j in range(3)]
    search = GridSearchCV(
        line, {"functiontransformer__func": columns}, scoring="neg_mean_squared_error"
    )
    nested = cross_val_score(search, x[1, :20], y[1, :20]).mean()
    search.fit(x[1, :20], y[1, :20])
    expected = [search.best_score_, nested, search.score(x[1, 20:], y[1, 20:])]
    assert [-errors[1] for errors in found.values()] == pytest.approx(expected)


# 08 and 09: the split, and the size of a leak


@pytest.mark.parametrize("seed", SEEDS)
def test_ten_neighbours_win_on_random_rows_and_a_hundred_for_new_customers(seed):
    models = [TEN_NEAREST, [SCALE, KNeighborsRegressor(100)], LINE]
    rows, policies = (
        [error(model, SIZE, CLAIMS, cv) for model in models]
        for cv in (by_row(seed), by_group(FUND.policy, seed))
    )
    assert (np.argmin(rows), np.argmin(policies)) == (0, 1)
    assert (rows[0], policies[0]) == pytest.approx((0.25, 0.29), abs=0.015)


def test_a_policyholders_own_years_are_often_among_its_ten_neighbours():
    z, policy = StandardScaler().fit_transform(SIZE), FUND.policy.to_numpy()
    train, valid = next(by_row(1).split(z))
    nearest = NearestNeighbors(n_neighbors=10).fit(z[train]).kneighbors(z[valid])[1]
    assert (policy[train][nearest] == policy[valid, None]).any(axis=1).mean() > 0.25


def test_the_size_of_the_training_set_explains_the_gap_by_year_but_not_by_policyholder():
    def gap(splits):
        alike = [pair for seed in range(6) for pair in random_rows_like(splits, seed)]
        sound, on_random_rows = (error(TEN_NEAREST, SIZE, CLAIMS, cv) for cv in (splits, alike))
        return on_random_rows / sound - 1

    assert abs(gap(BY_YEAR)) < 0.04
    assert gap(by_group(FUND.policy, 1)) < -0.08


def test_the_years_loss_flatters_under_every_split():
    assert ((FUND.loss > 0) == (FUND.claims > 0)).all()
    with_loss = SIZE.assign(loss=np.log1p(FUND.loss))
    for cv in (BY_YEAR, by_row(1), by_group(FUND.policy, 1)):
        found = [error(LINE, X, CLAIMS, cv) for X in (SIZE, with_loss)]
        assert found == pytest.approx([0.30, 0.09], abs=0.006)


def test_the_assignments_solution(capsys):
    names = variables_of("08", "property_fund()", "only_2010 =")
    capsys.readouterr()
    exec(PYTHON.search(prose("08"))[1], names)
    printed = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert printed == [["0.322", "0.232", "0.142"], ["0.297", "0.370", "0.124"]]
    assert all(" | ".join(line) in prose("08") for line in printed)
    for new_customers, others in zip(names["local"].folds, names["without"].folds, strict=True):
        assert new_customers.predictions.std() < others.predictions.std() / 10
    another_deal = names["steps"], names["with_policy"], CLAIMS, by_group(FUND.policy, 1)
    assert error(*another_deal) == pytest.approx(0.37, abs=0.005)


@pytest.mark.parametrize("seed", SEEDS)
def test_only_the_step_that_reads_the_response_moves_the_cars_error(seed):
    cars = fl.datasets.auto()
    assert (cars.name.value_counts() == 1).mean() > 0.5
    table = cars.loc[:, "cylinders":"year"].assign(name=cars.name.factorize()[0])
    steps = [fl.Impute(), fl.GroupMean("name"), SCALE, fl.PCA(3), fl.Ridge(10)]
    errors = fl.measure_leak(steps, table, cars.mpg, by_row(seed, 5)).values
    assert np.diff(errors) / errors[0] == pytest.approx([0, -0.47, 0, 0], abs=0.015)


@pytest.mark.parametrize(("noise", "penalties"), [(0.5, (0.3, 2, 5)), (2, (7, 25, 100))])
def test_leaked_scaling_changes_sign_near_the_best_penalty(noise, penalties):
    study = simulations.linear(2000, 20, 5, seed=1, noise=noise)
    small, best, large = ([SCALE, fl.Ridge(penalty)] for penalty in penalties)
    assert np.argmin([error(steps, *study).mean() for steps in (small, best, large)]) == 1
    assert change(small, *study) < 0 < change(large, *study)


def test_in_a_small_study_the_bias_of_leaked_scaling_is_real_but_small():
    study = [SCALE, fl.Ridge(10)], *simulations.linear(2000, 20, 5, seed=1)
    local = error(*study)
    changes = error(*study, fit_on="all") - local
    assert (local.std(), changes.std()) == pytest.approx((0.5, 0.05), rel=0.1)
    assert 4 * changes.std() / np.sqrt(2000) < changes.mean() < local.mean() / 100


def test_the_charts_mildest_bars_change_sign_and_target_encoding_never_does():
    random = np.random.default_rng(1)
    noise = (
        [SCALE, fl.PCA(1), LINE],
        random.normal(size=(12, 50, 500)),
        random.normal(size=(12, 50)),
    )
    assert set(np.sign(error(*noise, fit_on="all") - error(*noise))) == {-1, 1}
    encoding = [fl.GroupMean("policy"), LINE], SIZE.assign(policy=FUND.policy), CLAIMS
    assert all(change(*encoding, [year]) < -0.35 for year in BY_YEAR)


def test_the_chart_has_the_reference_values():
    for pair in [
        "cars (09) 13.79 → 13.78",
        "USArrests (09) 7.39 → 7.37",
        "Caravan (09) 0.117 → 0.118",
        "fund (09) 0.322 → 0.322",
        "both sides (10) 0.337 → 0.184",
        "policies (08) 0.232 → 0.142",
        "afterwards (08) 0.305 → 0.09",
    ]:
        assert pair in shown("09")
    assert shown("09").count(" → ") == 15


# 10: multi-omics


def test_on_the_mice_selection_flatters_and_block_weights_do_not():
    mice = fl.datasets.nutrimouse()
    genes, lipids = mice.filter(like="gene_"), mice.filter(like="lipid_")
    cv = list(
        RepeatedStratifiedKFold(n_splits=4, n_repeats=20, random_state=1).split(mice, mice.diet)
    )
    selecting = [SCALE, SelectKBest(k=10), NEAREST], genes.values, mice.diet, cv
    assert 0.025 < error(*selecting) - error(*selecting, fit_on="all") < 0.065
    weights = fl.BlockWeights({"genes": genes.columns, "lipids": lipids.columns})
    assert abs(change([weights, NEAREST], genes.join(lipids), mice.diet, cv[:20])) < 0.04

    def ratio(rows):
        return np.sqrt(genes.values[rows].var(0).mean() / lipids.values[rows].var(0).mean())

    moves = [ratio(train) / ratio(slice(None)) - 1 for train, _ in cv]
    assert np.median(np.abs(moves)) == pytest.approx(0.02, abs=0.01)
    assert lipids.var().nlargest(2).sum() / lipids.var().sum() == pytest.approx(0.5, abs=0.01)


def test_only_the_nearest_neighbour_recognises_patients():
    visits = fl.datasets.pbc_visits()
    study = visits.loc[:, "age":"protime"], visits.died
    splits = by_row(1, 5), by_group(visits.patient, 1, 5)
    for model, quoted in [(NEAREST, [0.184, 0.337]), (LogisticRegression(), [0.238, 0.253])]:
        found = [error([fl.Impute(), SCALE, model], *study, cv) for cv in splits]
        assert found == pytest.approx(quoted, abs=0.025)
    assert round(visits.died.mean(), 2) == 0.37
