"""Printable sheets and their answer keys, as HTML files that need nothing else."""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

from ..show.assets import fingerprint, style
from ..show.files import write_files
from ..show.pages import page, template
from .catalogue import Topics, topic_of
from .choices import NO_SLIP
from .dice import whole
from .papers import papers, syllabus_note
from .passage import to_html
from .problems import Problem

TEMPLATES = Path(__file__).with_name("templates")


class Version(NamedTuple):
    letter: str
    problems: Sequence[Problem]
    written: Sequence[Mapping[str, Any]] = ()  # questions to answer in words, with their marks

    @property
    def name(self) -> str:
        """Its code pairs a sheet with its key. It is made from the sheet alone."""
        code = fingerprint([repr(problem) for problem in self.problems])[:6].upper()
        return f"version {self.letter}, code {code}"


def secret_seed(chosen: int | None) -> int:
    """The chosen seed, or else one of too many for a student to try them all."""
    return secrets.randbits(64) if chosen is None else whole("seed", chosen, 0)


def worksheet_command(folder: Path, count: int, topics: str, seed: Any, versions: int) -> None:
    seed = secret_seed(seed)
    for path in write_worksheets(folder, count, topics.replace(",", " ").split(), seed, versions):
        print(f"Wrote {path}")
    print(f"Open them in a browser to print. To make the same ones again, add --seed {seed}.")


def write_worksheets(
    folder: Path, count: int, topics: Topics, seed: int, versions: int
) -> list[Path]:
    """Write a sheet and a key for each version: all of them, or none.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     [path.name for path in write_worksheets(Path(folder), 3, "ridge", seed=1, versions=1)]
    ['sheet-A.html', 'key-A.html']
    """
    drawn = papers(count, topics, seed, whole("versions", versions, 1, len(ascii_uppercase)))
    files, note = {}, syllabus_note(topics)
    for version in map(Version, ascii_uppercase, drawn):
        files[f"sheet-{version.letter}.html"] = sheet("Practice questions", version, note)
        files[f"key-{version.letter}.html"] = key(f"Answer key: {version.name}", [version], seed)
    return write_files(folder, files)


def sheet(heading: str, version: Version, note: str = "") -> str:
    """For students, so it is never given the seed."""
    return _rendered("sheet.html", f"{heading}: {version.name}", version=version, note=note)


def key(title: str, versions: Sequence[Version], seed: int) -> str:
    return _rendered("key.html", title, versions=versions, seed=seed)


def printable(title: str, body: str) -> str:
    """The title stands at the foot of every page. We never replace this file."""
    footer = f'@page {{ @bottom-left {{ content: "{title}"; }} }}'
    return page(title, body, style(TEMPLATES / "print.css") + footer, replaceable=False)


def _rendered(name: str, title: str, **content: Any) -> str:
    tools = {"typeset": to_html, "topic_of": topic_of, "no_slip": NO_SLIP}
    body = template(f"practice/templates/{name}").render(title=title, **tools, **content)
    return printable(title, body)
