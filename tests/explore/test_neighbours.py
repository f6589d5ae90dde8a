"""The explorer of nearest neighbours, against scikit-learn and the worked example."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from matplotlib.path import Path
from scene_checks import assert_inside
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

import fold_lab as fl
from fold_lab import explore


def test_the_worked_example():
    scene = explore.neighbours().scene
    working = scene.working(scene.start).text()
    assert all(f"= {value}" in working for value in ("100", "68", "56/3", "8/9", "75/14", "111/14"))
    assert scene.questions["nearest"].answer == "A"


@pytest.mark.parametrize(("point", "answer"), [([3, 3], "B"), ([2, 0], "They tie")])
def test_the_answer_follows_the_data(point, answer):
    train = [[0, 0], [2, 2]] if answer == "B" else [[0, 1], [4, 1]]
    assert explore.neighbours(fl.Fold(train, [point])).scene.questions["nearest"].answer == answer


@settings(max_examples=10)
@given(st.lists(st.integers(-9, 9), min_size=6, max_size=6), st.sampled_from([1, 1000]))
def test_distances_and_shading_agree_with_scikit_learn(values, unit):
    rows = np.reshape(values, (3, 2)) * [1, unit]
    assume((rows[0] != rows[1]).any())
    scene = explore.neighbours(fl.Fold(rows[:2], rows[2:])).scene
    assert_inside(scene)
    x, y = scene.scales
    for side, done in scene.runs.items():
        corners = np.stack(scene.side_of_b(done), axis=-1)
        for index in range(0, len(scene.valid), 797):
            point = scene.valid[index]
            scaler = StandardScaler().fit(rows[:2] if side == "train" else [*rows[:2], *point])
            search = NearestNeighbors(n_neighbors=2).fit(scaler.transform(rows[:2]))
            (distances,), (order,) = search.kneighbors(scaler.transform(point))
            assert scene.distances(done)[index][order] == pytest.approx(distances**2, abs=1e-6)
            if distances[1] > 1.001 * distances[0]:
                shaded = Path(corners[index] if corners.ndim == 3 else corners)
                assert shaded.contains_point((x(point[0, 0]), y(point[0, 1]))) == order[0]
                assert scene.nearest(done)[index] == order[0]


@pytest.mark.parametrize("train", [[[0, 0], [1, 2], [3, 3]], [[1, 2], [1, 2]]])
def test_it_needs_two_different_training_rows(train):
    with pytest.raises(ValueError, match="exactly two"):
        explore.neighbours(fl.Fold(train, [[5, 5]]))
