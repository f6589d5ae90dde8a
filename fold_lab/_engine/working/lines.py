"""What is put together from single numbers: lists, sums, matrices and equations."""

from collections.abc import Iterable
from functools import reduce
from itertools import pairwise
from typing import Any

import sympy as sp

from .maths import ATOM, SUM, Math, approximately, number

MAX_TERMS = 6
DOTS = Math("…", r"\dots")
Part = str | Math
Line = list[Part]  # words and formulas, in reading order


def abridged(items: Iterable[Any], write: Any = number) -> list[Math]:
    """The items written out, with the middle of a long list left to dots."""
    items = list(items)
    if len(items) <= MAX_TERMS:
        return [write(item) for item in items]
    return [*map(write, items[:3]), DOTS, write(items[-1])]


def first_few(items: Any, most: int = MAX_TERMS) -> str:
    """Names or labels as plain text, with dots for those beyond the first few."""
    shown = ", ".join(map(str, items[:most]))
    return f"{shown}, …" if len(items) > most else shown


def total(terms: Iterable[Math]) -> Math:
    return reduce(Math.__add__, terms)


def listed(items: Iterable[Math]) -> Math:
    return reduce(lambda a, b: a.join(b, ", ", r",\; ", SUM), items)


def vector(values: Iterable[Any]) -> Math:
    items = abridged(values)
    return items[0] if len(items) == 1 else listed(items).bracketed(ATOM)


def matrix(rows: Iterable[Iterable[Any]]) -> Math:
    cells = [[number(value) for value in row] for row in rows]
    text = "; ".join(", ".join(cell.text for cell in row) for row in cells)
    tex = r" \\ ".join(" & ".join(cell.tex for cell in row) for row in cells)
    rounded = any(cell.rounded for row in cells for cell in row)
    return Math(f"[{text}]", rf"\begin{{pmatrix}} {tex} \end{{pmatrix}}", ATOM, rounded)


def call(function: str, *arguments: Math, base: Math | None = None) -> Math:
    inside = listed(arguments)
    text, tex = (f"_{base.text}", f"_{{{base.tex}}}") if base else ("", "")
    tex = rf"\mathrm{{{function}}}{tex}\left({inside.tex}\right)"
    return Math(f"{function}{text}({inside.text})", tex, ATOM, inside.rounded)


def equation(*sides: Any) -> Line:
    """a = b = c ≈ decimal. A side is a Math or a number; one that repeats the last is left out."""
    written = [side if isinstance(side, Math) else number(side) for side in sides]
    last = sides[-1]
    if isinstance(last, sp.Expr) and last is not sp.nan and not last.free_symbols:
        written.append(approximately(last))
    line: Line = [written[0]]
    for before, side in pairwise(written):
        if side.text != before.text:
            near = side.rounded or before.rounded
            sign, tex = ("≈", r"\approx") if near else ("=", "=")
            line += [" ", Math(f"{sign} {side.text}", rf"{{{tex}}}\ {side.tex}", SUM, side.rounded)]
    if len(line) == 1 and written[0].rounded:
        return [Math(f"≈ {written[0].text}", rf"\approx {written[0].tex}", SUM, True)]
    return line
