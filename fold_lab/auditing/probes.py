"""The changes that are tried, gentlest first.

Every probe is compared with a control of the same shape. Rounding and seeded noise depend on the
shape of a batch, so only then does a difference show that the values were read.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .stock import Recipe, Stock
from .subject import Rows, Subject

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


class Probe(NamedTuple):
    """It leaves the first `kept` rows alone, and may put one kind of `value` into `columns`."""

    change: str
    rows: Rows
    kept: int = 0
    value: str = ""
    columns: np.ndarray = np.arange(0)


class Batch(NamedTuple):
    """Held-out rows whose first `kept` are left alone. The rest are there to be changed."""

    control: Rows
    base: Recipe  # what the columns that a probe does not fill hold
    kept: int

    def probe(self, what: str, x: Recipe) -> Probe:
        added = x.shape[1] - self.kept
        change = f"adding {added:,} held-out rows of {what}"
        change = change if self.kept else f"replacing the held-out rows with {what}"
        return Probe(change, self.control._replace(x=x), self.kept)

    def alone(self) -> Rows:
        x, y, _ = self.control
        return Rows(x[:, : self.kept], None if y is None else y[:, : self.kept])

    def copies(self) -> Probe:
        return self.probe("copied training data", self.base)

    def fill(self, stock: Stock, value: str, columns: np.ndarray) -> Probe:
        where = f" in {stock.named(columns)}" if len(columns) < len(stock.columns) else ""
        x = stock.filled(self.base, value, columns, self.kept)
        return self.probe(WORDS[value] + where, x)._replace(value=value, columns=columns)


def in_place(subject: Subject) -> Batch:
    x = subject.x
    spread = np.linspace(0, len(x.train) - 1, len(x.valid)).astype(int)
    return Batch(subject.rows(x.valid), x.rows(spread), kept=0)


def flood(
    subject: Subject, times: int, max_cells: int, odd: tuple[str, np.ndarray] | None = None
) -> Batch:
    """The held-out rows, then more rows than the data has: enough to carry a median or a count.

    The control repeats the kept rows. With `odd`, a kind of value and some columns, those end in a
    row that holds it: a gap, say, shows up a fill value that the real rows happen not to need.
    """
    x = subject.x
    kept = x.valid if odd is None else np.append(x.valid, x.valid[-1])
    total = len(x.train) + len(kept)
    added = max(total + 1, min(times * max(total, 25), max_cells // max(len(x.columns), 50)))
    base = subject.rows(np.append(kept, np.resize(x.train, added)))
    head = x.rows(kept) if odd is None else x.filled(x.rows(kept), *odd, len(x.valid))
    control = head[:, np.arange(len(kept) + added) % len(kept)]
    return Batch(base._replace(x=control), np.hstack([head, base.x[:, len(kept) :]]), len(kept))


def scrambled(subject: Subject, batch: Batch) -> tuple[Probe, np.ndarray]:
    """Added rows in which neighbouring columns are unrelated, and the ranks that they follow."""
    added = batch.base.shape[1] - batch.kept
    shares = np.random.default_rng(0).random((LABEL_PATTERNS, added))
    x = np.hstack([batch.base[:, : batch.kept], subject.x.ranked(shares)])
    return batch.probe("shuffled values", x), shares


def same_gaps(stock: Stock, probe: Probe, control: Rows) -> Rows:
    """The control's values, with gaps just where the probe has them."""
    x = probe.rows.x
    whole = np.where(stock.gaps(control.x), stock.filled(x, "commonest", stock.columns), control.x)
    return control._replace(x=np.where(stock.gaps(x), x, whole))


def relabelled(y: Stock, control: Rows, shares: np.ndarray | None = None) -> Iterator[Probe]:
    """The same predictors with other labels. Labels that rise with one column after another
    overturn a selection of features, where labels at random would only dilute it."""
    assert control.y is not None
    old, count = control.y, control.y.shape[1]
    added = f"adding {count - len(y.valid):,} held-out rows and " * (count > len(y.valid))

    def probe(what: str, new: Recipe) -> Probe:
        # Missing labels stay missing: leaving out rows that cannot be scored is no leak.
        rows = control._replace(y=np.where(y.gaps(old), old, new))
        return Probe(f"{added}replacing the held-out labels with {what}", rows)

    for value in ("high", "low", "rarest", "far above", "far below"):
        yield probe(WORDS[value], y.filled(old, value, y.columns))
    for j, pattern in enumerate([] if shares is None else shares):
        new = y.ranked(np.append(np.resize(pattern, count - len(pattern)), pattern)[None])
        yield probe(f"ones that rise with the column at position {j}", new)


def mirrored(subject: Subject) -> tuple[Rows, Rows]:
    """Some rows forwards then backwards; and the same rows backwards then forwards."""
    x = subject.x
    rows = subject.rows(
        np.concatenate([[0], x.valid[:20], x.train[:: len(x.train) // 20 + 1], [0]])
    )
    # The lowest values at one end and the highest at the other, so that every column is turned.
    cells = x.filled(rows.x, "high", x.columns, start=rows.x.shape[1] - 1)
    cells[:, :1] = x.filled(cells[:, :1], "low", x.columns)
    for j in x.clocks:  # one late date for all, which no sort by date can tell apart
        cells[j] = x.palettes[j].picks["just above"]
    forwards = np.arange(cells.shape[1])

    def there_and_back(order: np.ndarray) -> Rows:
        order = np.append(order, order[::-1])
        return Rows(cells[:, order], None if rows.y is None else rows.y[:, order], any_time=True)

    return there_and_back(forwards), there_and_back(forwards[::-1])


def backdated(subject: Subject) -> tuple[Rows, Probe]:
    """Held-out rows dated before all others, and then earlier still: the order stays the same."""
    x, real = subject.x, subject.rows(subject.x.valid)
    early, earlier = real.x.copy(), real.x.copy()
    for j in x.clocks:
        early[j], earlier[j] = x.palettes[j].picks["far below"][[0, -1]]
    change = "moving the held-out rows' dates far into the past"
    return Rows(early, real.y, any_time=True), Probe(change, Rows(earlier, real.y, any_time=True))
