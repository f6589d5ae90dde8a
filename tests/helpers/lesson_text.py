"""The saved lessons, by number. nbval holds their outputs to a fresh run."""

import re

import nbformat

from fold_lab.course.lessons import lessons

NOTEBOOKS = {path.name[:2]: nbformat.read(path, as_version=4) for path in lessons()}
OPTIONAL = "## If you have more time"
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)")
PYTHON = re.compile(r"```python\n(.*?)```", re.DOTALL)


def cells(number, kind):
    return [cell for cell in NOTEBOOKS[number].cells if cell.cell_type == kind]


def prose(number):
    return "\n".join(cell.source for cell in cells(number, "markdown"))


def shown(number):
    """The plain text of every output."""
    outputs = [output for cell in cells(number, "code") for output in cell.outputs]
    return "\n".join(o.get("text") or o.data.get("text/plain", "") for o in outputs)
