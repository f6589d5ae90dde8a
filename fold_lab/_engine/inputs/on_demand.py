"""Many folds' worth of rows or parameters can outgrow the data, so they are made one at a time."""

from collections.abc import Callable, Sequence
from typing import Any


class OnDemand(Sequence[Any]):
    """A list whose items are made when they are asked for. It is pickled as a plain list."""

    def __init__(self, make: Callable[[int], Any], count: int) -> None:
        self._make, self._indexes = make, range(count)

    def __len__(self) -> int:
        return len(self._indexes)

    def __getitem__(self, index: Any) -> Any:
        k = self._indexes[index]
        return [self._make(one) for one in k] if isinstance(k, range) else self._make(k)

    def __reduce__(self) -> Any:
        return list, (list(self),)

    def __repr__(self) -> str:
        return f"<{len(self)} folds; look at one with [0]>"
