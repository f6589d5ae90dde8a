"""The written statements, read from the TOML files beside the kinds."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .sources import Source

FOLDER = Path(__file__).with_name("kinds")


@dataclass(frozen=True, kw_only=True)
class Judged:
    """Something to be judged. Whoever misjudges it may hold the `misconception`.

    Two points that are `about` the same thing could give each other away.
    """

    about: str
    why: str
    lesson: int | None = None
    heading: str = ""
    isl: str = ""
    misconception: str = ""

    @property
    def source(self) -> Source:
        return Source(self.lesson, self.heading, self.isl)

    @property
    def reason(self) -> str:
        return f"{self.why} See {self.source.label}."


@dataclass(frozen=True, kw_only=True)
class Claim(Judged):
    """One point, put truly and falsely."""

    true: str
    false: str


@dataclass(frozen=True, kw_only=True)
class Item(Judged):
    """One of a line-up. `holds` says whether it has the property that the line-up asks about."""

    holds: bool
    text: str


def _read(folder: str, point: type[Judged]) -> dict[str, dict[str, Any]]:
    banks = {}
    for path in sorted((FOLDER / folder).glob("*.toml")):
        entries = tomllib.loads(path.read_text(encoding="utf-8"))
        banks[path.stem] = {name: point(**fields) for name, fields in entries.items()}
    return banks


CLAIMS: dict[str, dict[str, Claim]] = _read("claims", Claim)
ITEMS: dict[str, dict[str, Item]] = _read("lineups", Item)


def misconceptions_of(points: Iterable[Judged]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(point.misconception for point in points if point.misconception))


def sources_of(points: Iterable[Judged]) -> tuple[Source, ...]:
    return tuple(dict.fromkeys(point.source for point in points))
