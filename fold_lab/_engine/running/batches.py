"""Many folds, or many data sets, go through the loop at once, stacked on axes before the rows.

Shorter folds are padded with blank rows, which every summary skips as it does any gap.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ...loop import k_fold
from ...procedure import fold_local
from ...steps.base import Step
from ..fitting.chain import preprocessing_and_model
from ..fitting.fitted import Applied, Fitted, Rule, Wrapper, apply, fit
from ..inputs.progress import with_progress
from ..inputs.table import VALIDATION, Table
from ..numbers.arithmetic import Array
from ..numbers.sums import pieces
from .places import SplitPoint
from .results import OnDemand
from .splits import Split

BLOCK = 250_000  # values worked on at once: enough to hide numpy's overhead, few enough for cache


class Stack(NamedTuple):
    """Several splits, one to a row of each index array. The padding points to the blank row."""

    train: Array
    valid: Array
    blank: int

    def sides(self, table: Table) -> tuple[Table, Table]:
        return table.take(self.train), table.take(self.valid, VALIDATION)

    def keeping_blanks(self, rule: Rule, step: Step, train: Table, valid: Table) -> Applied:
        applied = rule(Piecewise(step) if train.x.size > BLOCK else step, train, valid)
        if step.fills_gaps:  # it has filled the padding too
            for side, rows in ((applied.train, self.train), (applied.valid, self.valid)):
                if self.blank in rows[:, -1].tolist():
                    np.copyto(side.x, np.nan, where=(rows == self.blank)[..., None])
        return applied


class Found(NamedTuple):
    fits: Sequence[Sequence[Fitted]]
    predictions: Array | None  # fold after fold
    errors: Array | None


class Piecewise(Wrapper, Step):
    """Transforms a fold's own copy of a large table a few rows at a time, back into that copy."""

    def __init__(self, step: Step) -> None:
        self.step = step

    def fit_table(self, table: Table) -> Fitted:
        return fit(self.step, table)

    def apply(self, fitted: Fitted, table: Table) -> Table:
        for rows in pieces(table.x):
            piece = apply(fitted, table.take(rows))
            if piece.row_count == table.row_count:
                return piece.changed(source=table.source)
            table.x[..., rows, : len(piece.columns)] = piece.x  # none of ours adds columns
        x = table.x[..., : len(piece.columns)]
        return table.changed(x=x, columns=piece.columns, has_gaps=piece.has_gaps)


def in_batches(
    preprocessing: Sequence[Step],
    model: Step | None,
    table: Table,
    splits: Sequence[Split],
    rule: Rule,
    label: str | None,
) -> Found:
    if table.x.size * len(splits) > BLOCK:
        _keep_freed_memory()
    table = _with_blank_row(table)
    *sets, rows, columns = table.x.shape
    tables_at_once = max(1, BLOCK // (rows * columns))
    folds_at_once = max(1, tables_at_once // (sets[0] if sets else 1))
    which_sets: list[Any] = [...]
    if sets:
        which_sets = [slice(k, k + tables_at_once) for k in range(0, sets[0], tables_at_once)]
    starts = list(accumulate((len(split.valid) for split in splits), initial=0))
    predictions, errors = np.empty((*sets, starts[-1])), np.empty((*sets, len(splits)))
    jobs = [(k, which) for k in range(0, len(splits), folds_at_once) for which in which_sets]
    for first, which in with_progress(jobs, len(jobs), label):
        last = min(first + folds_at_once, len(splits))
        stack = _stacked(splits[first:last])
        part = _column_major(table.data_sets(which)) if sets else table
        padded_rule = partial(stack.keeping_blanks, rule)
        (outcome,) = k_fold(preprocessing, model, part, [stack], padded_rule)
        _, made, error = outcome.assessment
        if made is not None:
            errors[which, first:last] = error
            predictions[which, starts[first] : starts[last]] = made[..., stack.valid != stack.blank]
    fits = _fits_on_demand(preprocessing, model, table, splits, rule)
    return Found(fits, None, None) if model is None else Found(fits, predictions, errors)


def fits_at_once(table: Table, copies: int) -> bool:
    return bool(table.x.size * copies <= BLOCK)


def side_by_side(places: Sequence[SplitPoint], splits: Sequence[Split]) -> Iterator[Found]:
    """Every place for the split in one pass. After each step, the table on which that step was
    fitted too early joins the batch, so each later step is fitted once for all of them."""
    stack, tables = _stacked(splits), [_with_blank_row(place.table) for place in places]
    latecomers = iter(tables[1:])

    def joining(step: Step, train: Table, valid: Table) -> Applied:
        fitted, train, valid = stack.keeping_blanks(fold_local, step, train, valid)
        late_train, late_valid = stack.sides(next(latecomers))
        return Applied(fitted, _joined(train, late_train), _joined(valid, late_valid))

    (outcome,) = k_fold(*preprocessing_and_model(places[0].rest), tables[0], [stack], joining)
    _, made, errors = outcome.assessment
    assert made is not None
    for k, place in enumerate(places):
        fits = _fits_on_demand(*preprocessing_and_model(place.rest), tables[k], splits, fold_local)
        yield Found(fits, made[k][stack.valid != stack.blank], errors[k])


def _joined(batch: Table, late: Table) -> Table:
    """Each column's values stay side by side."""
    columns = batch.x.mT.reshape(-1, *late.x.mT.shape), late.x.mT[None]
    x = np.concatenate(columns, out=np.empty((len(columns[0]) + 1, *late.x.mT.shape))).mT
    return batch.changed(x=x, has_gaps=batch.has_gaps or late.has_gaps)


def _fits_on_demand(
    preprocessing: Sequence[Step],
    model: Step | None,
    table: Table,
    splits: Sequence[Split],
    rule: Rule,
) -> OnDemand:
    """The parameters of many folds can outgrow the data, so a fold is fitted again to be seen."""

    def fits(k: int) -> Sequence[Fitted]:
        return next(k_fold(preprocessing, model, table, [splits[k]], rule)).all_fits

    return OnDemand(fits, len(splits))


@cache
def _keep_freed_memory() -> None:
    """glibc gives freed memory back to the system unless it has seen a larger block freed. Fetching
    it again for every batch doubles the time, so show it one. No page of this one is touched."""
    np.empty(6 * BLOCK)


def _stacked(splits: Sequence[Split]) -> Stack:
    blank = splits[0].row_count
    valid = _padded([split.valid for split in splits], blank)
    if len(splits) < 10 or not all(split.trains_on_the_rest for split in splits):
        return Stack(_padded([split.train for split in splits], blank), valid, blank)
    # Mark the held-out rows of every split at once. The rest then sort to the front, in order.
    held_out = np.zeros((len(splits), blank + 1), dtype=bool)
    held_out[np.arange(len(splits))[:, None], valid] = held_out[:, blank] = True
    counts = blank - (valid != blank).sum(axis=1, keepdims=True)
    train = held_out.argsort(axis=1, kind="stable")[:, : counts.max()]
    return Stack(np.where(np.arange(counts.max()) < counts, train, blank), valid, blank)


def _padded(lists: list[Array], blank: int) -> Array:
    lengths = set(map(len, lists))
    if len(lengths) == 1:
        return np.array(lists)
    padded = np.full((len(lists), max(lengths)), blank)
    for row, values in zip(padded, lists, strict=True):
        row[: len(values)] = values
    return padded


def _with_blank_row(table: Table) -> Table:
    """Our own copy. Numpy is fast along a long, unbroken axis, so that one goes innermost."""
    *sets, rows, columns = table.x.shape
    x = np.empty((*sets, rows + 1, columns), order="F" if rows > columns and not sets else "C")
    for part in pieces(table.x):  # changing the order is quickest within the cache
        x[..., :rows, :][..., part, :] = table.x[..., part, :]
    x[..., rows, :] = np.nan
    y, weights = _followed_by(table.y, np.nan), _followed_by(table.weights, 0)
    return table.changed(x=x, y=y, weights=weights, groups=None, given_y=None)


def _followed_by(values: Array | None, last: float) -> Array | None:
    if values is None or values.dtype.kind == "U":  # none of our steps reads text labels
        return None
    longer = np.empty((*values.shape[:-1], values.shape[-1] + 1))
    longer[..., :-1], longer[..., -1] = values, last
    return longer


def _column_major(table: Table) -> Table:
    return table.changed(x=np.asfortranarray(table.x))
