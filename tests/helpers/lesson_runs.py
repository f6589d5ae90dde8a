"""One run of a lesson in a kernel, which serves both the exported site and test_notebooks.py."""

import copy
from typing import NamedTuple

import nbformat
from nbformat import v4

from fold_lab.course.lessons import executed

# Collecting garbage less often makes a kernel's imports quicker.
QUICKLY = "__import__('gc').set_threshold(20_000)"

# On the way forwards, each widget's still carries in its metadata what a page would show.
WITH_PAGES = """
from fold_lab.show.widget import Widget as _Widget

def _with_page(widget, shown=_Widget._repr_mimebundle_, **_):
    from os import environ
    environ["FOLD_LAB_OUTPUT"] = "page"
    page = shown(widget)
    environ["FOLD_LAB_OUTPUT"] = "still"
    data, metadata = shown(widget)
    return data, metadata | {"page": page}

_plain, _Widget._repr_mimebundle_ = _Widget._repr_mimebundle_, _with_page
"""
WITHOUT_PAGES = "_Widget._repr_mimebundle_ = _plain"


class Run(NamedTuple):
    """The notebook as it was saved, and its code cells as they ran each way, in its own order."""

    saved: nbformat.NotebookNode
    forwards: list
    backwards: list

    def for_a_page(self):
        """What `executed(lesson, "page")` would return."""
        notebook = copy.deepcopy(self.saved)
        for cell, ran in zip(code_cells(notebook), self.forwards, strict=True):
            cell.outputs = copy.deepcopy(ran.outputs)
            for output in cell.outputs:
                if "page" in output.get("metadata", {}):
                    output.data, output.metadata = output.metadata.page
        return notebook


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def run_both_ways(notebook, path, stop=None):
    own = [cell.source for cell in code_cells(notebook)]
    sources = [QUICKLY + WITH_PAGES, *own, WITHOUT_PAGES, *reversed(own)]
    nbformat.write(v4.new_notebook(cells=[v4.new_code_cell(s) for s in sources]), path)
    done = executed(path, "still", stop).cells
    return Run(notebook, done[1 : 1 + len(own)], done[-len(own) :][::-1])
