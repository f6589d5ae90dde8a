"""The notebooks and docs as documents. test_notebooks.py checks what the cells show."""

import re
from pathlib import Path

import nbformat
import pytest

from fold_lab.course.lessons import lessons

ROOT = Path(__file__).parents[2]
NOTEBOOKS = {path.name: nbformat.read(path, as_version=4) for path in lessons()}
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)")
PYTHON = re.compile(r"```python\n(.*?)```", re.DOTALL)


def prose(name):
    return "\n".join(c.source for c in NOTEBOOKS[name].cells if c.cell_type == "markdown")


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_reads_without_running(name):
    notebook = NOTEBOOKS[name]
    assert "widgets" not in notebook.metadata
    assert {target for target, _ in LINK.findall(prose(name))} <= set(NOTEBOOKS)
    for cell in notebook.cells:
        kinds = {kind for output in cell.get("outputs", []) for kind in output.get("data", {})}
        assert not any("widget" in kind for kind in kinds)
        explorer = cell.cell_type == "code" and "explore." in cell.source
        assert ("image/png" in kinds) == (explorer or "alt" in cell.metadata)
    if name[:2] not in ("00", "12"):
        assert any("practice.check(" in cell.source for cell in notebook.cells)


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_and_code_in_the_docs(path, tmp_path, monkeypatch):
    text = path.read_text(encoding="utf-8")
    for target, anchor in LINK.findall(text):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for block in PYTHON.findall(text):
        exec(block, names)
