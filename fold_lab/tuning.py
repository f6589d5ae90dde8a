"""Choosing among procedures is itself a kind of fitting, so it too stays inside the fold."""

from collections.abc import Sequence
from typing import Any

from ._engine.fitting.fitted import Fitted, Rule
from ._engine.inputs.table import Table
from ._engine.numbers.arithmetic import Array
from ._engine.running.searching import Choice, Chooser, inner_loop, the_best
from .procedure import one_turn
from .steps.base import Step


def choose(candidates: Sequence[Sequence[Step]], table: Table, cv: Any, rule: Rule) -> Choice:
    """Cross-validate each candidate within these rows, on the same folds, and take the best."""
    inner_validation = inner_loop(candidates, table, cv, rule)
    results = [inner_validation(candidate) for candidate in candidates]
    return the_best(results, table)


class Tune(Chooser):
    """Tune(candidates, cv=3) is a model that chooses a procedure, and refits it on all its rows.

    Put the preprocessing inside the candidates: a step before Tune has seen the inner
    validation rows. The lowest error wins, or the highest score if the outer loop has `scoring`.
    The first candidate wins a tie. Groups and weights carry over to the inner folds.

    >>> candidates = [[fl.Standardize(), fl.Ridge(penalty)] for penalty in (0.1, 1, 10)]
    >>> search = fl.Tune(candidates, cv="loo").fit([0, 1, 2, 9], y=[0, 1, 2, 3])
    >>> search.chosen[-1].penalty
    10
    """

    def choose_and_predict(self, train: Table, valid: Table, rule: Rule) -> tuple[Fitted, Array]:
        choice = choose(self.candidates, train, self.cv, rule)  # `valid` has no say in it
        winner = one_turn(self.candidates[choice.best], train, valid, rule)
        return self.record(train, choice, winner)
