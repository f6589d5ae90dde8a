"""Runs the loop from wherever the split comes, and gathers what it yields into a result."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...loop import k_fold, preprocess_first
from ...procedure import fold_local, refitted
from ...steps.base import Step
from ..fitting.chain import classifies, exposed, preprocessing_and_model
from ..fitting.fitted import Fitted, Rule, is_built_in
from ..inputs.intake import as_numbers
from ..inputs.on_demand import OnDemand
from ..inputs.splits import Split
from ..inputs.table import VALIDATION, Table
from .results import CrossValidation, stacked_results
from .together import can_go_together, together


class SplitPoint(NamedTuple):
    """Where the split comes: after the steps that are `done`, and before the `rest`."""

    done: tuple[Fitted, ...]
    rest: Sequence[Step]
    table: Table
    raw: Table | None  # None once a sampler has changed the rows
    after: str = "nothing"


def places(chain: Sequence[Step], table: Table) -> Iterator[SplitPoint]:
    """Each place for the split, from first to last. A step is fitted on the whole table once."""
    apart = exposed(chain)
    preprocessing, model = preprocessing_and_model(apart)
    place = SplitPoint((), chain, table, table)
    yield place
    for k, (fitted, whole) in enumerate(preprocess_first(preprocessing, table), start=1):
        rest = chain[k:] if k < len(chain) else apart[k:]
        raw = None if fitted.step.is_sampler else place.raw
        name = type(getattr(fitted.step, "estimator", fitted.step)).__name__
        place = SplitPoint((*place.done, fitted), rest, whole, raw, name)
        yield place
    if getattr(model, "has_preprocessing", False):
        search, whole = model.preprocessed_first(place.table)
        yield place._replace(rest=[search], table=whole, after="the steps inside Tune")


def split_point(chain: Sequence[Step], table: Table, fit_on: str) -> SplitPoint:
    """With the leak, the last place. Otherwise the first."""
    if fit_on == "all":
        return deque(places(chain, table), maxlen=1).pop()
    return SplitPoint((), exposed(chain) if fit_on == "each" else chain, table, table)


@dataclass(frozen=True)
class Runner:
    """A batch cannot say which of its members failed. So after an error they go one by one."""

    splits: Sequence[Split]
    split_again: Callable[[Table], Sequence[Split]] | None = None  # if a sampler came first
    progress: bool = False

    def watched(self, items: Iterable[Any], total: int) -> Iterable[Any]:
        if not self.progress or total == 1:
            return items
        from tqdm import tqdm  # as text: a widget would be saved with the notebook, and break

        return tqdm(items, "Cross-validating", total, leave=False, delay=2)

    def validate(self, chain: Sequence[Step], table: Table, fit_on: str) -> CrossValidation:
        if not table.is_batch:
            return self.validate_from(split_point(chain, table, fit_on), fit_on)
        if can_go_together(chain, table):
            with suppress(ValueError):
                return self.validate_from(split_point(chain, table, fit_on), fit_on)
        quiet, results = replace(self, progress=False), []
        for k in self.watched(range(len(table.x)), len(table.x)):
            try:
                results.append(quiet.validate(chain, table.data_sets(k), fit_on))
            except ValueError as error:
                raise ValueError(f"Data set {k}: {error}") from error
        return stacked_results(results)

    def validate_from(self, place: SplitPoint, fit_on: str) -> CrossValidation:
        runner, table, steps = self, place.table, place.rest
        if place.raw is None and self.split_again:
            runner = replace(self, splits=self.split_again(table))
        if steps and is_built_in(steps[0]):
            place = place._replace(table=as_numbers(table))
        found = runner._loop(place, refitted if fit_on == "each" else fold_local)
        every_row = range(self.splits[0].row_count)
        first = [replace(_light(fitted), rows=every_row) for fitted in place.done]
        return replace(
            found,
            fits=OnDemand(lambda k: [*first, *found.fits[k]], len(found.fits)),
            fit_on=fit_on,
            set_count=len(table.x) if table.is_batch else None,
            scoring=table.scorer.name if table.scorer else None,
            measure="share misclassified" if classifies(steps) else "mean squared error",
        )

    def _loop(self, place: SplitPoint, rule: Rule) -> CrossValidation:
        if can_go_together(place.rest, place.table):
            try:
                return together(place.rest, place.table, self.splits, rule, self.watched)
            except ValueError:
                if place.table.is_batch:
                    raise
        turns, scorer = k_fold(place.rest, place.table, self.splits, rule), place.table.scorer
        # A scorer of one's own may want the raw rows, and the steps from before the split.
        done, raw = (place.done, place.raw) if place.raw else ((), place.table)
        kept = []
        for number, split in enumerate(self.watched(self.splits, len(self.splits)), 1):
            try:
                turn = next(turns)
                score = scorer and scorer(turn, done, raw.take(split.valid, VALIDATION))
            except ValueError as error:
                raise ValueError(f"Fold {number} of {len(self.splits)}: {error}") from error
            kept.append(([*map(_light, turn.fits)], turn.predictions, turn.error, score))
        fits, made, errors, scores = zip(*kept, strict=True)
        if made[0] is None:
            return CrossValidation(self.splits, fits)
        measured = np.array(errors), scorer and np.array(scores)
        return CrossValidation(self.splits, fits, np.concatenate(made), *measured)


def _light(fitted: Fitted) -> Fitted:
    """Without the scikit-learn object, which may hold a copy of the training rows."""
    if fitted.state is None:
        return fitted
    return replace(fitted, state=None, second_fit=fitted.second_fit and _light(fitted.second_fit))
