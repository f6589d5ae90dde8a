"""The sentences and tables that questions share, so that each convention is stated one way."""

from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any

from .._engine.working.sheet import Row, Sheet
from ..fold import Fold
from .calculator import shown

CONVENTION = ("population", "sample")  # by ddof
DIVISOR = ("n", "n − 1")
PREDICTORS = ("vehicle age", "years licensed", "policy tenure", "commuting distance", "roof age")
BOOKS = ("motor", "home", "commercial property", "travel", "marine cargo", "pet")
ONE_TURN = "One turn of cross-validation has these"
NO_LEAK = "Follow correct cross-validation practice."
SIGN = "Take the loading that is larger in size to be positive."


def sd(ddof: int) -> str:
    return f"the {CONVENTION[ddof]} standard deviation (divisor {DIVISOR[ddof]})"


def cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "NA" if isnan(value) else shown(value)


def listing(values: Iterable[Any]) -> str:
    return ", ".join(map(cell, values))


def numbered(word: str, count: int) -> list[str]:
    return [f"{word} {i + 1}" for i in range(count)]


def in_words(values: Iterable[Any]) -> str:
    """1, 2 and 3."""
    return " and ".join(listing(values).rsplit(", ", 1))


def table(headings: Sequence[str], labels: Iterable[str], rows: Iterable[Iterable[Any]]) -> Sheet:
    """A row that stops short has a question mark for the rest."""
    texts = ([cell(value) for value in row] for row in rows)
    padded = (row + ["?"] * (len(headings) - len(row)) for row in texts)
    labelled = zip(labels, padded, strict=True)
    return Sheet(headings, [Row(label, [[text] for text in row]) for label, row in labelled])


def fold_table(fold: Fold) -> Sheet:
    headings = list(fold.columns) if fold.training.has_names else ["x"]
    labels, rows = [], []
    for name, side in (("Training", fold.training), ("Validation", fold.validation)):
        for i, x in enumerate(side.x):
            labels.append(f"{name} {i + 1}" if side.row_count > 1 else name)
            rows.append([*x] if side.y is None else [*x, side.y[i]])
    return table(headings if fold.y_train is None else [*headings, "y"], labels, rows)
