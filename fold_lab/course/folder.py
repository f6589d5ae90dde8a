"""A learner's folder of lessons: brought up to date, with nothing of theirs lost."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..show.files import require_room
from . import copies
from .lessons import lessons


@dataclass
class WorkingCopy:
    """`places` has each lesson's file, in order. `waiting` has the notebook to run for each whose
    pictures are not yet live. `news` is what to tell the learner."""

    places: list[Path]
    waiting: dict[Path, Any] = field(default_factory=dict)
    news: list[str] = field(default_factory=list)


def working_copy(folder: Path) -> WorkingCopy:
    """Supply or update each lesson. A file that was changed is never touched."""
    require_room(folder, [])
    folder.mkdir(parents=True, exist_ok=True)
    if folder.samefile(lessons()[0].parent):  # an author is editing the originals
        return WorkingCopy([folder / lesson.name for lesson in lessons()])
    versions = {lesson: _versions(folder, lesson) for lesson in lessons()}
    links = {lesson.name: paths[-1].name for lesson, paths in versions.items()}
    course = WorkingCopy([paths[-1] for paths in versions.values()])
    for lesson, (*theirs, path) in versions.items():
        course.news += [
            f"Kept {mine.name}, which you changed. The current lesson is {path.name}."
            for mine in theirs
        ]
        if not _is_free(path, lesson):
            course.news.append(f"Kept {path.name}, which you changed.")
            continue
        notebook = copies.fresh(lesson, links, theirs)
        if not copies.is_live(path, notebook):
            course.waiting[path] = notebook
            if not copies.is_edition(path, notebook):
                copies.write(path, notebook)
        if copies.is_unchanged(spare := folder / _name(lesson, len(theirs) + 1), lesson):
            spare.unlink()  # they have since removed their own
    _remove_first_edition(folder, links)
    return course


def _versions(folder: Path, lesson: Path) -> list[Path]:
    """The older editions that they changed, and then the place beside them for the current one."""
    paths = [folder / lesson.name]
    while not (_is_free(paths[-1], lesson) or copies.began_as(paths[-1], lesson)):
        paths.append(folder / _name(lesson, len(paths)))
    return paths


def _is_free(path: Path, lesson: Path) -> bool:
    return not os.path.lexists(path) or copies.is_unchanged(path, lesson)


def _name(lesson: Path, attempt: int) -> str:
    return f"{lesson.stem}_new{attempt if attempt > 1 else ''}.ipynb"


def _remove_first_edition(folder: Path, current: dict[str, str]) -> None:
    """Its lessons that now have other numbers go, unless they were changed or are linked to."""
    old = [folder / name for name in copies.FIRST_EDITION if name not in current]
    if unchanged := [path for path in old if copies.is_unchanged(path)]:
        kept = [copies.read(path) for path in folder.glob("*.ipynb") if path not in unchanged]
        text = "\n".join(cell.source for notebook in kept if notebook for cell in notebook.cells)
        for path in unchanged:
            if path.name not in text:
                path.unlink()
