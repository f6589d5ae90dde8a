"""Seeded random numbers are no leak. The verdicts are model-labelled."""

import random

import numpy as np
import pytest
from numpy.random import default_rng

import fold_lab as fl

X = np.random.default_rng(0).normal(size=(60, 2))


def seeded(module):
    module.seed(0)
    return module


DRAWS = {
    "default_rng": lambda: np.random.default_rng(0).random,
    "imported": lambda: default_rng(0).random,
    "Generator": lambda: np.random.Generator(np.random.Philox(0)).random,
    "RandomState": lambda: np.random.RandomState(0).rand,
    "numpy's own": lambda: seeded(np.random).normal,
    "Python's": lambda: random.Random(0).random,
    "Python's own": lambda: seeded(random).random,
}


@pytest.mark.parametrize("name", DRAWS)
def test_draws_whose_number_depends_on_held_out_values_are_no_leak(name):
    def redrawn(a, b, new_generator=DRAWS[name]):
        draw = new_generator()
        for side in b, a:
            side[side > 1] = [draw() for _ in side[side > 1]]
        return a, b

    assert "how many random numbers" in fl.audit(redrawn, X[:40], X[40:]).reason
    assert fl.audit(lambda a, b: redrawn(a - b.mean(), b), X[:40], X[40:]).verdict == "leak"


def test_drawing_for_every_cell_settles_it():
    def redrawn(side, seed):
        return np.where(side > 1, np.random.default_rng(seed).random(side.shape), side)

    fl.assert_no_leak(lambda a, b: (redrawn(a, 0), redrawn(b, 1)), X[:40], X[40:])
