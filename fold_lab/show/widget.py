"""What the explorers and the quizzes have in common: one form, which any Jupyter can save.

That form is HTML that draws itself, over a still for viewers that run no script. An unseen widget
follows it, and lends it the kernel while there is one. FOLD_LAB_OUTPUT asks for one output alone:

    "saved"   the HTML, with all that it needs to work with no kernel, for a learner's copy
    "page"    an element for an exported page, which has the script already
    "still"   the picture and the text that a committed notebook keeps
"""

import base64
import gzip
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import anywidget
import traitlets
from IPython.display import display

from .assets import RUN_BUTTON, STATIC, fingerprint, script, style

Bundle = dict[str, Any]
Request = dict[str, Any]


class Line(anywidget.AnyWidget):
    """Carries the requests of the outputs that bear its name, and Python's replies."""

    _esm = script(STATIC / "line.js") + "\nexport default { render };"
    name = traitlets.Unicode().tag(sync=True)

    def __init__(self, owner: "Widget") -> None:
        super().__init__()
        self.name, self._owner = self.model_id, owner
        self.on_msg(self._reply)

    def _reply(self, _: Any, request: Request, __: Any) -> None:
        reply = {"error": "Python could not do that."}
        try:
            reply = {"result": self._owner.answer(request)}
        except ValueError as error:
            reply = {"error": str(error)}
        finally:
            self.send(reply | {"id": request["id"]})


class Widget(Line):
    """`entry` is a JS module that exports `mount`, as static/output.js describes. Its style sheet
    lies beside it, under the same name. Inside another widget, we are our own line."""

    entry: ClassVar[Path]
    text: Callable[[], Bundle]  # text/plain, and perhaps text/markdown, which nbval compares
    still: Callable[[], str]  # HTML that needs no script
    data: Callable[[], Any]  # all that `mount` needs, as JSON
    page_data: Callable[[], Any]  # the same, where there will never be a kernel
    html = traitlets.Unicode().tag(sync=True)  # empty until a view of this widget asks for it

    def __init__(self) -> None:
        super().__init__(owner=self)

    def picture(self) -> bytes | None:
        """A PNG for the committed notebook."""
        return None

    def prepare(self) -> None:
        """Add to the data whatever would otherwise be fetched from the kernel."""

    def answer(self, request: Request) -> Any:
        """What the browser wants. It also sends a greeting, to learn whether we are here."""
        if request["want"] == "html":
            self.html = self.output(self.name)

    @classmethod
    def page_script(cls) -> str:
        return cls._script(f'mountAll("{cls.entry.stem}", mount);')

    def page_element(self) -> str:
        return self._element("div", self.page_data(), self.still())

    def output(self, line: str) -> str:
        """The HTML for a notebook. Its tag names this version of the script, as a browser tab may
        hold notebooks that were saved by several."""
        css = style(self.entry.with_suffix(".css"))
        tag = f"fl-{fingerprint(self.page_script(), css)}"
        still = f"{self.still()}<p class='fl-offer'>To use this part: {RUN_BUTTON}</p>"
        attributes = f' data-line="{line}" class="mathjax_ignore tex2jax_ignore"'
        define = self._script(f'defineOutput("{tag}", {json.dumps(css)}, mount);')
        once = f'<script>if (!customElements.get("{tag}")) {define}</script>'
        return self._element(tag, self.data(), still, attributes) + once

    @classmethod
    def _script(cls, call: str) -> str:
        return (
            f'(() => {{\n"use strict";\n{script(STATIC / "output.js", cls.entry)}\n{call}\n}})();'
        )

    def _element(self, tag: str, data: Any, still: str, attributes: str = "") -> str:
        return (
            f'<{tag} data-widget="{self.entry.stem}" data-packed="{pack(data)}"{attributes}>'
            f'<figure class="fl-still">{still}</figure></{tag}>'
        )

    def _ipython_display_(self) -> None:
        if os.environ.get("FOLD_LAB_OUTPUT"):
            raise NotImplementedError  # IPython then asks for the bundle
        line = Line(self)
        display(self.text() | {"text/html": self.output(line.name)}, raw=True)
        view, metadata = line._repr_mimebundle_() or ({}, {})
        display(view | {"text/plain": ""}, metadata=metadata, raw=True)

    def _repr_mimebundle_(self, **_: Any) -> Any:
        place, bundle = os.environ.get("FOLD_LAB_OUTPUT"), self.text()
        if place == "page":
            return {"text/html": self.page_element()}, {}
        if place != "still":
            self.prepare()
            return bundle | {"text/html": self.output(line="")}, {}
        if picture := self.picture():
            bundle["image/png"] = base64.b64encode(picture).decode()
            return bundle, {"image/png": {"alt": bundle["text/plain"]}}
        return bundle, {}


def pack(data: Any) -> str:
    return base64.b64encode(gzip.compress(json.dumps(data).encode(), 6, mtime=0)).decode()
