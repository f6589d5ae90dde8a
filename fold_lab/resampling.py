"""Cross-validation: the whole procedure, run afresh in every fold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from .intake import as_numbers, read_table, with_response
from .procedure import FIT_ON, FitOn, score, stages
from .results import Batch, CrossValidation
from .splits import Split, make_splits, read_groups, training_rows
from .steps.base import Fitted, Step, require_option
from .steps.foreign import as_steps
from .surds import time_limit
from .table import Table

BLOCK = 400_000  # values worked on at once: enough to hide numpy's overhead, few enough for cache

Job = tuple[slice | int | None, range]  # which data sets, and which folds


def cross_validate(
    steps: Any,
    X: Any,
    y: Any = None,
    cv: Any = 5,
    groups: Any = None,
    fit_on: FitOn = "train",
    exact: bool = False,
    progress: bool = True,
) -> CrossValidation:
    """Hold out each fold in turn, fit the steps on the rest, and score the held-out rows.

    `cv` is a count of folds (in order; by group when `groups` is given), "loo", a scikit-learn
    splitter, or (train, valid) pairs of row positions. X of shape (sets, rows, columns) with y of
    shape (sets, rows) cross-validates every data set.
    """
    require_option("fit_on", fit_on, FIT_ON)
    chain = as_steps(steps)
    if exact and not all(step.can_be_exact for step in chain):
        raise ValueError("scikit-learn steps compute in floats. Pass exact=False.")
    needs_numbers = not chain or chain[0].needs_numbers
    table = read_table(X, exact, "X", keep_frame=not needs_numbers and not exact)
    if table.x.ndim > 3:
        raise ValueError(
            f"X has {table.x.ndim} axes. Use (rows, columns) or (sets, rows, columns)."
        )
    table = with_response(as_numbers(table) if needs_numbers else table, y, exact, "y")
    if groups is not None:
        table = table._replace(groups=read_groups(groups, table.row_count))
    with time_limit(exact):
        return validate(chain, table, make_splits(cv, table), fit_on, progress)


def validate(
    chain: Sequence[Step], table: Table, splits: list[Split], fit_on: FitOn, progress: bool
) -> CrossValidation:
    """Cross-validate a table that has been checked already."""
    if chain and chain[-1].is_model and table.y is None:
        raise ValueError(f"{chain[-1]!r} is a model, so it needs a response. Pass y.")
    together = not table.exact and not table.foreign and all(step.can_batch for step in chain)
    jobs = list(_jobs(table, splits, together))
    if progress and len(jobs) > 1:
        from tqdm import tqdm

        jobs = tqdm(jobs, desc="Cross-validating", unit="batch", delay=2, leave=False)
    if together and table.x.ndim == 2 and table.row_count > table.x.shape[1]:
        table = table._replace(x=np.asfortranarray(table.x))
    batches = [_run_job(chain, table, splits, job, fit_on, together) for job in jobs]
    sets = len(table.x) if table.x.ndim == 3 else None
    return CrossValidation(fit_on, table.row_count, sets, splits, batches)


def _jobs(table: Table, splits: list[Split], together: bool) -> Iterator[Job]:
    """Equal-sized folds, and many data sets, go on the batch axes, a block at a time."""
    *sets, rows, columns = table.x.shape
    room = max(1, BLOCK // (rows * columns)) if together else 1
    set_groups: list[slice | int | None] = [None]
    if sets:
        starts = range(0, sets[0], room)
        set_groups = [slice(start, start + room) for start in starts] if together else [*starts]
        room = max(1, room // sets[0])

    def sizes(k: int) -> tuple[int, int]:
        valid, train = splits[k]
        return len(valid), -1 if train is None else len(train)

    for _, run in groupby(range(len(splits)), sizes):
        alike = list(run)
        for start in range(alike[0], alike[-1] + 1, room):
            for which in set_groups:
                yield which, range(start, min(start + room, alike[-1] + 1))


def _run_job(
    chain: Sequence[Step],
    table: Table,
    splits: list[Split],
    job: Job,
    fit_on: FitOn,
    together: bool,
) -> Batch:
    sets, folds = job
    try:
        return _fit_folds(chain, table, splits, job, fit_on, together)
    except ValueError as error:
        if not together:
            where = f"Fold {folds[0] + 1} of {len(splits)}"
            where += "" if sets is None else f", data set {sets}"
            raise ValueError(f"{where}: {error}") from error
        failure = error
    # A batch cannot say which of its members failed, so go through them one by one.
    for one_set in range(len(table.x))[sets] if isinstance(sets, slice) else [None]:
        for fold in folds:
            _run_job(chain, table, splits, (one_set, range(fold, fold + 1)), fit_on, False)
    raise failure


def _fit_folds(
    chain: Sequence[Step],
    table: Table,
    splits: list[Split],
    job: Job,
    fit_on: FitOn,
    together: bool,
) -> Batch:
    sets, folds = job
    if sets is not None:
        y = table.y if table.y is None or table.y.ndim == 1 else table.y[sets]
        x = np.asfortranarray(table.x[sets]) if together else table.x[sets]
        table = table._replace(x=x, y=y)
    chosen = splits[folds.start : folds.stop]
    train, valid = training_rows(chosen, table.row_count), np.array([s.valid for s in chosen])
    if not together:
        train, valid = train[0], valid[0]
    table = table._replace(scratch=not table.foreign)  # taking rows by number copies them
    fits: list[tuple[Fitted, Fitted | None]] = []
    predictions = errors = None
    for stage in stages(chain, table.take(train), table.take(valid), fit_on):
        fits.append((_light(stage.fitted), stage.refitted and _light(stage.refitted)))
        if stage.fitted.step.is_model and stage.valid.y is not None:
            predictions = stage.valid.x
            errors = score(stage.fitted.step, predictions, stage.valid.y)
    return Batch(sets, folds, together, fits, predictions, errors)


def _light(fitted: Fitted) -> Fitted:
    """Without the scikit-learn object, which may hold a copy of the training rows."""
    return fitted if fitted.state is None else replace(fitted, state=None)
