"""Whether what a probe moved is something that must not move."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd

from .calling import Refused, Result
from .experiment import ControlRun, Effect, Experiment
from .outputs import Move, Output, count_lost, moved, moved_between, moved_in_any_order, rows_moved
from .probes import Probe, same_gaps


def try_predictors(
    experiment: Experiment, probe: Probe, control: ControlRun, kept_alone: Output | None = None
) -> bool:
    """Whether the probe ran. `kept_alone` is the output for the rows that it keeps, if any."""
    if experiment.found("predictors") or not (after := experiment.attempt(probe)):
        return False
    before, findings = control.result, experiment.findings
    if not findings.output_responded:
        findings.output_responded = bool(moved(before.valid, after.valid, "held-out"))
    if move := moved_in_any_order(before.train, after.train, "training"):
        effect = Effect(move, probe, after, control)
        if len(before.train) != len(after.train) or not _only_feels_gaps(experiment, effect):
            experiment.record("predictors", effect)
    elif kept_alone is not None and not experiment.found("refit"):
        move = moved(before.valid, after.valid, "held-out", len(kept_alone))
        if move and _kept_rows_moved(experiment, Effect(move, probe, after, control), kept_alone):
            experiment.record("refit", Effect(move, probe, after, control))
    return True


def try_labels(experiment: Experiment, probes: Iterable[Probe], control: ControlRun) -> bool:
    """Whether any of the probes ran. No output at all may feel the labels."""
    ran = False
    for probe in probes:
        if after := experiment.attempt(probe):
            ran = True
            if move := either_side_moved(control.result, after):
                experiment.record("labels", Effect(move, probe, after, control))
                break
    return ran


def either_side_moved(before: Result, after: Result) -> Move | None:
    move = moved_in_any_order(before.train, after.train, "training")
    return move or moved_in_any_order(before.valid, after.valid, "held-out")


def row_orders(experiment: Experiment) -> list[np.ndarray]:
    """Where no date says which held-out rows are earlier, their labels or their positions may."""
    by_label = positions = np.arange(len(experiment.x.valid))
    with suppress(TypeError):
        by_label = np.argsort(experiment.x.frames[1].index.argsort())
    return [positions] if np.array_equal(by_label, positions) else [by_label, positions]


def later_rows(times: np.ndarray) -> list[np.ndarray]:
    """Masks of the rows from the middle time on, from the last, and from the second."""
    distinct = np.unique(times[~np.isnan(times)])
    cuts = dict.fromkeys([len(distinct) // 2, len(distinct) - 1, 1])
    return [times >= distinct[cut] for cut in cuts if 0 < cut < len(distinct)]


def other_rows_moved(
    experiment: Experiment, before: Output, after: Output, changed: np.ndarray, stay: bool = False
) -> Move | None:
    """A move in the output for real held-out rows, beyond those that the mask marks.
    With `stay`, rows that bear no labels are taken to stay in their places."""
    if not before.names.equals(after.names):
        return moved(before, after, "held-out")
    labels = experiment.x.frames[1].index
    indexes = [output.index for output in (before, after) if output.is_labelled]
    ours = [index.names == labels.names and index.isin(labels).all() for index in indexes]
    if labels.is_unique and ours == [True, True]:
        old, new = before.index.get_indexer(labels), after.index.get_indexer(labels)
    elif len(before) == len(after) == len(changed):
        old = new = np.arange(len(changed))
        if not (stay or experiment.keeps_order) and count_lost(before, after) <= changed.sum():
            return None  # the same rows, it may be, in another order
    else:
        return None
    watched = ~changed & (old >= 0) & (new >= 0)
    return moved_between(before, old[watched], after, new[watched])


def _kept_rows_moved(experiment: Experiment, effect: Effect, alone: Output) -> bool:
    """Other rows are in their places now. But a function that sorts may have put them anywhere."""
    before, after, probe = effect.control.result.valid, effect.after.valid, effect.probe
    with suppress(Refused):
        has_moved = experiment.keeps_order or (
            not _agree_by_label(before, after, alone.index)
            and (count_lost(alone, after, any_one=True) > 0 or experiment.keeps_places(probe))
        )
        return has_moved and not _only_feels_gaps(experiment, effect, len(alone))
    return False


def _agree_by_label(before: Output, after: Output, labels: pd.Index) -> bool:
    if not (before.is_labelled and after.is_labelled and before.names.equals(after.names)):
        return False
    old = np.flatnonzero(before.index.isin(labels))
    new = after.index.get_indexer(before.index[old])
    return len(old) > 0 and (new >= 0).all() and not moved_between(before, old, after, new)


def _only_feels_gaps(experiment: Experiment, effect: Effect, kept: int | None = None) -> bool:
    """Whether only rows with gaps moved, and would have whatever the probe's values were.
    It looks at the first `kept` held-out rows, or else at the training rows.

    The number of gaps sets the size of an imputer's batch, and so its seeded draws and the way
    that a tie between neighbours falls. That is no leak.
    """
    _, probe, result, control = effect
    x, plan = experiment.x, probe.plan
    assert plan.x is not None and control.plan.x is not None
    if kept is None:
        side, count = "train", len(control.result.train)
        watched = x.copies(x.train) if plan.x_train is None else plan.x_train
    else:
        side, count, watched = "valid", kept, plan.x[:, : probe.kept]
    has_gap = np.asarray(x.gaps(watched).any(axis=0))
    before, after = getattr(control.result, side), getattr(result, side)
    if not has_gap.any() or not before.names.equals(after.names):
        return False
    if count == len(has_gap) and not has_gap[rows_moved(before, after, count)].all():
        return False
    with suppress(Refused):
        twin = experiment.run(control.plan._replace(x=same_gaps(x, plan.x, control.plan.x)))
        return not moved(getattr(twin, side), after, side, count)
    return False
