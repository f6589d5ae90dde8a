"""An IPython extension for the lessons. A cell that needs those above it, in a kernel that has not
run them, shows one line and a button in place of a NameError. jupyter/startup.ipy loads it."""

import json
import os
import symtable
from itertools import takewhile
from pathlib import Path
from typing import Any

from IPython.display import display

from ..show.assets import RUN_BUTTON

WORDS = "This cell needs the ones above it, which have not run since Python started."


def load_ipython_extension(shell: Any) -> None:
    shell.set_custom_exc((NameError,), _offer_to_run)


def _offer_to_run(shell: Any, kind: Any, error: NameError, traceback: Any, **_: Any) -> None:
    if error.name in _names_made_above(shell):
        display({"text/plain": WORDS, "text/html": f"<p>{WORDS} {RUN_BUTTON}</p>"}, raw=True)
    else:
        shell.showtraceback((kind, error, traceback), running_compiled_code=True)


def _names_made_above(shell: Any) -> set[str]:
    """By the saved file, if it is a lesson. A name that no cell makes is a real mistake."""
    running = shell.get_parent().get("metadata", {}).get("cellId", "")
    try:
        cells = json.loads(Path(os.environ["JPY_SESSION_NAME"]).read_bytes())["cells"]
    except (OSError, ValueError):  # it has been moved since the kernel started
        return set()
    above = takewhile(lambda cell: cell.get("id") != running, cells)
    sources = ["".join(cell["source"]) for cell in above if cell["cell_type"] == "code"]
    if not any("fold_lab" in source for source in sources):
        return set()
    return {name for source in sources for name in _made_by(shell.transform_cell(source))}


def _made_by(source: str) -> list[str]:
    try:
        symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    except SyntaxError:
        return []
    return [name.get_name() for name in symbols if name.is_assigned() or name.is_imported()]
