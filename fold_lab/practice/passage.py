"""Paragraphs, tables, plots and code, as plain text, Markdown or HTML."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

from .._engine.working.maths import Line
from .._engine.working.sheet import Sheet, as_html, as_markdown, as_text
from .plots import Plot


@dataclass(frozen=True)
class Heading:
    """Opens one part of a long solution."""

    words: str

    def text(self) -> str:
        return self.words

    def markdown(self) -> str:
        return f"**{as_markdown([self.words])}**"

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


Drawn = Sheet | Plot | Heading | Listing  # each knows its own three forms
Piece = str | Line | Drawn
Passage = Sequence[Piece]


def _line(paragraph: str | Line) -> Line:
    return [paragraph] if isinstance(paragraph, str) else paragraph


def to_text(passage: Passage) -> str:
    return "\n\n".join(p.text() if isinstance(p, Drawn) else as_text(_line(p)) for p in passage)


def to_markdown(passage: Passage) -> str:
    return "\n\n".join(
        p.markdown() if isinstance(p, Drawn) else as_markdown(_line(p)) for p in passage
    )


def to_html(passage: Passage) -> str:
    return "".join(map(_html, passage))


def _html(piece: Piece) -> str:
    if isinstance(piece, Sheet):
        return _scrolling(piece)
    return f"<p>{piece.html() if isinstance(piece, Drawn) else as_html(_line(piece))}</p>"


def _scrolling(sheet: Sheet) -> str:
    """A wide table scrolls on a phone, so the keyboard must be able to reach it."""
    label = html.escape(sheet.caption or "Table: " + ", ".join(sheet.headings))
    return (
        f'<div class="fl-scroll" role="group" tabindex="0" aria-label="{label}">'
        f"{sheet.html()}</div>"
    )
