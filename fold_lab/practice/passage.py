"""Paragraphs, tables, plots and code, as plain text, Markdown or HTML."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

from .._engine.working.sheet import Sheet, escape_markdown
from .plots import Plot


@dataclass(frozen=True)
class Heading:
    """Opens one part of a long solution."""

    words: str

    def text(self) -> str:
        return self.words

    def markdown(self) -> str:
        return f"**{escape_markdown(self.words)}**"

    def html(self) -> str:
        return f"<b>{html.escape(self.words)}</b>"


@dataclass(frozen=True)
class Listing:
    """Numbered lines of Python."""

    lines: Sequence[str]

    def text(self) -> str:
        return "\n".join(f"{k}  {line}" for k, line in enumerate(self.lines, 1))

    def markdown(self) -> str:
        return f"```\n{self.text()}\n```"

    def html(self) -> str:
        items = "".join(f"<li>{html.escape(line)}</li>" for line in self.lines)
        return f'<ol class="fl-listing">{items}</ol>'


class Printout(Listing):
    """What a program printed, with its columns in line."""

    def text(self) -> str:
        return "\n".join(self.lines)

    def html(self) -> str:
        return f'<pre class="fl-printout">{"<br>".join(map(html.escape, self.lines))}</pre>'


Drawn = Sheet | Plot | Heading | Listing  # each knows its own three forms
Piece = str | Drawn
Passage = Sequence[Piece]


def to_text(passage: Passage) -> str:
    return "\n\n".join(p if isinstance(p, str) else p.text() for p in passage)


def to_markdown(passage: Passage) -> str:
    return "\n\n".join(escape_markdown(p) if isinstance(p, str) else p.markdown() for p in passage)


def to_html(passage: Passage) -> str:
    return "".join(map(_html, passage))


def _html(piece: Piece) -> str:
    if isinstance(piece, Sheet | Printout):  # either may scroll, so the keyboard must reach it
        name = "Table: " + ", ".join(piece.headings) if isinstance(piece, Sheet) else "Output"
        reach = f'role="group" tabindex="0" aria-label="{html.escape(name)}"'
        return f'<div class="fl-scroll" {reach}>{piece.html()}</div>'
    return f"<p>{html.escape(piece) if isinstance(piece, str) else piece.html()}</p>"
