"""Choosing among procedures is itself a kind of fitting, so it too stays inside the fold."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._engine.fitting.chain import as_steps
from ._engine.fitting.fitted import Fitted, Rule, can_be_exact, classifies, fit_and_predict
from ._engine.inputs.table import Table, pool, unpool
from ._engine.numbers.arithmetic import Array, first_least
from ._engine.running.runner import Runner
from ._engine.running.searching import Chooser
from ._engine.running.splits import make_splits
from .procedure import fold_local, leaked, refitted


class Tune(Chooser):
    """A model that cross-validates each candidate procedure, then refits the best on all its rows.

    Put the preprocessing inside the candidates: a step before Tune has seen the inner
    validation rows. The first candidate wins a tie. Groups carry over to the inner folds.

    >>> candidates = [[fl.Standardize(), fl.Ridge(penalty)] for penalty in (0.1, 1, 10)]
    >>> search = fl.Tune(candidates, cv="loo").fit([0, 1, 2, 9], y=[0, 1, 2, 3])
    >>> search.chosen[-1].penalty
    10
    """

    def __init__(self, candidates: Any, cv: Any = 3) -> None:
        is_list = np.iterable(candidates) and not isinstance(candidates, dict)
        self.candidates = tuple(map(as_steps, candidates)) if is_list else ()
        self.cv = list(cv) if isinstance(cv, Iterator) else cv
        if not self.candidates or not all(c and c[-1].is_model for c in self.candidates):
            raise ValueError(
                "Tune needs a list of candidates that end in a model: [[Standardize(), Ridge(1)]]."
            )
        if len({classifies(candidate[-1]) for candidate in self.candidates}) > 1:
            raise ValueError("Tune cannot compare classifiers with regressors. Use one kind.")
        self.classifies = classifies(self.candidates[0][-1])
        self.can_be_exact = all(map(can_be_exact, self.candidates))

    def __repr__(self) -> str:
        return f"Tune({len(self.candidates)} candidates, cv={self.cv!r})"

    def fit_table(self, table: Table) -> Fitted:
        return self.fit_and_predict(table, table.take(slice(1)), fold_local)[0]

    def fit_and_predict(self, train: Table, valid: Table, rule: Rule) -> tuple[Fitted, Array]:
        if train.is_batch or valid.is_batch:
            raise ValueError("Tune takes one data set at a time. Use cross_validate.")
        if rule is leaked and self.has_preprocessing:
            search, row_numbers = self.preprocessed_first(pool(train, valid))
            return search.fit_and_predict(*unpool(row_numbers, train, valid), fold_local)
        errors = self._inner_errors(train, "each" if rule is refitted else "train")
        best = first_least(errors, None if self.classifies else train.y)
        *preprocessing, model = self.candidates[best]
        raw, fits = train, []
        for step in preprocessing:
            fitted, train, valid = rule(step, train, valid)
            fits.append(fitted)
        winner, predictions = fit_and_predict(model, train, valid, rule)
        return self.record(raw, errors, best, [*fits, winner]), predictions

    def _inner_errors(self, train: Table, fit_on: str) -> Array:
        if train.y is None:
            raise ValueError(f"{self!r} is a model, so it needs a response. Pass y.")
        try:
            splits = make_splits(self.cv, train, self.classifies, name="Inner fold")
            inner = Runner(splits, name="Inner fold")
            return np.array([inner.validate(c, train, fit_on).error for c in self.candidates])
        except ValueError as error:
            raise ValueError(f"In the inner loop of Tune: {error}") from error
