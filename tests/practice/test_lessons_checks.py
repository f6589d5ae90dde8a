"""The answers to the questions that only a lesson's check asks, found by doing what they say."""

import numpy as np
import pytest
import sympy as sp
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fold_lab as fl
from fold_lab.practice import CHECKS


def test_the_checks_have_the_courses_answers():
    fill, score = CHECKS["imputation"][0], CHECKS["pca"][0]
    assert fill.answer == 3 and "the validation 9 leaked in" in fill.mark("5").feedback
    assert [p.answer for p in CHECKS["scaling"][:3]] == [5, 10 / sp.sqrt(56), 2]
    assert score.answer == sp.Rational(8, 3) and "loadings of PC1: (0, 1)" in score.solution
    assert f"0, {32 / 9:.5f}]" in score.solution
    assert CHECKS["multi_omics"][0].answer == sp.Rational(1, 2)


def test_a_choice_that_a_slip_leads_to_names_the_slip():
    question = CHECKS["pca"][0]
    (letter,) = (letter for letter, text in question.lettered.items() if text == "4.00")
    assert "uses the training centre" in question.mark(letter).feedback


def test_the_penalty_that_a_leaked_scaler_amounts_to():
    x, y = np.array([[0], [6], [12]]), [1, 5]
    leaked, local = (StandardScaler().fit(seen).transform(x) for seen in (x, x[:2]))
    expected = Ridge(3).fit(leaked[:2], y).predict(leaked)
    penalty = float(CHECKS["ridge"][1].answer)
    assert Ridge(penalty).fit(local[:2], y).predict(local) == pytest.approx(expected)


def test_the_leaked_rate_of_nine_losses():
    losses = np.arange(1, 10)
    held_out = losses.mean() + 10
    question = CHECKS["when_labels_leak"][0]
    assert float(question.answer) == (held_out - np.mean([*losses, held_out])) ** 2
    assert "shrinks twice" in question.mark("90").feedback


def test_the_leverage_shortcut_is_leave_one_out():
    x, y, scoring = [[1], [2], [3], [4]], [3, 2, 7, 8], "neg_mean_squared_error"
    errors = -cross_val_score(LinearRegression(), x, y, cv=LeaveOneOut(), scoring=scoring)
    assert float(CHECKS["choosing_by_cross_validation"][1].answer) == pytest.approx(errors.mean())


def test_new_customers_get_the_model_that_wins_on_unseen_policyholders():
    assert CHECKS["time_and_policyholders"][0].answer == "Model Q, with an error of about 40"


def test_the_ranking_of_three_leaks():
    (X,), (y,) = fl.simulations.linear(1, 5000, 5)
    scaling = fl.measure_leak([fl.Standardize(), fl.Ridge(10)], X, y)
    territory, folds = np.arange(5000) % 250, KFold(5, shuffle=True, random_state=0)

    def rates(seen):
        return np.bincount(territory[seen], y[seen]) / np.bincount(territory[seen])

    misses = [
        np.mean((y[valid] - rates(seen)[territory[valid]]) ** 2)
        for train, valid in folds.split(y)
        for seen in (train, slice(None))
    ]
    pairs = {
        "I": fl.simulations.selection_on_noise(sets=3),
        "II": (scaling.local.error, scaling.leaked.error),
        "III": np.reshape(misses, (5, 2)).mean(axis=0),
    }
    falls = {name: 1 - leaked / local for name, (local, leaked) in pairs.items()}
    assert CHECKS["how_big_is_it"][0].answer == " < ".join(sorted(falls, key=falls.get))
    assert list(falls.values()) == pytest.approx([0.93, 0, 0.1], abs=0.04)


@pytest.mark.parametrize("number", [0, 1])
def test_the_guilty_line_is_the_first_to_let_held_out_cars_move_anything_else(number):
    cars, question = fl.datasets.auto(), CHECKS["bug_hunt"][number]
    X, held_out = cars[["horsepower", "weight", "acceleration"]], cars.index % 4 == 3
    changed = X.astype(float)
    changed.loc[held_out, ["horsepower", "weight"]] *= 50
    tools = {"np": np, "KFold": KFold, "Ridge": Ridge, "StandardScaler": StandardScaler}
    tools |= {"make_pipeline": make_pipeline, "cross_val_score": cross_val_score}
    runs = [tools | {"X": x.copy(), "y": cars.mpg, "held_out": held_out} for x in (X, changed)]
    moved = []
    for line in question.draft.prompt[1].lines:
        for names in runs:
            exec(line, names)
        one, other = (names["X"][~held_out].astype(float) for names in runs)
        chosen = [list(names.get("best", [])) for names in runs]
        moved.append(not one.equals(other) or chosen[0] != chosen[1])
    assert question.answer == f"Line {moved.index(True) + 1}"
