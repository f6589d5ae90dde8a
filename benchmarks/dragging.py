"""From an input event to the frame that shows its answer, in JupyterLab and Chromium.

uv run python benchmarks/dragging.py
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from frames import timed
from playwright.sync_api import sync_playwright
from slow_link import delaying_proxy

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from browsing import Lab, command, find_chromium

MOVES = 20
SETTINGS = {
    "λ in ridge": ("ridge()", "λ slider"),
    "a list": ("scaling(method='minmax')", "Scaler"),
    "the simulation": ("leak_size()", "λ"),
    "the largest simulation": ("leak_size(n=50, p=10)", "λ"),
}
IMPORTS = """
import fold_lab as fl, ipywidgets, matplotlib.pyplot as plt
from fold_lab import explore
"""
INTERACT = """
@ipywidgets.interact(x=(-4.0, 14.0, 0.05))
def draw(x=10.0):
    fold = fl.Fold([0, 2], [x], [0, 2], [10], exact=False)
    both = fl.compare([fl.Standardize(), fl.Ridge(1, "mean")], fold)
    for axes, run in zip(plt.subplots(1, 2, figsize=(8, 3))[1], (both.local, both.leaked)):
        scaler, model = run.fitted
        axes.plot([-4, 14], model.apply(scaler.apply([-4, 14])))
        axes.plot([0, 2, x], [0, 2, 10], "o")
    plt.show()
"""


def medians(page, event, selectors, act):
    rows = []
    for move in range(MOVES):
        rows.append(timed(page, event, selectors, lambda move=move: act(move)))
        page.wait_for_timeout(150)
    changes = [[time for time in column if time is not None] for column in zip(*rows, strict=True)]
    assert min(map(len, changes)) > MOVES / 2, changes
    return [median(times) for times in changes]


def appear(lab, page, port, cell, selector):
    """Run the imports, and then time the cell."""
    lab.open(page, lab.write(IMPORTS, cell, ""), port)
    command(page, "notebook:run-cell-and-select-next")
    return timed(page, "keydown", [selector], lambda: page.keyboard.press("Control+Enter"))[0]


def explorer(lab, page, port, name):
    shown = appear(lab, page, port, f"explore.{name}()", ".fl-stage svg")
    grip = page.locator(".fl-grip").nth(1)
    grip.hover()
    box = grip.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    watched = ["[data-role=leaked] svg", ".fl-sheet"]
    times = medians(
        page, "pointermove", watched, lambda k: page.mouse.move(x - 8 * (k + 1), y + 3 * k)
    )
    page.mouse.up()
    return shown, *times


def wait_until_idle(page):
    """Until the kernel has had nothing to do for half a second."""
    page.evaluate(
        """() => new Promise(resolve => {
          let timer = setTimeout(resolve, 500);
          jupyterapp.shell.currentWidget.sessionContext.statusChanged.connect((_, status) => {
            clearTimeout(timer);
            if (status === "idle") timer = setTimeout(resolve, 500);
          });
        })"""
    )


def keyed(lab, page, port, cell, handle, selector):
    appear(lab, page, port, cell, selector)
    page.locator(handle).first.focus()
    wait_until_idle(page)
    keys = ["ArrowUp", "ArrowDown"]
    return medians(page, "keydown", [selector], lambda k: page.keyboard.press(keys[k % 2]))[0]


with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home, Lab(home) as lab:
    browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
    print("| round trip | explorer | appears | picture | working | against interact |")
    for delay in (0, 100):
        port = delaying_proxy(lab.port, delay / 1000) if delay else lab.port
        page = browser.new_page(viewport={"width": 1300, "height": 1100})
        slow = keyed(lab, page, port, INTERACT, ".noUi-handle", ".widget-output img")
        print(f"| {delay} ms | interact + matplotlib | | {slow:.0f} ms | | |")
        for name in ("imputation", "scaling", "ridge", "pca", "blocks", "loop"):
            shown, picture, working = explorer(lab, page, port, name)
            figures = (
                f"{shown:.0f} ms | {picture:.1f} ms | {working:.0f} ms | {slow / picture:.0f}×"
            )
            print(f"| {delay} ms | {name} | {figures} |")
        for title, (call, label) in SETTINGS.items():
            field, picture = f"[aria-label='{label}']", "[data-role=leaked] svg"
            answer = keyed(lab, page, port, f"explore.{call}", field, picture)
            print(f"| {delay} ms | {title} | | {answer:.1f} ms | | {slow / answer:.0f}× |")
        page.close()
