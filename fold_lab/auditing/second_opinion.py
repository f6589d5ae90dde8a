"""Sound code that the probes would accuse: it looks back in time, stays within a patient's rows, or
draws seeded random numbers. Probing again, with that allowed for, settles it.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from .calling import OutOfCalls, Refused
from .containers import codes_of, has_labels
from .experiment import Experiment, Findings
from .layout import Layout, could_be_patients, possible_group, possible_times
from .outputs import count_lost, moved
from .probes import Plan, added_rows
from .reports import some
from .rounds import order, probe_arguments
from .weighing import other_rows_moved, try_predictors

BY_TIME = (
    "Rows affect only rows that are later in {}. That is sound if it is a time, with a date's type "
    "or a name such as 'year', and you hold out the latest rows. If you hold out whole patients "
    "instead, give X a column of patients, and let a row read only that patient's earlier rows."
)
BY_GROUP = (
    "Rows affect only rows with the same value in {}, and no such value is on both sides. If all "
    "of a group's rows are at hand when you predict, that is sound: do this step before the "
    "function, and audit the rest. If not, treat each side on its own, and let a row read only "
    "earlier rows, by a column with a date's type or a name such as 'year'."
)
BY_DRAWS = (
    "Output moved, but perhaps only because held-out values decide how many random numbers are "
    "drawn. Draw one for every cell, needed or not. If this doubt stays, audit without that step."
)
RANDOM = {"random", "default_rng", "RandomState", "Random", "seed"}
MAX_COLUMNS = 20  # of an outside table, in which to look for patients


def reconsider(experiment: Experiment) -> None:
    """Withdraw an accusation that rests on made-up rows which could never occur."""
    if not experiment.found("predictors", "refit"):
        return
    with suppress(OutOfCalls, Refused):
        if (doubts := _explanation(experiment)) is not None:
            experiment.findings.evidence.pop("predictors", None)
            experiment.findings.evidence.pop("refit", None)
            experiment.findings.doubts[:] = doubts


def _explanation(experiment: Experiment) -> list[str] | None:
    """The doubts that remain, if anything accounts for what moved."""
    x, evident, group = experiment.x, experiment.layout, possible_group(experiment.x)
    times = tuple(j for j in possible_times(x) if j != group)
    looks_back = set(times) - set(evident.times) and _is_clean(experiment, Layout(times))
    with suppress(OutOfCalls):
        if group is not None and _is_clean(experiment, Layout(evident.times, group)):
            patients = np.unique(x.columns[group].ranks[x.valid])
            is_summed_up = len(experiment.run(Plan()).valid) == len(patients)
            return [] if is_summed_up or looks_back else [BY_GROUP.format(x.named([group]))]
    if looks_back:
        return [BY_TIME.format(x.named(times))]
    for name, labels in _labellings(experiment) if has_labels(experiment.sides.X_valid) else ():
        train, valid = np.split(codes_of(labels)[0], [len(x.train)])
        if could_be_patients(train, valid) and _stays_within(experiment, valid):
            return [BY_GROUP.format(name)]
    names = [] if experiment.found("predictors") else order.dates_out_of_order(experiment, -1)
    if names and not order.dates_out_of_order(experiment):  # the rows below are the earlier ones
        return [order.BY_DATES.format(some(names))]
    may_draw = RANDOM & experiment.caller.surroundings.search.names
    return [BY_DRAWS] if may_draw and not _feels_how_far(experiment) else None


def _feels_how_far(experiment: Experiment) -> bool:
    """Values that are all far out take as many draws as others farther out. A mean differs."""
    again = Experiment(experiment.caller, experiment.sides, Findings())
    x, batch = again.x, added_rows(again.x, again.y)
    for columns in x.of_family("continuous"), x.every_column:
        with suppress(Refused):
            probe, alone = batch.fill("far above", columns), again.run(batch.kept_alone()).valid
            nearer = np.array(probe.plan.x)
            nearer[columns, batch.kept :] = nearer[columns, batch.kept, None]
            try_predictors(again, probe, again.control(batch.plan(nearer)), alone)
    return again.found("predictors", "refit")


def _is_clean(experiment: Experiment, layout: Layout) -> bool:
    again = Experiment(experiment.caller, experiment.sides, Findings(), layout)
    if not len(layout.free_columns(again.x)):
        return False
    probe_arguments(again)
    return not again.found("predictors", "refit") and not again.findings.doubts


def _labellings(experiment: Experiment) -> Iterator[tuple[str, Any]]:
    """Where patients may be named, other than in a column of X."""
    index = experiment.x.frames[0].index.append(experiment.x.frames[1].index)
    for level, name in enumerate(index.names):
        yield f"the index level {name!r}" if name else "the index", index.get_level_values(level)
    for name, table, *_ in experiment.caller.surroundings.search.variables:
        if has_labels(table) and table.index.is_unique and index.isin(table.index).all():
            for _, column in pd.DataFrame(table).iloc[:, :MAX_COLUMNS].loc[index].items():
                yield f"the outside variable {name!r}", column


def _stays_within(experiment: Experiment, groups: np.ndarray) -> bool:
    """Whether changing real held-out rows moves other output of their own groups, and no more."""
    x, (distinct, firsts) = experiment.x, np.unique(groups, return_index=True)
    real, columns = x.copies(x.valid), experiment.layout.free_columns(x)
    before = experiment.run(Plan(real))
    is_summed_up = len(before.valid) == len(distinct) < len(groups)

    def spreads(changed: np.ndarray, value: str) -> bool:
        after = experiment.run(Plan(x.filled(real, value, columns, changed)))
        if moved(before.train, after.train, "training"):
            return True
        if is_summed_up and before.valid.names.equals(after.valid.names):
            return count_lost(before.valid, after.valid) > len(np.unique(groups[changed]))
        return bool(other_rows_moved(experiment, before.valid, after.valid, changed))

    values = "high", "low", "far above", "far below"
    half, first = np.isin(groups, distinct[::2]), np.isin(np.arange(len(groups)), firsts)
    if any(spreads(rows, value) for rows in (half, ~half) for value in values):
        return False
    return is_summed_up or any(spreads(rows, value) for rows in (first, ~first) for value in values)
