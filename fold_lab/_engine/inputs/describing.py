"""Lets a result display itself without knowing how: `show` registers a sheet for each kind."""

from functools import singledispatch
from typing import Any


@singledispatch
def describe(result: object) -> Any:
    raise TypeError(f"There is no working to show for {type(result).__name__}.")


class Displayed:
    """Typeset in a notebook, and plain text anywhere else."""

    def __repr__(self) -> str:
        return describe(self).text()

    def _repr_markdown_(self) -> str:
        return describe(self).markdown()
