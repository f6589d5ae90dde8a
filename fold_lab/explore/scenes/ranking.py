"""The errors of a few models under a few splits, with the winner of each marked."""

from collections.abc import Mapping
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from ..._engine.inputs.options import require_number
from ..._engine.running.results import CrossValidation
from ..drawing import NARROW, TOP, WIDTH, Array, Panel, Reading, scale_over
from ..phrases import decimals_to_part, effect_of, shortened
from ..questions import Question, pick
from ..scene import Position, Scene
from ..stage import Stage
from ..writing import Row, Sheet, mean_of

LANE, MAX_MODELS, MAX_SPLITS = 48, 6, 3


def ranking(errors: Mapping[str, Mapping[str, Any]], title: str = "Which is best?") -> Stage:
    """For each of a few models, its error under each of two or three splits.

    Given results of `cross_validate` in place of numbers, it shows the folds' errors as working.

    >>> errors = {"tree": {"Random": 1, "By year": 4}, "line": {"Random": 2, "By year": 3}}
    >>> print(ranking(errors))
    Random: lowest error tree
    By year: lowest error line
    """
    return Stage(Ranking(errors, title=title), folded=True)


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
        for model, row in self.errors.items():
            for split, given in row.items():
                about = f"The error of {model!r} under {split!r}"
                require_number(about, getattr(given, "error", given), 0, symbols=False)

    @property
    def models(self) -> list[str]:
        return list(map(shortened, self.errors))

    @property
    def splits(self) -> list[str]:
        return list(next(iter(self.errors.values())))

    @cached_property
    def table(self) -> Array:
        """A row for each split, and a column for each model."""
        given = [[row[split] for row in self.errors.values()] for split in self.splits]
        return np.array([[getattr(one, "error", one) for one in row] for row in given], float)

    @cached_property
    def winners(self) -> list[list[str]]:
        """For each split, the model with the lowest error, or all those that tie for it."""
        return [[*compress(self.models, effect_of(row.min(), row) == 0)] for row in self.table]

    @property
    def questions(self) -> dict[str, Question]:
        models, (first, second, *_) = self.models, self.winners
        opening = f"Under “{self.splits[0]}”, the lowest error belongs to {_quoted(first)}."
        kept = [bool({*first} & {*others}) for others in self.winners[1:]]
        ties = " ".join(
            f"Under “{split}”, {_quoted(names)} tie."
            for split, names in zip(self.splits[1:], self.winners[1:], strict=True)
            if len(names) > 1
        )
        which = f"{opening} Which wins under “{self.splits[1]}”?"
        still = f"{opening} Is that still a winner under the other splits?"
        counts = ["Under none of them", "Under just one", "Under all of them"]
        return {
            "second": pick(which, models, models.index(second[0]), ties, also_right=second),
            "others": pick(still, counts, any(kept) + all(kept), ties),
        }

    def working(self, point: Position) -> Sheet | None:
        rows = []
        for split in self.splits:
            rows.append(Row(shortened(split), [[]], title=True))
            for model, results in zip(self.models, self.errors.values(), strict=True):
                if not isinstance(result := results[split], CrossValidation):
                    return None  # a bare number has no arithmetic behind it
                rows.append(Row(model, [mean_of(result.errors)]))
        return Sheet(["Mean of the folds' errors"], rows)

    def panels(self) -> list[Panel]:
        return [self.draw(k) for k in range(len(self.splits))]

    def draw(self, split: int) -> Panel:
        errors, winners = self.table[split], self.winners[split]
        role = "muted" if split else "ink"  # only the ink panel shows until the guess is made
        size = TOP + LANE * len(errors), NARROW if len(self.splits) > 2 else WIDTH
        panel = Panel(role, shortened(self.splits[split]), "cross-validated error", *size)
        x = scale_over([0, self.table.max() or 1], 8, panel.width - 70, 0)
        decimals = max(decimals_to_part(errors.min(), error) for error in errors)
        for k, (model, error) in enumerate(zip(self.models, errors, strict=True)):
            level, best = TOP + LANE * k + 12, model in winners
            font: dict[str, Any] = {"colour": "ink", "bold": best, "anchor": "start", "size": 14}
            panel.text(8, level, model, room=panel.width - 16, **font)
            panel.box(x(0), level + 6, x(error), level + 24, "ink", 0.8 if best else 0.22)
            panel.text(x(error) + 6, level + 20, Reading(error, decimals), room=62, **font)
        panel.readout("lowest error", " and ".join(winners))
        return panel


def _quoted(names: list[str]) -> str:
    return " and ".join(f"“{name}”" for name in names)
