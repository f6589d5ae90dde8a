"""The changes that are tried.

Every probe is compared with a control of the same shape. Rounding and seeded noise depend on the
shape of a batch, so only then does a difference show that the values were read.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .layout import Layout
from .outside.borrowing import Replacements
from .row_maker import Picks, RowMaker

WORDS = {
    "high": "high values",
    "low": "low values",
    "just above": "values just above the largest",
    "just below": "values just below the smallest",
    "rarest": "the rarest value",
    "commonest": "the commonest value",
    "near zero": "values near zero",
    "gap": "gaps",
    "far above": "huge or unseen values",
    "far below": "very low or unseen values",
}
LABEL_PATTERNS = 6


class Plan(NamedTuple):
    """What one call is handed. Whatever is None stays as the caller gave it."""

    x: Picks | None = None  # X_valid
    y: Picks | None = None  # y_valid
    x_train: Picks | None = None
    outside: Replacements = ()
    any_time: bool = False  # the rows need not respect the layout
    skipped_labels: int = 0  # the labels of added rows start so much later


class Probe(NamedTuple):
    """It leaves the first `kept` rows alone, and may put one kind of `value` into `columns`."""

    change: str
    plan: Plan
    kept: int = 0
    value: str = ""
    columns: np.ndarray = np.arange(0)

    def remarking(self, remark: str) -> "Probe":
        return self._replace(change=self.change + remark)


class Batch(NamedTuple):
    """Held-out rows whose first `kept` are left alone. The rest are there to be changed."""

    x: RowMaker
    control: Picks
    base: Picks  # what the columns that a probe does not fill hold
    y: Picks | None
    kept: int
    x_train: Picks | None = None

    def plan(self, x: Picks | None = None) -> Plan:
        return Plan(self.control if x is None else x, self.y, self.x_train)

    def of_kept_rows(self) -> "Batch":
        return self._replace(base=self.control)

    def kept_alone(self) -> Plan:
        y = None if self.y is None else self.y[:, : self.kept]
        return Plan(self.control[:, : self.kept], y)

    def probe(self, what: str, x: Picks) -> Probe:
        added = x.shape[1] - self.kept
        change = f"adding {added:,} held-out rows of {what}"
        change = change if self.kept else f"replacing the held-out rows with {what}"
        return Probe(change, self.plan(x), self.kept)

    def copies(self) -> Probe:
        return self.probe("copied training data", self.base)

    def fill(self, value: str, columns: np.ndarray) -> Probe:
        where = f" in {self.x.named(columns)}" if len(columns) < len(self.x.columns) else ""
        x = self.x.filled(self.base, value, columns, slice(self.kept, None))
        return self.probe(WORDS[value] + where, x)._replace(value=value, columns=columns)

    def shuffled(self) -> tuple[Probe, np.ndarray]:
        """Added rows in which neighbouring columns are unrelated, and the ranks they follow."""
        added = self.base.shape[1] - self.kept
        shares = np.random.default_rng(0).random((LABEL_PATTERNS, added))
        x = np.hstack([self.base[:, : self.kept], self.x.quantiles(shares)])
        return self.probe("shuffled values", x), shares


def copied(x: RowMaker, y: RowMaker | None, rows: np.ndarray) -> Plan:
    return Plan(x.copies(rows), y.copies(rows) if y else None)


def replaced_rows(x: RowMaker, y: RowMaker | None) -> Batch:
    spread = np.linspace(0, len(x.train) - 1, len(x.valid)).astype(int)
    return Batch(x, x.copies(x.valid), x.copies(spread), copied(x, y, x.valid).y, kept=0)


def added_rows(
    x: RowMaker, y: RowMaker | None, times: int = 1, max_cells: int = 0, kept: Picks | None = None
) -> Batch:
    """The held-out rows, or other `kept` ones; then more rows than the data has, which is enough to
    carry a median or a count. The control repeats the kept rows."""
    kept = x.copies(x.valid) if kept is None else kept
    count, total = kept.shape[1], len(x.train) + kept.shape[1]
    added = max(total + 1, min(times * max(total, 25), max_cells // max(len(x.columns), 50)))
    training = np.resize(x.train, added)
    control = kept[:, np.arange(count + added) % count]
    labels = copied(x, y, np.append(np.resize(x.valid, count), training)).y
    return Batch(x, control, np.hstack([kept, x.copies(training)]), labels, count)


def with_unusual_row(x: RowMaker, value: str, columns: np.ndarray) -> Picks:
    """The held-out rows, and one more. A gap in it shows up a fill that they happen not to need."""
    return x.filled(x.copies(np.append(x.valid, x.valid[-1])), value, columns, [-1])


def same_gaps(x: RowMaker, probe: Picks, control: Picks) -> Picks:
    """The control's values, with gaps just where the probe has them."""
    whole = np.where(x.gaps(control), x.filled(probe, "commonest", x.every_column), control)
    return np.where(x.gaps(probe), probe, whole)


def relabelled(y: RowMaker, control: Plan, shares: np.ndarray | None = None) -> Iterator[Probe]:
    """The same predictors with other labels. Labels that rise with one column after another
    overturn a selection of features, where labels at random would only dilute it."""
    assert control.y is not None
    old, count = control.y, control.y.shape[1]
    added = f"adding {count - len(y.valid):,} held-out rows and " if count > len(y.valid) else ""
    values = "high", "low", "rarest", "far above", "far below"
    labels = {WORDS[value]: y.filled(old, value, y.every_column) for value in values}
    for j, pattern in enumerate([] if shares is None else shares):
        ranks = np.append(np.resize(pattern, count - len(pattern)), pattern)
        labels[f"ones that rise with the column at position {j}"] = y.quantiles(ranks[None])
    for what, new in labels.items():
        # Missing labels stay missing: leaving out rows that cannot be scored is no leak.
        new = np.where(y.gaps(old), old, new)
        if not np.array_equal(new, old):
            change = f"{added}replacing the held-out labels with {what}"
            yield Probe(change, control._replace(y=new))


def mirrored(x: RowMaker, y: RowMaker | None, layout: Layout) -> tuple[Plan, Plan]:
    """Some rows forwards then backwards; and the same rows backwards then forwards."""
    rows = np.concatenate([[0], x.valid[:20], x.train[:: len(x.train) // 20 + 1], [0]])
    # The lowest values at one end and the highest at the other, so that every column is turned.
    cells = x.filled(x.copies(rows), "high", x.every_column, [-1])
    cells = x.filled(cells, "low", x.every_column, [0])
    for j in layout.times:  # one late date for all, which no sort by date can tell apart
        cells[j] = x.columns[j].picks["just above"]

    def there_and_back(order: np.ndarray) -> Plan:
        order = np.append(order, order[::-1])
        return copied(x, y, rows[order])._replace(x=cells[:, order], any_time=True)

    forwards = np.arange(len(rows))
    return there_and_back(forwards), there_and_back(forwards[::-1])


def backdated(x: RowMaker, layout: Layout) -> tuple[Plan, Probe]:
    """Held-out rows dated before all others, and then earlier still: the order stays the same."""
    early, earlier = x.copies(x.valid).copy(), x.copies(x.valid).copy()
    for j in layout.times:
        early[j], earlier[j] = x.columns[j].picks["far below"][[0, -1]]
    change = "moving the held-out rows' dates far into the past"
    return Plan(early, any_time=True), Probe(change, Plan(earlier, any_time=True))


def sets_apart(x: RowMaker) -> list[np.ndarray]:
    """Sets of columns to change while the others, which may name a row's group, stay the same.
    For any two columns, some set holds the first and not the second."""
    measured = x.of_family("continuous")
    coarse = np.setdiff1d(x.every_column, measured)
    if len(coarse) <= 8:
        sets = [measured, *coarse[:, None]]
    else:
        places = np.arange(len(coarse))
        bits = [places >> k & 1 for k in range(int(places[-1]).bit_length())]
        sets = [measured, *(coarse[bit == side] for bit in bits for side in (0, 1))]
    return [columns for columns in sets if 0 < len(columns) < len(x.columns)]
