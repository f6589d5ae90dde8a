"""The errors of a few models under a few splits, with the winner of each marked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._engine.numbers.arithmetic import Array
from ..._engine.running.results import CrossValidation
from ..._engine.working.sheet import Row, Sheet
from ..drawing import TOP, WIDTH, Panel, scale_over, shortened
from ..lattice import Point
from ..questions import Pick, Question
from ..scene import Scene
from ..sums import mean_of

LANE, MAX_MODELS, MAX_SPLITS = 48, 6, 3


@dataclass(frozen=True)
class Ranking(Scene):
    errors: Mapping[str, Mapping[str, float | CrossValidation]]

    hint = "The shorter the bar, the lower the error."

    def __post_init__(self) -> None:
        rows = list(self.errors.values()) if isinstance(self.errors, Mapping) else []
        alike = all(isinstance(row, Mapping) and row.keys() == rows[0].keys() for row in rows)
        if not (alike and 2 <= len(rows) <= MAX_MODELS and 2 <= len(rows[0]) <= MAX_SPLITS):
            raise ValueError(
                f"Give 2 to {MAX_MODELS} models, each with its error under the same 2 or 3 splits, "
                'as in {"ridge": {"random": 0.3, "by year": 0.4}, ...}.'
            )
        if not (self.table >= 0).all():
            raise ValueError("Every error must be a number, 0 or more.")

    @property
    def models(self) -> list[str]:
        return list(map(shortened, self.errors))

    @property
    def splits(self) -> list[str]:
        return list(next(iter(self.errors.values())))

    @cached_property
    def table(self) -> Array:
        """A row for each split, and a column for each model."""
        rows = self.errors.values()
        return np.array([[_error(row[split]) for row in rows] for split in self.splits], float)

    @property
    def questions(self) -> dict[str, Question]:
        first, *others = (self.models[k] for k in self.table.argmin(axis=1))
        opening = f"Under “{self.splits[0]}”, the winner is “{first}”."
        counts = ["Under none of them", "Under just one", "Under all of them"]
        kept = [other == first for other in others]
        return {
            "second": Pick(
                f"{opening} Which wins under “{self.splits[1]}”?",
                dict.fromkeys(self.models, ""),
                answer=others[0],
            ),
            "others": Pick(
                f"{opening} Does it still win under the other splits?",
                dict.fromkeys(counts, ""),
                answer=counts[any(kept) + all(kept)],
            ),
        }

    def working(self, point: Point) -> Sheet | None:
        rows = []
        for split in self.splits:
            rows.append(Row(shortened(split), [[]], title=True))
            for model, results in zip(self.models, self.errors.values(), strict=True):
                if not isinstance(result := results[split], CrossValidation):
                    return None  # a bare number has no arithmetic behind it
                rows.append(Row(model, [mean_of(np.asarray(result.errors, float).tolist())]))
        return Sheet(["Mean of the folds' errors"], rows)

    def panels(self) -> list[Panel]:
        first, *others = map(self.draw, self.splits, self.table)
        for panel in others:
            panel.role = "muted"  # only the ink panel shows until the guess is made
        return [first, *others]

    def draw(self, split: str, errors: Array) -> Panel:
        height = TOP + LANE * len(self.models)
        panel = Panel("ink", shortened(split), "cross-validated error", height)
        x = scale_over([0, self.table.max() or 1], 8, WIDTH - 64, 0)
        decimals = max(0, 2 - int(np.floor(np.log10(x.high))))
        for k, (model, error) in enumerate(zip(self.models, errors, strict=True)):
            level, best = TOP + LANE * k + 12, k == errors.argmin()
            panel.text(8, level, model, colour="ink", bold=best, anchor="start")
            panel.box(x(0), level + 6, x(error), level + 24, "ink", 0.8 if best else 0.22)
            end, value = x(error) + 6, f"{error:.{decimals}f}"
            panel.text(end, level + 20, value, colour="ink", bold=best, anchor="start", room=56)
        panel.readout("lowest error", self.models[errors.argmin()])
        return panel


def _error(given: float | CrossValidation) -> float:
    return given.error if isinstance(given, CrossValidation) else given
