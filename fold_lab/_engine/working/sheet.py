"""A table of words and formulas, as plain text, Markdown or HTML. Words always stay text."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from .lines import Line, Part

# After "(", "," or "=". Unmarked, a browser spaces it as a subtraction: ( − 3, − 2).
MINUS_AS_A_SIGN = re.compile(r"(&#x000(?:28|2C|3D);</mo>)<mo>&#x02212;</mo>")


def as_text(line: Sequence[Part]) -> str:
    return "".join(part if isinstance(part, str) else part.text for part in line)


def as_markdown(line: Sequence[Part]) -> str:
    return "".join(
        escape_markdown(part) if isinstance(part, str) else f"${_displayed(part.tex)}$"
        for part in line
    )


def as_html(line: Sequence[Part]) -> str:
    return "".join(
        html.escape(part) if isinstance(part, str) else mathml(_displayed(part.tex))
        for part in line
    )


def escape_markdown(text: str) -> str:
    def entity(match: re.Match[str]) -> str:
        code = f"&#{ord(match[0])};"
        # MathJax hunts for delimiters in the finished page, but never across elements.
        return f"<span>{code}</span>" if match[0] in "$\\" else code

    return re.sub(r"[\\`*_\[\]<>|$&~#@]|:(?=//)", entity, " ".join(text.splitlines()))


def _displayed(tex: str) -> str:
    """Full-size fractions; and no bar, which would end the cell of a Markdown table."""
    tex = tex.replace("|", r"\vert ")
    return rf"\displaystyle {tex}" if r"\frac" in tex else tex


@lru_cache(maxsize=2048)
def mathml(tex: str, display: str = "inline") -> str:
    """Browsers typeset MathML themselves, so a page needs no script and no network for it."""
    from latex2mathml.converter import convert

    markup = convert(tex, display=display)
    markup = markup.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")
    return MINUS_AS_A_SIGN.sub(r'\1<mo form="prefix">&#x02212;</mo>', markup)


class Row(NamedTuple):
    """A label and one cell for each heading. A `title` row begins a new part."""

    label: str
    cells: Sequence[Line]
    title: bool = False


@dataclass(frozen=True, repr=False)
class Sheet:
    headings: Sequence[str]
    rows: Sequence[Row]
    caption: str = ""
    folded: str = ""  # in a notebook, only this line shows until it is clicked

    def text(self) -> str:
        lines = [self.caption] if self.caption else []
        cells = [[as_text(cell) for cell in row.cells] for row in self.rows]
        table = [["", *self.headings]]
        table += [
            [row.label if row.title else f"  {row.label}", *texts]
            for row, texts in zip(self.rows, cells, strict=True)
        ]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        if sum(widths) + 3 * len(widths) <= 110 or len(self.headings) == 1:
            lines += ["   ".join(map(str.ljust, row, widths)).rstrip() for row in table]
            return "\n".join(line for line in lines if line)
        width = max(map(len, self.headings))  # too wide to stand side by side
        for label, *texts in table[1:]:
            lines.append(label)
            pairs = zip(self.headings, texts, strict=True)
            lines += [f"    {heading:{width}}  {text}" for heading, text in pairs if text]
        return "\n".join(lines)

    def markdown(self) -> str:
        lines = [escape_markdown(self.caption), ""] if self.caption else []
        lines.append("| | " + " | ".join(map(escape_markdown, self.headings)) + " |")
        lines.append("|:--" * (len(self.headings) + 1) + "|")
        for row in self.rows:
            label = escape_markdown(row.label)
            cells = [f"**{label}**" if row.title else label, *map(as_markdown, row.cells)]
            lines.append("| " + " | ".join(cells) + " |")
        if self.folded:
            summary = f"<details><summary>{escape_markdown(self.folded)}</summary>"
            lines = [summary, "", *lines, "", "</details>"]
        return "\n".join(lines)

    def html(self) -> str:
        head = "".join(f'<th scope="col">{html.escape(text)}</th>' for text in self.headings)
        body = "".join(_html_row(row, self.headings) for row in self.rows)
        caption = f"<caption>{html.escape(self.caption)}</caption>" if self.caption else ""
        return (
            f'<table class="fl-sheet">{caption}<thead><tr><td></td>{head}</tr></thead>'
            f"<tbody>{body}</tbody></table>"
        )

    __repr__ = text
    _repr_markdown_ = markdown


def _html_row(row: Row, headings: Sequence[str]) -> str:
    """A row with only its third cell filled is marked, for pages that can hide that column."""
    last_only = [bool(cell) for cell in row.cells] == [False, False, True]
    kind = "fl-part" if row.title else "fl-last-only" if last_only else ""
    cells = "".join(
        f'<td data-heading="{html.escape(heading)}">{as_html(cell)}</td>'
        for heading, cell in zip(headings, row.cells, strict=True)
    )
    return f'<tr class="{kind}"><th scope="row">{html.escape(row.label)}</th>{cells}</tr>'
