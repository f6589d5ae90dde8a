"""The public functions."""

from . import wording  # noqa: F401  (it teaches reports to display)
from .investigation import assert_no_leak, audit
from .split import check_split

__all__ = ["assert_no_leak", "audit", "check_split"]
