"""A model that holds several candidate procedures, and what the leak means for it."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from ...loop import preprocess_first
from ...steps.base import Step
from ..fitting.chain import exposed, require_no_sampler
from ..fitting.fitted import Fitted, Wrapper, apply
from ..inputs.table import ALL, Table
from ..numbers.arithmetic import Array, is_exact

ROW_NUMBER = ("row number",)


class Chooser(Wrapper, Step):
    """Once fitted, its `state` is the winner's fitted steps."""

    is_model = True
    cv: Any
    candidates: tuple[Sequence[Step], ...]
    # Set on a copy whose preprocessing is done already:
    original: "Chooser | None" = None
    rows_seen: Sequence[int] = ()

    @property
    def has_preprocessing(self) -> bool:
        return any(len(exposed(candidate)) > 1 for candidate in self.candidates)

    def preprocessed_first(self, whole: Table) -> tuple[Self, Table]:
        """Each candidate preprocesses the whole table. The search then runs on row numbers."""
        search, numbers = copy(self), np.arange(whole.row_count)[:, None]
        search.original, search.rows_seen = self, range(whole.row_count)
        search.candidates = tuple(_looking_up(exposed(steps), whole) for steps in self.candidates)
        return search, whole.changed(x=numbers, columns=ROW_NUMBER, foreign=True)

    def record(self, train: Table, errors: Array, best: int, fits: Sequence[Any]) -> Fitted:
        search, source = (self.original, ALL) if self.original else (self, train.source)
        parameters = {"errors": errors, "best": best, "chosen": search.candidates[best]}
        exact = is_exact(errors)
        return Fitted(search, train.columns, parameters, source, exact, self.rows_seen, tuple(fits))

    def apply(self, fitted: Fitted, table: Table) -> Table:
        return apply(*self.winner_and_its_input(fitted, table))

    def winner_and_its_input(self, fitted: Fitted, table: Table) -> tuple[Fitted, Table]:
        if fitted.state is None:
            raise ValueError("Cross-validation keeps only Tune's choice. Use run or fit.")
        *preprocessing, model = fitted.state
        for inner in preprocessing:
            table = apply(inner.second_fit or inner, table)
        if isinstance(model.step, Chooser):
            return model.step.winner_and_its_input(model, table)
        return model, table


class LookUp(Wrapper, Step):
    """Turns row numbers into those rows of a table that has been preprocessed already."""

    def __init__(self, table: Table, fits: Sequence[Fitted]) -> None:
        self.table, self.fits = table, fits

    def fit_table(self, table: Table) -> Fitted:
        return Fitted(self, table.columns, {}, ALL)

    def apply(self, fitted: Fitted, table: Table) -> Table:
        if table.columns is not ROW_NUMBER:
            for inner in self.fits:  # new rows, which the table does not hold
                table = apply(inner, table)
            return table
        found = self.table.take(np.asarray(table.x)[:, 0])
        return table.changed(
            x=found.x, columns=found.columns, has_gaps=found.has_gaps, foreign=found.foreign
        )


def _looking_up(candidate: Sequence[Step], whole: Table) -> Sequence[Step]:
    require_no_sampler(candidate)
    *preprocessing, model = candidate
    fits = []
    for fitted, preprocessed in preprocess_first(preprocessing, whole):
        whole = preprocessed
        fits.append(fitted)
    if isinstance(model, Chooser):
        model, whole = model.preprocessed_first(whole)
    return LookUp(whole, fits), model
