"""Telling the user's code from a library's, and reading which names it uses."""

import dis
import re
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

LIBRARY_FOLDERS = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(__file__).parents[2] / "_")[:-1],
    "<frozen",
)
READS_DATA = re.compile(
    r"(read|scan)_(csv|table|excel|parquet|feather|pickle|json|sql\w*|hdf|sas|stata|spss|ipc|fwf)"
    r"|read(|lines?|_text|_bytes)|load|loadtxt|genfromtxt|fromfile|datasets|connect|environ"
)
LOOKS_UP_BY_TEXT = {"globals", "eval", "query"}
LIBRARIES = {"numpy", "pandas", "polars", "scipy", "sklearn", "fold_lab", *sys.stdlib_module_names}
DEFINED_IN_PYTHON = 1 << 9  # the flag of a class that is not built in


class Names(NamedTuple):
    variables: list[str]  # the global ones
    every: list[str]  # attributes too
    modules: list[str]  # which it may import for itself
    readers: list[str]  # which fetch data where no search can follow


def names_used(code: CodeType) -> Names:
    blocks = list(_with_inner_code(code))
    steps = [step for block in blocks for step in dis.get_instructions(block)]
    every = [name for block in blocks for name in block.co_names]
    variables = [step.argval for step in steps if step.opname.endswith(("_GLOBAL", "LOAD_NAME"))]
    readers = [*filter(READS_DATA.fullmatch, every), *{"open", "globals"}.intersection(variables)]
    if LOOKS_UP_BY_TEXT.intersection(every):  # as in query("age < @cap")
        texts = (text for block in blocks for text in block.co_consts if isinstance(text, str))
        variables += re.findall(r"[^\W\d]\w*", " ".join(texts))
    endings = tuple(f".{step.argval}" for step in steps if step.opname.startswith("IMPORT_"))
    modules = [name for name in sys.modules if f".{name}".endswith(endings)] if endings else []
    variables = [name for name in dict.fromkeys(variables) if not name.startswith("__")]
    return Names(variables, every, modules, readers)


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)


def package_of(thing: Any) -> str:
    names = vars(thing) if isinstance(thing, ModuleType) else getattr(thing, "__globals__", {})
    return str(names.get("__name__", getattr(thing, "__module__", ""))).partition(".")[0]


def is_users(thing: FunctionType | type | ModuleType, own_package: str) -> bool:
    """Whatever is not installed; and the audited function's own package, even if it is."""
    package = package_of(thing)
    if package == own_package and package not in LIBRARIES:
        return True
    if isinstance(thing, FunctionType):
        return not is_installed(thing.__code__.co_filename)
    if isinstance(thing, type) and package == "builtins":
        return bool(thing.__flags__ & DEFINED_IN_PYTHON)
    if package in sys.stdlib_module_names:
        return False
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
    return not is_installed(getattr(module, "__file__", None) or "")


def is_installed(path: str) -> bool:
    return path.startswith(LIBRARY_FOLDERS) or bool(re.search(r"(site|dist)-packages", path))
