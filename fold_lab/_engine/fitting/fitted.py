"""Fitting and applying a step: the checks and copies around `learn` and `transform`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from ..inputs import intake
from ..inputs.describing import Displayed
from ..inputs.table import ALL, TRAINING, VALIDATION, VARIES, Columns, Table, first_flagged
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
    parameters: Parameters
    source: str = TRAINING
    exact: bool = False
    rows: Sequence[int] = ()
    state: Any = None  # what a wrapper needs beyond its parameters
    second_fit: "Fitted | None" = None  # on the validation rows, by mistake

    def __getattr__(self, name: str) -> Any:
        known = vars(self).get("parameters", {})
        if name not in known:
            raise AttributeError(f"No parameter {name!r}. This step learned {list(known)}.")
        return known[name]

    def apply(self, rows: Any) -> Array:
        """Transform these rows, or predict for them. Nothing is learned from them."""
        table = read_for([self.step], rows, self.exact, "rows")
        with budget():
            return apply(self, intake.line_up(table, self.columns, "rows", "the fitted step")).x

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
    """What a chain may hold. These methods lead to its `learn` and its `transform`."""

    is_model = classifies = is_sampler = False
    can_be_exact = True

    def fit_table(self: Any, table: Table) -> Fitted:
        table = _ready_for(self, table)
        learned = self.learn(table) if is_built_in(self) else learn_safely(self, table)
        parameters = {name: _frozen(value) for name, value in learned.items()}
        source = "no rows" if self.is_fixed else table.source
        return Fitted(self, table.columns, parameters, source, table.exact)

    def transform_table(self: Any, fitted: Fitted, table: Table) -> Table:
        table = _ready_for(self, table)
        if is_built_in(self):
            transform, columns = partial(self.transform, fitted=fitted), self.output_columns(fitted)
            x = tidy(transform(table.x) if self.is_model else by_pieces(transform, table.x))
            gaps_remain = table.has_gaps and self.takes_gaps and not self.fills_gaps
            table = table.changed(x=x, columns=columns, has_gaps=gaps_remain)
        else:
            table = transform_safely(fitted, table)
        return settle_constants(fitted, table) if isinstance(self, ConstantRule) else table

    def fit_and_transform(self, table: Table) -> tuple[Fitted, Table]:
        table = table if isinstance(self, Wrapper) else intake.as_numbers(table)
        fitted = self.fit_table(table)
        return fitted, self.transform_table(fitted, table)

    def fit_and_predict(self: Any, train: Table, valid: Table, rule: Rule) -> tuple[Fitted, Array]:
        """Only a model with preprocessing inside it has any use for the rule."""
        if train.weights is not None and not self.takes_weights:
            raise ValueError(
                f"{self!r} cannot take sample_weight. Use table.weights in its `learn` and set "
                "takes_weights = True, or leave the weights out."
            )
        fitted = self.fit_table(train)
        return fitted, apply(fitted, valid).x


class Wrapper(AnyStep):
    """It hands its work to something else, by a `fit_table` and a `transform_table` of its own."""

    takes_weights = True  # what it wraps may still refuse them
    runs_own_code = False  # the user's own, which may read later rows


def can_be_exact(steps: Sequence[Any]) -> bool:
    return all(step.can_be_exact for step in steps)


def is_built_in(step: Any) -> bool:
    """Our own steps change no array in place, and are known to handle a batch."""
    return type(step).__module__.startswith("fold_lab.steps.") and not isinstance(step, Wrapper)


def read_for(steps: Sequence[Any], rows: Any, exact: bool, role: str) -> Table:
    """Numbers; or the caller's own container, if it may go straight to scikit-learn."""
    if can_be_exact(steps[:1]):
        return intake.read_table(rows, exact, role)
    return intake.table_as_given(rows, role)


def fit_rows(step: Any, rows: Any, y: Any, exact: bool) -> Fitted:
    intake.require_same_order(rows, y, "y")
    table = read_for([step], rows, exact, "rows")
    with budget():
        table = intake.with_response(table, y, "y", keep_given=not step.can_be_exact)
        return step.fit_table(table).numbered(range(table.row_count), ())


def apply(fitted: Fitted, table: Table) -> Table:
    step, transform = fitted.step, partial(fitted.step.transform_table, fitted)
    output = transform(table)
    is_unknown = step.runs_own_code if isinstance(step, Wrapper) else not is_built_in(step)
    if is_unknown and table.source == VALIDATION != fitted.source and not table.is_batch:
        require_no_look_ahead(step, lambda rows: transform(rows).x, table, output.x)
    return output


def apply_in_turn(fits: Sequence[Fitted], table: Table) -> Table:
    """Held-out rows, through each of these fitted steps."""
    for fitted in fits:
        table = apply(fitted.second_fit or fitted, table)
    return table


def fit_and_apply(step: Any, table: Table) -> tuple[Fitted, Table]:
    """Fit the step on these rows, and apply it to the same rows."""
    try:
        return step.fit_and_transform(table)
    except ValueError as error:
        if table.source != VALIDATION:
            raise
        raise ValueError(f"Refitting on the validation rows failed. {error}") from error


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
    table = intake.as_numbers(table)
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
