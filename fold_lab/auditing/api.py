"""The public functions. Their imports are inside them, to keep pandas out of `import fold_lab`."""

from collections.abc import Callable
from typing import Any

from .reports import Audit, SplitCheck

Prepare = Callable[..., Any]

MAX_CALLS = 400  # no audit calls `prepare` more often, whatever the size of the data


def audit(
    prepare: Prepare, X_train: Any, X_valid: Any, y_train: Any = None, y_valid: Any = None
) -> Audit:
    """Change only the held-out rows, and watch the output that must not move.

    `prepare(X_train, X_valid, y_train, y_valid)` returns `(Z_train, Z_valid)`. It is handed copies,
    at most MAX_CALLS times. An error that it raises on the untouched input is passed on as it is.
    """
    from .inquiry import Inquiry
    from .subject import Subject

    return Inquiry(Subject(prepare, X_train, X_valid, y_train, y_valid)).report()


def assert_no_leak(
    prepare: Prepare, X_train: Any, X_valid: Any, y_train: Any = None, y_valid: Any = None
) -> None:
    """Fail, with the report, unless the audit finds nothing. An inconclusive audit fails too."""
    __tracebackhide__ = True  # pytest then points at the caller's line
    report = audit(prepare, X_train, X_valid, y_train, y_valid)
    if report.verdict != "none found":
        raise AssertionError(repr(report))


def check_split(
    X_train: Any, X_valid: Any, groups_train: Any = None, groups_valid: Any = None
) -> SplitCheck:
    """Look for groups on both sides, rows copied across, and columns that do not line up."""
    from .split import check

    return check(X_train, X_valid, groups_train, groups_valid)
