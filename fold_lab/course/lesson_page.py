"""A lesson that has been run, as the parts of its web page."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

from .markup import prose, python, scrolling

WIDGET_MAKERS = ("explore.", "practice.", "fl.explore.", "fl.practice.")
FOLD = '<details class="fl-folded"><summary>Code</summary>'
# Folded code that sets up a picture joins the picture's own, below it.
SET_UP = re.compile(
    rf"{FOLD}((?:(?!</details>).)*)</details>\s*(<div data-widget=[^\n]*\n){FOLD}", re.DOTALL
)


@dataclass
class LessonPage:
    """A lesson opens with "# 03 · Ridge", and then a paragraph that says what it is about."""

    name: str
    notebook: Any

    @property
    def file(self) -> str:
        return f"{self.name}.html"

    @property
    def number(self) -> str:
        return self.name.partition("_")[0]

    @property
    def title(self) -> str:
        heading = self.notebook.cells[0].source.splitlines()[0]
        return re.sub(r"^#\s*(\d+ · )?", "", heading)

    @property
    def summary(self) -> str:
        """As HTML, with no emphasis and no links, to stand inside a link on the front page."""
        paragraph = re.search(r"<p>(.*?)</p>", self.body, re.DOTALL)
        return re.sub(r"</?(strong|a)\b[^>]*>", "", paragraph[1]) if paragraph else ""

    @property
    def first_explorer(self) -> str:
        explorer = re.search(r'<div data-widget="stage".*?</div>', self.body)
        return explorer[0] if explorer else ""

    @cached_property
    def body(self) -> str:
        cells = [cell for cell in self.notebook.cells if "notebook-only" not in _tags(cell)]
        body = "\n".join(_cell(cell) for cell in cells if cell.source)
        return SET_UP.sub(rf"\2{FOLD}\1", body)


def teaches_nothing(source: str) -> bool:
    """Whether this code only imports, or calls up a picture or some questions."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # one of IPython's commands
        return False
    return all(
        isinstance(statement, ast.Import | ast.ImportFrom)
        or (isinstance(statement, ast.Expr) and ast.unparse(statement).startswith(WIDGET_MAKERS))
        for statement in statements
    )


def _cell(cell: Any) -> str:
    if cell.cell_type != "code":
        return prose(cell.source)
    code, tags = python(cell.source), _tags(cell)
    outputs = "\n".join(_output(output, cell.metadata.get("alt")) for output in cell.outputs)
    if "hide-input" in tags or (teaches_nothing(cell.source) and "show-input" not in tags):
        return f"{outputs}\n{FOLD}{code}</details>"
    return f"{code}\n{outputs}"


def _output(output: Any, alt: str | None) -> str:
    data = output.get("data") or {"text/plain": output.text}
    if "text/html" in data:
        html = data["text/html"]
        if "data-widget" not in html:
            html = f'<div class="fl-result">{scrolling("Result", html)}</div>'
    elif typeset := data.get("text/markdown") or data.get("text/latex"):
        html = f'<div class="fl-result">{prose(typeset)}</div>'
    elif "image/png" in data:
        description = escape(alt or data["text/plain"])
        html = f'<img src="data:image/png;base64,{data["image/png"]}" alt="{description}">'
    else:
        text = data["text/plain"].strip("\n")
        html = f'<pre class="fl-output">{escape(text)}</pre>'
    return html


def _tags(cell: Any) -> list[str]:
    return cell.metadata.get("tags", [])
