"""A scene says what to draw at every position of its point. It holds no widget."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple, Self, dataclass_transform

import numpy as np

from .._engine.numbers.arithmetic import Array, exact_number, gaps, to_float
from .._engine.numbers.budget import TooHard
from .._engine.working.runs import HEADINGS, working
from .._engine.working.sheet import Sheet
from ..fold import Fold
from ..procedure import FitOn, Run, run
from ..steps.base import Step
from .drawing import TOP, Panel, Scale
from .following import Shown, cases_in
from .lattice import Axis, Position, index_of, label, steps_over
from .phrases import NOISE, Reading, denoised, shortened
from .questions import Question

MAX_ROWS = 12
SIDES: tuple[FitOn, ...] = ("train", "all")
ROLES = {"train": "local", "all": "leaked", "each": "each"}
SEEN = {"train": "the training rows", "all": "all rows", "each": "each side separately"}


def require_size(count: int, things: str, least: int, most: int, advice: str = "") -> None:
    if not (isinstance(count, int | np.integer) and least <= count <= most):
        room = most if least == most else f"up to {most}" if least == 1 else f"{least} to {most}"
        raise ValueError(f"This explorer draws {room} {things}, and was given {count}.{advice}")


class Control(NamedTuple):
    """Sets the scene's field `name`. A "typed" one is a slider with a box for any other number."""

    name: str
    label: str
    options: Mapping[str, Any]
    kind: str = "choice"  # or "slider", or "typed"
    on_pages: Sequence[str] = ()  # fewer options, where drawing all ahead would take too long
    resets_point: bool = False
    least: float = -np.inf  # that may be typed

    def label_in(self, scene: "Scene") -> str:
        value = getattr(scene, self.name)
        known = [text for text, option in self.options.items() if option == value]
        return known[0] if known else label(exact_number(value))

    def options_in(self, scene: "Scene") -> dict[str, Any]:
        """The options, with the scene's own value among them."""
        if self.label_in(scene) in self.options:
            return dict(self.options)
        options = {**self.options, self.label_in(scene): getattr(scene, self.name)}
        return dict(sorted(options.items(), key=lambda option: float(option[1])))

    def ahead_in(self, scene: "Scene") -> list[str]:
        offered = {self.label_in(scene), *(self.on_pages or self.options)}
        return [text for text in self.options_in(scene) if text in offered]


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Scene:
    """A new scene defines `draw_side` or its own `panels`, and `axes` if it has a point to drag."""

    title: str = ""
    extra_points: tuple[Position, ...] = ()  # positions that the even lattice would miss
    point: Position | None = None

    hint: ClassVar[str] = ""
    subtitle: ClassVar[str] = "fitted on {}"  # the rows that a side has seen go in the braces
    sweep_axis: ClassVar[int] = 0

    def __init_subclass__(cls) -> None:
        """Every scene is a frozen dataclass: a control makes a new one, with one field changed."""
        dataclass(frozen=True, repr=False, eq=False)(cls)

    @property
    def controls(self) -> Sequence[Control]:
        return []

    @property
    def start(self) -> Position:
        return tuple(axis.values[0] for axis in self.axes)

    @property
    def axes(self) -> Sequence[Axis]:
        return []

    def panels(self) -> list[Panel]:
        return [self.draw_side(side) for side in SIDES]

    def draw_side(self, side: FitOn) -> Panel:
        raise NotImplementedError

    @cached_property
    def drawn(self) -> list[Panel]:
        """The panels, made once for the table, the summary and the still."""
        return self.panels()

    @property
    def questions(self) -> dict[str, Question]:
        """What `Stage.ask` can ask, by name. The answers are for the starting position."""
        return {}

    @property
    def start_index(self) -> int:
        return index_of(self.axes, self.point or self.start)

    def sheet(self, point: Position, shown: Shown) -> Sheet | None:
        """The working at `point`. A number that depends on the point is written as
        `shown(its exact value there, its floats at every position)`."""
        return None

    def working(self, point: Position) -> Sheet | None:
        return self.sheet(point, lambda exact, everywhere: exact)

    @property
    def cases(self) -> Array:
        """A number for each position. The `sheet` is written once for each different one."""
        return np.zeros([len(axis.values) for axis in self.axes], dtype=int).ravel()

    def changed(self, **fields: Any) -> Self:
        return replace(self, **fields)

    def axis(self, k: int, name: str, data: Array, margin: float, count: int) -> Axis:
        """Over the data and a margin, and as far as any point that it must have."""
        points = (self.start, self.point or self.start, *self.extra_points)
        extras, low, high = frozenset(p[k] for p in points), np.nanmin(data), np.nanmax(data)
        if (span := high - low or max(abs(high), 1)) < 1e-9 * abs(high):
            raise ValueError(f"The values of {name} are too close to draw. Subtract a constant.")
        # An age or a loss stops at zero. A plane does not, since its two axes are kept alike.
        least = 0 if len(self.start) == 1 and low > 0 else -np.inf
        ends = [max(low - margin * span, least), high + margin * span, *map(float, extras)]
        return Axis(name, steps_over(min(ends), max(ends), count, extras))

    def side_panel(self, side: FitOn, height: float) -> Panel:
        return Panel(ROLES[side], HEADINGS[side], self.subtitle.format(SEEN[side]), height)


class FoldScene(Scene):
    """A fold in which one validation row is dragged, run each way side by side."""

    fold: Fold

    column_counts: ClassVar[tuple[int, int]] = (1, 1)  # the least and the most
    sides: ClassVar[tuple[FitOn, ...]] = SIDES
    drags_response: ClassVar[bool] = False  # the row's y moves, and its columns stay
    height: ClassVar[float] = TOP + 232
    margin: ClassVar[float] = 0.4
    count: ClassVar[int] = 180  # steps at most: with more, a mouse would jump over some

    def __post_init__(self) -> None:
        if not isinstance(self.fold, Fold):
            raise ValueError("An explorer takes a fold, as in Fold(train=[2, 4], valid=[8]).")
        if self.fold.training.foreign or self.fold.valid.ndim > 2:
            raise ValueError("An explorer takes one small fold of numbers. Drop any text columns.")
        require_size(len(self.values), "rows", 1, MAX_ROWS, " Pass fewer, or use compare.")
        require_size(len(self.fold.columns), "column(s)", *self.column_counts)
        if np.isnan(self.values).any() and not any(step.takes_gaps for step in self.steps):
            raise ValueError("This fold has a gap. Fill it in, or use the imputation explorer.")
        if any(step.is_model for step in self.steps) and self.fold.y_valid is None:
            raise ValueError("This explorer draws the held-out error, so give the fold a y_valid.")
        self.check()
        run(self.steps, self.floats)  # bad input fails here, with the core's own message

    def check(self) -> None:
        """Refuse a fold that this scene in particular cannot draw."""

    @property
    def steps(self) -> Sequence[Step]:
        raise NotImplementedError

    @property
    def dragged_columns(self) -> list[int]:
        return [0, 1][: len(self.fold.columns)]

    @cached_property
    def dragged_row(self) -> int:
        """The first validation row with no gap to drag."""
        complete = ~gaps(self.fold.valid[:, self.dragged_columns]).any(axis=1)
        if not complete.any():
            raise ValueError("Every validation row has a gap, so none can be dragged. Add a value.")
        return int(complete.argmax())

    @cached_property
    def values(self) -> Array:
        return to_float(np.concatenate([self.fold.train, self.fold.valid]))

    @property
    def responses(self) -> Array:
        return np.append(np.asarray(self.floats.y_train), np.asarray(self.floats.y_valid))

    def in_x(self, values: Any, decimals: int = 4) -> Reading:
        """A reading in the units of the columns."""
        return Reading(denoised(values, np.nanmax(np.abs(self.values))), decimals)

    def prediction(self, done: Run) -> Array:
        size = np.abs(self.responses).max()
        return denoised(np.asarray(done.predictions)[:, self.dragged_row], size)

    def error(self, done: Run) -> Array:
        return denoised(done.error, NOISE * np.abs(self.responses).max() ** 2)

    @property
    def error_name(self) -> str:
        return "squared error" if len(self.fold.valid) == 1 else "mean squared error"

    @cached_property
    def floats(self) -> Fold:
        return self._with(self.fold.valid, self.fold.y_valid, exact=False)

    @cached_property
    def exact(self) -> Fold:
        return self._with(self.fold.valid, self.fold.y_valid, exact=True)

    @cached_property
    def start(self) -> Position:
        if self.drags_response:
            return (np.asarray(self.exact.y_valid)[self.dragged_row],)
        return tuple(self.exact.valid[self.dragged_row, self.dragged_columns])

    @property
    def response_name(self) -> str:
        return shortened(self.fold.response or "y")

    @property
    def names(self) -> list[str]:
        if self.fold.training.has_names:
            return [*map(shortened, self.fold.columns)]
        return ["x"] if len(self.fold.columns) == 1 else [f"x{k}" for k in "₁₂₃₄₅₆"]

    @cached_property
    def axes(self) -> list[Axis]:
        if self.drags_response:
            return [self.axis(0, self.response_name, self.responses, self.margin, self.count)]
        return [
            self.axis(k, self.names[j], self.values[:, j], self.margin, self.count)
            for k, j in enumerate(self.dragged_columns)
        ]

    def fold_at(self, points: Array) -> Fold:
        """The fold with its row moved to one exact point, or to each of a batch of float ones."""
        exact, batch = points.dtype == object, points.shape[:-1]
        fold = self.exact if exact else self.floats
        valid, y = np.broadcast_to(fold.valid, (*batch, *fold.valid.shape)).copy(), fold.y_valid
        if self.drags_response:
            y = np.broadcast_to(np.asarray(y), (*batch, len(fold.valid))).copy()
            y[..., self.dragged_row] = points[..., 0]
        else:
            valid[..., self.dragged_row, self.dragged_columns] = points
        return self._with(valid, y, exact)

    @cached_property
    def batch(self) -> Fold:
        """The fold at every position. The last axis varies fastest."""
        grids = np.meshgrid(*(axis.floats for axis in self.axes), indexing="ij")
        return self.fold_at(np.column_stack([grid.ravel() for grid in grids]))

    @property
    def valid(self) -> Array:
        """The validation rows at every position: (positions, rows, columns)."""
        return self.batch.valid

    @cached_property
    def runs(self) -> dict[FitOn, Run]:
        """One batched float run for each side that can be fitted."""
        return self._each_side(self.batch, self.sides)

    def sheet(self, point: Position, shown: Shown) -> Sheet:
        runs = shown(self.runs_at(point), self.runs)
        return self.written({HEADINGS[side]: done for side, done in runs.items()})

    @property
    def cases(self) -> Array:
        return cases_in(self.runs, len(self.valid))

    def written(self, runs: dict[str, Run]) -> Sheet:
        return working(runs)

    def panels(self) -> list[Panel]:
        return self.side_by_side(self.height, self.draw)

    def draw(self, panel: Panel, done: Run) -> None:
        raise NotImplementedError

    def side_by_side(self, height: float, draw: Callable[[Panel, Run], None]) -> list[Panel]:
        panels = [self.side_panel(side, height) for side in self.sides]
        for side, panel in zip(self.sides, panels, strict=True):
            if side in self.runs:
                draw(panel, self.runs[side])
            else:
                panel.text(panel.width / 2, TOP + 70, "There are too few validation values")
                panel.text(panel.width / 2, TOP + 90, "to fit this step on them alone.")
        return panels

    def draw_misses(self, panel: Panel, x: Any, y: Scale, done: Run) -> None:
        """A square for each held-out prediction, and a dashed line to the truth."""
        x, truth, made = np.broadcast_arrays(x, y(self.batch.y_valid), y(done.predictions))
        for place, actual, predicted in zip(x.T, truth.T, made.T, strict=True):
            panel.line(place, actual, place, predicted, "valid", dashed=True)
            panel.dot(place, predicted, panel.role, "square", hollow=True)

    def draw_validation_rows(self, panel: Panel, x: Any, y: Any, *scales: Any) -> None:
        """x and y are pixels, with the validation rows on their last axis."""
        x, y = np.broadcast_arrays(x, y)
        panel.dots(*(np.delete(v, self.dragged_row, -1) for v in (x, y)), "valid", "diamond")
        panel.handle(x[..., self.dragged_row], y[..., self.dragged_row], *scales)

    @lru_cache(maxsize=1)  # noqa: B019 (the start is worked out twice running)
    def runs_at(self, point: Position) -> dict[FitOn, Run]:
        """Exact runs, or float ones where those would be too hard."""
        exact = np.array(point, dtype=object)
        try:
            return self._each_side(self.fold_at(exact), self.runs)
        except TooHard:
            return self._each_side(self.fold_at(to_float(exact)), self.runs)

    def _each_side(self, fold: Fold, sides: Any) -> dict[FitOn, Run]:
        runs = {}
        for side in sides:
            try:
                runs[side] = run(self.steps, fold, side)
            except ValueError:
                if side != "each":
                    raise
        return runs

    def _with(self, valid: Array, y_valid: Array | None, exact: bool) -> Fold:
        fold = Fold(self.fold.train, valid, self.fold.y_train, y_valid, exact)
        fold.columns = self.fold.columns
        fold.training = fold.training.changed(columns=fold.columns)
        fold.validation = fold.validation.changed(columns=fold.columns)
        return fold
