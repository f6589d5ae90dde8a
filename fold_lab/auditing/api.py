"""The public functions."""

from collections.abc import Callable, Iterable
from typing import Any

from . import wording  # noqa: F401  (it teaches reports to display)
from .inputs import Sides
from .investigation import investigate
from .reports import Audit, SplitCheck
from .split import check


def audit(
    prepare: Callable[..., Any],
    X_train: Any,
    X_valid: Any,
    y_train: Any = None,
    y_valid: Any = None,
    trust: Iterable[str] = (),
) -> Audit:
    """Change only the held-out rows, and watch the output that must not move.

    `prepare(X_train, X_valid, y_train, y_valid)` returns `(Z_train, Z_valid)`. It is handed copies,
    many times over. What it reads besides its arguments is put to the test too, or else makes the
    verdict "inconclusive"; `trust` names the variables that owe nothing to the held-out rows.

    >>> import numpy as np
    >>> x = np.array([1.0, 2.0, 6.0, 3.0])
    >>> def centre(train, valid):
    ...     return train - x.mean(), valid - x.mean()  # x holds the held-out row too
    >>> report = audit(centre, x[:3], x[3:])
    >>> report.verdict, report.kinds
    ('leak', ('predictors',))
    """
    return investigate(prepare, Sides(X_train, X_valid, y_train, y_valid), trust)


def assert_no_leak(
    prepare: Callable[..., Any],
    X_train: Any,
    X_valid: Any,
    y_train: Any = None,
    y_valid: Any = None,
    trust: Iterable[str] = (),
) -> None:
    """Fail, with the report, unless the audit finds nothing. An inconclusive audit fails too.

    >>> import numpy as np
    >>> def centre(train, valid):
    ...     return train - train.mean(), valid - train.mean()
    >>> assert_no_leak(centre, np.array([1.0, 2.0, 6.0]), np.array([3.0]))
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    report = audit(prepare, X_train, X_valid, y_train, y_valid, trust)
    if report.verdict != "none found":
        raise AssertionError(repr(report))


def check_split(
    X_train: Any, X_valid: Any, groups_train: Any = None, groups_valid: Any = None
) -> SplitCheck:
    """Look for groups on both sides, copied rows, dates that interleave, and columns that differ.

    >>> check = check_split([61, 62, 45], [46, 70], ["p1", "p1", "p2"], ["p2", "p3"])
    >>> check.verdict, check.shared_groups
    ('leak', ('p2',))
    """
    return check(X_train, X_valid, groups_train, groups_valid)
