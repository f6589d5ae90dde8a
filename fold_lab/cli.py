"""The `fold-lab` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from pkgutil import resolve_name

from .course.commands import LESSONS, add_commands


def main(arguments: Sequence[str] | None = None) -> None:
    opening = argparse.ArgumentParser(prog="fold-lab", add_help=False)
    opening.add_argument("--dir", **LESSONS, default="fold_lab_lessons")
    opening.add_argument(
        "--jupyter",
        nargs=argparse.REMAINDER,
        default=argparse.SUPPRESS,
        help="pass what follows to JupyterLab, as in --jupyter --no-browser --port=8900",
    )
    about = "With no command, open lesson 00 in JupyterLab."
    parser = argparse.ArgumentParser(prog="fold-lab", description=about, parents=[opening])
    add_commands(parser)
    _, rest = opening.parse_known_args(arguments)
    if rest and rest[0].startswith("-") and rest[0] not in ("-h", "--help"):
        parser.error(f"if {rest[0]} is for JupyterLab, put --jupyter before it")
    options = vars(parser.parse_args(arguments))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a folder may have any name
    # Jupyter never uses this optional grammar, and would spend most of a second loading it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        resolve_name(options.pop("act"))(options.pop("path"), **options)
    except (OSError, ValueError) as error:
        parser.exit(1, f"fold-lab: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "fold-lab: stopped. No file was left half written.\n")
