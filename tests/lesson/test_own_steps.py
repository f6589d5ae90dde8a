"""A step that a learner writes gives the right answer, however it treats its arrays."""

import numpy as np
import pytest
import sympy as sp

import fold_lab as fl
from fold_lab.summaries import as_row, mean, quantiles, variance

X = [10, 11, 13, 14, 17, 19]
Y = [2 * x for x in X]


class Own(fl.Step):
    def __init__(self, learn, transform, **flags):
        vars(self).update(learn=learn, transform=transform, **flags)

    def __repr__(self):
        return "Own()"


def subtract_in_place(x, fitted):
    x -= as_row(fitted.origin)
    return x


def sort_in_place(table):
    table.x.sort(axis=-2)
    table.x[...] = table.x[..., ::-1, :]
    table.y[...] *= 0
    return {"origin": table.x[..., 0, :]}


@pytest.mark.parametrize("learn", [lambda table: {"origin": table.x[..., 0, :]}, sort_in_place])
@pytest.mark.parametrize("fit_on", ["train", "all"])
@pytest.mark.parametrize("exact", [True, False])
def test_views_and_changes_in_place_spoil_nothing(learn, fit_on, exact):
    steps = [Own(learn, subtract_in_place), fl.Ridge(0)]
    errors = fl.cross_validate(steps, X, Y, cv=3, fit_on=fit_on, exact=exact).errors
    np.testing.assert_allclose(errors.astype(float), 0, atol=1e-20)


def test_a_step_that_knows_nothing_of_batches_sees_one_fold_at_a_time():
    step = Own(lambda table: {"origin": table.x.mean(axis=0)}, subtract_in_place)
    origins = [fitted.origin[0] for (fitted,) in fl.cross_validate(step, X, cv=3).fitted]
    assert origins == [15.75, 14.25, 12]


@pytest.mark.parametrize(
    "name", ["constant", "best", "unique", "chosen", "mean", "rows", "columns"]
)
@pytest.mark.parametrize("exact", [True, False])
def test_a_parameter_may_have_any_name(name, exact):
    step = Own(lambda table: {name: mean(table.x)}, lambda x, fit: x - as_row(getattr(fit, name)))
    done = fl.run(step, fl.Fold([2, 4], [9], exact=exact))
    assert done.valid.tolist() == [[6]]
    assert [name, "3"] in [line.split() for line in repr(done).splitlines()]


def test_a_parameter_may_be_any_value():
    learned = {"rule": "top", "flags": [True, False], "lookup": {"a": 1}, "half": 0.5, "none": None}
    done = fl.run(Own(lambda _: learned, lambda x, fit: x * fit.half), fl.Fold([2, 4], [9]))
    assert done.valid[0, 0] == sp.Rational(9, 2)
    assert all(text in repr(done) for text in ("top", "True, False", "{'a': 1}", "1/2", "None"))


def test_a_step_may_change_the_columns():
    step = Own(lambda _: {}, lambda x, _: np.concatenate([x, x**2], axis=-1))
    assert fl.run([step, fl.Ridge(0)], fl.Fold([1, 2, 3], [4], [1, 4, 9], [16])).error == 0


@pytest.mark.parametrize(
    ("step", "options", "message"),
    [
        (Own(lambda table: mean(table.x), None), {}, "in a dict"),
        (Own(lambda _: {}, lambda x, _: x[1:]), {}, "one row for each row"),
        (Own(lambda _: {}, lambda x, _: x.ravel()), {}, "one row for each row"),
        (Own(lambda _: {}, lambda x, _: x, is_model=True), {}, "one prediction for each row"),
        (Own(lambda _: {}, lambda x, _: x[:, 0] * np.nan, is_model=True), {}, "predicted NaN"),
        (Own(None, None, is_model=True), {"sample_weight": X}, "cannot take sample_weight"),
    ],
)
def test_a_slip_is_named(step, options, message):
    with pytest.raises(ValueError, match=message):
        fl.cross_validate(step, X, Y, cv=3, **options)


def test_a_function_that_needs_floats_points_to_them():
    with pytest.raises(TypeError, match="exact=False"):
        Own(lambda table: {"sd": np.sqrt(table.x[0])}, None).fit([2, 4])


@pytest.mark.parametrize("exact", [True, False])
def test_the_summaries_take_the_flat_response(exact):
    def learn(table):
        centre, (median,) = mean(table.y), quantiles(table.y, 0.5)
        return {"mean": centre, "variance": variance(table.y, centre, 1), "median": median}

    fitted = Own(learn, None).fit([0, 0, 0], [1, 2, 9], exact)
    assert fitted.parameters == {"mean": 4, "variance": 19, "median": 2}
