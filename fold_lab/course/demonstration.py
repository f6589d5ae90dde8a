"""The ten-minute demonstration, which is also how the class begins."""

from .. import examples
from ..explore.scenes.group_rate import UseTheRate
from ..procedure import compare
from ..steps.group_mean import GroupMean
from ..steps.ridge import Ridge
from ..steps.scale import Standardize
from .slides import Slide, read_slides, slide_show

BY_RATE = [GroupMean(), UseTheRate()]


def demonstration() -> str:
    return slide_show(first_ten_minutes())


def first_ten_minutes() -> list[Slide]:
    figures = {
        "gaps": examples.imputation(),
        "by_hand": compare([Standardize(), Ridge(1, intercept="mean")], examples.ridge()),
        "ridge": compare([Standardize(), Ridge(1)], examples.ridge()),
        "territories": examples.territories(),
        "rate": compare(BY_RATE, examples.territories()),
    }
    return read_slides("demonstration.toml", figures)
