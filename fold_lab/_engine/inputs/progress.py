"""A progress bar that costs a short job nothing, not even its import."""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

QUIET_SECONDS = 2
T = TypeVar("T")


def with_progress(items: Iterable[T], total: int, label: str | None) -> Iterator[T]:
    """The items, with a bar once they have taken a while. With no label, never."""
    started, rest = monotonic(), iter(items)
    for done, item in enumerate(rest, start=1):
        yield item
        if label and monotonic() > started + QUIET_SECONDS:
            from tqdm import tqdm  # as text: a widget would be saved with the notebook, and break

            yield from tqdm(rest, label, total, leave=False, initial=done)
