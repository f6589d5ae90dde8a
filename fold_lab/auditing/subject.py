"""The function under audit: how it is called, and what it must hand back."""

import inspect
import io
import warnings
from contextlib import redirect_stdout
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from .api import Prepare
from .outputs import Output
from .stock import Recipe, Stock

CONTRACT = "prepare(X_train, X_valid, y_train, y_valid) that returns (Z_train, Z_valid)"


class Rows(NamedTuple):
    """A held-out side to hand over."""

    x: Recipe
    y: Recipe | None
    any_time: bool = False  # may go back among the training rows' dates


class Result(NamedTuple):
    train: Output
    valid: Output


class Refused(Exception):
    """The function raised an error on made-up rows, which is no evidence either way."""


class Subject:
    def __init__(
        self, prepare: Prepare, X_train: Any, X_valid: Any, y_train: Any, y_valid: Any
    ) -> None:
        if y_train is None and y_valid is not None:
            raise ValueError("y_valid was given without y_train. Give both, or neither.")
        self.prepare, self.given = prepare, (X_train, X_valid, y_train, y_valid)
        self.arity = _arity(prepare, y_train is not None)
        self.x = Stock(X_train, X_valid, "X")
        self.y = None if y_valid is None else Stock(y_train, y_valid, "y")
        for side in ("train", "valid") if self.y else ():
            rows, labels = len(getattr(self.x, side)), len(getattr(self.y, side))
            if rows != labels:
                raise ValueError(
                    f"X_{side} has {rows} row(s) and y_{side} has {labels}. Give one label for "
                    "each row. The order is X_train, X_valid, y_train, y_valid."
                )
        self.calls, self.fresh_labels = 0, True

    def rows(self, numbers: np.ndarray) -> Rows:
        return Rows(self.x.rows(numbers), self.y.rows(numbers) if self.y else None)

    def run_untouched(self) -> Result:
        """The first call, whose errors, warnings and printing belong to the caller."""
        return self._call(*deepcopy(self.given))

    def run(self, rows: Rows | None) -> Result:
        """Call quietly, on these held-out rows or else on the real ones."""
        X_train, X_valid, y_train, y_valid = self.given
        if rows is None:
            X_valid, y_valid = deepcopy((X_valid, y_valid))
        else:
            x = rows.x if rows.any_time else self.x.in_time_order(rows.x)
            X_valid = self.x.build(x, self.fresh_labels)
            if self.y and rows.y is not None:
                y_valid = self.y.build(rows.y, self.fresh_labels)
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            try:
                return self._call(deepcopy(X_train), X_valid, deepcopy(y_train), y_valid)
            except Exception as error:
                words = str(error).strip().partition("\n")[0]
                short = words if len(words) <= 80 else words[:79] + "…"
                raise Refused(f"{type(error).__name__}: {short}".removesuffix(": ")) from None

    def _call(self, *arguments: Any) -> Result:
        self.calls += 1
        pair = self.prepare(*arguments[: self.arity])
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            got = f"{len(pair)} items" if isinstance(pair, tuple | list) else type(pair).__name__
            raise ValueError(f"The function returned {got}. Give a function {CONTRACT}.")
        try:
            return Result(*(Output(side, self.x.single_precision) for side in pair))
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"The function returned something that is not a table of rows ({error}). "
                "Return the transformed training rows and the transformed held-out rows."
            ) from None


def _arity(prepare: Prepare, has_labels: bool) -> int:
    """Four, or two for a function of the predictors alone."""
    if not callable(prepare):
        raise ValueError(
            f"The first argument is of type {type(prepare).__name__}. Wrap it in a function "
            f"{CONTRACT}."
        )
    try:
        signature = inspect.signature(prepare)
    except ValueError:  # compiled code need not have one
        return 4

    def takes(count: int) -> bool:
        try:
            signature.bind(*range(count))
        except TypeError:
            return False
        return True

    open_ended = any(p.kind is p.VAR_POSITIONAL for p in signature.parameters.values())
    for count in (4, 2) if has_labels or open_ended else (2, 4):
        if takes(count):
            return count
    raise ValueError(f"The function takes {signature}. Give a function {CONTRACT}.")
