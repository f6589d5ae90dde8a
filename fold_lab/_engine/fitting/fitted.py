"""Fitting and applying a step: the checks and copies around `learn` and `transform`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from ..inputs.columns import VARIES
from ..inputs.describing import Displayed
from ..inputs.intake import (
    as_numbers,
    line_up,
    read_table,
    require_same_order,
    table_as_given,
    with_response,
)
from ..inputs.table import ALL, TRAINING, VALIDATION, Columns, Table, first_flagged
from ..numbers.arithmetic import Array, gaps, tidy
from ..numbers.budget import budget
from ..numbers.sums import by_pieces
from .home_made import learn_safely, transform_safely
from .look_ahead import require_no_look_ahead
from .odd_columns import ConstantRule, settle_constants

Parameters = dict[str, Any]


@dataclass(frozen=True, repr=False, eq=False)
class Fitted(Displayed):
    """A step with its parameters, which read as attributes, and the rows that determined them."""

    step: Any
    columns: Columns
    _parameters: Parameters
    source: str = TRAINING
    exact: bool = False
    rows: Sequence[int] = ()
    state: Any = None  # what a wrapper needs beyond its parameters
    second_fit: "Fitted | None" = None  # on the validation rows, by mistake

    @property
    def parameters(self) -> Parameters:
        return dict(self._parameters)

    def __getattr__(self, name: str) -> Any:
        known = vars(self).get("_parameters", {})
        if name not in known:
            raise AttributeError(f"No parameter {name!r}. This step learned {list(known)}.")
        return known[name]

    def apply(self, rows: Any) -> Array:
        """Transform these rows, or predict for them. Nothing is learned from them."""
        table = read_for([self.step], rows, self.exact, "rows")
        with budget():
            return apply(self, line_up(table, self.columns, "rows", "the fitted step")).x

    def numbered(self, train_rows: Sequence[int], valid_rows: Sequence[int]) -> "Fitted":
        """With the numbers of the rows that determined the parameters."""
        rows = {TRAINING: train_rows, VALIDATION: valid_rows}.get(self.source, ())
        if self.source == ALL:
            rows = self.rows or sorted([*train_rows, *valid_rows])
        second_fit = self.second_fit and self.second_fit.numbered(train_rows, valid_rows)
        return replace(self, rows=tuple(rows), second_fit=second_fit)


Applied = tuple[Fitted, Table, Table]  # a fitted step, and both sides as it left them
Rule = Callable[[Any, Table, Table], Applied]


class AnyStep:
    """What a chain may hold: a `Step`, or one of scikit-learn's objects."""

    is_model = classifies = False
    can_be_exact = True


class Wrapper(AnyStep):
    """A step that hands its work to something else, and so takes each table as it comes."""

    runs_own_code = False  # the user's own, which may read later rows

    def fit_table(self, table: Table) -> Fitted:
        raise NotImplementedError

    def apply(self, fitted: Fitted, table: Table) -> Table:
        raise NotImplementedError

    def fit_and_apply(self, table: Table) -> tuple[Fitted, Table]:
        fitted = self.fit_table(table)
        return fitted, self.apply(fitted, table)

    def fit_and_predict(self, train: Table, valid: Table, rule: Rule) -> tuple[Fitted, Array]:
        fitted = self.fit_table(train)
        return fitted, apply(fitted, valid).x


def can_be_exact(steps: Sequence[Any]) -> bool:
    return all(step.can_be_exact for step in steps)


def is_built_in(step: Any) -> bool:
    """Our own steps change no array in place, and are known to handle a batch."""
    return type(step).__module__.startswith("fold_lab.steps.") and not isinstance(step, Wrapper)


def read_for(steps: Sequence[Any], rows: Any, exact: bool, role: str) -> Table:
    """Numbers; or the caller's own container, if it may go straight to scikit-learn."""
    if can_be_exact(steps[:1]):
        return read_table(rows, exact, role)
    return table_as_given(rows, role)


def fit_rows(step: Any, rows: Any, y: Any, exact: bool) -> Fitted:
    require_same_order(rows, y, "y")
    table = read_for([step], rows, exact, "rows")
    with budget():
        fitted = fit(step, with_response(table, y, "y", keep_given=not step.can_be_exact))
    return fitted.numbered(range(table.row_count), ())


def fit(step: Any, table: Table) -> Fitted:
    if isinstance(step, Wrapper):
        return step.fit_table(table)
    table = _ready_for(step, table)
    learned = step.learn(table) if is_built_in(step) else learn_safely(step, table)
    parameters = {name: _frozen(value) for name, value in learned.items()}
    source = "no rows" if step.is_fixed else table.source
    return Fitted(step, table.columns, parameters, source, table.exact)


def apply(fitted: Fitted, table: Table) -> Table:
    step, output = fitted.step, _applied(fitted, table)
    is_unknown = step.runs_own_code if isinstance(step, Wrapper) else not is_built_in(step)
    if is_unknown and table.source == VALIDATION != fitted.source and not table.is_batch:
        require_no_look_ahead(step, lambda rows: _applied(fitted, rows).x, table, output.x)
    return output


def _applied(fitted: Fitted, table: Table) -> Table:
    step = fitted.step
    if isinstance(step, Wrapper):
        return step.apply(fitted, table)
    table = _ready_for(step, table)
    if is_built_in(step):
        transform, columns = partial(step.transform, fitted=fitted), step.output_columns(fitted)
        x = tidy(transform(table.x) if step.is_model else by_pieces(transform, table.x))
        gaps_remain = table.has_gaps and step.takes_gaps and not step.fills_gaps
        table = table.changed(x=x, columns=columns, has_gaps=gaps_remain)
    else:
        table = transform_safely(fitted, table)
    return settle_constants(fitted, table) if isinstance(step, ConstantRule) else table


def fit_and_apply(step: Any, table: Table) -> tuple[Fitted, Table]:
    """Fit the step on these rows, and apply it to the same rows."""
    try:
        if isinstance(step, Wrapper):
            return step.fit_and_apply(table)
        table = as_numbers(table)
        fitted = fit(step, table)
        return fitted, apply(fitted, table)
    except ValueError as error:
        if table.source != VALIDATION:
            raise
        raise ValueError(f"Refitting on the validation rows failed. {error}") from error


def fit_and_predict(model: Any, train: Table, valid: Table, rule: Rule) -> tuple[Fitted, Array]:
    """Only a model with preprocessing inside it has any use for the rule."""
    if isinstance(model, Wrapper):
        return model.fit_and_predict(train, valid, rule)
    if train.weights is not None and not model.takes_weights:
        raise ValueError(
            f"{model!r} cannot take sample_weight. Use table.weights in its `learn` and set "
            "takes_weights = True, or leave the weights out."
        )
    fitted = fit(model, train)
    return fitted, apply(fitted, valid).x


def fitted_twice(first: Fitted, second: Fitted, train: Table, valid: Table) -> Applied:
    if VARIES in train.columns or list(valid.columns) != list(train.columns):
        different = sorted(set(valid.columns) ^ set(train.columns), key=str)
        raise ValueError(
            f"Refitted on the validation rows, {first.step!r} keeps other columns: "
            f'{different[:5]}. The two sides no longer line up. Use fit_on="train".'
        )
    second_fit = second if second.source == VALIDATION else None
    return replace(first, second_fit=second_fit), train, valid


def _ready_for(step: Any, table: Table) -> Table:
    table = as_numbers(table)
    if table.has_gaps and not step.takes_gaps and (missing := gaps(table.x)).any():
        raise ValueError(
            f"{first_flagged(table.columns, missing)} has a gap, which {type(step).__name__} "
            "cannot take. Put Impute() before it."
        )
    return table


def _frozen(value: Any) -> Any:
    if not isinstance(value, np.ndarray | sp.Expr):
        return value
    value = tidy(value)
    value.setflags(write=False)
    return value if value.ndim else value[()]  # a lone number, not an array with no axes
