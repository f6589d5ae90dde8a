"""Exact arithmetic is limited by counting operations, so every machine refuses the same jobs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

MAX_OPERATIONS = 100_000


class TooHard(ValueError):
    """Exact arithmetic has no usable answer, though floats would."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"No usable exact answer: {cause}. Pass exact=False for decimals.")


@dataclass
class _Account:
    spent: int = 0
    answers: dict[Any, Any] = field(default_factory=dict)


_open: ContextVar[_Account | None] = ContextVar("account", default=None)


@contextmanager
def budget() -> Iterator[_Account]:
    """Count the work done inside as one job. Within another job, it is part of that one."""
    account = _open.get() or _Account()
    token = _open.set(account)
    try:
        yield account
    except OverflowError:
        raise ValueError("A number here is beyond ±1e308. Change the units.") from None
    finally:
        _open.reset(token)


def spend(operations: int) -> None:
    """Call this before doing the work."""
    if account := _open.get():
        account.spent += operations
        if account.spent > MAX_OPERATIONS:
            raise TooHard(f"it needs more than {MAX_OPERATIONS:,} operations")


def remembered(function: Callable[..., Any]) -> Callable[..., Any]:
    """Keep answers until the job ends. Kept longer, they would make a second try cheaper."""

    @wraps(function)
    def lookup(*arguments: Any) -> Any:
        account, key = _open.get(), (function, *arguments)
        if account is None:
            with budget():
                return lookup(*arguments)
        if key not in account.answers:
            account.answers[key] = function(*arguments)
        return account.answers[key]

    return lookup
