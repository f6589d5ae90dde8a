"""Run the lessons and save their outputs, with still pictures in place of widgets.

uv run python scripts/refresh_notebooks.py            # all of them
uv run python scripts/refresh_notebooks.py 03 04_pca  # by name, or the start of a name
"""

import sys
from pathlib import Path

import nbformat

from fold_lab.course.lessons import lessons, run_all


def named(name: str) -> Path:
    matches = [path for path in lessons() if path.name.startswith(Path(name).name)]
    if len(matches) != 1:
        sys.exit(f"{name!r} must name one of: {', '.join(path.stem for path in lessons())}")
    return matches[0]


for path in [named(name) for name in sys.argv[1:]] or lessons():
    notebook = nbformat.read(path, as_version=4)
    run_all({path: notebook}, "still")  # one at a time, so that each has a kernel of its own
    nbformat.write(notebook, path)
    print(f"Refreshed {path.name}")
