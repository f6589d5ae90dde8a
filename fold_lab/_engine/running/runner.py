"""Runs the loop in the quickest way that suits the steps, and gathers what it yields."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...loop import k_fold
from ...procedure import fold_local, refitted
from ...steps.base import Step
from ..fitting.chain import exposed, preprocessing_and_model
from ..fitting.fitted import Fitted, classifies, is_built_in
from ..inputs.intake import as_numbers
from ..inputs.progress import with_progress
from ..inputs.table import VALIDATION, Table
from .batches import Found, fits_at_once, in_batches, side_by_side
from .places import SplitPoint, places
from .results import CrossValidation, OnDemand, Outcome
from .searching import Chooser
from .splits import Split
from .stacking import stacked_results


@dataclass(frozen=True)
class Runner:
    splits: Sequence[Split]
    split_again: Callable[[Table], Sequence[Split]] | None = None  # if a sampler came first
    scorer: Any = None
    label: str | None = None  # of the progress bar
    name: str = "Fold"  # of a fold, in an error message

    def validate(self, chain: Sequence[Step], table: Table, fit_on: str) -> CrossValidation:
        if not table.is_batch:
            return self._validate(chain, table, fit_on)
        if self._can_batch(chain, table):
            with suppress(ValueError):  # a batch cannot say which member failed; one by one can
                return self._validate(chain, table, fit_on)
        quiet, results = replace(self, label=None), []
        for k in with_progress(range(len(table.x)), len(table.x), self.label):
            try:
                results.append(quiet._validate(chain, table.data_sets(k), fit_on))
            except ValueError as error:
                raise ValueError(f"Data set {k}: {error}") from error
        return stacked_results(results)

    def validate_everywhere(
        self, chain: Sequence[Step], table: Table
    ) -> Iterator[tuple[str, CrossValidation]]:
        """For each place of the split: the last step before it, and the result."""
        if self._can_batch(chain, table) and fits_at_once(table, len(chain) * len(self.splits)):
            with suppress(ValueError):  # one place at a time will say where
                yield from self._everywhere_at_once(list(places(chain, table)))
                return
        for place in places(chain, table):
            yield place.after, self._validate_from(place, place.fit_on)

    def _everywhere_at_once(self, every: list[SplitPoint]) -> list[tuple[str, CrossValidation]]:
        results = []
        for place, found in zip(every, side_by_side(every, self.splits), strict=True):
            result = self._scored(place, place.fit_on, found)
            results.append((place.after, self._with_first_fits(place, result)))
        return results

    def _validate(self, chain: Sequence[Step], table: Table, fit_on: str) -> CrossValidation:
        if fit_on == "all":
            (place,) = deque(places(chain, table), maxlen=1)
        else:
            place = SplitPoint((), exposed(chain) if fit_on == "each" else chain, table, table)
        return self._validate_from(place, fit_on)

    def _validate_from(self, place: SplitPoint, fit_on: str) -> CrossValidation:
        runner = self
        resampled = any(getattr(fitted.step, "is_sampler", False) for fitted in place.done)
        if resampled and self.split_again:
            runner = replace(self, splits=self.split_again(place.table))
            place = place._replace(raw=None)
        if place.rest and is_built_in(place.rest[0]):
            place = place._replace(table=as_numbers(place.table))
        return self._with_first_fits(place, runner._loop(place, fit_on))

    def _with_first_fits(self, place: SplitPoint, result: CrossValidation) -> CrossValidation:
        """Each fold's steps include those that were fitted before the split."""
        if not place.done:
            return result

        def fits(k: int) -> list[Fitted]:
            every_row = range(self.splits[0].row_count)
            return [*(replace(fitted, rows=every_row) for fitted in first), *result.fits[k]]

        first = [_light(fitted) for fitted in place.done]
        return replace(result, fits=OnDemand(fits, len(result.splits)))

    def _can_batch(self, chain: Sequence[Step], table: Table) -> bool:
        if self.scorer and (table.is_batch or not self.scorer.is_stock):
            return False
        return not (table.exact or table.foreign) and all(map(is_built_in, chain))

    def _loop(self, place: SplitPoint, fit_on: str) -> CrossValidation:
        table, (preprocessing, model) = place.table, preprocessing_and_model(place.rest)
        rule = refitted if fit_on == "each" else fold_local
        if self._can_batch(place.rest, table):
            try:
                found = in_batches(preprocessing, model, table, self.splits, rule, self.label)
                return self._scored(place, fit_on, found)
            except ValueError:  # the plain loop will say which fold fails, if one does
                if table.is_batch:
                    raise
        outcomes = k_fold(preprocessing, model, table, self.splits, rule)
        if self.scorer and self.scorer.takes_folds_together(table) and not classifies(model):
            plain = replace(self, scorer=None)._fold_by_fold(place, fit_on, outcomes)
            found = Found(plain.fits, plain.fold_predictions, plain.errors)
            return self._scored(place, fit_on, found)
        return self._fold_by_fold(place, fit_on, outcomes)

    def _scored(self, place: SplitPoint, fit_on: str, found: Found) -> CrossValidation:
        sets = len(place.table.x) if place.table.is_batch else None
        if not self.scorer:
            return CrossValidation(fit_on, sets, self.splits, *found)
        held_out = [split.valid for split in self.splits]
        scores = self.scorer.of_predictions(found.predictions, place.table, held_out)
        return CrossValidation(fit_on, sets, self.splits, *found, scores, self.scorer.name)

    def _fold_by_fold(
        self, place: SplitPoint, fit_on: str, outcomes: Iterator[Outcome]
    ) -> CrossValidation:
        folds = []
        for split in with_progress(self.splits, len(self.splits), self.label):
            try:
                folds.append(self._kept(next(outcomes), place, split))
            except ValueError as error:
                where = f"{self.name} {len(folds) + 1} of {len(self.splits)}"
                raise ValueError(f"{where}: {error}") from error
        fits, predictions, errors, scores = zip(*folds, strict=True)
        if predictions[0] is None:
            return CrossValidation(fit_on, None, self.splits, fits, None, None)
        found = fits, np.concatenate(predictions), np.array(errors)
        scored = (np.array(scores), self.scorer.name) if self.scorer else ()
        return CrossValidation(fit_on, None, self.splits, *found, *scored)

    def _kept(self, outcome: Outcome, place: SplitPoint, split: Split) -> tuple[Any, ...]:
        """A fold's fitted steps, predictions, error and score; but none of its rows."""
        fits, score = outcome.all_fits, None
        _, predictions, error = outcome.assessment
        if self.scorer:
            model, rows = fits[-1], outcome.valid
            if isinstance(model.step, Chooser):
                model, rows = model.step.winner_and_its_input(model, rows)
            # One's own scorer may want the raw rows and the earlier steps.
            done, raw = (place.done, place.raw) if place.raw else ((), place.table)
            raw = raw.take(split.valid, VALIDATION)
            score = self.scorer([*done, *fits], raw, model, rows, predictions)
        return [_light(fitted) for fitted in fits], predictions, error, score


def _light(fitted: Fitted) -> Fitted:
    """Without the scikit-learn object, which may hold a copy of the training rows."""
    if fitted.state is None:
        return fitted
    return replace(fitted, state=None, second_fit=fitted.second_fit and _light(fitted.second_fit))
