"""The one fast path: folds of the same size go through the loop together, as data sets do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...loop import k_fold
from ...steps.base import Step
from ..fitting.fitted import Rule, is_built_in
from ..fitting.records import Turn
from ..inputs.on_demand import OnDemand
from ..inputs.splits import Bundle, Split
from ..inputs.table import Table
from .results import CrossValidation

BLOCK = 60_000  # values worked on at once: enough to hide numpy's overhead, few enough for cache


def can_go_together(steps: Sequence[Step], table: Table) -> bool:
    if table.scorer and (table.scorer.metric is None or table.weights is not None):
        return False
    return not (table.exact or table.foreign) and all(map(is_built_in, steps))


def together(
    steps: Sequence[Step], table: Table, splits: Sequence[Split], rule: Rule, watched: Any
) -> CrossValidation:
    table = _own_copy(table)
    sets, at_once = table.x.shape[:-2], max(1, 3 * BLOCK // table.x[0].size)
    parts: Any = [slice(k, k + at_once) for k in range(0, sets[0], at_once)] if sets else [...]
    bundles = _of_one_size(splits, max(1, BLOCK // table.x.size))

    def turns() -> Iterator[tuple[Any, list[int], Turn]]:
        for part in parts:
            stacked = (_stacked([splits[k] for k in folds]) for folds in bundles)
            loop = k_fold(steps, _own_copy(table.data_sets(part)) if sets else table, stacked, rule)
            yield from ((part, folds, turn) for folds, turn in zip(bundles, loop, strict=True))

    starts = np.cumsum([0, *(len(split.valid) for split in splits)])
    predictions, (errors, scores) = np.empty((*sets, starts[-1])), np.empty((2, *sets, len(splits)))
    for part, folds, turn in watched(turns(), len(parts) * len(bundles)):
        if turn.predictions is not None:
            places = starts[folds, None] + np.arange(turn.valid.row_count)
            predictions[part, places], errors[part, folds] = turn.predictions, turn.error
            scores[part, folds] = table.scorer.of_bundle(turn) if table.scorer else np.nan
    # The parameters of many folds can outgrow the data, so a fold is fitted again to be seen.
    fits = OnDemand(lambda k: next(k_fold(steps, table, [splits[k]], rule)).fits, len(splits))
    if turn.predictions is None:
        return CrossValidation(splits, fits)
    return CrossValidation(splits, fits, predictions, errors, scores if table.scorer else None)


def _stacked(splits: Sequence[Split]) -> Bundle:
    return Bundle(np.array([s.train for s in splits]), np.array([s.valid for s in splits]))


def _of_one_size(splits: Sequence[Split], most: int) -> list[list[int]]:
    """The numbers of the splits, in bundles."""
    alike = defaultdict(list)
    for k, split in enumerate(splits):
        alike[split.train_count, len(split.valid)].append(k)
    return [same[k : k + most] for same in alike.values() for k in range(0, len(same), most)]


def _own_copy(table: Table) -> Table:
    """Numpy is fast along a long, unbroken axis, so the longest goes innermost."""
    order: Any = "F" if len(table.x) > table.x.shape[-1] else "C"
    return table.changed(x=None, given_y=None).copy().changed(x=np.array(table.x, order=order))
