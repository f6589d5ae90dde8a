"""The one widget that shows any scene. Its output is enough to drag; the kernel adds to it."""

import os
import time
from pathlib import Path
from typing import Any, Self

from IPython.display import HTML, display

from .._engine.inputs.options import require_option
from ..show.assets import STATIC, fingerprint, style
from ..show.files import write_files
from ..show.pages import page
from ..show.widget import Bundle, Request, Widget, pack
from .drawing import Panel
from .lattice import point_at
from .questions import Pick, Question
from .scene import Scene
from .still import image, picture, summary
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

    def __init__(self, scene: Scene, folded: bool = False) -> None:
        self._views, self._folded = Views(scene), folded
        self._question: Question | None = None
        self._shown: Request = {}  # the browser's choice and position
        self._spare: Any = None  # an unseen output, for the views that are made after the display
        self.outline = self._outline(scene)  # the title, the controls and the question
        super().__init__()

    @property
    def scene(self) -> Scene:
        """The scene under the settings on screen."""
        choice = Choice.read(self._shown["choice"]) if self._shown else self._views.first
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
        self.outline = self._outline(scene)
        return self

    def prepare(self) -> None:
        for choice in self._views.ahead:
            self._views.entry(choice)

    def save(self, path: str | Path) -> Path:
        """Write this explorer as one HTML file that needs no kernel and no network."""
        return write_single_page(Path(path), self.scene.title, self)

    def text(self) -> Bundle:
        return {"text/plain": str(self)}

    def __str__(self) -> str:
        return summary(*self._still())

    def picture(self) -> bytes:
        return picture(*self._still())

    def still(self) -> str:
        panels, index = self._still()
        return "".join(image(panel, index) for panel in panels)

    def data(self) -> Any:
        return _named(self.outline, [*self._views.made.values()])

    def page_data(self) -> Any:
        views = self._views
        if self._shown and not self._question:  # a question is about the opening position
            views = Views(self.scene.changed(point=point_at(self.scene.axes, self._index)))
        return _named(self._outline(views.opening), views.for_a_page())

    @property
    def _index(self) -> int:
        return self._shown["index"] if self._shown else self.scene.start_index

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

    def _ipython_display_(self) -> None:
        super()._ipython_display_()
        if len(self._views.made) < len(self._views.ahead):
            self._spare = display(HTML("<div data-views-of='none'></div>"), display_id=True)

    def answer(self, request: Request) -> Any:
        match request["want"]:
            case "shown":
                self._shown = request
            case "view":
                return self._views.entry(Choice.read(request["choice"]))
            case "working":
                scene = self._views.scene(Choice.read(request["choice"]))
                sheet = scene.working(point_at(scene.axes, request["index"]))
                return sheet.html() if sheet else ""
            case "ahead":
                have = {*map(Choice.read, request["have"])}
                return self._some_ahead(Choice.read(request["choice"]), have)
        return super().answer(request)

    def _some_ahead(self, choice: Choice, have: set[Choice]) -> list[dict[str, Any]]:
        entries, deadline = [], time.monotonic() + IDLE_WORK
        for likely in dict.fromkeys(self._views.likely_after(choice)):
            if likely not in have:
                entries.append(self._views.entry(likely))
                if time.monotonic() > deadline:
                    break
        if self._spare and len(self._views.made) == len(self._views.ahead):
            name, views = self.data()["name"], pack(self.data()["views"])
            self._spare.update(HTML(f'<div data-views-of="{name}" data-views="{views}"></div>'))
            self._spare = None
        return entries


def write_single_page(path: Path, title: str, widget: Widget) -> Path:
    css = style(STATIC / "page.css", widget.entry.with_suffix(".css"))
    html = page(title, widget.page_element(), css, widget.page_script())
    return write_files(path.parent, {path.name: html})[0]


def _named(outline: dict[str, Any], views: list[dict[str, Any]]) -> dict[str, Any]:
    """The browser keeps the learner's place under a name that changes with the picture's numbers,
    and from one notebook to another."""
    notebook = Path(os.environ.get("JPY_SESSION_NAME", "")).name
    return {"name": fingerprint(notebook, outline, views[0]), "outline": outline, "views": views}
