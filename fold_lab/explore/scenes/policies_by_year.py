"""A grid of policyholders by years, and which cells each way of splitting holds out."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..._engine.inputs.intake import read_groups
from ..drawing import NARROW, TOP, Array, Panel, Reading
from ..phrases import shortened
from ..scene import Control, Position, Scene, require_size
from ..stage import Stage
from ..writing import Row, Sheet, share

POLICIES, MAX_YEARS, MAX_SPLITS, MAX_FOLDS = 10, 12, 3, 10
LEFT, CEILING, LANE = 64, TOP + 20, 22
KEY = CEILING + POLICIES * LANE + 18
DOTS = {  # colour, shape, and whether it is hollow
    "training": ("ink", "circle", False),
    "held out": ("valid", "diamond", False),
    "not used": ("line", "circle", True),
}


def policies_by_year(
    splits: Mapping[str, Sequence[Any]],
    policy: Any,
    year: Any,
    fold: int = 1,
    title: str = "Who is held out",
) -> Stage:
    """Up to three named lists of (train, valid) pairs, and each row's policyholder and year.

    >>> policy, year = ["a", "a", "b"], [2006, 2007, 2007]
    >>> print(policies_by_year({"By year": fl.forward_in_time(year)}, policy, year))
    By year: policyholder also in training 50%; later than every training row 100%
    """
    return Stage(PoliciesByYear(splits, policy, year, fold, title=title), folded=True)


class PoliciesByYear(Scene):
    splits: Mapping[str, Sequence[Any]]
    policy: Any
    year: Any
    fold: int = 1

    hint = "Each mark is one row of the table. Slide to hold out another fold."

    def __post_init__(self) -> None:
        splits = self.splits.values() if isinstance(self.splits, Mapping) else []
        if not 1 <= len(splits) <= MAX_SPLITS or not all(isinstance(s, Sequence) for s in splits):
            raise ValueError(
                f"Give up to {MAX_SPLITS} splits by name, each a list of (train, valid) pairs, "
                'as in {"Random": list(KFold(5).split(X))}.'
            )
        require_size(len(np.unique(self.years)), "periods", 1, MAX_YEARS, " Use longer ones.")
        require_size(self.fold, "fold(s)", 1, self.fold_count, " Count them from 1.")
        if max(np.max(rows) for cv in splits for pair in cv for rows in pair) >= len(self.years):
            raise ValueError("The splits have more rows than the table. Make them from this one.")

    @cached_property
    def policies(self) -> Array:
        return read_groups(self.policy, len(self.policy))

    @cached_property
    def years(self) -> Array:
        return read_groups(self.year, len(self.policy))

    @property
    def fold_count(self) -> int:
        return min(MAX_FOLDS, *map(len, self.splits.values()))

    @property
    def controls(self) -> list[Control]:
        folds = {str(k): k for k in range(1, self.fold_count + 1)}
        return [Control("fold", "Fold", folds, "slider")]

    @cached_property
    def shown(self) -> Array:
        """Someone from every fold, so that no panel lacks a held-out row; and then the first few.
        The fold on show is served first, in case there is no room for all."""
        folds = np.roll(range(self.fold_count), 1 - self.fold)
        wanted = [np.sort(self.policies[cv[k][1]])[0] for k in folds for cv in self.splits.values()]
        return np.sort([*dict.fromkeys([*wanted, *np.unique(self.policies)[:POLICIES]])][:POLICIES])

    def counted(self, train: Array, valid: Array) -> dict[str, Array]:
        """Two questions, each answered for every held-out row."""
        return {
            "policyholder also in training": np.isin(self.policies[valid], self.policies[train]),
            "later than every training row": self.years[valid] > np.unique(self.years[train])[-1],
        }

    def working(self, point: Position) -> Sheet:
        counts = {name: self.counted(*cv[self.fold - 1]) for name, cv in self.splits.items()}
        rows = [
            Row(shortened(name), [share(flags.sum(), len(flags)) for flags in counted.values()])
            for name, counted in counts.items()
        ]
        headings = [question.capitalize() for question in next(iter(counts.values()))]
        return Sheet(headings, rows, f"Of the rows in fold {self.fold}:")

    def panels(self) -> list[Panel]:
        return [self.draw(name, *cv[self.fold - 1]) for name, cv in self.splits.items()]

    def draw(self, name: str, train: Array, valid: Array) -> Panel:
        shown, years = self.shown, np.unique(self.years)
        subtitle = f"fold {self.fold}; {len(shown)} of the policyholders"
        panel = Panel("ink", shortened(name), subtitle, KEY + 36, NARROW)
        width = (NARROW - 8 - LEFT) / len(years)
        headings = np.datetime_as_string(years, "auto") if years.dtype.kind == "M" else years
        for k, year in enumerate(headings):
            panel.text(LEFT + width * (k + 0.5), CEILING - 6, str(year), room=width - 4)
        for lane, policy in enumerate(shown):
            level = CEILING + LANE * (lane + 0.5)
            panel.text(8, level + 4, shortened(policy, 10), anchor="start", room=LEFT - 12)
            panel.line(LEFT, level, NARROW - 8, level, width=0.5)
            for row in np.flatnonzero(self.policies == policy):
                place = LEFT + width * (years.searchsorted(self.years[row]) + 0.5)
                use = "held out" if row in valid else "training" if row in train else "not used"
                panel.dot(place, level, *DOTS[use])
        for k, use in enumerate(DOTS):
            panel.dot(16 + 90 * k, KEY - 4, *DOTS[use])
            panel.text(28 + 90 * k, KEY, use, anchor="start")
        caption = "Of the whole table's held-out rows:"
        panel.text(8, KEY + 28, caption, colour="ink", anchor="start")
        for question, flags in self.counted(train, valid).items():
            panel.readout(question, Reading(100 * flags.mean(), 1), "%")
        return panel
