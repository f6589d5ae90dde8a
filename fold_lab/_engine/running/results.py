"""What cross-validation returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..fitting.fitted import Fitted
from ..inputs.describing import Displayed
from ..inputs.on_demand import OnDemand
from ..inputs.splits import Split
from ..numbers import surds
from ..numbers.arithmetic import Array, each, tidy
from ..numbers.budget import TooHard


@dataclass(frozen=True, repr=False, eq=False)
class FoldResult(Displayed):
    """One fold: its rows, its fitted steps, and how it did."""

    train_rows: tuple[int, ...]
    valid_rows: tuple[int, ...]
    fitted: tuple[Fitted, ...]
    refitted: tuple[Fitted | None, ...]
    predictions: Array | None
    error: Any
    score: Any


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Displayed):
    """For a batch of data sets, every number here has the data sets as its first axis."""

    splits: Sequence[Split]
    fits: Sequence[Sequence[Fitted]]
    fold_predictions: Array | None = None  # fold after fold
    errors: Array | None = None
    scores: Array | None = None
    fit_on: str = "train"
    set_count: int | None = None
    scoring: str | None = None  # the name of the score
    measure: str = "mean squared error"  # and of the error

    @property
    def error(self) -> Any:
        """The mean over the folds of the mean squared error, or of the share misclassified."""
        return _mean_of_folds(self.errors)

    @property
    def score(self) -> Any:
        """The mean over the folds of the `scoring`. Higher is better, as in scikit-learn."""
        return _mean_of_folds(self.scores)

    @cached_property
    def predictions(self) -> Array | None:
        """Each row's prediction from the fold that held it out, or a gap if none did.

        If rows are held out more than once, there is an axis of repeats before the rows.
        """
        made = self.fold_predictions
        if made is None:
            return None
        rows = np.concatenate([split.valid for split in self.splits])
        repeats, n = np.bincount(rows).max(), self.splits[0].row_count
        gap = np.nan if made.dtype.kind in "biuf" else None
        result = np.full((*made.shape[:-1], repeats, n), gap)
        if repeats == 1:
            result[..., 0, rows] = made
            return result[..., 0, :]
        times_seen = np.zeros(n, dtype=int)
        for split, predictions in zip(self.splits, self._of_each_fold, strict=True):
            result[..., times_seen[split.valid], split.valid] = predictions
            times_seen[split.valid] += 1
        return result

    @property
    def folds(self) -> Sequence[FoldResult]:
        return OnDemand(self._fold, len(self.splits))

    @property
    def fitted(self) -> list[tuple[Fitted, ...]]:
        """Each fold's fitted steps."""
        return [fold.fitted for fold in self.folds]

    def to_frame(self) -> Any:
        """A DataFrame with a row for each fold, or for each fold of each data set."""
        import pandas as pd

        sets, folds = self.set_count or 1, len(self.splits)
        columns = {
            "train_rows": [split.train_count for split in self.splits] * sets,
            "valid_rows": [len(split.valid) for split in self.splits] * sets,
        }
        measures = {"error": self.errors, "score": self.scores}
        frame = pd.DataFrame(
            columns | {name: np.ravel(v) for name, v in measures.items() if v is not None},
            pd.MultiIndex.from_product([range(sets), range(1, folds + 1)], names=["set", "fold"]),
        )
        return frame if self.set_count else frame.droplevel("set")

    @cached_property
    def _of_each_fold(self) -> list[Any]:
        if self.fold_predictions is None:
            return [None] * len(self.splits)
        ends = np.cumsum([len(split.valid) for split in self.splits])
        return np.split(self.fold_predictions, ends[:-1], axis=-1)

    def _fold(self, k: int) -> FoldResult:
        train, valid = tuple(self.splits[k].train.tolist()), tuple(self.splits[k].valid.tolist())
        fitted = tuple(fit.numbered(train, valid) for fit in self.fits[k])
        error, score = (None if v is None else v.T[k] for v in (self.errors, self.scores))
        refitted = tuple(fit.second_fit for fit in fitted)
        return FoldResult(train, valid, fitted, refitted, self._of_each_fold[k], error, score)


def _mean_of_folds(values: Array | None) -> Any:
    """Exact errors can each be short and their mean unwieldy. It is still no reason to refuse."""
    if values is None:
        return None
    mean = values.sum(axis=-1) / values.shape[-1]
    try:
        return tidy(mean)[()]
    except TooHard:
        return each(surds.printable, mean)[()]


def stacked_results(results: list[CrossValidation]) -> CrossValidation:
    """The results of several data sets as one."""
    if any(result.splits is not results[0].splits for result in results):
        raise ValueError("A batch shares its folds, so no sampler can come before the split.")

    def fits(k: int) -> list[Fitted]:
        return [_stacked_fits(alike) for alike in zip(*(r.fits[k] for r in results), strict=True)]

    arrays: dict[str, Any] = {
        name: np.stack([getattr(result, name) for result in results])
        for name in ("fold_predictions", "errors", "scores")
        if getattr(results[0], name) is not None
    }
    on_demand = OnDemand(fits, len(results[0].splits))
    return replace(results[0], set_count=len(results), fits=on_demand, **arrays)


def _stacked_fits(fits: Sequence[Any]) -> Fitted:
    parameters = {}
    for name in fits[0].parameters:
        values = [fitted.parameters[name] for fitted in fits]
        numbers = all(isinstance(value, np.ndarray | np.number) for value in values)
        alike = numbers and len({value.shape for value in values}) == 1
        parameters[name] = np.stack(values) if alike else values
    second_fit = fits[0].second_fit and _stacked_fits([fitted.second_fit for fitted in fits])
    return replace(fits[0], parameters=parameters, second_fit=second_fit)
