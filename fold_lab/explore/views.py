"""One view for each choice of settings, made ahead so that no control waits for Python."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from ..reading import read_number
from .lattice import round_points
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
        self.made = {self.first: {"choice": self.first._asdict(), "view": packed(view_of(scene))}}
        self.scene = lru_cache(maxsize=1)(self._chosen)  # the one on screen is asked for often

    def entry(self, choice: Choice) -> dict[str, Any]:
        """The choice with its packed view, or with the problem that rules it out."""
        if choice in self.made:
            return self.made[choice]
        try:
            entry = {"choice": choice._asdict(), "view": packed(view_of(self._chosen(choice)))}
        except ValueError as error:
            entry = {"choice": choice._asdict(), "problem": str(error)}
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
        scene = self.opening
        stops = round_points(scene.axes, scene.start, scene.sweep_axis) if scene.axes else []
        first = self.made[self.first] | {"view": packed(view_of(scene, stops))}
        return [first, *map(self.entry, self.ahead[1:])]

    def _chosen(self, choice: Choice) -> Scene:
        scene, changes = self.opening, {}
        for control, text, first in zip(
            scene.controls, choice.settings, self.first.settings, strict=True
        ):
            if text != first:
                options = control.options_in(scene)
                changes[control.name] = options[text] if text in options else _typed(text, control)
                if control.resets_point:
                    changes["point"] = None
        if choice.typed:
            changes["point"] = tuple(map(_typed, choice.typed))
        return scene.changed(**changes) if changes else scene


def _typed(text: str, control: Control | None = None) -> Any:
    value = read_number(text)
    if abs(value) > MAX_TYPED:
        raise ValueError(f"That is too far out to draw. Type a number within ±{MAX_TYPED:,.0f}.")
    if control and value < control.least:
        raise ValueError(f"{control.label} must be {control.least:g} or more.")
    return value
