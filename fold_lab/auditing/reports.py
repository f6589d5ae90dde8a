"""What an audit and a check of the split hand back."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from .._engine.inputs.describing import Displayed

Kind = Literal["labels", "predictors", "refit"]


class Evidence(NamedTuple):
    """After `change` to the held-out rows, the output at `place` went from `before` to `after`."""

    kind: Kind
    change: str
    place: str
    before: Any
    after: Any


@dataclass(frozen=True, repr=False)
class Audit(Displayed):
    """One piece of evidence for each kind of leak, or the `reason` why there is no telling."""

    evidence: tuple[Evidence, ...]
    doubt: str  # about the probes themselves
    unexplained: tuple[str, ...]  # outside variables that no experiment could clear
    tried: tuple[str, ...]
    refused: tuple[tuple[str, str], ...]  # a change, and the error that it caused
    had_labels: bool
    calls: int
    looks_back: bool  # the only labels that reach a row's output are those of earlier rows
    trusted: tuple[str, ...]  # those that were named in `trust`, or taken for other cases

    @property
    def reason(self) -> str:
        if not self.unexplained:
            return self.doubt
        names = ", ".join(map(repr, self.unexplained))
        outside = f"The function reads {names} from outside, and no experiment can clear that."
        return f"{outside} {self.doubt}".strip()

    @property
    def verdict(self) -> Literal["leak", "none found", "inconclusive"]:
        return "leak" if self.evidence else "inconclusive" if self.reason else "none found"

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(found.kind for found in self.evidence)


@dataclass(frozen=True, repr=False)
class SplitCheck(Displayed):
    """Rows are positions in X_valid. `shared_groups` is None if no groups were given."""

    shared_groups: tuple[Any, ...] | None
    copied_rows: tuple[int, ...]
    equal_rows: tuple[int, ...]  # equal to a training row, as could happen by chance
    ignored_columns: tuple[Any, ...]  # left out of that comparison, as mere row numbers or ids
    interleaved_dates: tuple[Any, ...]  # in which some training rows follow held-out ones
    mismatches: tuple[str, ...]
    row_count: int
    shared_index: Any = None  # its name, if no groups were given and a label is on both sides

    @property
    def verdict(self) -> Literal["leak", "mismatch", "inconclusive", "none found"]:
        if self.shared_groups or self.copied_rows:
            return "leak"
        if self.mismatches:
            return "mismatch"
        # A split by group means to ask about new groups, and not about a later time.
        is_in_doubt = self.interleaved_dates and self.shared_groups is None
        return "inconclusive" if is_in_doubt or self.shared_index is not None else "none found"


def some(items: Any, limit: int = 4) -> str:
    """The first few items, for a sentence."""
    items = list(items)
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(map(repr, items[:limit])) + more
