"""Objects that were fitted before the call. Fitting them again shows on which rows."""

import io
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from ..containers import as_frame
from ..outputs import as_floats
from .kinds import entries, is_array
from .watching import Watch

MAX_DEPTH = 12


def owes_nothing_to_held_out_rows(watch: Watch, name: str, fitted: Any) -> bool:
    """The function fits it again, or it equals one fitted on the training rows. If it equals one
    fitted on all the rows, that is recorded."""
    experiment, state = watch.experiment, _state(fitted)
    with suppress(TypeError, RuntimeError, AttributeError):  # it breaks the rules of cloning
        if watch.serves_as_well(fitted, clone(fitted)):
            return True
    X = pd.concat(experiment.x.frames)
    y = pd.concat(experiment.y.frames).squeeze(axis=1) if experiment.y else None
    for inputs in _possible_inputs(X, fitted):
        on_training = _refitted(fitted, inputs, y, experiment.x.train)
        if on_training is None:
            continue
        if _agree(state, _state(on_training)) and watch.serves_as_well(fitted, on_training):
            return True
        if _agree(state, _state(_refitted(fitted, inputs, y))):
            change = f"fitting the outside variable {name!r} on the training rows, instead of all,"
            if effect := watch.first_effect(fitted, [(change, on_training)], either_side=True):
                is_blind = y is None or _agree(state, _state(_refitted(fitted, inputs, None)))
                experiment.record("predictors" if is_blind else "labels", effect)
                break
    return False


def _possible_inputs(X: pd.DataFrame, fitted: Any) -> list[Any]:
    """The columns that it names; else all of them, the numeric ones, or one flat column."""
    if hasattr(fitted, "feature_names_in_"):
        return [X.filter(list(fitted.feature_names_in_))]
    return [X, X.select_dtypes("number"), *([X.squeeze(axis=1)] if X.shape[1] == 1 else [])]


def _refitted(fitted: Any, X: Any, y: Any, rows: Any = slice(None)) -> Any:
    """A clone, fitted on these rows. None if the columns do not suit it."""
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        for tables in (X, y), (X,):
            with suppress(Exception):
                return clone(fitted).fit(*(table.iloc[rows] for table in tables))
    return None


def _state(estimator: Any) -> np.ndarray:
    """Every number in it, sorted, so that the order of the rows that it saw does not matter."""
    return np.sort(np.concatenate([[], *_numbers(estimator, MAX_DEPTH)]))


def _numbers(thing: Any, depth: int) -> Iterator[Any]:
    if isinstance(thing, Real):
        yield [float(thing)]
    elif is_array(thing):
        with suppress(TypeError, ValueError):
            yield as_floats(as_frame(thing)).ravel()
    elif depth and isinstance(thing, list | tuple | dict):
        for part in entries(thing):
            yield from _numbers(part, depth - 1)
    elif depth and hasattr(thing, "__dict__") and not callable(thing):
        # Column names, and the notes that a container's type leaves, say nothing of the rows.
        parts = vars(thing).items()
        kept = [v for key, v in parts if not key.startswith(("feature_names", "_sklearn"))]
        yield from _numbers(kept, depth - 1)


def _agree(a: np.ndarray, b: np.ndarray) -> bool:
    return a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-12, equal_nan=True)
