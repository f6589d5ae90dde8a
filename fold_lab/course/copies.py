"""One lesson in a learner's folder: whether they changed it, and how we write and sign it.

We stamp each copy with fingerprints of its cells and their marks. While they still match the stamp,
the file holds nothing of the learner's, however often they have run and saved it.
"""

import hashlib
import json
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from jupyter_core.paths import jupyter_data_dir
from nbformat.sign import NotebookNotary

from ..show.assets import fingerprint
from ..show.files import draft_beside
from .lessons import PACKAGE

# The first edition had no stamps. These are its fingerprints.
FIRST_EDITION = {
    "00_start_here.ipynb": "b478387035a2705d",
    "01_imputation.ipynb": "f51f0390ae7826e6",
    "02_scaling.ipynb": "0fb2300b7290a704",
    "03_ridge.ipynb": "aa27ac161694896a",
    "04_pca.ipynb": "077536cb225f9a73",
    "05_the_whole_loop.ipynb": "f0c3884489006351",
    "06_multi_omics.ipynb": "080aceb0f0e9a2bd",
    "07_how_big_is_it.ipynb": "2a8a2da67abf373e",
    "08_bug_hunt.ipynb": "0b414f06e0b211b6",
    "09_exam_practice.ipynb": "fa21c1deb27836d3",
}
# Neither it nor the second had a stamp for marks. These are all the marks that we gave them.
EARLIER_MARKS = re.compile(r"\d+ (tags ([IQW]\d+|hide-input)|alt .*)")
# What Jupyter writes by itself, as a notebook is read and run.
NOT_MARKS = {"collapsed", "scrolled", "jupyter", "execution", "trusted", "fold_lab", "widgets"}
NOT_MARKS |= {"kernelspec", "language_info"}
DEFAULTS = ("", True, {"slide_type": ""})


def read(path: Path) -> Any:
    """The notebook, or None if there is no plain file here that reads as one."""
    try:
        notebook = nbformat.read(path, as_version=4)
        _cells(notebook), _marks(notebook)
    except Exception:  # a file has many ways to be damaged, and each means that it is not ours
        return None
    return None if path.is_symlink() else notebook


def fresh(lesson: Path, links: dict[str, str], theirs: list[Path]) -> Any:
    """The lesson as it ships, with still pictures. `links` gives each lesson's name in the folder,
    and `theirs` are the learner's own versions of this one."""
    notebook = nbformat.read(lesson, as_version=4)
    began_as = _cells(notebook)
    for cell in notebook.cells:
        cell.source = re.sub(
            r"(?<=\]\()\w+\.ipynb", lambda to: links.get(to[0], to[0]), cell.source
        )
        if "hide-input" in cell.metadata.get("tags", []):
            cell.metadata.jupyter = {"source_hidden": True}
    for path in theirs:
        news = f"This lesson is newer than the one that you changed, [{path.name}]({path.name})."
        notebook.cells[0].source += f"\n\n*{news}*"
    stamp = {"lesson": began_as, "cells": _cells(notebook), "marks": fingerprint(_marks(notebook))}
    notebook.metadata.fold_lab = stamp | {"edition": fingerprint(stamp, _code())}
    return nbformat.from_dict(notebook)


def is_unchanged(path: Path, lesson: Path | None = None) -> bool:
    """Whether it is just as some edition had it. A file that was made read-only is not."""
    if not (notebook := read(path)) or not path.stat().st_mode & stat.S_IWUSR:
        return False
    stamp, cells, marks = _stamp(notebook), _cells(notebook), _marks(notebook)
    if "marks" in stamp:
        return (cells, fingerprint(marks)) == (stamp.get("cells"), stamp["marks"])
    if cells in (stamp.get("cells"), *FIRST_EDITION.values()):
        return all(map(EARLIER_MARKS.fullmatch, marks))
    shipped = lesson and nbformat.read(lesson, as_version=4)  # as a clone has it, with no stamp
    return bool(shipped) and (cells, marks) == (_cells(shipped), _marks(shipped))


def began_as(path: Path, lesson: Path) -> bool:
    """Whether this copy was made from the lesson as it is today."""
    stamp = _stamp(read(path))
    return stamp.get("lesson", stamp.get("cells")) == _cells(nbformat.read(lesson, as_version=4))


def is_edition(path: Path, wanted: Any) -> bool:
    return _stamp(read(path)).get("edition") == _stamp(wanted)["edition"]


def is_live(path: Path, wanted: Any) -> bool:
    """Whether this copy is current, trusted, and has every picture."""
    notebook = read(path)
    stamp = _stamp(notebook)
    if stamp.get("edition") != _stamp(wanted)["edition"] or "pictures" not in stamp:
        return False
    with notary() as signatures:
        return signatures.check_signature(notebook) and _pictures(notebook) >= stamp["pictures"]


def write_live(path: Path, notebook: Any) -> None:
    """We sign the run of our own lesson, and never what is on disk."""
    notebook.metadata.fold_lab["pictures"] = _pictures(notebook)
    with notary() as signatures:
        signatures.sign(nbformat.reads(nbformat.writes(notebook), as_version=4))
    # While it ran, they may have edited it, or opened it under another `fold-lab`.
    if is_edition(path, notebook) and is_unchanged(path) and not is_live(path, notebook):
        write(path, notebook)


def write(path: Path, notebook: Any) -> None:
    draft = draft_beside(path)
    try:
        nbformat.write(notebook, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def notary() -> Iterator[Any]:
    """Jupyter's record of trusted notebooks. Each thread needs a connection of its own."""
    os.makedirs(jupyter_data_dir(), mode=0o700, exist_ok=True)
    signatures = NotebookNotary(data_dir=jupyter_data_dir())
    try:
        yield signatures
    finally:
        signatures.store.close()


def _stamp(notebook: Any) -> dict[str, Any]:
    return notebook.metadata.get("fold_lab", {}) if notebook else {}


def _cells(notebook: Any) -> str:
    """Of what was typed. Shift+Enter in the last cell adds an empty one, which is no change."""
    typed = [(cell.cell_type, cell.source) for cell in notebook.cells if cell.source]
    return hashlib.sha256(json.dumps(typed).encode()).hexdigest()[:16]


def _marks(notebook: Any) -> list[str]:
    """Tags, slide types and the like, on the notebook and on each cell."""
    return sorted(
        f"{number} {key} {mark}"
        for number, part in enumerate([notebook, *(c for c in notebook.cells if c.source)])
        for key, value in part.metadata.items()
        for mark in (value if key == "tags" else [value])
        if key not in NOT_MARKS and mark not in DEFAULTS
    )


def _pictures(notebook: Any) -> int:
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return sum("data-widget=" in shown.get("data", {}).get("text/html", "") for shown in outputs)


@cache
def _code() -> str:
    """Changes with the code that makes a lesson's outputs."""
    files = sorted(p for p in PACKAGE.rglob("*") if p.suffix in (".py", ".js", ".css", ".toml"))
    return fingerprint([path.read_text(encoding="utf-8") for path in files])
