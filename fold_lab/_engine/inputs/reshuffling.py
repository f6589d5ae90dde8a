"""The same kind of folds, dealt afresh several times, and the same way on every run."""

from copy import copy
from inspect import signature
from numbers import Integral
from typing import Any

from .options import require_count
from .splits import can_stratify, k_fold_splitter
from .table import Table


def reshuffled(cv: Any, repeats: int, table: Table, stratify: bool) -> list[Any]:
    """A splitter for each repeat. A single repeat leaves `cv` as it is."""
    require_count("repeats", repeats)
    if repeats == 1 or isinstance(cv, type):  # a class is refused with the other bad splits
        return [cv]
    if isinstance(cv, Integral):
        cv = k_fold_splitter(table.groups is not None, stratify and can_stratify(table))(cv)
    if not hasattr(cv, "split") or isinstance(cv, str) or not _takes_a_seed(cv):
        raise ValueError(
            "These folds are fixed, so they cannot be reshuffled. Leave repeats at 1, or pass a "
            "count or a splitter such as KFold as cv."
        )
    first_seed = cv.random_state if isinstance(cv.random_state, Integral) else 0
    return [_seeded(cv, int(first_seed) + repeat) for repeat in range(repeats)]


def _takes_a_seed(splitter: Any) -> bool:
    return "random_state" in signature(type(splitter)).parameters


def _seeded(splitter: Any, seed: int) -> Any:
    splitter = copy(splitter)
    splitter.shuffle, splitter.random_state = True, seed
    return splitter
