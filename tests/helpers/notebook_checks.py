"""nbval runs each lesson, and compares its text with the saved notebook. This adds two checks that
nbval lacks: that the saved stills are current, and that the order of the cells does not matter."""

import base64
import io

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile
from PIL import Image, ImageChops, ImageFilter


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """After its last cell, a lesson runs backwards in the same kernel, as a learner may run it."""
    report = yield
    if isinstance(collector, IPyNbFile):
        report.result += [again(cell) for cell in reversed(report.result)]
    return report


def again(cell):
    same = {"cell_num": cell.cell_num, "cell": cell.cell, "options": cell.options}
    return IPyNbCell.from_parent(cell.parent, name=f"{cell.name} again", **same)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """A lesson's kernel shows stills, as the saved notebook does, and no bar for a slow machine."""
    with pytest.MonkeyPatch.context() as patch:
        if isinstance(item, IPyNbCell):
            patch.setenv("FOLD_LAB_OUTPUT", "still")
            patch.setenv("TQDM_DISABLE", "1")
            item.output_timeout = 60
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield
    if isinstance(item, IPyNbCell):
        saved, fresh = pictures(item.cell.outputs), pictures(item.test_outputs)
        if len(saved) != len(fresh) or not all(map(same_picture, saved, fresh)):
            item.raise_cell_error("The saved still is stale. Run scripts/refresh_notebooks.py.")


def pictures(outputs):
    return [output.data["image/png"] for output in outputs if "image/png" in output.get("data", {})]


def same_picture(*pair):
    if pair[0] == pair[1]:
        return True
    one, other = (Image.open(io.BytesIO(base64.b64decode(png))) for png in pair)
    # Another release of matplotlib draws each letter a little differently: then compare shapes.
    blur = 1 if one.info.get("Software") == other.info.get("Software") else 8
    if blur == 1 and one.size != other.size:
        return False
    one, other = (
        picture.convert("RGB").resize(one.size).filter(ImageFilter.GaussianBlur(blur))
        for picture in (one, other)
    )
    return max(most for _, most in ImageChops.difference(one, other).getextrema()) < 40
