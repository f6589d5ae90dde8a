"""Running the probes and weighing what moved."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from . import probes
from .outputs import (
    Move,
    Output,
    agree_by_label,
    apart,
    cell_move,
    lost,
    moved,
    moved_in_any_order,
    rows_moved,
)
from .probes import Batch, Probe
from .reports import Audit, Evidence, Kind
from .subject import Refused, Result, Rows, Subject

TRAIN, VALID = range(2)  # the sides of a Result
REPEATS = 4  # of both calls behind a piece of evidence; a coin toss seldom survives as many
UNREPEATABLE = (
    "The same input gave two different outputs{}, so the function is random or remembers earlier "
    "calls. Fix its seed and create its scalers and encoders inside it, then audit it again."
)


class Unrepeatable(Exception):
    """If the output moves by itself, no move can be blamed on a probe."""


class Inquiry:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.x = subject, subject.x
        self.untouched = subject.run_untouched()
        self.found: dict[Kind, Evidence] = {}
        self.doubts: list[str] = []
        self.tried: list[str] = []
        self.refused: list[tuple[str, str]] = []
        self.reached = {value: np.zeros(len(self.x.columns), bool) for value in probes.WORDS}
        self.responds = self.keeps_order = False

    def report(self) -> Audit:
        try:
            self.repeat(None, self.untouched)
            self.investigate()
            self.repeat(None, self.untouched)
        except Unrepeatable as error:
            self.found, self.doubts = {}, [UNREPEATABLE.format(error)]
        if "predictors" in self.found:  # a fit on all rows moves the held-out output as well
            self.found.pop("refit", None)
        return Audit(
            evidence=tuple(self.found[kind] for kind in sorted(self.found)),
            reason="" if self.found or not self.doubts else self.doubts[0],
            tried=tuple(self.tried),
            refused=tuple(self.refused),
            had_labels=self.subject.y is not None,
            calls=self.subject.calls,
        )

    def investigate(self) -> None:
        self.reorder_rows()
        try:
            real = self.replace_rows()
            self.add_rows(real)
        except Refused as error:
            self.doubts.append(
                f"The function raised an error when held-out rows were merely copied ({error}), "
                "so most probes could not run. Let it accept any number of held-out rows, "
                "repeated ones too, then audit it again."
            )
        if not self.responds:
            self.doubts.append(
                "No change to the held-out rows reached the output. The function may be reading "
                "variables from outside. Make it work from its arguments, then audit it again."
            )

    # The rounds of probes.

    def replace_rows(self) -> Result:
        batch = probes.in_place(self.subject)
        real = self.subject.run(batch.control)
        values = "high", "low", "gap", "far above", "far below"
        for probe in self.fills(batch, values):
            self.try_predictors(probe, batch.control, real)
        self.try_predictors(batch.copies(), batch.control, real)
        if self.subject.y:
            self.try_labels(probes.relabelled(self.subject.y, batch.control), batch.control, real)
        return real

    def add_rows(self, real: Result) -> None:
        batch = probes.flood(self.subject, times=4, max_cells=500_000)
        try:
            control = self.subject.run(batch.control)
        except Refused:  # it may look its rows up by label in a table of its own
            self.subject.fresh_labels = False
            control = self.subject.run(batch.control)
        if move := moved_in_any_order(real.train, control.train, "training"):
            self.doubts.append(
                f"Repeating the held-out rows moved {move.place}, but changing their values did "
                "not. Either the function counts them, or both sides draw on one random "
                "generator. Count training rows only, and give each side its own generator."
            )
        self.responds |= len(control.valid) != len(real.valid)
        self.vary_added_rows(batch, control, real)
        self.check_reach()
        self.relabel_added_rows(batch)
        self.add_many_rows(real)
        if not self.add_rows_after("gap", self.x.columns):
            self.add_rows_after("gap", self.x.gappy())
        self.add_rows_after("far above", self.x.of_family("other"))
        # A column of nothing but gaps, as one held-out row may have, shows no move of its own.
        self.add_rows_after("high", np.flatnonzero(self.x.gaps(self.x.rows(self.x.valid)).all(1)))
        self.go_back_in_time(batch, control)

    def vary_added_rows(self, batch: Batch, control: Result, real: Result) -> None:
        self.try_predictors(batch.copies(), batch.control, control, real.valid)
        self.try_predictors(
            probes.scrambled(self.subject, batch)[0], batch.control, control, real.valid
        )
        parts = self.x.parts()
        for probe in self.fills(batch, probes.WORDS):
            ran = self.try_predictors(probe, batch.control, control, real.valid)
            # Extremes in every column at once leave the columns' ranking as it was.
            singly = probe.value in ("gap", "far above", "far below") or not ran
            for part in parts if singly and len(parts) > 1 else ():
                for narrower in self.fills(batch, [probe.value], part):
                    self.try_predictors(narrower, batch.control, control, real.valid)

    def relabel_added_rows(self, batch: Batch) -> None:
        if not self.subject.y or "labels" in self.found:
            return
        shuffled, shares = probes.scrambled(self.subject, batch)
        copied = batch.control._replace(x=batch.base)
        for rows, patterns in (shuffled.rows, shares[: len(self.x.columns)]), (copied, None):
            with suppress(Refused):
                changes = probes.relabelled(self.subject.y, rows, patterns)
                if self.try_labels(changes, rows, self.subject.run(rows)):
                    return
        self.doubts.append(
            "The function raised an error whenever the held-out labels were changed, so a leak of "
            "labels could not be ruled out. Let it accept other labels, then audit it again."
        )

    def add_many_rows(self, real: Result) -> None:
        """For thresholds far from a half, such as dropping a column that is 90% gaps."""
        if "predictors" in self.found:
            return
        batch = probes.flood(self.subject, times=20, max_cells=2_000_000)
        with suppress(Refused):
            control = self.subject.run(batch.control)
            for probe in (
                batch.copies(),
                *self.fills(batch, ["gap", "commonest"]),
                *self.fills(batch, ["gap"], self.x.gappy()),
            ):
                self.try_predictors(probe, batch.control, control, real.valid)

    def add_rows_after(self, value: str, columns: np.ndarray) -> bool:
        """Watch one more held-out row, with this kind of value. False if it was refused."""
        if not len(columns) or self.found.keys() & {"predictors", "refit"}:
            return True
        batch = probes.flood(self.subject, times=1, max_cells=0, odd=(value, columns))
        try:
            alone, control = self.subject.run(batch.alone()), self.subject.run(batch.control)
        except Refused:
            return False
        for probe in self.fills(batch, ["high", "low", "rarest"]):
            change = f"{probe.change}, after one row of {probes.WORDS[value]},"
            self.try_predictors(probe._replace(change=change), batch.control, control, alone.valid)
        return True

    def go_back_in_time(self, batch: Batch, control: Result) -> None:
        """Other probes respect a split by date. These two do not, so they count only what looking
        back cannot explain: training rows that vanish, or most of them moving."""
        if not self.x.clocks or "predictors" in self.found:
            return
        copies = batch.copies()
        copies = copies._replace(rows=copies.rows._replace(any_time=True))
        if (result := self.attempt(copies)) and len(result.train) < len(control.train):
            move = Move("the number of training rows", len(control.train), len(result.train))
            return self.record("predictors", move, copies, result, batch.control, control)
        rows, probe = probes.backdated(self.subject)
        with suppress(Refused):
            early = self.subject.run(rows)
            if not (result := self.attempt(probe)):
                return
            shift = moved_in_any_order(early.train, result.train, "training")
            if shift and rows_moved(early.train, result.train).mean() > 0.9:
                self.record("predictors", shift, probe, result, rows, early)

    def reorder_rows(self) -> None:
        """Mirrored output from mirrored rows shows that output rows can be matched by position.
        If so, their order must not matter either, as it does to codes given by first appearance."""
        forwards, backwards = probes.mirrored(self.subject)
        with suppress(Refused):
            first, second = self.subject.run(forwards), self.subject.run(backwards)
            a, b = first.valid, second.valid
            self.keeps_order = not any(
                apart(o.values, o.values[::-1], o.tolerance).any() for o in (a, b)
            )
            if not self.keeps_order or a.values.shape != b.values.shape:
                return
            half = len(a) // 2
            differs = apart(a.values[:half], b.values[len(b) - half :], a.tolerance).any(axis=1)
            if differs.any():
                row = int(differs.argmax())
                move = cell_move(a, row, b, len(b) - half + row, "held-out")
                probe = Probe("reversing the order of a batch of held-out rows", backwards)
                self.record("refit", move, probe, second, forwards, first)

    # One probe at a time.

    def fills(
        self, batch: Batch, values: Iterable[str], columns: np.ndarray | None = None
    ) -> Iterator[Probe]:
        """A probe for each kind of value that these columns can hold, until a leak is found."""
        columns = self.x.columns if columns is None else columns
        for value in values:
            possible = any(value in self.x.palettes[j].picks for j in columns)
            if possible and "predictors" not in self.found:
                yield batch.fill(self.x, value, columns)

    def attempt(self, probe: Probe) -> Result | None:
        try:
            result = self.subject.run(probe.rows)
        except Refused as error:
            self.refused.append((probe.change, str(error)))
            return None
        self.tried.append(probe.change)
        return result

    def try_predictors(
        self, probe: Probe, rows: Rows, control: Result, alone: Output | None = None
    ) -> bool:
        """Whether the probe ran. `alone` is the output for the rows that it keeps, if any."""
        if "predictors" in self.found or not (result := self.attempt(probe)):
            return False
        if probe.kept and probe.value:
            self.reached[probe.value][probe.columns] = True
        self.responds = self.responds or bool(moved(control.valid, result.valid, "held-out"))
        if move := moved_in_any_order(control.train, result.train, "training"):
            resized = len(control.train) != len(result.train)
            if resized or not self.only_feels_gaps(
                probe, rows, control, result, TRAIN, len(control.train)
            ):
                self.record("predictors", move, probe, result, rows, control)
        elif alone is not None and "refit" not in self.found:
            move = self.kept_rows_moved(alone, control.valid, result.valid)
            if move and not self.only_feels_gaps(probe, rows, control, result, VALID, len(alone)):
                self.record("refit", move, probe, result, rows, control)
        return True

    def try_labels(self, changes: Iterable[Probe], rows: Rows, control: Result) -> bool:
        """Whether any probe that changed a label ran. No output at all may feel the labels."""
        ran = False
        for probe in changes:
            if np.array_equal(np.asarray(probe.rows.y), np.asarray(rows.y)):
                continue
            if result := self.attempt(probe):
                ran = True
                move = moved_in_any_order(control.train, result.train, "training")
                if move := move or moved_in_any_order(control.valid, result.valid, "held-out"):
                    self.record("labels", move, probe, result, rows, control)
                    break
        return ran

    def kept_rows_moved(self, alone: Output, control: Output, after: Output) -> Move | None:
        """Follows the rows that a probe left alone, given their output on their own."""
        move = moved(control, after, "held-out", len(alone))
        if move and not self.keeps_order:  # they could be anywhere
            return (
                move
                if lost(alone, after) and not agree_by_label(control, after, alone.index)
                else None
            )
        return move

    def only_feels_gaps(
        self, probe: Probe, rows: Rows, control: Result, result: Result, side: int, count: int
    ) -> bool:
        """Whether only rows with gaps moved, and would have whatever the probe's values were.

        The number of gaps sets the size of an imputer's batch, and so its seeded draws and the way
        that a tie between neighbours falls. That is no leak.
        """
        watched = probe.rows.x[:, : probe.kept] if side == VALID else self.x.rows(self.x.train)
        gappy = np.asarray(self.x.gaps(watched).any(axis=0))
        before, after = control[side], result[side]
        if not gappy.any() or not before.names.equals(after.names):
            return False
        if count == len(gappy) and not gappy[rows_moved(before, after, count)].all():
            return False
        with suppress(Refused):
            twin = self.subject.run(probes.same_gaps(self.x, probe, rows))[side]
            return not moved(twin, after, "", count)
        return False

    # What may be concluded.

    def record(
        self, kind: Kind, move: Move, probe: Probe, result: Result, rows: Rows, control: Result
    ) -> None:
        for _ in range(REPEATS):
            self.repeat(rows, control)
            self.repeat(probe.rows, result)
        self.found[kind] = Evidence(kind, probe.change, *move)

    def repeat(self, rows: Rows | None, expected: Result) -> None:
        try:
            again = self.subject.run(rows)
        except Refused as error:
            raise Unrepeatable(f" (the second was {error})") from None
        for side, before, after in zip(("training", "held-out"), expected, again, strict=True):
            # Stricter, or noise near the tolerance could pass here and be blamed on a probe.
            if moved(before, after, side, strictness=10):
                raise Unrepeatable(f" for the {side} rows")

    def check_reach(self) -> None:
        """An all-clear needs every column pushed both ways, and a measurement beyond its range."""
        reached = self.reached
        above = reached["just above"] | reached["far above"]
        below = reached["just below"] | reached["far below"] | reached["near zero"]
        measured = np.isin(self.x.columns, self.x.of_family("continuous"))
        pushed = (reached["high"] | above) & (reached["low"] | below) & (above | below | ~measured)
        if not pushed.all() and self.refused:
            self.doubts.append(
                f"The function raised errors on other values in "
                f"{self.x.named(np.flatnonzero(~pushed))} (such as {self.refused[-1][1]}), so "
                "probes that matter could not run. Take its checks of the input out, then audit "
                "it again."
            )
