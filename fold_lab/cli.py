"""The `fold-lab` command."""

import argparse
import io
import sys
import webbrowser
from argparse import Namespace as Options
from collections.abc import Callable, Sequence
from pathlib import Path

LESSONS = Path("fold_lab_lessons")
WHERE = f"where your copy of the lessons is kept (default: {LESSONS})"


def main(arguments: Sequence[str] | None = None) -> None:
    opening = argparse.ArgumentParser(prog="fold-lab", add_help=False)
    opening.add_argument("--dir", type=Path, default=LESSONS, help=WHERE)
    opening.add_argument(
        "--jupyter",
        nargs=argparse.REMAINDER,
        default=[],
        help="pass what follows to JupyterLab, as in --jupyter --no-browser --port=8900",
    )
    about = "With no command, open lesson 00 in JupyterLab."
    parser = argparse.ArgumentParser(prog="fold-lab", description=about, parents=[opening])
    parser.set_defaults(act=_open)
    _add_commands(parser)
    _, rest = opening.parse_known_args(arguments)
    if rest and rest[0].startswith("-") and rest[0] not in ("-h", "--help"):
        parser.error(f"if {rest[0]} is for JupyterLab, put --jupyter before it")
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a folder may have any name
    try:
        options.act(options)
    except (OSError, ValueError) as error:
        parser.exit(1, f"fold-lab: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "fold-lab: stopped. No file was left half written.\n")


def _add_commands(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands")

    def command(name: str, act: Callable[[Options], None]) -> Callable[..., object]:
        own = commands.add_parser(name, help=act.__doc__, description=act.__doc__)
        own.set_defaults(act=act)
        return own.add_argument

    command("export", _export)("folder", type=Path)
    add = command("demo", _demo)
    add("file", nargs="?", type=Path, default="demonstration.html", help="(default: %(default)s)")
    add("--no-browser", action="store_true", help="only write the file")
    add = command("class", _class)
    add("folder", nargs="?", type=Path, default="class", help="(default: %(default)s)")
    add("--versions", type=int, default=3, help="of the homework, up to 4 (default: 3)")
    add("--seed", type=int, help="makes the same homework again (default: a secret one)")
    add = command("worksheet", _worksheet)
    add("folder", nargs="?", type=Path, default="worksheets", help="(default: %(default)s)")
    add("--count", type=int, default=10, help="questions on a sheet (default: %(default)s)")
    add("--topics", default="course", help="course (the default), srm, all, or e.g. ridge,pca")
    add("--seed", type=int, help="the same seed gives the same sheets (default: a secret one)")
    add("--versions", type=int, default=1, help="sheets with different numbers (default: 1)")
    command("prepare", _prepare)("--dir", type=Path, default=argparse.SUPPRESS, help=WHERE)


def _open(options: Options) -> None:
    from .course.launch import launch

    launch(options.dir, options.jupyter)


def _prepare(options: Options) -> None:
    """Update your copy of the lessons, and make their pictures live, without opening them."""
    from .course.launch import prepare

    prepare(options.dir)


def _export(options: Options) -> None:
    """Write the lessons as web pages that need no Python and no network."""
    from .course.export import export

    print(f"Open {export(options.folder)} in a browser, or put the folder on any web host.")


def _demo(options: Options) -> None:
    """Write the ten-minute demonstration as one file, and open it in a browser."""
    from .course.demonstration import demonstration
    from .show.files import write_files

    (path,) = write_files(options.file.parent, {options.file.name: demonstration()})
    print(f"Wrote {path}. It needs no Python and no network.")
    if not options.no_browser:
        webbrowser.open(path.resolve().as_uri())


def _class(options: Options) -> None:
    """Write a 50-minute class: slides, a handout, homework and its key."""
    from .course.classroom import write_class

    slides, key, handout, *_ = write_class(options.folder, options.seed, options.versions)
    print(f"Project {slides}. Print and hand out what is in {handout.parent}. Keep {key} private.")


def _worksheet(options: Options) -> None:
    """Write sheets of problems and their keys, to print from a browser."""
    from .practice.worksheet import secret_seed, write_worksheets

    seed, topics = secret_seed(options.seed), options.topics.replace(",", " ").split()
    for path in write_worksheets(options.folder, options.count, topics, seed, options.versions):
        print(f"Wrote {path}")
    print(f"Open them in a browser to print. To make the same ones again, add --seed {seed}.")
