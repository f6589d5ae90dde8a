"""Folds, fitted steps and cross-validation results as tables."""

from collections.abc import Sequence

import numpy as np

from ...fold import Fold
from ...steps.base import Fitted
from ..inputs.describing import describe
from ..running.results import CrossValidation, FoldResult
from .lines import Line, abridged, equation, first_few, listed
from .maths import counted, decimal, number
from .runs import HEADINGS, enough_digits, rows_line, side_by_side
from .sheet import Row, Sheet
from .steps import account, parameter_lines

MAX_FOLDS = 5


def row_ranges(rows: Sequence[int]) -> str:
    """(0, 1, 2, 5) as "0–2, 5"."""
    ordered = np.unique(rows)
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
    texts = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:5]]
    return ", ".join([*texts, f"… ({len(ordered)} rows)"] if len(runs) > 5 else texts)


def _source(fitted: Fitted) -> Line:
    return [f"from rows {row_ranges(fitted.rows)}" if fitted.rows else f"from {fitted.source}"]


@describe.register
def fold_sheet(fold: Fold) -> Sheet:
    sides = fold.training, fold.validation
    if any(side.is_batch for side in sides):
        return Sheet([""], [], f"A batch of folds, {fold.train.shape} and {fold.valid.shape}.")
    names = first_few(fold.columns) if fold.training.has_names else "x"
    with enough_digits(*sides):
        rows = [Row(names, [rows_line(side) for side in sides])]
        if fold.y_train is not None:
            write = first_few if fold.training.has_text_labels else lambda y: listed(abridged(y))
            rows.append(Row("y", [[] if side.y is None else [write(side.y)] for side in sides]))
    return Sheet(["Training rows", "Validation rows"], rows)


@describe.register
def fitted_sheet(fitted: Fitted) -> Sheet:
    rows = [Row(label, [line]) for label, line in parameter_lines(fitted)]
    return Sheet([""], [Row(account(fitted.step).title, [_source(fitted)], title=True), *rows])


def _fold_rows(folds: Sequence[FoldResult]) -> list[Row]:
    rows = [Row("held out", [[f"rows {row_ranges(f.valid_rows)}"] for f in folds], title=True)]
    for place in range(len(folds[0].fitted)):
        for side, suffix in (("fitted", ""), ("refitted", ", refitted")):
            fits = [getattr(fold, side)[place] for fold in folds]
            if fits[0] is None:
                continue
            title = account(fits[0].step).title + suffix
            rows.append(Row(title, [_source(fit) for fit in fits], title=True))
            rows += side_by_side([dict(parameter_lines(fit)) for fit in fits])
    if folds[0].error is not None:
        rows.append(Row("error", [equation(fold.error) for fold in folds], title=True))
    if folds[0].score is not None:
        rows.append(Row("score", [equation(fold.score) for fold in folds], title=True))
    return rows


@describe.register
def turn_sheet(fold: FoldResult) -> Sheet:
    if np.ndim(fold.error):
        return Sheet([""], [], "One fold of a batch. Read .fitted and .error as arrays.")
    return Sheet([""], _fold_rows([fold]))


@describe.register
def cross_validation_sheet(result: CrossValidation) -> Sheet:
    count, n = len(result.splits), result.splits[0].row_count
    caption = f"{HEADINGS[result.fit_on]}: {counted(count, 'fold')} of {n} rows"
    if result.set_count:
        caption += f", in each of {result.set_count} data sets."
        if result.error is not None:
            caption += f" On average, the {result.measure} is {decimal(result.error.mean())}."
        return Sheet([""], [], caption)
    caption += "."
    if result.error is not None:
        error = number(result.error)
        shown = f"≈ {error.text}" if error.rounded else error.text
        caption += f" {result.measure.capitalize()} {shown}, averaged over the folds."
    if result.score is not None:
        caption += f" Score ({result.scoring}) {decimal(result.score)}."
    first = result.folds[0]
    is_wide = any(len(fit.columns) > 2 for fit in first.fitted)
    folds = [first, *result.folds[1 : 2 if is_wide else MAX_FOLDS]]
    if len(folds) < count:
        caption += f" The first {len(folds)} are shown; .folds has them all."
    return Sheet([f"Fold {k + 1}" for k in range(len(folds))], _fold_rows(folds), caption)
