"""Paragraphs and tables, as plain text, Markdown or HTML."""

import html
from collections.abc import Sequence

from ..show.maths import Line
from ..show.sheet import Sheet, as_html, as_markdown, as_text

Passage = Sequence[str | Line | Sheet]


def _line(paragraph: str | Line) -> Line:
    return [paragraph] if isinstance(paragraph, str) else paragraph


def to_text(passage: Passage) -> str:
    return "\n\n".join(p.text() if isinstance(p, Sheet) else as_text(_line(p)) for p in passage)


def to_markdown(passage: Passage) -> str:
    return "\n\n".join(
        p.markdown() if isinstance(p, Sheet) else as_markdown(_line(p)) for p in passage
    )


def to_html(passage: Passage) -> str:
    return "".join(
        _scrolling(p) if isinstance(p, Sheet) else f"<p>{as_html(_line(p))}</p>" for p in passage
    )


def _scrolling(sheet: Sheet) -> str:
    """A wide table scrolls on a phone, so the keyboard must be able to reach it."""
    label = html.escape(sheet.caption or "Table: " + ", ".join(sheet.headings))
    return (
        f'<div class="fl-scroll" role="group" tabindex="0" aria-label="{label}">'
        f"{sheet.html()}</div>"
    )
