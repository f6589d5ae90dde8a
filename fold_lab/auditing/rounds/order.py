"""Probes of the rows' order, number, labels and dates, where the others change their values."""

from contextlib import suppress
from itertools import product

import numpy as np

from ..calling import Refused
from ..containers import has_labels
from ..experiment import ControlRun, Effect, Experiment
from ..layout import evident_layout
from ..outputs import Move, apart, cell_move, moved, moved_in_any_order, rows_moved
from ..probes import WORDS, Batch, Plan, Probe, backdated, sets_apart
from ..weighing import later_rows, other_rows_moved, time_orders, try_predictors

COARSE = 20  # distinct rows of output


def reverse_rows(experiment: Experiment) -> None:
    """The order must not matter, as it does to codes given by first appearance."""
    if not experiment.keeps_order or not experiment.mirrored:
        return
    forwards, backwards = experiment.mirrored
    a, b = forwards.result.valid, backwards.result.valid
    if a.values.shape != b.values.shape:
        return
    half = len(a) // 2
    differs = apart(a.values[:half], b.values[len(b) - half :], a.tolerance).any(axis=1)
    if differs.any():
        row = int(differs.argmax())
        move = cell_move(a, row, b, len(b) - half + row, "held-out")
        probe = Probe("reversing the order of a batch of held-out rows", backwards.plan)
        experiment.record("refit", Effect(move, probe, backwards.result, forwards))


def change_later_rows(experiment: Experiment, real: ControlRun) -> None:
    """For leads, and for groups that added rows cannot join, such as those of a separate Series.
    It is a refit if later held-out rows move earlier ones, in every sense of later."""
    if experiment.found("predictors", "refit") or experiment.layout.group is not None:
        return
    x, columns = experiment.x, experiment.layout.free_columns(experiment.x)
    rows = x.copies(x.valid)

    def look_ahead(times: np.ndarray) -> Effect | None:
        for changed, value in product(later_rows(times), ("high", "low")):
            change = f"replacing {changed.sum():,} of the held-out rows with {WORDS[value]}"
            # Gaps stay, for their number may steer an imputer's seeded draws.
            picks = np.where(x.gaps(rows), rows, x.filled(rows, value, columns, changed))
            after = experiment.attempt(probe := Probe(change, real.plan._replace(x=picks)))
            move = after and other_rows_moved(experiment, real.result.valid, after.valid, changed)
            if after and move:
                return Effect(move, probe, after, real)
        return None

    for times in time_orders(experiment):
        if not (found := look_ahead(times)):
            return
    assert found
    experiment.record("refit", found)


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


def split_the_batch(experiment: Experiment, batch: Batch, real: ControlRun) -> None:
    """For output that is sorted and coarse, in which no row can be followed. Two batches must
    then give together what they give apart."""
    first = real.result.valid
    layout = experiment.layout
    if experiment.keeps_order or layout.group is not None or evident_layout(batch.x).times:
        return
    for value in "just above", "low":
        if experiment.found("predictors", "refit"):
            return
        probe = batch.fill(value, experiment.x.every_column)
        assert probe.plan.x is not None
        x = layout.imposed(batch.x, probe.plan.x)[:, batch.kept :]
        y = None if batch.y is None else batch.y[:, batch.kept :]
        with suppress(Refused):
            after = experiment.run(probe.plan)
            whole = after.valid
            looks_back = not moved(first, whole, "held-out", len(first))
            if looks_back or len(np.unique(np.nan_to_num(whole.values), axis=0)) > COARSE:
                return
            second = experiment.run(Plan(x, y, any_time=True)).valid
            if len(whole) != len(first) + len(second) or not whole.names.equals(second.names):
                return
            separate = np.nansum(np.vstack([first.values, second.values]), axis=0)
            together = np.nansum(whole.values, axis=0)
            for j in np.flatnonzero(apart(separate, together, whole.tolerance * len(whole)))[:1]:
                move = Move(f"the sum of held-out column {j}", separate[j], together[j])
                probe = probe.remarking(", rather than handing those over on their own,")
                experiment.record("refit", Effect(move, probe, after, real))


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


def move_row_labels(
    experiment: Experiment, batch: Batch, more: ControlRun, real: ControlRun
) -> None:
    """For what is learned from the index, such as the last date in it."""
    if has_labels(experiment.sides.X_valid) and experiment.accepts_new_labels:
        change = "giving added held-out rows much later row labels"
        probe = Probe(change, more.plan._replace(skipped_labels=100_000), batch.kept)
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
