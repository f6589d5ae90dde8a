"""Changing the held-out labels, which nothing but the score may read."""

from contextlib import suppress
from itertools import product

import numpy as np

from ..calling import Refused
from ..experiment import ControlRun, Experiment
from ..layout import held_out_dates
from ..probes import Batch, relabelled
from ..weighing import either_side_moved, later_rows, other_rows_moved, row_orders, try_labels


def replace_labels(experiment: Experiment, real: ControlRun) -> None:
    if experiment.y:
        try_labels(experiment, relabelled(experiment.y, real.plan), real)


def relabel_added_rows(experiment: Experiment, batch: Batch) -> None:
    if not experiment.y or experiment.found("labels"):
        return
    shuffled, shares = batch.shuffled()
    patterns = shares[: len(experiment.x.columns)]
    for plan, rising in (shuffled.plan, patterns), (batch.copies().plan, None):
        with suppress(Refused):
            probes = relabelled(experiment.y, plan, rising)
            if try_labels(experiment, probes, experiment.control(plan)):
                return
    experiment.findings.doubts.append(
        "The function raised an error whenever the held-out labels were changed, so a leak of "
        "labels could not be ruled out. Let it accept other labels, then audit it again."
    )


def only_looks_back(experiment: Experiment, real: ControlRun) -> bool:
    """Whether a held-out label reaches later rows alone, as last year's claims do."""
    y, before = experiment.y, real.result
    if not y or "training" in experiment.findings.evidence["labels"].place:
        return False

    def reaches_later_rows_alone(times: np.ndarray) -> bool:
        reached = False
        masks = [*later_rows(times), np.ones(len(times), bool)]
        for changed, value in product(masks, ("high", "low", "far above")):
            labels = y.filled(y.copies(y.valid), value, y.every_column, changed)
            later = times > times[changed].min()
            with suppress(Refused):
                after = experiment.run(real.plan._replace(y=labels))
                if move := either_side_moved(before, after):
                    reached = True
                    is_resized = len(before.valid) != len(after.valid)
                    if "training" in move.place or is_resized or not later.any():
                        return False
                    if other_rows_moved(experiment, before.valid, after.valid, later):
                        return False
        return reached

    dates = held_out_dates(experiment.x, experiment.layout)
    return any(map(reaches_later_rows_alone, dates.values() or row_orders(experiment)))
