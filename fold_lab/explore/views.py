"""One view for each choice of settings, made ahead so that no control waits for Python."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from ..reading import read_number
from .lattice import Position
from .packing import packed, view_of
from .scene import Control, Scene

MAX_TYPED = 1e9


class Choice(NamedTuple):
    """What was chosen, as text: a setting for each control, and a position if one was typed."""

    settings: tuple[str, ...]
    typed: tuple[str, ...] = ()

    @classmethod
    def read(cls, message: Mapping[str, Any]) -> "Choice":
        return cls(tuple(message["settings"]), tuple(message["typed"]))


class Views:
    """The views of one scene. Those `ahead` are the ones that work with no kernel."""

    def __init__(self, scene: Scene) -> None:
        self.opening = scene
        self.first = Choice(tuple(control.label_in(scene) for control in scene.controls))
        offered = [control.ahead_in(scene) for control in scene.controls]
        self.ahead = list(dict.fromkeys([self.first, *map(Choice, product(*offered))]))
        self.made = {self.first: _entry(self.first, view=packed(view_of(scene)))}
        self._latest = self.first, scene

    def scene(self, choice: Choice) -> Scene:
        if choice != self._latest[0]:
            self._latest = choice, self._chosen(choice)
        return self._latest[1]

    def entry(self, choice: Choice) -> dict[str, Any]:
        """The choice with its packed view, or with the problem that rules it out."""
        if choice in self.made:
            return self.made[choice]
        try:
            entry = _entry(choice, view=packed(view_of(self._chosen(choice))))
        except ValueError as error:
            entry = _entry(choice, problem=str(error))
        if choice in self.ahead:
            self.made[choice] = entry
        return entry

    def likely_after(self, choice: Choice) -> Iterator[Choice]:
        """What one move of one control would choose, the nearest first; then those ahead."""
        moves = []
        for k, control in enumerate(self.opening.controls):
            labels, now = list(control.options_in(self.opening)), choice.settings[k]
            place = labels.index(now) if now in labels else 0
            typed = () if control.resets_point else choice.typed
            for other, text in enumerate(labels):
                settings = (*choice.settings[:k], text, *choice.settings[k + 1 :])
                moves.append((abs(other - place), Choice(settings, typed)))
        yield from (move for _, move in sorted(moves))
        yield from self.ahead

    def for_a_page(self) -> list[dict[str, Any]]:
        """A page cannot ask for exact working, so its first view has some at round positions."""
        first = _entry(self.first, view=packed(view_of(self.opening, _stops(self.opening))))
        return [first, *map(self.entry, self.ahead[1:])]

    def _chosen(self, choice: Choice) -> Scene:
        scene, changes = self.opening, {}
        for control, text, first in zip(
            scene.controls, choice.settings, self.first.settings, strict=True
        ):
            if text != first:
                changes[control.name] = _setting(control, scene, text)
                if control.resets_point:
                    changes["point"] = None
        if choice.typed:
            changes["point"] = tuple(map(_typed, choice.typed))
        return scene.changed(**changes) if changes else scene


def _entry(choice: Choice, **content: str) -> dict[str, Any]:
    return {"choice": choice._asdict(), **content}


def _setting(control: Control, scene: Scene, text: str) -> Any:
    options = control.options_in(scene)
    if text in options:
        return options[text]
    if (value := _typed(text)) < control.least:
        raise ValueError(f"{control.label} must be {control.least:g} or more.")
    return value


def _typed(text: str) -> Any:
    value = read_number(text)
    if abs(value) > MAX_TYPED:
        raise ValueError(f"That is too far out to draw. Type a number within ±{MAX_TYPED:,.0f}.")
    return value


def _stops(scene: Scene) -> list[Position]:
    """Round values along the axis that Play sweeps."""
    start, k = scene.start, scene.sweep_axis
    stops = scene.axes[k].stops if scene.axes else []
    return [(*start[:k], stop, *start[k + 1 :]) for stop in stops]
