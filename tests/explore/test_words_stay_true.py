"""What each picture prints, over its positions and settings, against its own marks and against
numbers worked out here without the package."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from scene_checks import Seen, assert_inside, filled_in, numbers
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import GroupKFold, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fold_lab as fl
from fold_lab import explore
from fold_lab.explore.lattice import point_at

X, Y = fl.simulations.three_matter()
CARS = {"age": [1, 2, 4, None, 7, 11], "power": [2, None, 3, 6, 5, 9], "miles": [3, 1, 8, 4, 9, 6]}
COSTS = np.array([1, 2, 4, 5, 6, 10])
CHAIN = [fl.Impute(), fl.Standardize(), fl.PCA(1), fl.Ridge(1)]
EFFECTS = {-1: "flatters", 0: "changes nothing", 1: "hurts"}


def printed(expected):
    """Right to three digits, and zero only if it is."""
    return pytest.approx(np.ravel(expected).astype(float).tolist(), rel=5.1e-3, abs=1e-300)


def drawn(expected):
    return pytest.approx(np.ravel(expected).astype(float).tolist(), rel=1e-6, abs=1e-4)


def settings_of(scene):
    options = [[(c.name, value) for value in c.options.values()] for c in scene.controls]
    return [scene.changed(**dict(chosen)) if chosen else scene for chosen in product(*options)]


def positions(scene, count=9):
    """The point, in fractions, and the panels: at the start, at both ends and in between."""
    last = int(np.prod([len(axis.values) for axis in scene.axes])) - 1
    for index in {scene.start_index, *np.linspace(0, last, count).astype(int)}:
        point = [
            Fraction(str(v if v.is_Rational else float(v))) for v in point_at(scene.axes, index)
        ]
        yield point, [Seen(panel, index) for panel in scene.drawn]


def everywhere(stage, count=9):
    for scene in settings_of(stage.scene):
        assert_inside(scene)
        for point, panels in positions(scene, count):
            yield scene, point, panels


def mean(values):
    return sum(map(Fraction, values)) / len(values)


def variance(values, ddof=0):
    return sum((value - mean(values)) ** 2 for value in values) / (len(values) - ddof)


def test_imputation():
    for scene, (t,), panels in everywhere(explore.imputation()):
        average = mean if scene.strategy == "mean" else np.median
        fills = [(3, 3), (average([2, 4, t]),) * 2, (3, t)]
        for panel, expected in zip(panels, fills, strict=True):
            assert panel["training gaps get"] + panel["held-out gaps get"] == printed(expected)
            gaps = panel.find("circle", panel.role) + panel.find("diamond", panel.role)
            assert panel.values(gaps, "x") == drawn(expected)


def test_scaling():
    for scene, (t,), panels in everywhere(explore.scaling()):
        for panel, seen in zip(panels, ([2, 4, 6], [2, 4, 6, t]), strict=False):
            origin, unit = mean(seen), variance(seen, scene.method == "sample") ** 0.5
            if scene.method == "minmax":
                origin, unit = min(seen), max(seen) - min(seen)
            z = [(x - origin) / unit for x in (2, 4, 6, t)]
            assert panel["training →"] + panel["held out →"] == printed(z)
            dots = [*panel.find("circle", "ink")[1::2], panel.find("diamond", "valid")[0]]
            assert panel.values(dots, "x", axis=1) == drawn(z)


def ridge_by_hand(x, y, t, seen, penalty, intercept):
    centre = mean(x if intercept == "fit" else seen)
    products = sum((a - centre) * (b - mean(y)) for a, b in zip(x, y, strict=True))
    slope = products / (sum((a - centre) ** 2 for a in x) + penalty * variance(seen))
    return mean(y) + slope * (t - centre)


def check_ridge(scene, t, panels, x=(0, 2), y=(0, 2), truth=10):
    errors = []
    for panel, seen in zip(panels, (x, (*x, t)), strict=False):
        prediction = ridge_by_hand(x, y, t, seen, scene.penalty, scene.intercept)
        errors.append((truth - prediction) ** 2)
        assert panel["prediction"] + panel["squared error"] == printed([prediction, errors[-1]])
        assert panel.title.endswith("hand formula" if scene.intercept == "mean" else ", ridge")
    assert panels[-1].says["here the leak"] == EFFECTS[np.sign(errors[1] - errors[0])]
    assert panels[-1]["leaked − fold-local"] == printed(errors[1] - errors[0])
    return errors


def test_ridge():
    for scene, (t,), panels in everywhere(explore.ridge(), 4):
        errors = check_ridge(scene, t, panels)
        squares = panels[-1].find("square", "local") + panels[-1].find("square", "leaked")
        assert panels[-1].values(squares, "y") == drawn(errors)


@pytest.mark.parametrize("far", [3 * 10**6, -(10**9)])
@pytest.mark.parametrize("unit", [1, Fraction(1, 10**6)])
def test_a_far_value_on_the_lattice_swallows_no_readout(far, unit):
    rows = (0, 2 * unit)
    scene = explore.ridge(fl.Fold(rows, [10 * unit], rows, [10 * unit]), at=far * unit).scene
    for t in (10 * unit, far * unit):
        index = scene.axes[0].values.index(sp.Rational(t))
        check_ridge(scene, t, [Seen(panel, index) for panel in scene.drawn], rows, rows, 10 * unit)


def test_one_picture_reaches_both_of_lesson_threes_errors():
    scene = explore.ridge(intercept="fit", at=-2).scene
    errors = [
        Seen(scene.drawn[1], scene.axes[0].values.index(t))["squared error"] for t in (-2, 10)
    ]
    assert np.ravel(errors) == printed([(72 / 7) ** 2, (252 / 31) ** 2])
    assert scene.questions["error"].answer == "Smaller"


@pytest.mark.parametrize(
    ("losses", "held_out"),
    [
        ([1, 3, 4, 8], 12),
        ([100, 2e6, 500, 700], 605),
        ([1, 2e9, 5, 7], 6.5),
        ([1, 3, 0.1, 0.2], 0.15),
    ],
)
def test_group_rate(losses, held_out):
    stage = explore.group_rate(fl.Fold([1, 1, 2, 2], [2], losses, [held_out]))
    own = [Fraction(str(loss)) for loss in losses[2:]]
    for _, (t,), panels in everywhere(stage):
        assert t >= 0
        for panel, rate in zip(panels, (mean(own), mean([*own, t])), strict=True):
            assert panel["rate for the held-out row"] == printed(rate)
            assert panel["squared error"] == printed((t - rate) ** 2)
            assert panel.values(panel.find("line", panel.role)[1:], "y", "y1") == drawn(rate)
    error = float((Fraction(str(held_out)) - mean(own)) ** 2)
    assert f"<mn>{error:.12f}</mn>" in filled_in(stage.scene, stage.scene.start_index)


def test_neighbours():
    train = np.array([[0, 0], [2, 2]])
    for _, point, panels in everywhere(explore.neighbours(), 30):
        for panel, seen in zip(panels, (train, np.array([*train, point])), strict=True):
            to_a, to_b = (((train - point) ** 2) / [*map(variance, seen.T.tolist())]).sum(axis=1)
            assert [panel[f"squared distance to {k}"][0] for k in "AB"] == printed([to_a, to_b])
            nearest = ["a tie", "B", "A"][np.sign(to_a - to_b)]
            assert panel.says["nearest"] == nearest
            ends = panel.values(panel.find("line", "valid"), "x", "x1")
            assert ends == drawn({"A": [0], "B": [2], "a tie": [0, 2]}[nearest])


def test_pca():
    for _, point, panels in everywhere(explore.pca(), 12):
        rows = np.array([[-1, 0], [1, 0], point], float)
        for panel, seen in zip(panels, (rows[:2], rows), strict=True):
            fit = PCA(1).fit(seen)
            sign = np.sign(np.dot(panel["loadings"], fit.components_[0]))
            assert panel["loadings"] == printed(sign * fit.components_.round(12))
            assert panel["held-out score"] == printed(sign * fit.transform(rows[2:]).round(12))
            assert panel["share of variance"] == printed(fit.explained_variance_ratio_)
            (line,) = (m for m in panel.find("line", panel.role) if m["stroke-width"] == 3)
            along = np.array([line["x2"] - line["x1"], line["y1"] - line["y2"]])
            assert panel["loadings"] == pytest.approx(along / np.hypot(*along), abs=1e-3)


def test_blocks():
    for scene, point, panels in everywhere(explore.blocks()):
        rows = np.array([[-1, -2, -1], [0, 0, 0], [1, 2, 1], [*point, -1]], float)
        for panel, seen in zip(panels, (rows[:3], rows), strict=True):
            a, *b = seen.var(axis=0, ddof=1)
            weights = np.array([a, np.mean(b) if scene.rule == "average" else sum(b)]) ** -0.5
            assert panel["weight of A"] + panel["weight of B"] == printed(weights)
            _, first, second = panel.find("rect", panel.role)
            assert [first["width"] / second["width"]] == drawn(weights[0] / weights[1])


def test_loop():
    for scene, (t,), panels in everywhere(explore.loop(), 3):
        ages = np.array([1, 2, 4, 5, 7, 11], float)
        ages[scene.row] = t
        assert t >= 0
        for panel in panels:
            verdicts = [text for text in panel.texts if text.startswith(("moves", "still"))]
            bars = panel.values(panel.find("line", panel.role), "x", "x1")
            for k, (train, _) in enumerate(KFold(3).split(ages)):
                seen = ages[train] if panel.role == "local" else ages
                assert panel[f"fold {k + 1} held out"] == printed([seen.mean(), seen.std()])
                assert [bars[k]] == drawn(seen.mean())
                held_out = "still" if panel.role == "local" else "moves: a leak"
                assert verdicts[k] == ("moves" if scene.row in train else held_out)
    assert not any("−" in text for text in Seen(explore.loop().scene.drawn[0], 0).texts)


def test_best_predictor():
    x = np.array([[0, 1], [1, 0], [2, 2], [1, 5]])
    for _, (t,), panels in everywhere(explore.best_predictor(), 20):
        for panel, n in zip(panels, (3, 4), strict=True):
            r = np.corrcoef([0, 2, 4, float(t)][:n], x[:n].T)[0, 1:]
            labels = [text for text in panel.texts if text.startswith("r²")]
            assert [numbers(text)[0] for text in labels] == printed((r**2).round(20))
            assert ["r < 0" in text for text in labels] == (r < -1e-9).tolist()
            kept = (r**2).argmax()
            assert panel.says["kept"] == "x" + "₁₂"[kept]
            assert (panel.find("rect", panel.role)[0]["x"] > 180) == kept
            assert panel["squared error"] == printed((t - (2, 6)[kept]) ** 2)
            assert panel.values(panel.find("square", panel.role), "y") == drawn(panel["prediction"])


def test_gap_in_time():
    for _, (t,), panels in everywhere(explore.gap_in_time()):
        for panel, fill in zip(panels, (4, (4 + t) / 2), strict=True):
            assert panel["year 3 gets"] == printed(fill)
            assert panel.values(panel.find("circle", panel.role), "y") == drawn(fill)


def test_oversampling():
    for _, (t,), (local, leaked) in everywhere(explore.oversampling(), 121):
        to_claim, to_other = (
            min(abs(t - a) for a in s) for s in ([25, 60], [20, 30, 40, 50, 55, 70])
        )
        assert local["distance to the nearest"] == printed(min(to_claim, to_other))
        assert local.says["prediction"].endswith("right") == (to_claim <= to_other)
        for panel in (local, leaked):
            (line,) = panel.find("line", panel.role)
            dots = panel.find("circle", "ink") + panel.find("circle", "leaked")
            ends = [dot for dot in dots if (dot["x"], dot["y"]) == (line["x2"], line["y2"])]
            assert panel.says["prediction"].endswith("right") == bool(ends[0]["fill-opacity"])


def chain_errors(folds, leaked, order=(0, 1, 2)):
    """scikit-learn's error on each fold of the six cars."""
    x = pd.DataFrame(CARS).to_numpy()
    steps = make_pipeline(*([SimpleImputer(), StandardScaler(), PCA(1)][k] for k in order))
    z, errors = steps.fit_transform(x), []
    for valid in folds:
        train = np.setdiff1d(range(6), valid)
        z = z if leaked else steps.fit(x[train]).transform(x)
        slope = np.cov(z[train, 0], COSTS[train])[0, 1] * 3 / (z[train].var() * 4 + 1)
        predictions = COSTS[train].mean() + slope * (z[valid, 0] - z[train].mean())
        errors.append(np.mean((COSTS[valid] - predictions) ** 2))
    return errors


@pytest.mark.parametrize(
    ("name", "order"), [("scale → PCA", (0, 1, 2)), ("PCA → scale", (0, 2, 1))]
)
def test_who_saw_what(name, order):
    folds, scene = np.arange(6).reshape(3, 2), explore.who_saw_what(CARS, COSTS).scene
    errors = [chain_errors(folds, leaked, order) for leaked in (False, True)]
    for k in range(3):
        ((_, panels),) = positions(scene.changed(fold=k, order=f"impute → {name}"))
        for panel, expected, dots in zip(panels, errors, (16, 24), strict=True):
            assert panel["held-out fold's error"] == printed(expected[k])
            assert panel["mean over the folds"] == printed(np.mean(expected))
            assert len(panel.find("circle", panel.role)) == dots


def test_deals():
    stage, found = explore.deals(CHAIN, CARS, COSTS), {}
    for _, (k,), (one, every) in everywhere(stage, 15):
        rows = {mark["x"]: mark["text"] for mark in one.marks if mark["text"].isdigit()}
        folds = np.reshape([int(rows[dot["x"]]) for dot in one.find("diamond", "valid")], (3, 2))
        local, leaked = (chain_errors(folds, leaked) for leaked in (False, True))
        for name, colour, errors in (("fold-local", "local", local), ("leaked", "leaked", leaked)):
            assert [float(m["text"]) for m in one.find("text", colour)[2:5]] == printed(errors)
            assert one[f"mean, {name}"] == printed(np.mean(errors))
            assert [every.values(every.find("circle", colour), "y")[int(k) - 1]] == drawn(
                np.mean(errors)
            )
        found[frozenset(map(frozenset, folds))] = EFFECTS[np.sign(sum(leaked) - sum(local))]
        assert every.says["here the leak"] == found[frozenset(map(frozenset, folds))]
    assert Counter(found.values()) == {"flatters": 7, "hurts": 8}
    assert every["of 15 deals, it"] == [7, 8]
    assert stage.scene.questions["again"].answer == "In some"


def test_rounding_in_a_perfect_fit_is_no_leak():
    line = [1, 2, 3, 4, 5, 7]
    stage = explore.deals([fl.Standardize(), fl.Ridge(0)], line, line)
    assert str(stage).endswith("flatters in 0, hurts in 0")


@pytest.mark.parametrize("sample", [None, 40])
def test_reshuffles(sample):
    cars = fl.datasets.auto().dropna()
    x, y = cars.horsepower.to_numpy(), cars.mpg.to_numpy()
    stage = explore.reshuffles(fl.Ridge(0), cars.horsepower, cars.mpg, sample=sample)

    def error(rows, count, turns=None):
        errors = []
        for valid in np.array_split(rows, count)[:turns]:
            train = np.setdiff1d(rows, valid)
            errors.append(
                np.mean((np.polyval(np.polyfit(x[train], y[train], 1), x[valid]) - y[valid]) ** 2)
            )
        return np.mean(errors)

    for scene, (k,), (_, panel) in everywhere(stage, 3):
        for (kind, orders), colour in zip(scene.orders.items(), ("local", "ink"), strict=False):
            rows = orders[int(k) - 1]
            expected = [error(rows, 2, 1), error(rows, 5), error(rows, len(rows))]
            assert panel[f"this {kind[:-1]} gives"] == printed(expected)
            assert panel.values(panel.find("circle", colour), "x") == drawn(expected)
            assert len({frozenset(order) for order in orders}) == (60 if kind == "samples" else 1)
    lanes = pd.DataFrame(dots := panel.find("ellipse", "line")).assign(x=panel.values(dots, "x"))
    sds = [panel[label][0] for label in panel.says if "sd over" in label]
    assert sds == printed(lanes.groupby("y").x.std().fillna(0))
    if sample:  # a new sample moves every estimate more, and leave-one-out no more than 5-fold
        assert np.all(np.array(sds[1::2]) > sds[::2]) and sds[1] > sds[3] > sds[5]
    else:
        assert expected[-1] == pytest.approx(24.2315, abs=5e-5)  # ISL's lab 5


def fold_fits(model, x=X, y=Y, count=5):
    """For each fold: the coefficients, and the error."""
    for train, valid in KFold(count).split(x):
        z = (x - x[train].mean(axis=0)) / x[train].std(axis=0)
        model.fit(z[train], y[train])
        yield model.coef_, np.mean((model.predict(z[valid]) - y[valid]) ** 2)


def test_ridge_penalty():
    found = {}
    for _, (penalty,), (curves, bars) in everywhere(explore.ridge_penalty(), 41):
        found[penalty] = curves["cross-validated error"][0]
        dots = [curves.find("circle", colour)[0] for colour in ("muted", "local")]
        assert curves["training error"] + [found[penalty]] == printed(curves.values(dots, "y"))
        if penalty in (1, 12, 15, 1000):
            errors = [error for _, error in fold_fits(Ridge(float(penalty)))]
            assert [found[penalty]] == printed(np.mean(errors))
            beta = Ridge(float(penalty)).fit(StandardScaler().fit_transform(X), Y).coef_
            assert bars["their sum of squares, Σβ²"] == printed(beta @ beta)
    least = [penalty for penalty, error in found.items() if error == min(found.values())]
    assert least == curves["least error picks"] == [15]


def test_lasso_penalty():
    for _, (penalty,), (grid, curves) in everywhere(explore.lasso_penalty(), 4):
        betas, errors = zip(*fold_fits(Lasso(float(penalty) / 64, tol=1e-10)), strict=True)
        filled = np.reshape(
            [box["fill-opacity"] > 0.5 for box in grid.find("rect", "local")], (5, 15)
        )
        assert (filled == (np.array(betas) != 0)).all()
        assert grid["kept by every fit"] == [filled.all(axis=0).sum()]
        assert grid["kept by at least one"] == [filled.any(axis=0).sum()]
        assert curves["cross-validated error"] == printed(np.mean(errors))


def test_nested():
    penalties = [3, 10, 30]
    for _, (k,), (loops, search) in everywhere(explore.nested(penalties=penalties), 5):
        train, _ = list(KFold(5).split(X))[int(k) - 1]
        inner = [
            np.mean([e for _, e in fold_fits(Ridge(p), X[train], Y[train], 3)]) for p in penalties
        ]
        best = penalties[np.argmin(inner)]
        assert search["λ chosen without it"] == [best]
        assert search.values(search.find("circle", "local"), "y") == drawn(min(inner))
        assert f"3. Refit the winner, λ = {best}, and score it." in loops.texts
        assert loops["this outer fold's error"] == printed(
            list(fold_fits(Ridge(best)))[int(k) - 1][1]
        )
        assert loops["their mean: the nested estimate"] == printed(np.mean(loops["all five"]))


def test_winner():
    for scene, (m,), (chosen, later) in everywhere(explore.winner(), 14):
        scores, new = (p.values(p.find("line", "muted"), "y", "y1") for p in (chosen, later))
        assert chosen["candidates"] == [len(scores)] == [m]
        assert chosen["winner's score"] == printed(np.round(min(scores), 9))
        assert later["winner's test error"] == printed(new[np.argmin(scores)])
        n, wrong = scene.n, round(min(scores) * scene.n / 100)
        at_least = np.cumsum([comb(n, k) / 2**n for k in range(n, -1, -1)])[::-1] ** int(m)
        assert chosen["on average, with this many"] == printed(100 * at_least[1:].mean())
        assert at_least[wrong] > 0.1 and at_least[wrong + 1] < 0.9  # no winner is a fluke
        question = scene.changed(candidates=int(m)).questions["new"].question
        assert numbers(question)[:3] == [m, n, *chosen["winner's score"]]


def test_pure_noise():
    for _, (count,), panels in everywhere(explore.pure_noise(), 10):
        for panel in panels:
            assert panel["predictors"] == [count]
            (height,) = panel.values(panel.find("circle", panel.role)[:1], "y")
            assert abs(panel["cross-validated error"][0] - height) <= 0.5 + 1e-9


def ridge_errors(x, y, penalty, leaked):
    """The 5-fold error of each of many data sets."""
    errors = []
    for train, valid in KFold(5).split(y.T):
        z = (x - x[:, train].mean(1, keepdims=True)) / (x if leaked else x[:, train]).std(
            1, keepdims=True
        )
        v = (y - y[:, train].mean(1, keepdims=True))[..., None]
        gram = z[:, train].mT @ z[:, train] + penalty * np.eye(x.shape[-1])
        beta = np.linalg.solve(gram, z[:, train].mT @ v[:, train])
        errors.append(((z[:, valid] @ beta - v[:, valid]) ** 2).mean(axis=(1, 2)))
    return np.mean(errors, axis=0)


def test_leak_sign():
    for scene, (penalty,), (honest, leak) in everywhere(explore.leak_sign(), 2):
        data = fl.simulations.linear(500, 20, 5, noise=scene.noise)
        local, leaked = (ridge_errors(*data, float(penalty), side).mean() for side in (False, True))
        assert honest["error"] + leak["change"] == printed([local, 100 * (leaked / local - 1)])
        assert leak["change"] == printed(leak.values(leak.find("diamond", "valid"), "y"))


@pytest.mark.parametrize("setting", [(20, 5, 10), (10, 1, 0.1)])
def test_leak_size(setting):
    scene, data = explore.leak_size(*setting).scene, fl.simulations.linear(2000, *setting[:2])
    ((_, (honest, leak)),) = positions(scene)
    local, leaked = (ridge_errors(*data, setting[2], side) for side in (False, True))
    assert honest["mean"] + leak["mean"] == printed([local.mean(), (leaked - local).mean()])
    assert leak["leak flatters in"] == printed(100 * (leaked < local).mean())
    share = abs(leaked.mean() / local.mean() - 1)
    assert numbers(scene.questions["size"].why)[0] == pytest.approx(100 * share, abs=0.05)


def test_moving_split():
    stage = explore.moving_split(fl.measure_leak(CHAIN, CARS, COSTS, cv=3))
    ends = [np.mean(chain_errors(np.arange(6).reshape(3, 2), leaked)) for leaked in (False, True)]
    for _, (k,), (procedure, results) in everywhere(stage):
        assert procedure.texts.count("fitted on all observations") == k
        bars = results.find("rect", "local") + results.find("rect", "leaked")
        assert [bar["fill-opacity"] > 0.5 for bar in bars].index(True) == k
        errors = np.array([bar["width"] for bar in bars]) * ends[0] / bars[0]["width"]
        assert errors[[0, -1]] == drawn(ends)
        assert procedure["cross-validated error"] == printed(errors[int(k)])
        assert results["change from fold-local"] == printed(errors[int(k)] - errors[0])


def test_a_leak_that_changes_nothing_is_given_no_sign_and_no_blame():
    stage = explore.moving_split(fl.measure_leak([fl.Standardize(), fl.Ridge(0)], X, Y))
    assert {results.says["change from fold-local"] for *_, (_, results) in everywhere(stage)} == {
        "0"
    }
    assert stage.scene.questions["step"].answer == "None of them"


def test_held_out_predictions():
    procedures = {"line": [fl.Ridge(0)], "best": [fl.BestPredictors(2), fl.Ridge(0)]}
    ((scene, _, panels),) = everywhere(explore.held_out_predictions(procedures, X, Y))
    for panel in panels:
        dots = np.reshape(panel.find("ellipse", panel.role), (2, -1))
        for k, name in enumerate(procedures):
            error = np.mean((panel.values(dots[k], "y") - Y) ** 2)
            assert panel[f"error of {name}"] == printed(error)
            assert panel.says[f"error of {name}"] in scene.questions["halved"].why


def test_policies_by_year():
    fund = fl.datasets.property_fund()
    by_policy = GroupKFold(4, shuffle=True, random_state=0).split(fund, groups=fund.policy)
    splits = {"By policyholder": list(by_policy), "By year": fl.forward_in_time(fund.year)}
    shown = set()
    for scene, _, panels in everywhere(explore.policies_by_year(splits, fund.policy, fund.year)):
        for panel, cv in zip(panels, splits.values(), strict=True):
            train, valid = (fund.iloc[rows] for rows in cv[scene.fold - 1])
            shares = valid.policy.isin(train.policy).mean(), (valid.year > train.year.max()).mean()
            assert [panel[label][0] for label in panel.says] == printed(100 * np.array(shares))
            policies = [int(text) for text in panel.texts if re.fullmatch(r"\d{6}", text)]
            assert len(panel.find("diamond", "valid")) - 1 == valid.policy.isin(policies).sum() > 0
            shown.add(tuple(policies))
    assert len(shown) == 1


@pytest.mark.parametrize(
    "errors", [(0.31, 0.29, 450), (0.2971, 0.2974, 0.3), (1e-9, 2e-9, 5), (0, 1, 2)]
)
def test_ranking(errors):
    table = {name: {"a": error, "b": 1} for name, error in zip("pqr", errors, strict=True)}
    ((_, _, (panel, _)),) = everywhere(explore.ranking(table))
    labels = [numbers(text)[0] for text in panel.texts if numbers(text)]
    assert labels == printed(errors)
    assert len(set(labels)) == 3
    assert panel.says["lowest error"] == "pqr"[np.argmin(errors)]


def test_either_of_two_tied_models_is_a_right_answer():
    table = {"p": {"a": 1, "b": 0.1 + 0.2}, "q": {"a": 2, "b": 0.3}, "r": {"a": 3, "b": 1}}
    stage = explore.ranking(table)
    second, others = stage.scene.questions.values()
    assert [second.reply(model).startswith("Right") for model in "pqr"] == [True, True, False]
    assert "“p” and “q” tie" in second.skipped
    assert others.answer == "Under all of them"
    assert str(stage).endswith("b: lowest error p and q")


def test_leak_chart():
    leaks = {"small": (0.322, 0.3221), "worse": (0.117, 0.2), "grave": (0.5, 0.04)}
    ((_, _, (panel,)),) = everywhere(explore.leak_chart({"All": leaks}))
    for (name, (sound, leaked)), bar in zip(
        leaks.items(), panel.find("rect", "leaked"), strict=True
    ):
        change = 100 * (leaked / sound - 1)
        assert panel[name] == pytest.approx([sound, leaked, change], rel=5e-3, abs=0.05)
        ends = panel.values([bar, {"x": bar["x"] + bar["width"]}], "x")
        assert ends == pytest.approx(sorted([0, change]), abs=0.5)


@pytest.mark.parametrize(
    "name", ["imputation", "scaling", "ridge", "loop", "winner", "oversampling"]
)
def test_a_reply_that_names_no_position_is_the_same_at_all_of_them(name):
    """Unless the question itself says what it is about."""
    replies = {}
    for scene in settings_of(getattr(explore, name)().scene):
        for index in (0, len(scene.axes[0].values) // 3):
            for question in scene.changed(point=point_at(scene.axes, index)).questions.values():
                if question.data(scene.drawn, index).get("about") == []:
                    replies.setdefault(question.question, set()).add(question.skipped)
    assert replies and all(len(found) == 1 for found in replies.values())


@pytest.mark.parametrize("name", ["neighbours", "pca", "blocks", "group_rate", "best_predictor"])
def test_a_reply_about_one_position_is_marked_as_such(name):
    assert "about" not in getattr(explore, name)().ask().outline["question"]
