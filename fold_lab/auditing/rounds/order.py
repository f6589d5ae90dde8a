"""Probes of the rows' order, number, labels and dates, where the others change their values."""

from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from ..calling import Refused
from ..containers import has_labels
from ..experiment import ControlRun, Effect, Experiment
from ..layout import held_out_dates
from ..outputs import Move, apart, cell_move, moved, moved_between, moved_in_any_order, rows_moved
from ..probes import WORDS, Batch, Plan, Probe, backdated, copied, sets_apart
from ..reports import some
from ..weighing import later_rows, other_rows_moved, row_orders, try_predictors

COARSE = 20  # distinct rows of output
SORTED = "No row of the output can be followed. Return the rows in the order in which they came."
BY_DATES = (
    "The order of the held-out rows matters, and they are not in the order of {}, so a row may "
    "read later ones. Sort the rows by it, oldest first, and audit again. If it does not say when "
    "a row happened, leave it out of X or turn it into an age."
)


def reverse_rows(experiment: Experiment) -> None:
    """The order must not matter, as it does to codes given by first appearance."""
    if not experiment.keeps_order:
        return
    forwards, backwards = experiment.mirrored
    a, b = forwards.result.valid, backwards.result.valid
    if a.values.shape != b.values.shape:
        return
    half = np.arange(len(a) // 2)
    if move := moved_between(a, half, b, half + len(b) - len(half)):
        probe = Probe("reversing the order of a batch of held-out rows", backwards.plan)
        experiment.record("refit", Effect(move, probe, backwards.result, forwards))


def change_later_rows(experiment: Experiment, real: ControlRun) -> None:
    """For leads, and for groups that added rows cannot join, such as those of a separate Series.
    Later rows must not move earlier ones. Dates say which are later, wherever there are any."""
    x, layout = experiment.x, experiment.layout
    if experiment.found("predictors", "refit") or layout.group is not None:
        return
    for times in [x.columns[j].ranks[x.valid] for j in layout.times] or row_orders(experiment):
        if not (found := _look_ahead(experiment, real, times, layout.free_columns(x))):
            break
    else:
        assert found
        return experiment.record("refit", found)
    if names := dates_out_of_order(experiment):
        experiment.findings.doubts.append(BY_DATES.format(some(names)))


def dates_out_of_order(experiment: Experiment, direction: int = 1) -> list[Any]:
    """Those in which rows read later ones (with −1, earlier ones), and sorting would matter."""
    x, rows = experiment.x, experiment.x.copies(experiment.x.valid)
    dates = held_out_dates(x, experiment.layout)
    if any((np.diff(dates[x.names[j]]) > 0).all() for j in experiment.layout.times):
        return []  # the rows are in the order of the date that splits them
    undated = np.flatnonzero([name not in dates for name in x.names])
    fillable = np.intersect1d(undated, [*x.with_gaps(), *x.of_family("continuous")])

    def matters(times: np.ndarray) -> bool:
        order, cuts = np.argsort(times, kind="stable"), later_rows(direction * times)
        # A fill from a neighbouring row shows only where there is a gap.
        for picks in rows, *(x.filled(rows, "gap", fillable, ~later) for later in cuts[:2]):
            in_order = copied(x, experiment.y, x.valid[order])._replace(x=picks[:, order])
            with suppress(Refused):
                control = experiment.control(Plan(picks))
                output = experiment.run(in_order._replace(any_time=True)).valid
                if moved_in_any_order(control.result.valid, output, "held-out") and (
                    len(output) != len(order)  # so that no row can be followed
                    or _look_ahead(experiment, control, direction * times, undated, stay=True)
                ):
                    return True
        return False

    return [name for name, t in dates.items() if (t < np.fmax.accumulate(t)).any() and matters(t)]


def _look_ahead(
    experiment: Experiment, control: ControlRun, times: np.ndarray, columns: Any, stay: bool = False
) -> Effect | None:
    x, rows, before = experiment.x, control.plan.x, control.result.valid
    assert rows is not None
    for changed, value in product(later_rows(times), ("high", "low")):
        change = f"replacing {changed.sum():,} of the held-out rows with {WORDS[value]}"
        # Gaps stay, for their number may steer an imputer's seeded draws.
        picks = np.where(x.gaps(rows), rows, x.filled(rows, value, columns, changed))
        after = experiment.attempt(probe := Probe(change, control.plan._replace(x=picks)))
        if after and (move := other_rows_moved(experiment, before, after.valid, changed, stay)):
            return Effect(move, probe, after, control)
    return None


def change_a_row_of_the_same_time(experiment: Experiment) -> None:
    """For means by year, which rows from later years do not move. Looking back runs one way, even
    between rows of one date, so two such rows must not each move the other."""
    x, count = experiment.x, len(experiment.x.valid)
    if not experiment.layout.times or experiment.layout.group is not None or count < 2:
        return
    twins = x.copies(np.append(x.valid[:-1], x.valid[-2]))
    free = experiment.layout.free_columns(x)

    def influence(source: int, target: int, columns: np.ndarray, gap: bool) -> Effect | None:
        rows = x.filled(twins, "gap", columns, [target]) if gap else twins
        low, high = (
            Plan(x.filled(rows, v, columns, [source]), any_time=True) for v in ("low", "high")
        )
        control, after = experiment.control(low), experiment.run(high)
        others = np.arange(count) != target
        move = other_rows_moved(experiment, control.result.valid, after.valid, others)
        probe = Probe("raising the values of another held-out row of the same time", high)
        return move and Effect(move, probe, after, control)

    sets = (np.intersect1d(columns, free) for columns in [free, *sets_apart(x)])
    for columns in dict.fromkeys(tuple(columns) for columns in sets if len(columns)):
        for gap in (False, True) if x.can_hold("gap", columns) else (False,):
            if experiment.found("predictors", "refit"):
                return
            with suppress(Refused):
                effect = influence(count - 1, count - 2, np.array(columns), gap)
                if effect and influence(count - 2, count - 1, np.array(columns), gap):
                    experiment.record("refit", effect)


def require_rows_to_follow(experiment: Experiment, more: ControlRun, real: ControlRun) -> None:
    """Output that is sorted, coarse and unlabelled could hide any move of a row."""
    (train, few), many = real.result, more.result.valid
    if experiment.keeps_order or many.is_labelled or len(many) == len(few):
        return
    distinct = len(np.unique(np.nan_to_num(train.values), axis=0))
    if distinct <= min(COARSE, len(train) / 2) and moved(few, many, "held-out", len(few)):
        experiment.findings.doubts.append(SORTED)


def count_rows(experiment: Experiment, batch: Batch, more: ControlRun, real: ControlRun) -> None:
    """For output that depends on how many held-out rows there are.

    Seeded noise does too, but it differs between two copies of one row, and this does not.
    """
    few, many, count = real.result.valid, more.result.valid, batch.kept
    if experiment.found("predictors", "refit") or not experiment.keeps_order:
        return
    if len(few) != count or len(many) != batch.control.shape[1] or not few.names.equals(many.names):
        return
    tolerance = few.tolerance
    if few.names.equals(real.result.train.names):  # a few rows have too small a range to go by
        tolerance = np.maximum(tolerance, real.result.train.tolerance)
    first, copies = many.values[:count], many.values[count : 2 * count]
    differs = apart(few.values, first, tolerance) & ~apart(first, copies, tolerance)
    rows = np.flatnonzero(differs.any(axis=1) & ~experiment.x.gaps(batch.control[:, :count]).any(0))
    if len(rows):
        probe = Probe(f"repeating the held-out rows, to make {len(many):,} of them,", more.plan)
        move = cell_move(few, rows[0], many, rows[0], "held-out")
        experiment.record("refit", Effect(move, probe, more.result, real))


def move_row_labels(experiment: Experiment, more: ControlRun, real: ControlRun) -> None:
    """For what is learned from the index, such as the last date in it."""
    if has_labels(experiment.sides.X_valid) and experiment.accepts_new_labels:
        change = "giving added held-out rows much later row labels"
        probe = Probe(change, more.plan._replace(skipped_labels=100_000), len(experiment.x.valid))
        try_predictors(experiment, probe, more, real.result.valid)


def go_back_in_time(experiment: Experiment, batch: Batch, more: ControlRun) -> None:
    """Other probes respect a split by date. These two do not, so they count only what looking
    back cannot explain: training rows that vanish, or most of them moving."""
    if not experiment.layout.times or experiment.found("predictors"):
        return
    copies = batch.copies()
    copies = copies._replace(plan=copies.plan._replace(any_time=True))
    after = experiment.attempt(copies)
    if after and len(after.train) < len(more.result.train):
        move = Move("the number of training rows", len(more.result.train), len(after.train))
        return experiment.record("predictors", Effect(move, copies, after, more))
    plan, probe = backdated(experiment.x, experiment.layout)
    with suppress(Refused):
        early = experiment.control(plan)
        if not (after := experiment.attempt(probe)):
            return
        shift = moved_in_any_order(early.result.train, after.train, "training")
        if shift and rows_moved(early.result.train, after.train).mean() > 0.9:
            experiment.record("predictors", Effect(shift, probe, after, early))
