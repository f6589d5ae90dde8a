"""The lessons of the first edition, as learners may still have them. Only the cells are stored."""

import gzip
import json
from pathlib import Path

import nbformat
from nbformat import v4

CELLS = json.loads(gzip.decompress(Path(__file__).with_suffix(".json.gz").read_bytes()))
VIEW = "application/vnd.jupyter.widget-view+json"


def write_folder(folder):
    folder.mkdir(parents=True, exist_ok=True)
    kinds = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell}
    for name, cells in CELLS.items():
        notebook = v4.new_notebook(cells=[kinds[kind](source) for kind, source in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3 (ipykernel)"}
        nbformat.write(notebook, folder / name)


def run_and_save(path):
    """What JupyterLab left after Shift+Enter to the end: views with no state, and an empty cell."""
    notebook = nbformat.read(path, as_version=4)
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type == "code" and "explore." in cell.source:
            view = {"version_major": 2, "version_minor": 1, "model_id": f"{number:032x}"}
            cell.outputs = [v4.new_output("display_data", {VIEW: view, "text/plain": "A picture"})]
            cell.execution_count = number
    notebook.cells.append(v4.new_code_cell())
    notebook.metadata.language_info = {"name": "python", "version": "3.12.1"}
    nbformat.write(notebook, path)


def edit(path, source="# my notes"):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(1, v4.new_code_cell(source))
    nbformat.write(notebook, path)
    return path.read_bytes()
