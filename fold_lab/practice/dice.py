"""Random choices that come out the same on every machine."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Built on `random()` alone, the one method whose stream Python promises never to change."""

    def __init__(self, *seed: object) -> None:
        self._next = random.Random(":".join(map(str, seed))).random

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + int(self._next() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._next())

    def distinct(self, count: int, low: int, high: int) -> list[int]:
        return self.shuffled(range(low, high + 1))[:count]

    def column(self, count: int, low: int, high: int) -> list[int]:
        """Distinct whole numbers with a whole mean, to be kind to a pocket calculator."""
        while sum(values := self.distinct(count, low, high)) % count:
            pass
        return values


def checked_seed(seed: int | None) -> int:
    """The seed, or a fresh one for None."""
    return random.SystemRandom().randrange(1_000_000) if seed is None else whole("seed", seed, 0)


def whole(name: str, value: int, least: int, most: int | None = None) -> int:
    if not hasattr(value, "__index__") or value < least or (most is not None and value > most):
        allowed = f"{least} or more" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} is {value!r}. Use a whole number, {allowed}.")
    return int(value)
