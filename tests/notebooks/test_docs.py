"""The README and the manual: every link leads somewhere, and every block of Python runs."""

import re
from pathlib import Path

import pytest
from lesson_text import LINK, PYTHON

ROOT = Path(__file__).parents[2]
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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
