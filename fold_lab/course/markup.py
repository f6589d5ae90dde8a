"""A notebook's Markdown and Python as HTML that needs no script."""

import re
from html import escape, unescape
from itertools import cycle
from typing import Any

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .._engine.working.sheet import mathml


class _Renderer(IPythonRenderer):
    """Markdown as nbconvert reads it, with formulas typeset now and not in the browser."""

    def inline_math(self, body: str) -> str:
        return mathml(body)

    def block_math(self, body: str) -> str:
        return scrolling("Formula", mathml(body, "block"))

    def block_code(self, code: str, info: str | None = None) -> str:
        return python(code)

    def heading(self, text: str, level: int, **_: Any) -> str:
        anchor = unescape(re.sub("<[^>]*>", "", text)).replace(" ", "-")  # as JupyterLab names it
        return f'<h{level} id="{escape(anchor)}">{text}</h{level}>\n'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, re.sub(r"^(\w+)\.ipynb", r"\1.html", url), title)


def prose(markdown: str) -> str:
    # Some sentences, such as "Run all cells", make sense only in a notebook.
    markdown = re.sub(r'<span class="notebook-only">.*?</span>', "", markdown, flags=re.DOTALL)
    html = MarkdownWithMath(renderer=_Renderer(escape=False)).render(markdown)
    # A browser would otherwise start a line with the comma that follows a formula.
    html = re.sub(r"<math(?:(?!</math>).)*</math>[,.:;?]", _together, html)
    html = re.sub(r"<th([^>]*)>\s*</th>", r"<td\1></td>", html)
    return re.sub(r"<table>.*?</table>", lambda table: _table(table[0]), html, flags=re.DOTALL)


def _together(found: re.Match[str]) -> str:
    return f'<span class="fl-together">{found[0]}</span>'


def _table(html: str) -> str:
    """A working has no heading over its labels. On a phone it stacks; other tables scroll."""
    head, body = html.split("<tbody>")
    if "</td>" in head:
        headings = cycle(["", *re.findall(r"<th [^>]*>(.*?)</th>", head)])
        body = re.sub("<td", lambda _: f'<td data-heading="{escape(next(headings))}"', body)
        head = head.replace("<table>", '<table class="fl-stack">')
    return scrolling("Table", f"{head}<tbody>{body}")


def python(code: str) -> str:
    coloured = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
    return f'<pre class="fl-code"><code>{coloured.rstrip()}</code></pre>'


def scrolling(label: str, html: str) -> str:
    """What may be wider than a phone scrolls by itself, with the keyboard too."""
    return f'<div class="fl-scroll" tabindex="0" role="group" aria-label="{label}">{html}</div>'
