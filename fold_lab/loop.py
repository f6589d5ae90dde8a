"""The K-fold loop, and the same loop with the preprocessing done too early.

`fl.cross_validate(steps, X, y)` checks its input, deals five folds, and runs this loop.

It has one shortcut: in floats, folds of the same size are bundled, and go through in one turn. (A
fold then comes through again if you look at its parameters.) With `exact=True`, each has its turn.
"""

from collections.abc import Iterable, Iterator, Sequence

from ._engine.fitting.fitted import Fitted, Rule, fit_and_apply
from ._engine.fitting.records import Turn
from ._engine.inputs.splits import Bundle, Split
from ._engine.inputs.table import ALL, VALIDATION, Table
from .procedure import fold_local, one_turn
from .steps.base import Step


def k_fold(
    steps: Sequence[Step], table: Table, splits: Iterable[Split | Bundle], rule: Rule = fold_local
) -> Iterator[Turn]:
    """Hold out each fold in turn. Every step is fitted afresh, on the rows that remain."""
    for split in splits:
        yield one_turn(steps, table.take(split.train), table.take(split.valid, VALIDATION), rule)


def preprocess_first(preprocessing: Sequence[Step], table: Table) -> Iterator[tuple[Fitted, Table]]:
    """The leak as people make it: each step is fitted on the whole table, before any split.

    The loop above then has only the model left to fit, and its held-out rows have been seen.
    """
    table = table.changed(source=ALL)  # so that each step records which rows it saw
    for step in preprocessing:
        fitted, table = fit_and_apply(step, table)
        yield fitted, table
