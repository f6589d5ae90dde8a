"""Imports flow one way, with no circle, and importing the package stays light."""

import ast
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import fold_lab

PACKAGE = Path(fold_lab.__file__).parent
SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path.read_text("utf-8")
    for path in PACKAGE.rglob("*.py")
}
# Each part may import only from those before it.
ORDER = [
    *["_engine.__init__", "_engine.numbers", "summaries", "_engine.inputs", "fold"],
    *["_engine.fitting", "steps", "procedure", "loop", "_engine.running", "tuning"],
    *["_engine.working", "show.colours", "_engine.measuring"],
    *["datasets", "examples", "simulations", "reading"],
    *["show", "auditing", "__init__", "explore", "practice", "course", "cli"],
]


def imported(module, sources):
    """The modules of ours that it imports, at its top or inside a function."""
    package, names = module.rpartition(".")[0], []
    for node in ast.walk(ast.parse(sources[module])):
        if isinstance(node, ast.Import):
            names += [(alias.name, alias.name) for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names += [(f"{base}.{alias.name}", base) for alias in node.names]
    spellings = ([name, f"{name}.__init__", base, f"{base}.__init__"] for name, base in names)
    return {next((m for m in each if m in sources), None) for each in spellings} - {None, module}


def place(module):
    return next(k for k, part in enumerate(ORDER) if f"{module}.".startswith(f"fold_lab.{part}."))


def imports_from_above(module, sources):
    return {other for other in imported(module, sources) if place(other) > place(module)}


def require_no_circle(sources):
    TopologicalSorter({module: imported(module, sources) for module in sources}).prepare()


def test_each_part_imports_only_from_those_before_it():
    assert not {m: above for m in SOURCES if (above := imports_from_above(m, SOURCES))}


def test_the_imports_make_no_circle():
    require_no_circle(SOURCES)


def test_a_circle_inside_one_part_is_seen():
    planted = {"fold_lab.steps.base": "def late():\n    from .ridge import Ridge"}
    with pytest.raises(CycleError, match=r"steps\.ridge"):
        require_no_circle(SOURCES | planted)


@pytest.mark.parametrize(
    "planted",
    [
        "from ..loop import k_fold",
        "from .. import show",
        "from fold_lab._engine.running.runner import Runner",
        "import fold_lab.explore",
        "import fold_lab as fl",
        "def late():\n    from fold_lab import working",
    ],
)
def test_an_import_from_above_is_seen_however_it_is_written(planted):
    assert imports_from_above("fold_lab.steps.ridge", SOURCES | {"fold_lab.steps.ridge": planted})


def test_the_package_needs_only_numpy_and_sympy_and_nothing_that_is_built_on_it():
    heavy = {"pandas", "sklearn", "scipy", "matplotlib", "ipywidgets"}
    heavy |= {f"fold_lab.{part}" for part in ("auditing", "explore", "practice", "course")}
    code = (
        "import sys, fold_lab as fl; repr(fl.cross_validate(fl.Ridge(), range(5), range(5)));"
        f"print(*{heavy} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
