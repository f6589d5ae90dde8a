"""Slides for a clicker, as one page. Their words are in teaching/, with a blank for each number."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import StrictUndefined, Template

from .. import explore
from .._engine.working.maths import decimal
from ..explore.stage import Stage
from ..show.assets import STATIC, script, style
from ..show.pages import template

TEACHING = Path(__file__).with_name("teaching")


class Click(NamedTuple):
    """One press of the clicker. Only the teacher sees its note."""

    note: str
    does: Sequence[Any] = ()  # a method of the explorer, and its arguments
    caption: str = ""  # stands in place of the explorer's reply, so it must hold after any drag
    shows: str = ""  # HTML that joins a slide of words


class Slide(NamedTuple):
    title: str
    minutes: int
    clicks: list[Click]
    stage: Stage | None


def filled_in(name: str, figures: Mapping[str, Any]) -> str:
    """A file of teaching/, with these figures in its blanks."""
    text = (TEACHING / name).read_text(encoding="utf-8")
    return Template(text, undefined=StrictUndefined, finalize=_printed).render(figures)


def _printed(figure: Any) -> str:
    """Text as it is, a number to two decimal places, and several numbers with commas between."""
    if isinstance(figure, str):
        return figure
    if isinstance(figure, Iterable):
        return ", ".join(map(_printed, figure))
    return decimal(round(float(figure), 2), digits=12)


def read_slides(name: str, figures: Mapping[str, Any]) -> list[Slide]:
    return [_slide(**entry) for entry in tomllib.loads(filled_in(name, figures))["slide"]]


def _slide(
    title: str, minutes: int, click: list[Any], explorer: str = "", asks: str = "", **options: Any
) -> Slide:
    """`explorer` names a function of `explore`, and `asks` one of its questions."""
    stage = getattr(explore, explorer)(**options).ask(asks) if explorer else None
    return Slide(title, minutes, [Click(**one) for one in click], stage)


def slide_show(slides: list[Slide], aims: str = "") -> str:
    """The page, which needs no other file. `aims` is HTML for the title slide."""
    sheets = [STATIC / "page.css", Stage.entry.with_suffix(".css"), STATIC / "slides.css"]
    clicker = script(STATIC / "slides.js")
    return template("slides.html.j2").render(
        slides=slides,
        aims=aims,
        style=style(*sheets),
        script=f"(() => {{\n{clicker}\n}})();\n{Stage.page_script()}",
    )
