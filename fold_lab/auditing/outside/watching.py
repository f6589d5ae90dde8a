"""Calling the function with a stand-in for something outside it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ..calling import Refused
from ..experiment import ControlRun, Effect, Experiment
from ..outputs import moved_in_any_order
from ..probes import Plan, Probe
from ..weighing import either_side_moved
from .locating import Known

Changes = Iterable[tuple[str, Any]]  # stand-ins, each with the words for it


class Watch:
    def __init__(self, experiment: Experiment, untouched: ControlRun) -> None:
        self.experiment, self.untouched = experiment, untouched
        self.known = Known(experiment.x.frames, experiment.y.frames if experiment.y else ())

    @cached_property
    def controls(self) -> list[ControlRun]:
        """The real rows; then with gaps, and with extremes, in a row or two of each side.
        A fill value or a cap shows only in rows that need it."""
        x, controls = self.experiment.x, [self.untouched]
        free = self.experiment.layout.free_columns(x)
        measured = np.setdiff1d(free, x.of_family("other"))

        def unusual(side: np.ndarray, values: list[str], columns: np.ndarray) -> np.ndarray:
            picks = x.copies(side)
            for row, value in enumerate(values[: len(side)]):
                picks = x.filled(picks, value, columns, [row])
            return picks

        for values in ["gap"], ["far above", "far below"]:
            for columns in filter(len, [free, measured, x.with_gaps(), x.of_family("continuous")]):
                valid, train = (unusual(side, values, columns) for side in (x.valid, x.train))
                with suppress(Refused):
                    controls.append(self.experiment.control(Plan(x=valid, x_train=train)))
                    break
        return controls

    def first_effect(self, old: Any, changes: Changes, either_side: bool = False) -> Effect | None:
        """The first move of the training output, or of either, that a stand-in causes."""
        for probe, control in self._probes(old, changes):
            if after := self.experiment.attempt(probe):
                move = moved_in_any_order(control.result.train, after.train, "training")
                if move := either_side_moved(control.result, after) if either_side else move:
                    return Effect(move, probe, after, control)
        return None

    def serves_as_well(self, old: Any, new: Any) -> bool:
        with suppress(Refused):
            runs = ((self.experiment.run(p.plan), c) for p, c in self._probes(old, [("", new)]))
            return not any(either_side_moved(control.result, after) for after, control in runs)
        return False

    def _probes(self, old: Any, changes: Changes) -> Iterator[tuple[Probe, ControlRun]]:
        for change, new in changes:
            for control in self.controls:
                remark = "" if control is self.untouched else ", with gaps or extremes elsewhere,"
                yield Probe(change + remark, control.plan._replace(outside=((old, new),))), control
