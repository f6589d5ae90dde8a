"""One split of the rows: those to train on, and those held out."""

from typing import Any

from ._engine.inputs.describing import Displayed
from ._engine.inputs.sides import read_sides, response_name


class Fold(Displayed):
    """Training and validation rows, as lists, arrays, dicts of columns or DataFrames.

    A flat list is one column, and None, NaN and pd.NA are gaps (missing values). With `exact`,
    values are sympy numbers (0.1 is 1/10) or symbols; without it, floats.

    >>> fold = fl.Fold(train={"age": [20, 30], "power": [0.5, None]}, valid=[[40, 2]])
    >>> fold.columns, fold.train.tolist()
    (('age', 'power'), [[20, 1/2], [30, nan]])
    """

    def __init__(
        self, train: Any, valid: Any, y_train: Any = None, y_valid: Any = None, exact: bool = True
    ) -> None:
        sides, self.as_given = read_sides(train, valid, y_train, y_valid, exact)
        self.training, self.validation = sides
        self.train, self.y_train = self.training.x, self.training.y
        self.valid, self.y_valid = self.validation.x, self.validation.y
        self.columns: Any = self.training.columns
        self.exact = self.training.exact
        self.response = response_name(y_train)
