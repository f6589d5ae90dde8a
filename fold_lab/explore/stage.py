"""The one widget that shows any scene. The browser has every position; we add the exact working."""

from pathlib import Path
from typing import Any

import traitlets

from ..reading import read_number
from ..show.pages import write_single_page
from ..show.widget import Bundle, Widget
from .drawing import Panel
from .lattice import point_at
from .packing import view_of
from .prepared import prepared
from .scene import Scene
from .still import picture, summary

MAX_TYPED = 1e9


class Stage(Widget):
    """`view` is the table of marks. `working` says which view and position it belongs to."""

    entry = Path(__file__).with_name("static") / "stage.js"

    view = traitlets.Dict().tag(sync=True)
    working = traitlets.Dict().tag(sync=True)

    def __init__(self, scene: Scene, folded: bool = False) -> None:
        self.opening, self.folded, self.version = scene, folded, 0
        super().__init__(**self._state(scene))
        self.scene = scene
        self.on_msg(self._answer)

    def save(self, path: str | Path) -> Path:
        """Write this explorer as one HTML file that needs no kernel and no network."""
        return write_single_page(Path(path), self.scene.title, self)

    def text(self) -> Bundle:
        return {"text/plain": summary(*self._still())}

    def picture(self) -> bytes:
        return picture(*self._still())

    def page_data(self) -> Any:
        return prepared(self._here()) | {"folded": self.folded}

    def _here(self) -> Scene:
        return self.scene.changed(point=point_at(self.scene.axes, self.working["index"]))

    def _still(self) -> tuple[list[Panel], int]:
        shown = [panel for panel in self.scene.drawn if panel.role != "each"]
        return shown, self.working["index"]

    def _state(self, scene: Scene) -> dict[str, Any]:
        view = view_of(scene) | {"version": self.version + 1, "folded": self.folded}
        working = _working(scene, view["version"], view["index"])
        self.version += 1
        return {"view": view, "working": working}

    def _answer(self, _: Any, request: dict[str, Any], __: Any) -> None:
        reply = {"answers": request["id"], "problem": ""}
        try:
            self._act(request)
        except ValueError as error:
            reply["problem"] = str(error)
        finally:
            self.send(reply)

    def _act(self, request: dict[str, Any]) -> None:
        # An index into an older table means nothing, so stay where we are.
        index = request["index"] if request["version"] == self.version else self.working["index"]
        if not request["changes"]:
            self.working = _working(self.scene, self.version, index)
            return
        scene = self.scene.changed(point=point_at(self.scene.axes, index))
        for name, text in request["changes"].items():
            scene = self.opening if name == "reset" else _changed(scene, name, text)
        state = self._state(scene)
        self.scene = scene
        with self.hold_sync():
            self.view, self.working = state["view"], state["working"]


def _working(scene: Scene, version: int, index: int) -> dict[str, Any]:
    sheet = scene.working(point_at(scene.axes, index))
    return {"version": version, "index": index, "html": sheet.html() if sheet else ""}


def _changed(scene: Scene, name: str, text: str) -> Scene:
    if name.startswith("axis "):
        point = list(scene.point or scene.start)
        point[int(name[-1])] = _typed(text)
        return scene.changed(point=tuple(point))
    control = next(control for control in scene.controls if control.name == name)
    value = _typed(text) if control.kind == "typed" else control.options[text]
    return scene.changed(**{name: value}, **({"point": None} if control.resets_point else {}))


def _typed(text: str) -> Any:
    value = read_number(text)
    if abs(value) > MAX_TYPED:
        raise ValueError(f"That is too far out to draw. Type a number within ±{MAX_TYPED:,.0f}.")
    return value
