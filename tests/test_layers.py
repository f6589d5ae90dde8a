"""Imports flow one way, and the heavy ones wait until they are needed."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import fold_lab

PACKAGE = Path(fold_lab.__file__).parent
LAYERS = """
    surds exact_algebra arithmetic summaries table intake describing fold splits steps
    procedure results looping resampling tuning auditing datasets examples simulations reading
    show explore practice lessons export cli
""".split()  # noqa: SIM905
MODULES = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})


@pytest.mark.parametrize("path", MODULES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_a_module_imports_only_from_earlier_layers(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
            for alias in node.names:
                layer = f"{module}.{alias.name}".split(".")[1]
                assert LAYERS.index(layer) <= LAYERS.index(parts[1]), f"imports {layer}"


def test_the_core_needs_only_numpy_and_sympy():
    code = (
        "import sys, fold_lab as fl; repr(fl.cross_validate(fl.Ridge(), range(5), range(5)));"
        "print(*{'pandas', 'sklearn', 'scipy', 'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
