"""Nested selection: choosing among procedures is itself fitted, on training rows alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .arithmetic import comparable
from .resampling import validate
from .splits import make_splits
from .steps.base import Fitted, Step
from .steps.foreign import as_steps
from .table import Table


class Tune(Step):
    """A model that cross-validates each candidate procedure, then refits the best on all its rows.

    Put the preprocessing inside the candidates: a step before Tune has seen the inner
    validation rows. The first candidate wins a tie. Groups carry over to the inner folds.
    """

    is_model = True
    needs_numbers = False

    def __init__(self, candidates: Any, cv: Any = 3) -> None:
        self.candidates = tuple(as_steps(candidate) for candidate in candidates)
        self.cv = list(cv) if isinstance(cv, Iterator) else cv
        if not self.candidates or not all(c and c[-1].is_model for c in self.candidates):
            raise ValueError(
                "Tune needs candidates that end in a model: [[Standardize(), Ridge(1)]]."
            )
        if len({candidate[-1].classifies for candidate in self.candidates}) > 1:
            raise ValueError("Tune cannot compare classifiers with regressors. Use one kind.")
        self.classifies = self.candidates[0][-1].classifies

    def __repr__(self) -> str:
        return f"Tune({len(self.candidates)} candidates, cv={self.cv!r})"

    @property
    def can_be_exact(self) -> bool:
        return all(step.can_be_exact for candidate in self.candidates for step in candidate)

    @property
    def can_batch(self) -> bool:
        return False  # each fold may choose differently

    def fit_table(self, table: Table) -> Fitted:
        if table.x.ndim > 2:
            raise ValueError("Tune takes one data set at a time. Use cross_validate.")
        try:
            splits = make_splits(self.cv, table)
            results = [validate(c, table, splits, "train", False) for c in self.candidates]
        except ValueError as error:
            raise ValueError(f"In Tune's inner loop: {error}") from error
        errors = np.array([result.error for result in results])
        if np.isnan(comparable(errors).astype(float)).any():
            raise ValueError("Tune cannot rank errors that hold a symbol or NaN. Use numbers.")
        best = int(comparable(errors).argmin())
        *preprocessing, model = self.candidates[best]
        fits, rows = [], table
        for step in preprocessing:
            fitted, rows = step.fit_apply(rows)
            fits.append(fitted)
        fits.append(model.fit_table(rows))
        parameters = {"errors": errors, "best": best, "chosen": self.candidates[best]}
        return Fitted(self, table.columns, parameters, exact=table.exact, state=tuple(fits))

    def apply(self, fitted: Fitted, table: Table) -> Table:
        if fitted.state is None:
            raise ValueError("Cross-validation keeps only Tune's choice. Use run or fit.")
        for inner in fitted.state:
            table = inner.step.apply(inner, table)
        return table
