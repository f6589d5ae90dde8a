"""Lending a function copies for one call, and leaving the user's own values as they were.

Each variable is pointed at a copy while the function runs, and pointed back afterwards. So
whatever the function stores, caches or removes is gone before the next call.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import lru_cache
from typing import Any

from .kinds import CACHED, has_parts, is_code, is_plain, same
from .search import MISSING, Search, value_at

Replacements = tuple[tuple[Any, Any], ...]  # a value of the user's, and what stands in for it


class Surroundings:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.search = function, Search(function)
        self.uncopied: set[int] = set()
        values = {id(variable.value): variable.value for variable in self.search.variables}
        self._plain = [value for value in values.values() if is_plain(value)]
        self._cached = [value for value in values.values() if isinstance(value, CACHED)]
        # One copy of these serves every call: a table is large, and a random generator that is not
        # seeded anew must be seen to move on. Plain values are copied again if they change.
        self._shared = {id(MISSING): MISSING} | {
            key: value if is_code(value) else self._copy(value, {})
            for key, value in values.items()
            if not has_parts(value, self.search.own_package)
        }

    @contextmanager
    def borrowed(self, replacements: Replacements) -> Iterator[Callable[..., Any]]:
        """The function, with every variable that it reaches pointed at a stand-in."""
        changed = [value for value in self._plain if not same(self._shared[id(value)], value)]
        self._shared |= {id(value): deepcopy(value) for value in changed}
        copies = self._shared | {id(f): lru_cache(None)(f.__wrapped__) for f in self._cached}
        copies |= {id(old): new for old, new in replacements}
        try:
            for holder, key, value in self.search.places:
                _point(holder, key, self._copy(value, copies))
            yield self._copy(self.function, copies)
        finally:
            self.put_back()

    def put_back(self) -> None:
        for holder, key, value in self.search.places:
            _point(holder, key, value)

    def _copy(self, value: Any, copies: dict[int, Any]) -> Any:
        """Whatever has its id among the `copies` is replaced, however deep it lies."""
        with suppress(Exception):
            return deepcopy(value, copies)
        self.uncopied.add(id(value))  # such as a connection
        return value


def _point(holder: Any, key: str, value: Any) -> None:
    if value is not value_at(holder, key):
        delattr(holder, key) if value is MISSING else setattr(holder, key, value)
