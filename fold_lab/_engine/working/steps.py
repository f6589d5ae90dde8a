"""Each step's working: its formula with the numbers put in, and the result that it computed."""

from collections.abc import Callable, Iterator
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from ...steps.base import Fitted, Step
from ...steps.blocks import BlockWeights
from ...steps.group_mean import GroupMean
from ...steps.impute import Impute
from ...steps.log import Log
from ...steps.pca import PCA
from ...steps.ridge import Ridge
from ...steps.scale import MinMax, Standardize
from ...steps.select import BestPredictors
from ...steps.winsorize import Winsorize
from ...summaries import mean
from ...tuning import Tune
from ..fitting.odd_columns import ConstantRule
from ..inputs.intake import numeric_response
from ..inputs.options import position_of
from ..inputs.table import Table
from ..numbers.arithmetic import Array, exact_number, gaps, tidy, to_float
from .lines import Line, abridged, call, equation, first_few, listed, matrix, total, vector
from .maths import Math, counted, decimal, name, number

MAX_COLUMNS = 4
MAX_NUMERATOR = 33  # characters; a fraction cannot wrap, so a longer one has its subtractions done
Lines = Iterator[tuple[str, Line]]


class Account(NamedTuple):
    """How to tell of a step: its title, what it learned, and its formula for one value."""

    title: str
    learned: Callable[[Fitted, Table], Lines]
    formula: Callable[[Fitted, Array, int], Math] | None = None


@singledispatch
def account(step: Step) -> Account:
    """A step with no account of its own lists its parameters."""
    return Account(repr(step), lambda fitted, _: parameter_lines(fitted))


def parameter_lines(fitted: Fitted) -> Lines:
    """A few parameters of our own steps are told in words. All others are shown as they are."""
    step = fitted.step
    for label, value in fitted.parameters.items():
        if isinstance(value, list):  # such as one for each data set of a batch
            yield label, [first_few(value)]
        elif isinstance(step, ConstantRule) and label == "constant":
            if value.any():
                names = [repr(fitted.columns[j]) for j in np.unique(value.nonzero()[-1]).tolist()]
                yield "constant columns", [first_few(names)]
        elif isinstance(step, PCA) and label == "unique":
            if not value.all():
                yield "note", ["variances tie, so the directions are not unique"]
        elif isinstance(step, Tune) and label == "chosen":
            yield label, [", then ".join(map(repr, value))]
        elif not (isinstance(step, Tune) and label == "best"):
            yield label.replace("_", " ").strip(), _parameter(value)


def _parameter(value: Any) -> Line:
    if not isinstance(value, np.ndarray | np.generic | sp.Expr):
        return [repr(value)]
    values = np.atleast_1d(value)
    if values.dtype.kind not in "iufO" or not values.size:
        return [first_few(values.ravel().tolist())]
    return equation(listed(abridged(values.reshape(-1, values.shape[-1]), vector)))


def columns_of(fitted: Fitted) -> Iterator[tuple[int, str]]:
    """The first few columns, each with the words that tell it from the others."""
    for j, column in enumerate(fitted.columns[:MAX_COLUMNS]):
        label = f"column {column}" if isinstance(column, int) else column
        yield j, "" if len(fitted.columns) == 1 else f" of {label}"


def mean_formula(values: Array) -> Math:
    return total(abridged(values)) / number(len(values))


def variance_formula(values: Array, centre: Any, ddof: int) -> Math:
    squares = total(abridged(values, lambda x: (number(x) - number(centre)).squared()))
    if len(squares.text) > MAX_NUMERATOR:
        squares = total(abridged(values, lambda x: number(tidy(x - centre)).squared()))
    return squares / (number(len(values)) - number(1) if ddof else number(len(values)))


def observed(table: Table, j: int) -> Array:
    return table.x[~gaps(table.x[:, j]), j]


def constant_note(fitted: Fitted, j: int, of: str) -> Lines:
    if fitted.constant[j]:
        dropped = isinstance(fitted.step, ConstantRule) and fitted.step.constant == "drop"
        yield f"spread{of}", ["constant, so it is " + ("dropped" if dropped else "only centred")]


@account.register
def imputing(step: Impute) -> Account:
    def learned(fitted: Fitted, seen: Table) -> Lines:
        for j, of in columns_of(fitted):
            values = observed(seen, j)
            median = step.strategy == "median"
            formula = call("median", *abridged(values)) if median else mean_formula(values)
            yield f"fill{of}", equation(formula, fitted.fill[j])

    return Account(f"Impute the {step.strategy}", learned)


@account.register
def standardising(step: Standardize) -> Account:
    def learned(fitted: Fitted, seen: Table) -> Lines:
        for j, of in columns_of(fitted):
            values, centre = seen.x[:, j], fitted.mean[j]
            variance = fitted.variance[j]
            yield f"mean{of}", equation(mean_formula(values), centre)
            yield f"variance{of}", equation(variance_formula(values, centre, step.ddof), variance)
            sd = [0] if fitted.constant[j] else [number(variance).root(), fitted.scale[j]]
            yield f"sd{of}", equation(*sd)
            yield from constant_note(fitted, j, of)

    def formula(fitted: Fitted, row: Array, j: int) -> Math:
        return (number(row[j]) - number(fitted.mean[j])) / number(fitted.scale[j])

    return Account(f"Standardise ({('population', 'sample')[int(step.ddof)]} sd)", learned, formula)


@account.register
def min_max_scaling(step: MinMax) -> Account:
    def learned(fitted: Fitted, seen: Table) -> Lines:
        for j, of in columns_of(fitted):
            yield f"min{of}", equation(call("min", *abridged(seen.x[:, j])), fitted.min[j])
            yield f"max{of}", equation(call("max", *abridged(seen.x[:, j])), fitted.max[j])
            yield from constant_note(fitted, j, of)

    def formula(fitted: Fitted, row: Array, j: int) -> Math:
        least = number(fitted.min[j])
        spread = number(1) if fitted.constant[j] else number(fitted.max[j]) - least
        return (number(row[j]) - least) / spread

    return Account("Min-max scale", learned, formula)


@account.register
def winsorising(step: Winsorize) -> Account:
    def learned(fitted: Fitted, seen: Table) -> Lines:
        for j, of in columns_of(fitted):
            for share, cap in ((step.lower, fitted.low[j]), (step.upper, fitted.high[j])):
                formula = call("quantile", *abridged(observed(seen, j)))
                yield f"{float(share):g} quantile{of}", equation(formula, cap)

    return Account("Winsorise", learned)


@account.register
def taking_logs(step: Log) -> Account:
    def learned(fitted: Fitted, seen: Table) -> Lines:
        for j, of in columns_of(fitted):
            count = fitted.pseudocount[j]
            half = [] if step.is_fixed else [number(tidy(2 * count)) / number(2)]
            yield f"pseudocount{of}", equation(*half, count)

    def formula(fitted: Fitted, row: Array, j: int) -> Math:
        count = fitted.pseudocount[j]
        lifted = number(row[j]) + number(count) if count != 0 else number(row[j])
        return call("log", lifted, base=number(step.base)) if step.base else call("ln", lifted)

    return Account("Take logs", learned, formula)


@account.register
def weighting_blocks(step: BlockWeights) -> Account:
    def learned(fitted: Fitted, seen: Table) -> Lines:
        yield "means", equation(vector(fitted.mean))
        for j, of in columns_of(fitted):
            formula = variance_formula(seen.x[:, j], fitted.mean[j], step.ddof)
            yield f"variance{of}", equation(formula, fitted.variance[j])
            yield from constant_note(fitted, j, of)
        blocks = zip(step.blocks, step.positions(seen.columns), strict=True)
        for b, (block, at) in enumerate(blocks):
            at = [j for j in at if step.constant == "keep" or not fitted.constant[j]] or at
            variance, parts = fitted.block_variances[b], fitted.variance[at]
            averaged = step.rule == "average" and len(at) > 1
            formula = mean_formula(parts) if averaged else total(abridged(parts))
            yield f"{step.rule} variance of block {block}", equation(formula, variance)
            rule = [] if fitted.constant[at].all() else [number(1) / number(variance).root()]
            yield f"weight of block {block}", equation(*rule, fitted.weights[b])

    def formula(fitted: Fitted, row: Array, j: int) -> Math:
        return (number(row[j]) - number(fitted.mean[j])) * number(fitted.column_weights[j])

    title = f"Weight the blocks ({('population', 'sample')[int(step.ddof)]} variance)"
    return Account(title, learned, formula)


@account.register
def finding_components(step: PCA) -> Account:
    def learned(fitted: Fitted, seen: Table) -> Lines:
        yield "centre", equation(vector(fitted.centre))
        covariance = fitted.parameters.get("covariance")
        if covariance is not None:
            yield f"covariance (÷ {('n', 'n − 1')[int(step.ddof)]})", equation(matrix(covariance))
        for i in range(min(step.k, MAX_COLUMNS)):
            variance, of = fitted.variances[i], f" of PC{i + 1}"
            yield f"variance{of} (eigenvalue)", equation(variance)
            yield f"loadings{of}", equation(vector(fitted.directions[i]))
            if not fitted.unique[i]:
                yield f"PC{i + 1}", ["eigenvalues tie, so this direction is not unique"]
            share = []
            if covariance is not None:
                share = [number(variance) / total(abridged(covariance.diagonal()))]
            yield f"share of variance{of}", equation(*share, fitted.explained[i])

    def formula(fitted: Fitted, row: Array, i: int) -> Math:
        def term(j: int) -> Math:
            return (number(row[j]) - number(fitted.centre[j])) * number(fitted.directions[i, j])

        return total(abridged(range(len(row)), term))

    return Account(f"PCA, {counted(step.k, 'component')}", learned, formula)


@account.register
def fitting_ridge(step: Ridge) -> Account:
    penalty = number(exact_number(step.penalty))

    def learned(fitted: Fitted, seen: Table) -> Lines:
        x, y = seen.x, numeric_response(seen)[:, None]
        x_mean, y_mean = mean(x) if step.intercept == "fit" else 0 * x[0], mean(y)
        x, y = tidy(x - x_mean), tidy(y - y_mean)
        beta, y_bar = fitted.coefficients, number(y_mean[0])
        if len(beta) <= MAX_COLUMNS:
            squares, products = tidy(x.T @ x), tidy(x.T @ y)
        if len(beta) == 1:
            x_from = "z" if step.intercept == "mean" else "(z − z̄)"
            pairs = zip(x[:, 0], y[:, 0], strict=True)
            terms = total(abridged(pairs, lambda pair: number(pair[0]) * number(pair[1])))
            yield f"Σ {x_from}(y − ȳ)", equation(terms, products[0, 0])
            terms = total(abridged(x[:, 0], lambda z: number(z).squared()))
            yield f"Σ {x_from}²", equation(terms, squares[0, 0])
            slope = number(products[0, 0]) / (number(squares[0, 0]) + penalty)
            yield "slope β", equation(slope, beta[0])
        elif len(beta) <= MAX_COLUMNS:
            identity, unknown = name("I"), name("β", r"\beta")
            left = (matrix(squares) + penalty * identity) * unknown
            yield "normal equations", equation(left, matrix(products))
        if len(beta) > 1:
            yield "coefficients β", equation(vector(beta))
        if step.intercept == "mean":
            yield "intercept", equation(name("ȳ", r"\bar{y}"), fitted.intercept)
        else:
            shift = total(abridged(range(len(beta)), lambda j: number(beta[j]) * number(x_mean[j])))
            yield "intercept", equation(y_bar - shift, fitted.intercept)

    def formula(fitted: Fitted, row: Array, _: int) -> Math:
        terms = abridged(range(len(row)), lambda j: number(fitted.coefficients[j]) * number(row[j]))
        return total([number(fitted.intercept), *terms])

    title = f"Ridge (λ = {penalty.text}, intercept fitted)"
    if step.intercept == "mean":
        title = f"Hand formula (λ = {penalty.text}, intercept held at ȳ)"
    return Account(title, learned, formula)


@account.register
def averaging_groups(step: GroupMean) -> Account:
    def learned(fitted: Fitted, seen: Table) -> Lines:
        place, y = position_of(step.column, fitted.columns), numeric_response(seen)
        codes, column = to_float(seen.x[:, place]), fitted.columns[place]
        noun = column if isinstance(column, str) else "group"
        for group, rate in zip(fitted.groups[:MAX_COLUMNS], fitted.means, strict=False):
            yield f"{noun} {decimal(group, 15)}", equation(mean_formula(y[codes == group]), rate)
        if len(fitted.groups) > MAX_COLUMNS:
            yield "and so on", [f"{len(fitted.groups):,} groups in all"]
        yield f"any other {noun}", equation(mean_formula(y), fitted.overall)

    return Account("Replace each group by its mean response", learned)


@account.register
def selecting(step: BestPredictors) -> Account:
    def learned(fitted: Fitted, _: Table) -> Lines:
        xy, xx, yy = fitted.s_xy, fitted.s_xx, fitted.s_yy
        for j, of in columns_of(fitted):
            formula = number(xy[j]).squared() / (number(xx[j]) * number(yy[0]))
            constant = xx[j] == 0 or yy[0] == 0
            yield f"r²{of}", equation(0) if constant else equation(formula, fitted.r_squared[j])
        names = [fitted.columns[j] for j in np.ravel(fitted.kept)]
        yield "kept", [first_few([n if isinstance(n, str) else f"column {n}" for n in names])]

    return Account(f"Keep {counted(step.k, 'predictor')}, by the largest r²", learned)
