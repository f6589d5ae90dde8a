"""Drag a held-out point, and watch the boundary between its two neighbours turn."""

from functools import cached_property

import numpy as np

from ... import Fold, Standardize, examples, working
from ..._engine.numbers.arithmetic import tidy
from ..drawing import TOP, Array, Panel, Reading, Scale, Words, scale_over
from ..lattice import Axis
from ..phrases import at, contrasted, effect_of, readings
from ..questions import Question, pick
from ..scales import to_the_frame
from ..scene import FoldScene, Run
from ..stage import Stage
from ..writing import Line, Row, Sheet, equation, number, total

LEFT, CEILING, SIDE = 64, TOP + 14, 260
RIGHT, BOTTOM = LEFT + SIDE, CEILING + SIDE
NAMES = ("A", "B")
VERDICTS = (*NAMES, "a tie")


def neighbours(fold: Fold | None = None, title: str = "Who is nearest?") -> Stage:
    """Two columns, and two training rows: A and B.

    >>> print(neighbours(fl.Fold(train=[[0, 0], [2, 2]], valid=[[10, 0]])))
    Fold-local: sds 1, 1; squared distance to A 100; squared distance to B 68; nearest B
    Leaked: sds 4.32, 0.943; squared distance to A 5.36; squared distance to B 7.93; nearest A
    """
    return Stage(Neighbours(examples.neighbours() if fold is None else fold, title=title))


class Neighbours(FoldScene):
    hint = "Drag the held-out point anywhere. In the shaded part, B is nearer than A."
    height = BOTTOM + 42
    subtitle = "scaler fitted on {}"
    column_counts = (2, 2)
    steps = (Standardize(),)

    def check(self) -> None:
        train = self.floats.train
        if len(train) != 2 or (train[0] == train[1]).all():
            raise ValueError("This explorer takes exactly two training rows, and they must differ.")

    @cached_property
    def axes(self) -> list[Axis]:
        """A square in the training rows' sds, so that fold-local distances are as they look."""
        sd = Standardize().fit(self.floats.train, exact=False).scale
        middle = (self.values.min(axis=0) + self.values.max(axis=0)) / 2
        reach = (np.abs(self.values - middle) / sd).max() * np.array([-1, 1])
        return [self.axis(j, self.names[j], middle[j] + sd[j] * reach, 0.15, 70) for j in (0, 1)]

    def distances(self, done: Run) -> Array:
        """Squared, to A and to B, in standardised units. The means cancel."""
        (train, valid), sd = done.inputs, done.fitted[0].scale[..., None, :]
        return ((valid.x[..., [self.dragged_row], :] - train.x) ** 2 / sd**2).sum(axis=-1)

    def nearest(self, done: Run) -> Array:
        """At each position, a place in VERDICTS."""
        to_a, to_b = self.distances(done).T
        return np.where(effect_of(to_a, to_b) == 0, 2, to_b < to_a)

    @property
    def questions(self) -> dict[str, Question]:
        to_a, to_b = contrasted(*self.distances(self.runs["all"])[self.start_index])
        question = (
            "Suppose that the scaler is fitted on the held-out point as well. "
            "Which training point is nearest to it then?"
        )
        why = (
            f"The squared distances are then {to_a} to A and {to_b} to B. "
            "A predictor counts for less when its sd grows."
        )
        nearest = at(self.nearest(self.runs["all"]), self.start_index)
        return {"nearest": pick(question, [*NAMES, "They tie"], nearest, why)}

    def written(self, runs: dict[str, Run]) -> Sheet:
        sheet = working(runs)
        rows = [row for row in sheet.rows if row.title or row.label.startswith("variance")]
        for k, name in enumerate(NAMES):
            cells = [self.distance_written(done, k) for done in runs.values()]
            rows.append(Row(f"squared distance to {name}", cells))
        return Sheet(sheet.headings, rows)

    def distance_written(self, done: Run, k: int) -> Line:
        train, valid = done.inputs
        columns = zip(valid.x[self.dragged_row], train.x[k], done.fitted[0].scale, strict=True)
        terms = [(number(x) - number(a)).squared() / number(sd**2) for x, a, sd in columns]
        return equation(total(terms), tidy(self.distances(done))[k])

    @cached_property
    def scales(self) -> tuple[Scale, Scale]:
        across, up = (axis.floats for axis in self.axes)
        return scale_over([across], LEFT, RIGHT), scale_over([up], BOTTOM, CEILING)

    def side_of_b(self, done: Run) -> tuple[Array, Array]:
        """The corners of the part nearer to B, in pixels. The first and last end the boundary."""
        (x, y), (a, b) = self.scales, self.floats.train
        normal = (b - a) / done.fitted[0].scale ** 2 / [x.unit, y.unit]
        middle = (a + b) / 2
        return _half_of_frame(x(middle[0]), y(middle[1]), normal[..., 0] + 1j * normal[..., 1])

    def draw(self, panel: Panel, done: Run) -> None:
        (x, y), nearest = self.scales, self.nearest(done)
        xs, ys = self.side_of_b(done)
        panel.area(xs, ys, panel.role)
        panel.line(xs[..., 0], ys[..., 0], xs[..., -1], ys[..., -1], panel.role, width=3)
        panel.x_axis(x, BOTTOM, self.axes[0].name)
        panel.y_axis(y, LEFT, self.axes[1].name)
        held_out = x(self.valid[..., 0]), y(self.valid[..., 1])
        across, up = (pixels[:, self.dragged_row] for pixels in held_out)
        places = [(x(row[0]), y(row[1])) for row in self.floats.train]
        for k, place in enumerate(places):
            with panel.only(nearest != 1 - k):
                panel.line(*place, across, up, "valid", dashed=True)
            panel.dot(*place)
        self.draw_validation_rows(panel, *held_out, x, y)
        for name, place, other in zip(NAMES, places, places[::-1], strict=True):
            panel.label(*place, name, side="below" if place[1] > other[1] else "above")
        panel.label_handle(side="below")
        sd, distances = done.fitted[0].scale, self.distances(done)
        panel.readout("sds", *readings(sd))
        for k, name in enumerate(NAMES):
            panel.readout(f"squared distance to {name}", Reading(distances[:, k], 2))
        panel.readout("nearest", Words(nearest, VERDICTS))


def _half_of_frame(x: float, y: float, facing: Array) -> tuple[Array, Array]:
    """The part of the frame that lies ahead of (x, y). Directions are complex numbers."""
    ahead = np.asarray(facing)[..., None]
    corners = np.array([complex(i - x, j - y) for i in (LEFT, RIGHT) for j in (CEILING, BOTTOM)])
    # The corners behind us fold onto the two ends of the boundary, a right angle to either side.
    turns = np.angle(corners / ahead).clip(-np.pi / 2, np.pi / 2)
    ends = np.broadcast_to([-np.pi / 2, np.pi / 2], (*turns.shape[:-1], 2))
    angles = np.angle(ahead) + np.sort(np.concatenate([turns, ends], axis=-1))
    dx, dy = np.cos(angles), np.sin(angles)
    reach = to_the_frame(x - LEFT, y - CEILING, dx, dy, SIDE)
    return x + reach * dx, y + reach * dy
