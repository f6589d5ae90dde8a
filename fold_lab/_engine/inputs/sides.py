"""The two sides of a fold, read so that they line up. The fold keeps its own copy."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .frames import as_pandas
from .intake import line_up, read_table, require_same_order, table_as_given, with_response
from .table import VALIDATION, Table

Sides = tuple[Table, Table]


def read_sides(
    train: Any, valid: Any, y_train: Any, y_valid: Any, exact: bool
) -> tuple[Sides, Sides | None]:
    """As numbers; and any DataFrames as they came, since a pipeline may read types or the index."""
    if y_train is None and y_valid is not None:
        raise ValueError("y_valid was given without y_train. Give both, or y_train alone.")
    require_same_order(train, y_train, "y_train")
    require_same_order(valid, y_valid, "y_valid")
    train, valid, as_given = as_pandas(train), as_pandas(valid), None
    training, validation = read_table(train, exact, "train"), read_table(valid, exact, "valid")
    if hasattr(train, "iloc") and hasattr(valid, "iloc"):
        frames = table_as_given(train, "train"), table_as_given(valid, "valid")
        as_given = _lined_up(*frames, y_train, y_valid)
    if not (training.foreign or validation.foreign):
        return _lined_up(training, validation, y_train, y_valid), as_given
    if not as_given:  # text, which only scikit-learn can take
        raise ValueError("One side has text columns. Pass both sides as DataFrames.")
    return as_given, as_given


def response_name(y: Any) -> str | None:
    name = next(iter(y)) if isinstance(y, Mapping) else getattr(y, "name", None)
    return name if isinstance(name, str) and name else None


def _lined_up(training: Table, validation: Table, y_train: Any, y_valid: Any) -> Sides:
    validation = line_up(validation, training.columns, "valid", "train").changed(source=VALIDATION)
    if training.is_batch and not validation.is_batch:  # each training set gets its own copy
        shape = training.x.shape[:-2] + validation.x.shape[-2:]
        validation = validation.changed(x=np.broadcast_to(validation.x, shape))
    training = with_response(training, y_train, "y_train", keep_given=training.foreign)
    validation = with_response(validation, y_valid, "y_valid", keep_given=validation.foreign)
    if y_valid is not None and training.has_text_labels != validation.has_text_labels:
        raise ValueError("One of y_train and y_valid is text, and the other numbers. Use one kind.")
    return _read_only(training.copy()), _read_only(validation.copy())


def _read_only(table: Table) -> Table:
    for array in (table.x, table.y):
        if isinstance(array, np.ndarray):
            array.flags.writeable = False
    return table
