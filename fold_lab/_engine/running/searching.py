"""Behind Tune: its checks, its inner loop, and what the leak means for the steps inside it."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np

from ...procedure import fold_local, leaked, refitted
from ...steps.base import Step
from ..fitting.chain import as_steps, exposed, require_no_sampler
from ..fitting.fitted import Fitted, Rule, Wrapper, apply_in_turn, can_be_exact
from ..fitting.records import Turn
from ..inputs.splits import make_splits
from ..inputs.table import ALL, Table, pool, unpool
from ..numbers.arithmetic import TIE, Array, first_least, is_exact
from .results import CrossValidation
from .runner import Runner, split_point


class Choice(NamedTuple):
    best: int
    measured: dict[str, Array]  # each candidate's error, and its score if there is one


def inner_loop(
    candidates: Any, table: Table, cv: Any, rule: Rule
) -> Callable[..., CrossValidation]:
    if table.y is None:
        raise ValueError("Tune is a model, so it needs a response. Pass y.")
    splits = make_splits(cv, table, candidates[0][-1].classifies)
    runner, fit_on = Runner(splits), "each" if rule is refitted else "train"
    return lambda candidate: runner.validate(candidate, table, fit_on)


def the_best(results: Sequence[CrossValidation], table: Table) -> Choice:
    errors = np.array([result.error for result in results])
    if not table.scorer:
        y = None if results[0].measure == "share misclassified" else table.y
        return Choice(first_least(errors, y), {"errors": errors})
    scores = np.array([result.score for result in results])
    best = np.isclose(scores, scores.max(), rtol=TIE, atol=0).argmax()
    return Choice(int(best), {"errors": errors, "scores": scores})


class Chooser(Wrapper, Step):
    """Once fitted, its `state` is the winner's fitted steps."""

    is_model = True
    choose_and_predict: Callable[..., tuple[Fitted, Array]]  # written by Tune
    # Set on a copy whose preprocessing is done already:
    original: "Chooser | None" = None
    rows_seen: Sequence[int] = ()

    def __init__(self, candidates: Any, cv: Any = 3) -> None:
        is_list = np.iterable(candidates) and not isinstance(candidates, dict)
        self.candidates = tuple(map(as_steps, candidates)) if is_list else ()
        self.cv = list(cv) if isinstance(cv, Iterator) else cv
        if not self.candidates or not all(c and c[-1].is_model for c in self.candidates):
            raise ValueError(
                "Tune needs a list of candidates that end in a model: [[Standardize(), Ridge(1)]]."
            )
        self.classifies = self.candidates[0][-1].classifies
        if any(candidate[-1].classifies != self.classifies for candidate in self.candidates):
            raise ValueError("Tune cannot compare classifiers with regressors. Use one kind.")
        self.can_be_exact = all(map(can_be_exact, self.candidates))

    def __repr__(self) -> str:
        return f"Tune({len(self.candidates)} candidates, cv={self.cv!r})"

    def fit_table(self, table: Table) -> Fitted:
        return self.fit_and_predict(table, table.take(slice(1)), fold_local)[0]

    def fit_and_predict(self, train: Table, valid: Table, rule: Rule) -> tuple[Fitted, Array]:
        if train.is_batch or valid.is_batch:
            raise ValueError("Tune takes one data set at a time. Use cross_validate.")
        if rule is leaked and self.has_preprocessing:
            search, both = self.preprocessed_first(pool(train, valid))
            return search.fit_and_predict(*unpool(both, train, valid), fold_local)
        try:
            return self.choose_and_predict(train, valid, rule)
        except ValueError as error:
            raise ValueError(f"In the inner loop of Tune: {error}") from error

    def record(self, train: Table, choice: Choice, winner: Turn) -> tuple[Fitted, Any]:
        search, source = (self.original, ALL) if self.original else (self, train.source)
        found = {**choice.measured, "best": choice.best, "chosen": search.candidates[choice.best]}
        exact, fits = is_exact(choice.measured["errors"]), tuple(winner.fits)
        fitted = Fitted(search, train.columns, found, source, exact, self.rows_seen, fits)
        return fitted, winner.predictions

    def transform_table(self, fitted: Fitted, table: Table) -> Table:
        if fitted.state is None:
            raise ValueError("Cross-validation keeps only Tune's choice. Use run or fit.")
        return apply_in_turn(fitted.state, table)

    @property
    def has_preprocessing(self) -> bool:
        return any(len(exposed(candidate)) > 1 for candidate in self.candidates)

    def preprocessed_first(self, whole: Table) -> tuple[Self, Table]:
        """Each candidate preprocesses the whole table. In the search, it looks its rows up."""
        search = copy(self)
        search.original, search.rows_seen = self, range(whole.row_count)
        whole = whole.changed(places=np.arange(whole.row_count))
        search.candidates = tuple(_looking_up(exposed(steps), whole) for steps in self.candidates)
        return search, whole


class LookUp(Wrapper):
    """Swaps rows for those same rows of a table that has been preprocessed already."""

    def __init__(self, table: Table, fits: Sequence[Fitted], can_be_exact: bool) -> None:
        self.table, self.fits, self.can_be_exact = table, fits, can_be_exact

    def fit_table(self, table: Table) -> Fitted:
        return Fitted(self, table.columns, {}, ALL, table.exact)

    def transform_table(self, fitted: Fitted, table: Table) -> Table:
        if table.places is None:  # new rows, which the table does not hold
            return apply_in_turn(self.fits, table)
        found = self.table.take(table.places, table.source)
        return found.changed(y=table.y, given_y=table.given_y)


def _looking_up(candidate: Sequence[Any], whole: Table) -> tuple[Any, ...]:
    require_no_sampler(candidate)
    place = split_point(candidate, whole, "all")
    return LookUp(place.table, place.done, candidate[0].can_be_exact), *place.rest
