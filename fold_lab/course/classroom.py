"""A whole class in one folder: slides, a handout, homework and its key."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from .. import simulations
from .._engine.running.resampling import cross_validate
from ..fold import Fold
from ..practice.worksheet import key, printable, secret_seed, sheet
from ..procedure import compare
from ..show.files import write_files
from ..steps.scale import Standardize
from .demonstration import BY_RATE, first_ten_minutes
from .homework import homework
from .slides import Slide, filled_in, read_slides, slide_show

SCALING = Fold(train=[2, 4], valid=[8])
LOSSES = [[2, 6], [3, 9], [5, 11]]  # of one territory, fold by fold
SETS, CANDIDATES, ROWS, NEW_ROWS = 500, 20, 40, 100


def write_class(folder: Path, seed: int | None, versions: int) -> None:
    """All that students receive goes in students/. No file here is ever replaced."""
    if (folder / "key.html").exists() or (folder / "students").exists():
        raise ValueError(
            f"There is a class in {folder}/ already, and you may have handed out its homework. "
            "Nothing was changed. For new homework, name another folder."
        )
    seed = secret_seed(seed)
    sheets = homework(seed, versions)
    files = {
        "slides.html": slide_show(class_slides(), aims=filled_in("aims.html", {})),
        "key.html": key("Homework key", sheets, seed),
        "students/handout.html": printable("Handout", filled_in("handout.html", _figures())),
    }
    for version in sheets:
        files[f"students/homework-{version.letter}.html"] = sheet("Homework", version)
    slides, keys, handout, *_ = write_files(folder, files)
    print(f"Project {slides}. Print and hand out what is in {handout.parent}. Keep {keys} private.")


def class_slides() -> list[Slide]:
    return [*first_ten_minutes(), *read_slides("class.toml", _figures())]


@cache
def _figures() -> dict[str, Any]:
    """What the slides and the handout quote."""
    losses = [loss for fold in LOSSES for loss in fold]
    territory = [1] * len(losses)
    local, leaked = (
        cross_validate(BY_RATE, territory, losses, cv=len(LOSSES), fit_on=rows)
        for rows in ("train", "all")
    )
    X, y = simulations.linear(SETS, ROWS + NEW_ROWS, CANDIDATES)
    errors = simulations.best_of_many_lines(X, y, ROWS)
    return {
        "scaling": SCALING,
        "z": compare([Standardize()], SCALING),
        "sample_z": compare([Standardize(ddof=1)], SCALING),
        "folds": LOSSES,
        "turns": range(1, len(LOSSES) + 1),
        "rates": list(zip(local.folds, leaked.folds, strict=True)),
        "local_error": local.error,
        "leaked_error": leaked.error,
        "sets": SETS,
        "candidates": CANDIDATES,
        "search": {name: values.mean() for name, values in errors.items()},
        "analysts": tomllib.loads(filled_in("analysts.toml", {}))["analyst"],
    }
