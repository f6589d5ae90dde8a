"""The commands and their options. Each names its function, which is imported only if it is run."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import Any

WHERE = "where your copy of the lessons is kept (default: fold_lab_lessons)"
LESSONS: dict[str, Any] = {"dest": "path", "metavar": "DIR", "type": Path, "help": WHERE}
PATH: dict[str, Any] = {"nargs": "?", "type": Path, "help": "(default: %(default)s)"}


def add_commands(parser: ArgumentParser) -> None:
    parser.set_defaults(act="fold_lab.course.launch:launch")
    commands = parser.add_subparsers(title="commands")

    def command(name: str, function: str, about: str) -> Any:
        own = commands.add_parser(name, help=about, description=about)
        own.set_defaults(act=f"fold_lab.{function}")
        return own.add_argument

    about = "Write the lessons as web pages that need no Python and no network."
    command("export", "course.export:export", about)("path", metavar="folder", type=Path)
    about = "Write the ten-minute demonstration as one file, and open it in a browser."
    add = command("demo", "course.demonstration:write_demonstration", about)
    add("path", metavar="file", default="demonstration.html", **PATH)
    add("--no-browser", action="store_true", help="only write the file")
    about = "Write a 50-minute class: slides, a handout, homework and its key."
    add = command("class", "course.classroom:write_class", about)
    add("path", metavar="folder", default="class", **PATH)
    add("--versions", type=int, default=3, help="of the homework, up to 4 (default: 3)")
    add("--seed", type=int, help="makes the same homework again (default: a secret one)")
    about = "Write sheets of problems and their keys, to print from a browser."
    add = command("worksheet", "practice.worksheet:worksheet_command", about)
    add("path", metavar="folder", default="worksheets", **PATH)
    add("--count", type=int, default=10, help="questions on a sheet (default: %(default)s)")
    add("--topics", default="course", help="course (the default), srm, all, or e.g. ridge,pca")
    add("--seed", type=int, help="the same seed gives the same sheets (default: a secret one)")
    add("--versions", type=int, default=1, help="sheets with different numbers (default: 1)")
    about = "Update your copy of the lessons, and make their pictures live, without opening them."
    command("prepare", "course.launch:prepare", about)("--dir", default=SUPPRESS, **LESSONS)
