"""The `fold-lab` command."""

import argparse
import io
import sys
import webbrowser
from collections.abc import Sequence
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
    commands = parser.add_subparsers(title="commands")
    _add_export(commands.add_parser("export", help="write the lessons as web pages"))
    _add_demo(commands.add_parser("demo", help="open the ten-minute demonstration"))
    _add_class(commands.add_parser("class", help="write slides, a handout and homework"))
    _add_worksheet(commands.add_parser("worksheet", help="write printable problems and their key"))
    _add_prepare(commands.add_parser("prepare", help="get the lessons ready without opening them"))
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


def _open(options: argparse.Namespace) -> None:
    from .course.launch import launch

    launch(options.dir, options.jupyter)


def _add_prepare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Update your copy of the lessons, and make all their pictures live now."
    parser.add_argument("--dir", type=Path, default=argparse.SUPPRESS, help=WHERE)
    parser.set_defaults(act=_prepare)


def _prepare(options: argparse.Namespace) -> None:
    from .course.launch import prepare

    prepare(options.dir)


def _add_export(parser: argparse.ArgumentParser) -> None:
    parser.description = "Write the lessons as a static site that needs no kernel and no network."
    parser.add_argument("folder", type=Path)
    parser.set_defaults(act=_export)


def _export(options: argparse.Namespace) -> None:
    from .course.export import export

    print(f"Open {export(options.folder)} in a browser, or put the folder on any web host.")


def _add_demo(parser: argparse.ArgumentParser) -> None:
    parser.description = "Write the demonstration as one file, and open it in a browser."
    default = Path("demonstration.html")
    parser.add_argument("file", nargs="?", type=Path, default=default, help=f"(default: {default})")
    parser.add_argument("--no-browser", action="store_true", help="only write the file")
    parser.set_defaults(act=_demo)


def _demo(options: argparse.Namespace) -> None:
    from .course.demonstration import demonstration
    from .show.files import require_room, write_files

    folder, name = options.file.parent, options.file.name
    require_room(folder, [name])
    (path,) = write_files(folder, {name: demonstration()})
    print(f"Wrote {path}. It needs no Python and no network.")
    if not options.no_browser:
        webbrowser.open(path.resolve().as_uri())


def _add_class(parser: argparse.ArgumentParser) -> None:
    parser.description = "Write a 50-minute class: slides, a handout, homework and its key."
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=Path("class"), help="(default: %(default)s)")
    add("--versions", type=int, default=3, help="of the homework, up to 4 (default: 3)")
    add("--seed", type=int, help="makes the same homework again (default: a secret one)")
    parser.set_defaults(act=_class)


def _class(options: argparse.Namespace) -> None:
    from .course.classroom import write_class

    slides, key, handout, *_ = write_class(options.folder, options.seed, options.versions)
    print(f"Project {slides}. Print and hand out what is in {handout.parent}. Keep {key} private.")


def _add_worksheet(parser: argparse.ArgumentParser) -> None:
    parser.description = "Write sheets and answer keys as HTML, to print from a browser."
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=Path("worksheets"), help="(default: %(default)s)")
    add("--count", type=int, default=10, help="questions on a sheet (default: %(default)s)")
    add("--topics", default="course", help="course (the default), srm, all, or e.g. ridge,pca")
    add("--seed", type=int, help="the same seed gives the same sheets (default: a secret one)")
    add("--versions", type=int, default=1, help="sheets with different numbers (default: 1)")
    parser.set_defaults(act=_worksheet)


def _worksheet(options: argparse.Namespace) -> None:
    from .practice.worksheet import secret_seed, write_worksheets

    seed, topics = secret_seed(options.seed), options.topics.replace(",", " ").split()
    for path in write_worksheets(options.folder, options.count, topics, seed, options.versions):
        print(f"Wrote {path}")
    print(f"Open them in a browser to print. To make the same ones again, add --seed {seed}.")
