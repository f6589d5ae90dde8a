"""Runs as step-by-step working, side by side, the way one would write it in an exam."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from ...procedure import Comparison, Run
from ...steps.base import Fitted
from ...steps.reference import Reference
from ..fitting.fitted import Wrapper
from ..inputs.describing import describe
from ..inputs.intake import as_numbers
from ..inputs.options import require_option
from ..inputs.table import ALL, VALIDATION, Table, pool
from ..numbers.arithmetic import Array, tidy
from .lines import MAX_TERMS, Line, abridged, equation, first_few, listed, total, vector
from .maths import Math, approximately, digits_to_tell_apart, name, number
from .sheet import Row, Sheet
from .steps import MAX_COLUMNS, Account, Lines, account

HEADINGS = {"train": "Fold-local", "all": "Leaked", "each": "Refitted on validation"}
MAX_WORKED_ROWS = 3


@describe.register(Run)
@describe.register(Comparison)
def working(
    result: Run | Comparison | Mapping[str, Run],
    denominator: int | None = None,
    rows: Sequence[str] | None = None,
    folded: str = "",
) -> Sheet:
    """The working of a run, a comparison, or a dict of runs under headings of your own.

    With `denominator`, predictions and residuals that can be are also written over it. `rows`
    keeps the rows with these labels. With `folded`, the table is closed under that line.

    >>> fl.working(fl.run([fl.Impute()], fl.Fold(train=[2, 4, None], valid=[None])))
                               Fold-local
    Impute the mean            fitted on training rows
      fill                     (2 + 4)/2 = 3
      training rows become     2, 4, 3
      validation rows become   3
    """
    if not isinstance(result, Run | Comparison | Mapping):
        raise ValueError("working takes a result of run or compare. Others display by themselves.")
    if isinstance(result, Comparison):
        result = {HEADINGS[run.fit_on]: run for run in (result.local, result.leaked)}
    runs = {HEADINGS[result.fit_on]: result} if isinstance(result, Run) else result
    if any(side.is_batch for run in runs.values() for side in run.inputs):
        return Sheet([""], [], "A batch of folds. Read .fitted, .valid and .error as arrays.")
    parts = [_parts(run, denominator) for run in runs.values()]
    if len({len(part) for part in parts}) > 1:
        raise ValueError("These runs have different numbers of steps. Show them one at a time.")
    table = []
    for alike in zip(*parts, strict=True):
        titles = dict.fromkeys(title for title, _ in alike)
        cells = [lines for _, lines in alike]
        table.append(Row(" / ".join(titles), [lines.pop("") for lines in cells], title=True))
        table += side_by_side(cells)
    for label in rows or ():
        require_option("A row's label", label, tuple(row.label for row in table))
    return Sheet(list(runs), [row for row in table if not rows or row.label in rows], "", folded)


def side_by_side(columns: list[dict[str, Line]]) -> list[Row]:
    """A row for each label. One that only a later column has follows the label before it there."""
    labels: list[str] = []
    for column in columns:
        place = 0
        for label in column:
            if label not in labels:
                labels.insert(place, label)
            place = labels.index(label) + 1
    return [Row(label, [column.get(label, []) for column in columns]) for label in labels]


def _parts(run: Run, denominator: int | None) -> list[tuple[str, dict[str, Line]]]:
    """Each step's title and lines."""
    parts = []
    for k, fitted in enumerate(run.fitted):
        step = fitted.step.step if isinstance(fitted.step, Reference) else fitted.step
        told, (train, valid) = account(step), run.stages[k]
        if not isinstance(step, Wrapper):
            train, valid = as_numbers(train), as_numbers(valid)
        with enough_digits(train, valid):
            lines: dict[str, Line] = {
                "": [f"fitted on {fitted.source}"],
                **dict(_learned(told, fitted, train, valid)),
            }
            if fitted.second_fit:
                lines[""] = [f"fitted on {fitted.source}, then validation rows"]
                again = _learned(told, fitted.second_fit, train, valid)
                lines |= {f"{label}, refitted": line for label, line in again}
            if step.is_model:
                lines |= _predicted(told, run, valid, denominator)
            else:
                used = replace(fitted.second_fit or fitted, step=step)
                lines |= _applied(told, used, valid, *run.stages[k + 1])
        parts.append((f"{k + 1}. {told.title}" if len(run.fitted) > 1 else told.title, lines))
    return parts


def enough_digits(train: Table, valid: Table) -> AbstractContextManager[None]:
    """To tell apart the numbers that the working may write out."""
    if train.foreign or valid.foreign:
        return digits_to_tell_apart()
    both = pool(train.take(slice(50)), valid.take(slice(50)))
    responses = [] if both.y is None or both.has_text_labels else [both.y]
    return digits_to_tell_apart(*both.x.T[:MAX_TERMS], *responses)


def _learned(told: Account, fitted: Fitted, train: Table, valid: Table) -> Lines:
    if isinstance(fitted.step, Reference):
        train, fitted = fitted.step.rows_like(train), replace(fitted, step=fitted.step.step)
    seen = valid if fitted.source == VALIDATION else train
    yield from told.learned(fitted, pool(train, valid) if fitted.source == ALL else seen)
    if len(fitted.columns) > MAX_COLUMNS:
        yield "…", [f"{len(fitted.columns)} columns in all; .fitted has every parameter"]


def rows_line(table: Table) -> Line:
    if table.foreign:
        try:
            table = as_numbers(table.take(slice(None) if table.row_count < 8 else np.r_[:6, -1]))
        except ValueError:
            return [f"{table.row_count} rows, some with text"]
    rows = abridged(table.x, vector)
    if len(table.columns) == 1:
        # A list of roots is hard to compare with the picture, or with a calculator.
        if any("√" in row.text for row in rows) and not any(x.free_symbols for x in table.x[:, 0]):
            return equation(listed(rows), listed(abridged(table.x[:, 0], approximately)))
        return equation(listed(rows))
    pieces = [piece for row in rows for piece in (*equation(row), ", ")]  # so that it can wrap
    return pieces[:-1]


def _applied(told: Account, fitted: Fitted, before: Table, train: Table, after: Table) -> Lines:
    yield "training rows become", rows_line(train)
    # The formulas go by position, which a dropped column would shift.
    in_place = told.formula and len(after.columns) == len(fitted.step.output_columns(fitted))
    few = after.row_count * len(after.columns) <= MAX_COLUMNS
    if not (told.formula and few and in_place):
        yield "validation rows become", rows_line(after)
        return
    for i, j in np.ndindex(after.x.shape):
        label = "validation value" if after.row_count == 1 else f"validation row {i + 1}"
        if len(after.columns) > 1:
            column = after.columns[j]
            label += f", column {column}" if isinstance(column, int) else f", {column}"
        yield label, equation(told.formula(fitted, before.x[i], j), after.x[i, j])


def _predicted(told: Account, run: Run, before: Table, denominator: int | None) -> Lines:
    model, predictions, error, y = run.fitted[-1], np.asarray(run.predictions), run.error, before.y
    if model.step.classifies:
        yield "predictions", [first_few(predictions, 8)]
        if error is not None:
            yield "share misclassified", equation(error)
        return
    if told.formula and len(predictions) <= MAX_WORKED_ROWS:
        for i, prediction in enumerate(predictions):
            formula = told.formula(model, before.x[i], 0)
            label = f"prediction {i + 1}" if len(predictions) > 1 else "prediction"
            yield label, equation(formula, *_over(prediction, denominator), prediction)
    else:
        yield "predictions", equation(listed(abridged(predictions)))
    if y is not None:
        yield _error(y, predictions, error, denominator)


def _error(y: Array, predictions: Array, error: Any, denominator: int | None) -> tuple[str, Line]:
    squares = abridged(range(len(y)), lambda i: (number(y[i]) - number(predictions[i])).squared())
    if len(y) > 1:
        return "mean squared error", equation(total(squares) / number(len(y)), error)
    residual = tidy(y - predictions)[0]
    forms = [form.squared() for form in [*_over(residual, denominator), number(residual)]]
    return "squared error", equation(squares[0], *forms, error)


def _over(value: Any, denominator: int | None) -> list[Math]:
    """The fraction, unreduced, if it can be written over this denominator."""
    is_fraction = isinstance(value, sp.Rational) and value.q > 1
    if denominator and is_fraction and denominator % value.q == 0:
        return [number(value * denominator) / name(str(denominator))]
    return []
