"""The ten-minute demonstration, which is also how the class begins."""

import webbrowser
from pathlib import Path

from .. import examples
from ..explore.scenes.group_rate import UseTheRate
from ..procedure import compare
from ..show.files import write_files
from ..steps.group_mean import GroupMean
from ..steps.ridge import Ridge
from ..steps.scale import Standardize
from .slides import Slide, read_slides, slide_show

BY_RATE = [GroupMean(), UseTheRate()]


def write_demonstration(path: Path, no_browser: bool) -> None:
    write_files(path.parent, {path.name: slide_show(first_ten_minutes())})
    print(f"Wrote {path}. It needs no Python and no network.")
    if not no_browser:
        webbrowser.open(path.resolve().as_uri())


def first_ten_minutes() -> list[Slide]:
    figures = {
        "gaps": examples.imputation(),
        "by_hand": compare([Standardize(), Ridge(1, intercept="mean")], examples.ridge()),
        "ridge": compare([Standardize(), Ridge(1)], examples.ridge()),
        "territories": examples.territories(),
        "rate": compare(BY_RATE, examples.territories()),
    }
    return read_slides("demonstration.toml", figures)
