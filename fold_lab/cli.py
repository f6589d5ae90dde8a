"""The `fold-lab` command."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from .lessons import working_copy


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="fold-lab", description="With no command, open lesson 00 in JupyterLab."
    )
    parser.add_argument(
        "--dir",
        type=Path,
        default=Path("fold_lab_lessons"),
        help="where your copy of the lessons is kept (default: %(default)s)",
    )
    parser.add_argument(
        "--jupyter",
        nargs=argparse.REMAINDER,
        default=[],
        help="pass what follows to JupyterLab, as in --jupyter --no-browser --port=8900",
    )
    parser.set_defaults(act=_open)
    parser.add_subparsers(title="commands")
    options = parser.parse_args(arguments)
    try:
        options.act(options)
    except (OSError, ValueError) as error:
        parser.exit(1, f"fold-lab: {error}\n")


def _open(options: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp

    first, *_ = working_copy(options.dir)
    print(f"Your lessons are in {options.dir}. Delete one to get a fresh copy of it.", flush=True)
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={options.dir.resolve()}",
            f"--LabApp.default_url=/lab/tree/{first.name}",
            *options.jupyter,
        ]
    )
