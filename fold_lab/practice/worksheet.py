"""Printable sheets and their answer keys, as HTML files that need nothing else."""

import os
from pathlib import Path
from string import ascii_uppercase

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..show.assets import style
from .catalogue import Topics, paper, topic_of
from .dice import whole
from .passage import to_html

TEMPLATES = Path(__file__).with_name("templates")


def write_worksheets(
    folder: Path, count: int, topics: Topics, seed: int, versions: int
) -> list[Path]:
    """Write a sheet and a key for each version. If any of the files exists, none is written."""
    names = ascii_uppercase[: whole("versions", versions, 1, len(ascii_uppercase))]
    paths = {(part, v): folder / f"{part}-{v}.html" for v in names for part in ("sheet", "key")}
    if taken := [path for path in paths.values() if os.path.lexists(path)]:
        raise ValueError(f"{taken[0]} exists already. Name another folder, or move it away.")
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder.")
    pages = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
    )
    pages.filters |= {"typeset": lambda passage: Markup(to_html(passage)), "topic": topic_of}
    pages.globals |= {"style": Markup(style(TEMPLATES / "print.css")), "seed": seed}
    papers = {version: paper(count, topics, whole("seed", seed, 0), version) for version in names}
    folder.mkdir(parents=True, exist_ok=True)
    for (part, version), path in paths.items():
        page = pages.get_template(f"{part}.html").render(version=version, problems=papers[version])
        with path.open("x", encoding="utf-8") as file:
            file.write(page)
    return list(paths.values())
