"""Imports flow one way, and importing the package stays light."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from os.path import splitext
from pathlib import Path

import pytest

import fold_lab

PACKAGE = Path(fold_lab.__file__).parent
LAYERS = [
    {"_engine", "summaries", "fold", "steps", "procedure", "loop", "tuning"},
    {"auditing", "datasets", "examples", "simulations", "reading"},
    {"show"},
    {"explore"},
    {"practice"},
    {"course"},
    {"cli", "__init__"},
]
LAYER_OF = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def sources():
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        yield module, path.read_text(encoding="utf-8")


def imported(source, module):
    package, targets = module.rpartition(".")[0], []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            targets += [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            targets += [f"{base}.{alias.name}" for alias in node.names]
    return targets


def upward_imports(source, module):
    """The parts of the package that this module imports from a layer above its own."""
    own = LAYER_OF[module.split(".")[1]]
    paths = [[*target.split("."), "__init__"] for target in imported(source, module)]
    parts = {path[1] for path in paths if path[0] == "fold_lab"}
    return {part for part in parts if LAYER_OF.get(part, len(LAYERS) - 1) > own}


def test_each_layer_imports_only_from_those_below():
    for module, source in sources():
        assert not upward_imports(source, module), module


def test_the_audits_imports_make_no_circle():
    needs = {
        module: {part for name in imported(source, module) for part in (name, splitext(name)[0])}
        for module, source in sources()
        if module.startswith("fold_lab.auditing.")
    }
    order = list(TopologicalSorter(needs).static_order())  # raises CycleError, naming the circle
    assert order.index("fold_lab.auditing.probes") < order.index("fold_lab.auditing.api")


@pytest.mark.parametrize(
    "planted",
    [
        "from ..show import pages",
        "from .. import show",
        "from fold_lab.show.pages import page",
        "import fold_lab.explore",
        "import fold_lab as fl",
        "def late():\n    from fold_lab import working",
    ],
)
def test_an_upward_import_is_caught_however_it_is_written(planted):
    assert upward_imports(planted, "fold_lab.steps.ridge")


def test_the_core_needs_only_numpy_and_sympy():
    code = (
        "import sys, fold_lab as fl; repr(fl.cross_validate(fl.Ridge(), range(5), range(5)));"
        "print(*{'pandas', 'sklearn', 'scipy', 'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
