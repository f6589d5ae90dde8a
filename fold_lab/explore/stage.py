"""The one widget that shows any scene. Its state is enough to drag; the kernel adds to it."""

import time
from pathlib import Path
from typing import Any, Self

import traitlets

from .._engine.inputs.options import require_option
from ..show.pages import write_single_page
from ..show.widget import Bundle, Widget
from .drawing import Panel
from .lattice import point_at
from .questions import Pick, Question
from .scene import Scene
from .still import picture, summary
from .views import Choice, Views

IDLE_WORK = 0.06  # seconds at a stretch, so that a cell or a typed value never waits long


class Stage(Widget):
    """An explorer. It displays in a notebook, and can ask a question or be saved as a page.

    >>> from fold_lab import explore
    >>> print(explore.imputation().ask())
    Fold-local: training gaps get 3; held-out gaps get 3
    Leaked: training gaps get 35.3333; held-out gaps get 35.3333
    """

    entry = Path(__file__).with_name("static") / "stage.js"

    outline = traitlets.Dict().tag(sync=True)  # the title, the controls and the question
    views: Any = traitlets.List().tag(sync=True)  # packed tables of marks, the opening one first
    shown = traitlets.Dict().tag(sync=True)  # the browser's choice and position, once they change

    def __init__(self, scene: Scene, folded: bool = False) -> None:
        self._views, self._folded = Views(scene), folded
        self._question: Question | None = None
        super().__init__(views=[self._views.entry(self._views.first)])
        self.outline = self._outline(scene) | {"model": self.model_id}
        self.on_msg(self._answer)

    @property
    def scene(self) -> Scene:
        """The scene under the settings on screen."""
        choice = Choice.read(self.shown["choice"]) if self.shown else self._views.first
        return self._views.scene(choice)

    def ask(self, question: str | Question | None = None) -> Self:
        """Hide the leak until the learner has guessed. Name one of the scene's own questions, or
        give a `Pick` or a `Place`. With neither, it is the scene's first."""
        scene = self._views.opening
        if not isinstance(question, Question):
            if not (own := scene.questions):
                raise ValueError("This explorer has no question of its own. Give it a Pick.")
            name = question or next(iter(own))
            require_option("question", name, tuple(own))
            question = own[name]
        self._question = question
        self.outline = self.outline | self._outline(scene)
        return self

    def prepare(self) -> None:
        """Put the settings' views in the widget's state, so that they work with no kernel."""
        self.views = [self._views.entry(choice) for choice in self._views.ahead]

    def save(self, path: str | Path) -> Path:
        """Write this explorer as one HTML file that needs no kernel and no network."""
        return write_single_page(Path(path), self.scene.title, self)

    def text(self) -> Bundle:
        return {"text/plain": str(self)}

    def __str__(self) -> str:
        return summary(*self._still())

    def picture(self) -> bytes:
        return picture(*self._still())

    def page_data(self) -> Any:
        views = self._views
        if self.shown and not self._question:  # a question is about the opening position
            views = Views(self.scene.changed(point=point_at(self.scene.axes, self._index)))
        return {"outline": self._outline(views.opening), "views": views.for_a_page()}

    @property
    def _index(self) -> int:
        return self.shown["index"] if self.shown else self.scene.start_index

    def _still(self) -> tuple[list[Panel], int]:
        """Of the two mistakes, the one that the question is about."""
        refit = isinstance(self._question, Pick) and self._question.shows_refit
        left_out = "leaked" if refit else "each"
        return [panel for panel in self.scene.drawn if panel.role != left_out], self._index

    def _outline(self, scene: Scene) -> dict[str, Any]:
        controls = [
            {
                "name": control.name,
                "label": control.label,
                "kind": control.kind,
                "options": list(control.options_in(scene)),
                "ahead": control.ahead_in(scene),
                "resetsPoint": control.resets_point,
            }
            for control in scene.controls
        ]
        return {
            "title": scene.title,
            "hint": scene.hint,
            "folded": self._folded,
            "controls": controls,
            "question": self._question and self._question.data(scene.drawn, scene.start_index),
        }

    def _answer(self, _: Any, request: dict[str, Any], __: Any) -> None:
        reply, choice = {"answers": request["id"]}, Choice.read(request["choice"])
        try:
            if request["want"] == "view":
                reply["entries"] = [self._views.entry(choice)]
            elif request["want"] == "working":
                scene = self._views.scene(choice)
                sheet = scene.working(point_at(scene.axes, request["index"]))
                reply["html"] = sheet and sheet.html()
            else:
                reply["entries"] = self._some_ahead(choice, {*map(Choice.read, request["have"])})
        finally:
            self.send(reply)

    def _some_ahead(self, choice: Choice, have: set[Choice]) -> list[dict[str, Any]]:
        entries, deadline = [], time.monotonic() + IDLE_WORK
        for likely in dict.fromkeys(self._views.likely_after(choice)):
            if likely not in have:
                entries.append(self._views.entry(likely))
                if time.monotonic() > deadline:
                    break
        if not entries:
            self.prepare()
        return entries
