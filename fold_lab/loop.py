"""The K-fold loop, and the same loop with the preprocessing done too early.

`fl.cross_validate(steps, X, y)` checks its input, deals five folds, and runs this loop.
"""

from collections.abc import Iterable, Iterator, Sequence

from ._engine.fitting.fitted import Fitted, Rule, fit_and_apply
from ._engine.inputs.table import ALL, Table
from ._engine.running.results import Outcome
from ._engine.running.splits import Splitting
from .procedure import assess, fold_local
from .steps.base import Step


def k_fold(
    preprocessing: Sequence[Step],
    model: Step | None,
    table: Table,
    splits: Iterable[Splitting],
    rule: Rule = fold_local,
) -> Iterator[Outcome]:
    """Hold out each fold in turn. Every step is fitted afresh, on the rows that remain."""
    for split in splits:
        train, valid = split.sides(table)
        fits = []
        for step in preprocessing:
            fitted, train, valid = rule(step, train, valid)
            fits.append(fitted)
        yield Outcome(fits, assess(model, train, valid, rule), valid)


def preprocess_first(preprocessing: Sequence[Step], table: Table) -> Iterator[tuple[Fitted, Table]]:
    """The leak as people make it: each step is fitted on the whole table, before any split.

    The loop above then has only the model left to fit, and its held-out rows have been seen.
    """
    table = table.changed(source=ALL)
    for step in preprocessing:
        fitted, table = fit_and_apply(step, table)
        yield fitted, table
