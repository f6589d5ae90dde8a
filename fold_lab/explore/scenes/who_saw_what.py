"""Step through the folds on a picture of rows against fitted quantities."""

from functools import cached_property
from typing import Any

import numpy as np

from ... import PCA, Fold, Impute, Ridge, Standardize, Step, compare, examples, working
from ..drawing import TOP, WIDTH, Panel, Reading
from ..phrases import readings
from ..questions import Pick, Question
from ..scene import Control, FitOn, Position
from ..stage import Stage
from ..tables import TableScene, Turn, dealt, given_or
from ..writing import Sheet

STEPS = {"impute": Impute(), "scale": Standardize(), "PCA": PCA(1)}
ORDERS = ("impute → scale → PCA", "impute → PCA → scale", "scale → impute → PCA")
SHOWN = {
    Impute: ("fill values", "fill"),
    Standardize: ("scaler's sd", "scale"),
    PCA: ("PCA loadings", "directions"),
    Ridge: ("ridge slope", "coefficients"),
}
LEARNED = ("fill", "mean of", "sd", "loadings", "slope", "intercept")  # the working's lines
LEFT, LANE = 150, 46


def who_saw_what(X: Any = None, y: Any = None, cv: Any = 3, title: str = "Who saw what") -> Stage:
    """Which rows determined each fitted number, fold by fold, in a table of up to 12 rows.

    >>> X = {"age": [1, 2, 4, 7], "power": [2, None, 3, 6]}
    >>> stage = who_saw_what(X, y=[1, 2, 4, 6], cv=2)
    """
    X, y = given_or(examples.six_rows, X, y)
    return Stage(WhoSawWhat(X, y, cv, title=title), folded=True)


class WhoSawWhat(TableScene):
    cv: Any
    fold: int = 0
    order: str = ORDERS[0]

    hint = "A dot means that this row helped to determine this number."
    subtitle = "preprocessing fitted on {}"

    @property
    def controls(self) -> list[Control]:
        return [
            Control("fold", "Fold", {str(k + 1): k for k in range(len(self.splits))}, "slider"),
            Control("order", "Order", {order: order for order in ORDERS}),
        ]

    @property
    def steps(self) -> list[Step]:
        if self.order.startswith("scale") and self.table.training.has_gaps:
            raise ValueError("That order fails: a scaler cannot take a gap. Impute first.")
        return [*(STEPS[name] for name in self.order.split(" → ")), Ridge(1)]

    @property
    def questions(self) -> dict[str, Question]:
        choices = {"No": "It is fitted on numbers that they have already changed.", "Yes": ""}
        question = (
            "Suppose that the preprocessing is fitted on all the rows, and the ridge on the "
            "training rows alone. Do the held-out rows affect the ridge slope?"
        )
        why = "Whatever one step has seen is passed on to every step after it."
        return {"model": Pick(question, choices, "Yes", why, anywhere=True)}

    @cached_property
    def splits(self) -> list[Turn]:
        return dealt(self.table.train, self.cv)

    def draw_side(self, side: FitOn) -> Panel:
        result = self.validated(self.steps, self.splits, side)
        fold, bottom = result.folds[self.fold], TOP + 44 + LANE * len(self.steps)
        panel = self.side_panel(side, bottom + 30)
        xs, apart = np.linspace(LEFT + 16, WIDTH - 24, self.n, retstep=True)
        panel.text(LEFT - 8, TOP + 14, "held out", colour="valid", anchor="end")
        panel.text(LEFT - 8, TOP + 36, "row", anchor="end")
        half = min(15, apart / 2)
        for row, place in enumerate(xs):
            panel.text(place, TOP + 36, str(row), colour="ink", size=14, room=0.8 * apart)
            if row in fold.valid_rows:
                panel.box(place - half, TOP - 2, place + half, bottom, "valid")
                panel.dot(place, TOP + 10, "valid", "diamond")
        reached: set[int] = set()
        for k, fitted in enumerate(fold.fitted):
            top, (title, parameter) = TOP + 44 + LANE * k, SHOWN[type(fitted.step)]
            panel.line(8, top, WIDTH - 8, top, width=0.5)
            panel.text(8, top + 19, title, colour="ink", size=14, anchor="start")
            values = readings(fitted.parameters[parameter].ravel(), 3, most=2)
            panel.text(8, top + 37, *values, colour=panel.role, bold=True, anchor="start", room=135)
            reached |= set(fitted.rows)
            for row in sorted(reached):
                panel.dot(xs[row], top + LANE / 2, panel.role, hollow=row not in fitted.rows)
        if reached != set(fold.fitted[-1].rows):
            note = "hollow: reached it through an earlier step"
            panel.text(WIDTH - 8, bottom + 16, note, colour=panel.role, anchor="end")
        panel.readout("held-out fold's error", Reading(fold.error))
        panel.readout("mean over the folds", Reading(result.error))
        return panel

    def working(self, point: Position) -> Sheet:
        """In decimals: after a PCA, exact numbers are too long to read."""
        x, y, sides = self.table.train, np.asarray(self.table.y_train), self.splits[self.fold]
        train, valid = (dict(zip(self.table.columns, x[rows].T, strict=True)) for rows in sides)
        fold = Fold(train, valid, y[sides[0]], y[sides[1]], exact=False)
        whole = working(compare(self.steps, fold))
        rows = [row for row in whole.rows if row.title or row.label.startswith(LEARNED)]
        return Sheet(whole.headings, rows)
