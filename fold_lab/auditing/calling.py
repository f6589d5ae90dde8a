"""Calling the function under audit: on copies, quietly, and a bounded number of times."""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from copy import deepcopy
from typing import Any, NamedTuple

from .inputs import CONTRACT, Sides, count_arguments
from .outputs import Output
from .outside.borrowing import Replacements, Surroundings

MAX_CALLS = 400  # whatever the size of the data


class Result(NamedTuple):
    train: Output
    valid: Output


class Refused(Exception):
    """The function raised an error on made-up rows, which is no evidence either way."""


class OutOfCalls(Exception):
    pass


class Caller:
    def __init__(self, prepare: Callable[..., Any], has_labels: bool, progress: Any) -> None:
        self.argument_count = count_arguments(prepare, has_labels)
        self.surroundings = Surroundings(prepare)
        self.progress = progress
        self.calls = 0

    def call(self, sides: Sides, single_precision: bool, outside: Replacements = ()) -> Result:
        """Errors, warnings and printing reach the user, as they should on the first call."""
        if self.calls == MAX_CALLS:
            raise OutOfCalls
        self.calls += 1
        self.progress.update()
        arguments = deepcopy(sides[: self.argument_count])
        with self.surroundings.borrowed(outside) as prepare:
            pair = prepare(*arguments)
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            got = f"{len(pair)} items" if isinstance(pair, tuple | list) else type(pair).__name__
            raise ValueError(f"The function returned {got}. Give a function {CONTRACT}.")
        try:
            return Result(*(Output(side, single_precision) for side in pair))
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"The function returned something that is not a table of rows ({error}). "
                "Return the transformed training rows and the transformed held-out rows."
            ) from None

    def call_quietly(self, sides: Sides, single_precision: bool, outside: Replacements) -> Result:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            try:
                return self.call(sides, single_precision, outside)
            except (KeyboardInterrupt, SystemExit, OutOfCalls):
                raise
            except BaseException as error:  # a panic in polars is no ordinary Exception
                words = str(error).strip().partition("\n")[0]
                short = words if len(words) <= 80 else words[:79] + "…"
                raise Refused(f"{type(error).__name__}: {short}".removesuffix(": ")) from None
