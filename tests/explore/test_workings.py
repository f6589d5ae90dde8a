"""The working: exact where the point rests, and the same in decimals as it moves."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy as sp
from scene_checks import Seen, chosen, filled_in, numbers, readout, results
from sklearn.feature_selection import SelectKBest, r_regression
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fold_lab as fl
from fold_lab import explore, simulations
from fold_lab._engine.numbers.budget import TooHard
from fold_lab._engine.working.sheet import as_text
from fold_lab.explore.lattice import point_at
from fold_lab.explore.packing import view_of

X, Y = simulations.three_matter()


def cells_of(scene, point=()):
    return [[as_text(cell) for cell in row.cells] for row in scene.working(point).rows]


@pytest.mark.parametrize(
    "name",
    [
        "imputation",
        "scaling",
        "neighbours",
        "ridge",
        "pca",
        "blocks",
        "loop",
        "group_rate",
        "best_predictor",
        "gap_in_time",
        "oversampling",
        "winner",
        "ridge_penalty",
    ],
)
def test_the_following_working_agrees_with_the_exact_one(name):
    scene, compared = getattr(explore, name)().scene, 0
    for index in (1, len(scene.cases) - 2):
        exact = scene.working(point_at(scene.axes, index)).html()
        for a, b in zip(results(filled_in(scene, index)), results(exact), strict=True):
            if a and b:
                assert float(a[1]) == pytest.approx(float(b[1]), rel=1e-5, abs=1e-9)
                compared += 1
    assert compared >= 2


def test_only_the_worked_example_is_written_over_203():
    def working(scene):
        return scene.working(scene.point or scene.start).text()

    assert "1764/203" in working(explore.ridge(fl.examples.ridge()).scene)
    assert "203" not in working(chosen(explore.ridge(), "5", "held at ȳ", typed=("5",)))
    assert "203" not in working(chosen(explore.ridge(), "1", "held at ȳ", typed=("7",)))


def test_a_fold_too_hard_for_exact_working_is_worked_in_floats(monkeypatch):
    def floats_only(steps, fold, *side):
        if fold.exact:
            raise TooHard("The expressions grow too large.")
        return fl.run(steps, fold, *side)

    monkeypatch.setattr("fold_lab.explore.scene.run", floats_only)
    view = view_of(explore.scaling().scene)
    assert "3.67423" in view["exact"][view["index"]]


def test_a_tie_has_a_working_of_its_own():
    scene = explore.pca().scene
    tie = scene.changed(point=(sp.S.Zero, sp.sqrt(3))).start_index
    assert "not unique" in filled_in(scene, tie)
    assert "not unique" not in filled_in(scene, tie + 1)


def test_the_scaled_training_values_are_decimals():
    scene = explore.scaling().scene
    written = [row[:2] for row in cells_of(scene, scene.start)]
    assert ["≈ −1.22474, 0, 1.22474", "≈ −1.18322, −0.507093, 0.169031"] in written


def test_the_neighbours_distances():
    scene = explore.neighbours().scene
    working = scene.working(scene.start).text()
    assert all(f"= {value}" in working for value in ("100", "68", "56/3", "8/9", "75/14", "111/14"))
    assert scene.questions["nearest"].answer == "A"


@pytest.mark.parametrize(("n", "m"), [(1, 1), (2, 2), (4, 2), (3, 3), (2, 5)])
def test_the_expected_best_score_by_listing_every_toss(n, m):
    tosses = np.array([*product((0, 1), repeat=n * m)]).reshape(-1, m, n)
    expected = Fraction(int(tosses.sum(axis=2).min(axis=1).sum()), n * len(tosses))
    assert cells_of(explore.winner(n, m).scene, (sp.Integer(m),))[-1][1].split()[0] == str(expected)


def test_the_standard_error_is_that_of_scikit_learns_folds():
    model = make_pipeline(StandardScaler(), Ridge(15))
    errors = -cross_val_score(model, X, Y, scoring="neg_mean_squared_error")
    mean, sd, scene = errors.mean(), errors.std(ddof=1), explore.ridge_penalty().scene
    written = [numbers(cell)[-1] for (cell,) in cells_of(scene, (sp.Integer(15),))]
    assert written == pytest.approx([*errors, mean, sd, sd / 5**0.5, mean + sd / 5**0.5], rel=1e-5)
    assert readout(scene, 0, "one-SE rule picks") == "λ = 60"


@pytest.mark.parametrize("count", [200, 5000])
def test_the_noise_working_and_strips_count_scikit_learns_mistakes(count):
    (x,), (y,) = simulations.pure_noise(1)
    steps = [SelectKBest(r_regression, k=100), KNeighborsClassifier(1)]
    fold = fl.Fold(x[10:, :count], x[:10, :count], y[10:], y[:10], exact=False)
    scene = explore.pure_noise().scene
    drawn, overall = cells_of(scene, (count,))
    for k, side in enumerate(("train", "all")):
        wrong = (fl.run(steps, fold, side).predictions != y[:10]).sum()
        panel = Seen(scene.drawn[k], scene.axes[0].values.index(count))
        line, dots = panel.find("line", "ink")[0]["x1"], panel.find("diamond", "valid")
        assert sum((dot["x"] > line) != dot["fill-opacity"] for dot in dots) == wrong
        assert drawn[k].split() == [f"{wrong}/10", "=", f"{10 * wrong}%"]
        assert [round(100 * Fraction(overall[k].split()[0]))] == panel["cross-validated error"]
    assert len(view_of(scene)["exact"]) == len(scene.axes[0].values)


def test_the_oversampling_working_finds_the_drivers_own_copy():
    scene = explore.oversampling().scene
    assert cells_of(scene, scene.start) == [
        ["3 each of 25, 60", "3 each of 25, 60, and 2 copies of 43"],
        ["40 (no claim)", "43 (its own copy)"],
        ["|43 − 40| = 3", "|43 − 43| = 0"],
        ["no claim", "claim"],
    ]
    assert view_of(scene)["following"]


def test_the_policies_working_counts_the_held_out_rows():
    policy, year = [*"aabbc"], [1, 2, 1, 2, 2]
    splits = {"By year": fl.forward_in_time(year), "Rows": [([1, 2], [0, 3, 4])]}
    written = cells_of(explore.policies_by_year(splits, policy, year).scene)
    assert [[cell.split()[0] for cell in row] for row in written] == [
        ["2/3", "3/3"],
        ["2/3", "0/3"],
    ]


def test_the_workings_of_errors_average_scikit_learns_folds():
    errors = -cross_val_score(LinearRegression(), X, Y, scoring="neg_mean_squared_error")
    expected = pytest.approx([*errors, 5, errors.mean()], rel=5e-3)
    both = {"line": fl.Ridge(0), "ridge": fl.Ridge(9)}
    assert numbers(cells_of(explore.held_out_predictions(both, X, Y).scene)[0][0]) == expected
    table = {
        name: {cv: fl.cross_validate(both[name], X, Y, int(cv)) for cv in "45"} for name in both
    }
    assert numbers(cells_of(explore.ranking(table).scene)[-2][0]) == expected
    assert explore.ranking({"a": {"x": 1, "y": 2}, "b": {"x": 2, "y": 1}}).scene.working(()) is None


def test_while_dragging_r_squared_is_one_short_fraction():
    assert filled_in(explore.best_predictor().scene, 31).count("<mfrac>") == 5
