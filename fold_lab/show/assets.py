"""The scripts and styles that widgets and pages share. There is no build step."""

import base64
import hashlib
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

STATIC = Path(__file__).with_name("static")
IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)

# JupyterLab and Notebook 7 act on these attributes, even where no script may run.
RUN_BUTTON = (
    '<button class="jp-Button jp-mod-styled jp-mod-accept" '
    'data-commandlinker-command="apputils:run-all-enabled" '
    """data-commandlinker-args='{"commands": ["notebook:run-all-above", "notebook:run-cell"]}'>"""
    "Run the cells</button>"
)


def fingerprint(*content: Any) -> str:
    """A short name that is the same wherever the content is."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]


@cache
def script(*entries: Path) -> str:
    """Modules and all that they import, as one script: neither a widget nor file:// can import."""
    return "\n".join(dict.fromkeys(code for entry in entries for code in _modules(entry)))


@cache
def _modules(path: Path) -> list[str]:
    source = path.read_text(encoding="utf-8")
    imported = [(path.parent / relative).resolve() for relative in IMPORT.findall(source)]
    own = re.sub(r"^export (\{.*\};)?", "", IMPORT.sub("", source), flags=re.MULTILINE)
    return [*(code for each in imported for code in _modules(each)), own]


@cache
def style(*sheets: Path) -> str:
    """The theme and these style sheets, with the font that formulas are set in."""
    font = base64.b64encode((STATIC / "math.woff2").read_bytes()).decode()
    source = f"src: url(data:font/woff2;base64,{font})"
    rules = (path.read_text(encoding="utf-8") for path in (STATIC / "theme.css", *sheets))
    return "\n".join([f'@font-face {{ font-family: "fold_lab math"; {source}; }}', *rules])
