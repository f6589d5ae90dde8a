"""Replacing the held-out predictors, and adding to them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from ..calling import Refused
from ..experiment import ControlRun, Experiment
from ..outputs import Output, moved_in_any_order
from ..probes import WORDS, Batch, Probe, added_rows, replaced_rows, sets_apart, with_unusual_row
from ..weighing import try_predictors


def replace_rows(experiment: Experiment) -> ControlRun:
    """Hands back the control: the real rows, as the probes rebuild them."""
    batch = replaced_rows(experiment.x, experiment.y)
    real = experiment.control(batch.plan())
    for probe in _fills(experiment, batch, ["high", "low", "gap", "far above", "far below"]):
        try_predictors(experiment, probe, real)
    try_predictors(experiment, batch.copies(), real)
    return real


def add_rows(experiment: Experiment, batch: Batch, control: ControlRun, real: ControlRun) -> None:
    alone = real.result.valid
    _weigh_mere_copies(experiment, real, control)
    try_predictors(experiment, batch.copies(), control, alone)
    try_predictors(experiment, batch.shuffled()[0], control, alone)
    parts = experiment.x.parts()
    for probe in _fills(experiment, batch, WORDS):
        ran = try_predictors(experiment, probe, control, alone)
        # Extremes in every column at once leave the columns' ranking as it was.
        if len(parts) > 1 and (probe.value in ("gap", "far above", "far below") or not ran):
            for part in parts:
                for narrower in _fills(experiment, batch, [probe.value], part):
                    try_predictors(experiment, narrower, control, alone)
    _require_every_column_pushed(experiment)


def add_many_rows(experiment: Experiment, real: ControlRun) -> None:
    """For thresholds far from a half, such as dropping a column that is 90% gaps."""
    if experiment.found("predictors"):
        return
    batch = added_rows(experiment.x, experiment.y, times=20, max_cells=1_000_000)
    with suppress(Refused):
        control = experiment.control(batch.plan())
        more_gaps = _fills(experiment, batch, ["gap"], experiment.x.with_gaps())
        for probe in batch.copies(), *_fills(experiment, batch, ["gap", "commonest"]), *more_gaps:
            try_predictors(experiment, probe, control, real.result.valid)


def add_rows_after_unusual_ones(experiment: Experiment) -> None:
    """For fill values and rules for rare categories that the real rows happen not to need."""
    x = experiment.x

    def watch(value: str, columns: np.ndarray) -> bool:
        batch = added_rows(x, experiment.y, kept=with_unusual_row(x, value, columns))
        probes = _fills(experiment, batch, ["high", "low", "rarest"] if len(columns) else [])
        return _watch_kept_rows(experiment, batch, probes, f", after one row of {WORDS[value]},")

    if not watch("gap", x.every_column):
        watch("gap", x.with_gaps())
    watch("far above", x.of_family("other"))
    # A column of nothing but gaps, as one held-out row may have, shows no move of its own.
    watch("high", np.flatnonzero(x.gaps(x.copies(x.valid)).all(axis=1)))


def add_variety_to_equal_rows(experiment: Experiment) -> None:
    """For what depends on the categories that are present, as dropping the first dummy does.
    The real held-out rows may have them all, and then adding rows shows nothing."""
    x = experiment.x
    coarse = np.setdiff1d(experiment.layout.free_columns(x), x.of_family("continuous"))
    if experiment.layout.group is not None:  # a patient's visits would all fall on one date
        coarse = coarse[[not x.columns[j].holds_dates for j in coarse]]
    for value in ("last", "first") if len(coarse) else ():
        batch = added_rows(x, experiment.y, kept=x.filled(x.copies(x.valid), value, coarse))
        remark = f", after rows that all have the {value} category,"
        _watch_kept_rows(experiment, batch, [batch.copies()], remark)


def add_rows_to_the_same_groups(experiment: Experiment) -> None:
    """For means by zone or by plate. The added rows copy the kept ones but for a few columns."""
    x = experiment.x
    for columns in sets_apart(x):
        for kept in with_unusual_row(x, "gap", columns), None:  # with a gap, if that is accepted
            batch = added_rows(x, experiment.y, kept=kept)
            probes = _fills(experiment, batch.of_kept_rows(), ["high", "low"], columns)
            if _watch_kept_rows(experiment, batch, probes):
                break


def give_a_training_row_gaps(experiment: Experiment) -> None:
    """A fill value from all rows looks like a refit while only held-out rows need filling."""
    x = experiment.x
    if not experiment.found("refit"):
        return
    for columns in x.with_gaps(), x.of_family("continuous"), x.every_column:
        x_train = x.filled(x.copies(x.train), "gap", columns, [-1])
        batch = added_rows(x, experiment.y)._replace(x_train=x_train)
        with suppress(Refused):
            control = experiment.control(batch.plan())
            for probe in _fills(experiment, batch.of_kept_rows(), ["high", "low"], columns):
                try_predictors(
                    experiment, probe.remarking(", with gaps in a training row,"), control
                )


def _fills(
    experiment: Experiment, batch: Batch, values: Iterable[str], columns: np.ndarray | None = None
) -> Iterator[Probe]:
    """A probe for each kind of value that these columns can hold, until a leak is found."""
    columns = batch.x.every_column if columns is None else columns
    for value in values:
        if batch.x.can_hold(value, columns) and not experiment.found("predictors"):
            yield batch.fill(value, columns)


def _watch_kept_rows(
    experiment: Experiment, batch: Batch, probes: Iterable[Probe], remark: str = ""
) -> bool:
    """False if the function refuses the kept rows."""
    if experiment.found("predictors", "refit") or not (probes := list(probes)):
        return True
    try:
        control = experiment.control(batch.plan())
        if experiment.keeps_order and len(control.result.valid) == batch.control.shape[1]:
            alone = Output(control.result.valid.values[: batch.kept], experiment.x.single_precision)
        else:
            alone = experiment.run(batch.kept_alone()).valid
    except Refused:
        return False
    for probe in probes:
        try_predictors(experiment, probe.remarking(remark), control, alone)
    return True


def _weigh_mere_copies(experiment: Experiment, real: ControlRun, more: ControlRun) -> None:
    findings = experiment.findings
    if move := moved_in_any_order(real.result.train, more.result.train, "training"):
        findings.doubts.append(
            f"Repeating the held-out rows moved {move.place}, but changing their values did "
            "not. Either the function counts them, or both sides draw on one random "
            "generator. Count training rows only, and give each side its own generator."
        )
    findings.output_responded |= len(more.result.valid) != len(real.result.valid)


def _require_every_column_pushed(experiment: Experiment) -> None:
    """An all-clear needs every column pushed both ways, and a measurement beyond its range."""
    x, findings = experiment.x, experiment.findings

    def reached(*values: str) -> np.ndarray:
        columns = [j for p in findings.tried if p.kept and p.value in values for j in p.columns]
        return np.isin(x.every_column, columns)

    above = reached("just above", "far above")
    below = reached("just below", "far below", "near zero")
    measured = np.isin(x.every_column, x.of_family("continuous"))
    pushed = (reached("high") | above) & (reached("low") | below) & (above | below | ~measured)
    if not pushed.all() and findings.refused:
        findings.doubts.append(
            f"The function raised errors on other values in {x.named(np.flatnonzero(~pushed))} "
            f"(such as {findings.refused[-1][1]}), so probes that matter could not run. Take its "
            "checks of the input out, then audit it again."
        )
