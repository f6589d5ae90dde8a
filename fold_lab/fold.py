"""One split of the rows: those to train on, and those held out."""

from typing import Any

import numpy as np

from .arithmetic import Array
from .describing import Displayed
from .intake import line_up, read_table, with_response
from .table import Columns, Table


class Fold(Displayed):
    """Training and validation rows, as lists, arrays, dicts of columns or DataFrames.

    A flat list is one column, and None, NaN and pd.NA are gaps. With `exact`, values are sympy
    numbers (0.1 is 1/10) or symbols; without it, float64. The fold keeps its own copy.
    """

    def __init__(
        self, train: Any, valid: Any, y_train: Any = None, y_valid: Any = None, exact: bool = True
    ) -> None:
        if y_train is None and y_valid is not None:
            raise ValueError("y_valid was given without y_train. Give both, or y_train alone.")
        sides = read_table(train, exact, "train"), read_table(valid, exact, "valid")
        if any(side.foreign for side in sides):  # text: only scikit-learn can take it
            if not (hasattr(train, "iloc") and hasattr(valid, "iloc")):
                raise ValueError("One side has text columns. Pass both sides as DataFrames.")
            exact = False
            sides = read_table(train, False, "train", True), read_table(valid, False, "valid", True)
        training, validation = sides
        validation = line_up(validation, training.columns, "valid", "train")
        if training.x.ndim > validation.x.ndim:  # each training set of a batch gets its own copy
            shape = training.x.shape[:-2] + validation.x.shape[-2:]
            validation = validation._replace(x=np.broadcast_to(validation.x, shape))
        self.training = _own_copy(with_response(training, y_train, exact, "y_train"))
        self.validation = _own_copy(with_response(validation, y_valid, exact, "y_valid"))
        self.exact = exact

    @property
    def train(self) -> Array:
        return self.training.x

    @property
    def valid(self) -> Array:
        return self.validation.x

    @property
    def y_train(self) -> Array | None:
        return self.training.y

    @property
    def y_valid(self) -> Array | None:
        return self.validation.y

    @property
    def columns(self) -> Columns:
        return self.training.columns


def _own_copy(table: Table) -> Table:
    x, y = table.x.copy(), None if table.y is None else table.y.copy()
    for array in (x, y):
        if isinstance(array, np.ndarray):
            array.flags.writeable = False
    return table._replace(x=x, y=y)
