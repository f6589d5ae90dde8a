"""Running probes on one pair of sides, and writing down what they show."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from .calling import Caller, Refused, Result
from .containers import has_labels, new_labels
from .inputs import Sides
from .layout import Layout, evident_layout
from .outputs import Move, apart, moved, rows_moved
from .probes import Plan, Probe, added_rows, mirrored
from .reports import Evidence, Kind
from .row_maker import RowMaker

SIDES = "training", "held-out"
REPEATS = 4  # of both calls behind a piece of evidence; a coin toss seldom survives as many


class Unrepeatable(Exception):
    """If the output moves by itself, no move can be blamed on a probe."""


class ControlRun(NamedTuple):
    plan: Plan
    result: Result


class Effect(NamedTuple):
    """What a probe moved, and the two calls that show it."""

    move: Move
    probe: Probe
    after: Result
    control: ControlRun


@dataclass
class Findings:
    evidence: dict[Kind, Evidence] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)  # reasons not to give an all-clear
    tried: list[Probe] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)
    unexplained: list[str] = field(default_factory=list)  # outside variables
    trusted: list[str] = field(default_factory=list)
    output_responded: bool = False
    looks_back: bool = False


class Experiment:
    def __init__(
        self,
        caller: Caller,
        sides: Sides,
        findings: Findings,
        layout: Layout | None = None,
        remark: str = "",  # added to the words of every piece of evidence
    ) -> None:
        self.caller, self.sides, self.findings, self.remark = caller, sides, findings, remark
        self.x = RowMaker(sides.X_train, sides.X_valid, "X")
        self.y = None if sides.y_valid is None else RowMaker(sides.y_train, sides.y_valid, "y")
        self.layout = evident_layout(self.x) if layout is None else layout

    def found(self, *kinds: Kind) -> bool:
        return any(kind in self.findings.evidence for kind in kinds)

    def run(self, plan: Plan) -> Result:
        added = plan.x is not None and plan.x.shape[1] > len(self.x.valid)
        return self._run(plan, fresh_labels=added and self.accepts_new_labels)

    def control(self, plan: Plan) -> ControlRun:
        return ControlRun(plan, self.run(plan))

    def attempt(self, probe: Probe) -> Result | None:
        try:
            result = self.run(probe.plan)
        except Refused as error:
            self.findings.refused.append((probe.change, str(error)))
            return None
        self.findings.tried.append(probe._replace(plan=Plan()))  # the rows need not be kept
        return result

    def record(self, kind: Kind, effect: Effect) -> None:
        if self.found(kind):
            return
        for _ in range(REPEATS):
            self.repeat(effect.control)
            self.repeat(ControlRun(effect.probe.plan, effect.after))
        change = effect.probe.change + self.remark
        self.findings.evidence[kind] = Evidence(kind, change, *effect.move)

    def repeat(self, earlier: ControlRun) -> None:
        try:
            again = self.run(earlier.plan)
        except Refused as error:
            raise Unrepeatable(f" (the second was {error})") from None
        for side, before, after in zip(SIDES, earlier.result, again, strict=True):
            # Stricter, or noise near the tolerance could pass here and be blamed on a probe.
            if moved(before, after, side, strictness=10):
                raise Unrepeatable(f" for the {side} rows")

    @cached_property
    def accepts_new_labels(self) -> bool:
        """A function that looks its rows up by label, in a table of its own, does not."""
        if not has_labels(self.sides.X_valid):
            return True
        with suppress(Refused):
            return bool(self._run(added_rows(self.x, self.y).plan(), fresh_labels=True))
        return False

    @cached_property
    def mirrored(self) -> list[ControlRun]:
        with suppress(Refused):
            return [self.control(plan) for plan in mirrored(self.x, self.y, self.layout)]
        return []

    @cached_property
    def keeps_order(self) -> bool:
        """Mirrored output from mirrored rows shows that output rows can be matched by position."""
        outputs = [control.result.valid for control in self.mirrored]
        turned = (apart(o.values, o.values[::-1], o.tolerance).any() for o in outputs)
        return bool(outputs) and not any(turned)

    def keeps_places(self, probe: Probe) -> bool:
        """A lead, such as `shift(-1)`, is not mirrored, yet it leaves each row where it was."""
        return self._keeps_usual_places and self._sorts_nothing(probe.plan, probe.kept)

    @cached_property
    def _keeps_usual_places(self) -> bool:
        batch = added_rows(self.x, self.y)
        plans = map(batch.plan, (batch.base, batch.control))
        return all(self._sorts_nothing(plan, batch.kept) for plan in plans)

    def _sorts_nothing(self, plan: Plan, kept: int) -> bool:
        """The first rows can be made high or low, and the later output stays."""
        assert plan.x is not None
        x, before = self.x, self.run(plan).valid
        changed = (x.filled(plan.x, v, x.every_column, slice(kept)) for v in ("high", "low"))
        outputs = (self.run(plan._replace(x=picks)).valid for picks in changed)
        moves = (rows_moved(before, after)[kept:].any() for after in outputs)
        return len(before) == plan.x.shape[1] and not any(moves)

    def _run(self, plan: Plan, fresh_labels: bool) -> Result:
        X_train, X_valid, y_train, y_valid = self.sides
        if plan.x is not None:
            picks = plan.x if plan.any_time else self.layout.imposed(self.x, plan.x)
            X_valid = self.x.build(picks, _labels(self.x, picks.shape[1], fresh_labels, plan))
        if plan.y is not None and self.y:
            y_valid = self.y.build(plan.y, _labels(self.y, plan.y.shape[1], fresh_labels, plan))
        if plan.x_train is not None:
            X_train = self.x.build(plan.x_train, self.x.frames[0].index)
        sides = Sides(X_train, X_valid, y_train, y_valid)
        return self.caller.call_quietly(sides, self.x.single_precision, plan.outside)


def _labels(maker: RowMaker, count: int, fresh: bool, plan: Plan) -> pd.Index:
    train, valid = (frame.index for frame in maker.frames)
    if fresh:
        return valid.append(new_labels(train, valid, count - len(valid), plan.skipped_labels))
    return valid if count == len(valid) else valid[np.arange(count) % len(valid)]
