"""Every picture of every lesson, as it opens in JupyterLab over a 100 ms link: drags and settings.

uv run python benchmarks/every_picture.py [06 07 ...]
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from frames import timed
from interfaces import prepared_lab
from playwright.sync_api import sync_playwright
from slow_link import delaying_proxy

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from browsing import find_chromium

MOVES = 8
PANELS = "#timed .fl-panels"


def repeated(page, event, act):
    """The median and the slowest, of the moves that changed the picture."""
    times = []
    for move in range(MOVES):
        times += filter(None, timed(page, event, [PANELS], lambda move=move: act(move)))
        page.wait_for_timeout(50)
    return f"{median(times):.1f} ms | {max(times):.1f} ms" if times else "no change | "


def drag(page, grip):
    grip.hover(force=True)
    box = grip.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    steps = [-70, 70]
    times = repeated(
        page, "pointermove", lambda k: page.mouse.move(x + steps[k % 2], y + steps[k % 2])
    )
    page.mouse.up()
    return times


def step_through(page, field):
    field.focus()
    at_start = field.evaluate("field => field.selectedIndex === 0")
    at_end = field.evaluate("field => field.type === 'range' && field.value === field.max")
    keys = ["ArrowDown", "ArrowUp"] if at_start or at_end else ["ArrowUp", "ArrowDown"]
    return repeated(page, "keydown", lambda k: page.keyboard.press(keys[k % 2]))


def time_picture(page, stage):
    stage.evaluate("stage => { stage.id = 'timed'; stage.explorer.reveal() }")
    stage.scroll_into_view_if_needed()
    title = stage.get_attribute("aria-label")
    if (grips := stage.locator(".fl-grip:visible")).count():
        yield title, "drag", drag(page, grips.last)
    for field in stage.locator(".fl-bar :is(select, [type=range]):visible").all():
        yield title, field.get_attribute("aria-label"), step_through(page, field)
    stage.evaluate("stage => stage.removeAttribute('id')")


def stages(page):
    """JupyterLab draws a cell only when it comes into view."""
    notebook = "jupyterapp.shell.currentWidget.content"
    for k in range(page.evaluate(f"{notebook}.widgets.length")):
        page.evaluate(f"{notebook}.scrollToItem({k}, 'start')")
        page.wait_for_timeout(300)
        yield from page.locator(f".jp-Cell[data-windowed-list-index='{k}'] .fl-stage").all()


with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home:
    browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
    page = browser.new_page(viewport={"width": 1300, "height": 1100})
    print("| lesson | picture | input | median | slowest |")
    with prepared_lab(home) as lab:
        port = delaying_proxy(lab.port, 0.1)
        for path in sorted(lab.folder.glob("*.ipynb")):
            if path.name[:2] in sys.argv[1:] or not sys.argv[1:]:
                lab.open(page, path.name, port)
                for stage in stages(page):
                    for row in time_picture(page, stage):
                        print(f"| {path.name[:2]} | {' | '.join(row)} |", flush=True)
        page.close()  # before the server goes
