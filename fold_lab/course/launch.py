"""Opening the course in JupyterLab."""

import os
from collections.abc import Sequence
from pathlib import Path

from . import copies
from .folder import WorkingCopy, working_copy
from .lessons import JUPYTER, in_background, run_all
from .preparing import Preparer


def launch(folder: Path, jupyter: Sequence[str] = ()) -> None:
    """Serve the learner's copy of the lessons until they stop it."""
    course = _update(folder)
    for variable in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        paths = [str(JUPYTER), os.environ.get(variable)]
        os.environ[variable] = os.pathsep.join(filter(None, paths))
    defaults = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{course.places[0].name}",
    ]
    preparer = Preparer(course)
    with in_background(preparer.prepare_all()):  # while JupyterLab and the browser start
        from jupyterlab.labapp import LabApp

        from .server import LessonFiles

        LessonFiles.preparer = preparer
        print("Starting JupyterLab. To stop it, press Ctrl-C twice.", flush=True)
        LabApp.launch_instance([*defaults, *jupyter])


def prepare(folder: Path) -> None:
    """Update the folder, and make every lesson live now."""
    run_all(_update(folder).waiting, "saved", copies.write_live)


def _update(folder: Path) -> WorkingCopy:
    course = working_copy(folder)
    print(f"Your lessons are in {folder}. Delete one to get a fresh copy of it.")
    for line in course.news:
        print(line)
    return course
