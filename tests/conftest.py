"""A real browser and a real JupyterLab. Without them tests skip, except in CI."""

import os
import shutil
from pathlib import Path

import pytest
from browsing import PlainLab, find_chromium, missing
from playwright.sync_api import expect, sync_playwright

from fold_lab import explore
from fold_lab.cli import main
from fold_lab.course.lessons import lessons

AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"
CHROMIUM_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",  # two more pages to each window
]
# With no graphics card, JupyterLab's spinners would keep a core busy all the while that they wait.
STILL_SPINNERS = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("#jupyterlab-splash *, .jp-SpinnerContent { animation: none !important }");
    document.adoptedStyleSheets = [sheet];
}"""

expect.set_options(timeout=30_000)  # the machine may be busy


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def launching(playwright):
    """The options that launch Chromium. Its headless shell is the same engine, and lighter."""
    shell = "FOLD_LAB_CHROMIUM" not in os.environ and shutil.which("chromium-headless-shell")
    if not (path := shell or find_chromium(playwright)):
        missing("no Chromium: install it, or set FOLD_LAB_CHROMIUM to its path")
    return {"executable_path": path, "args": CHROMIUM_FLAGS}


@pytest.fixture(scope="session")
def browser(playwright, launching):
    with playwright.chromium.launch(**launching) as running:
        yield running


def watched_page(browser):
    """A new page, and a list that collects its script errors and its requests to other machines."""
    context = browser.new_context(viewport={"width": 1300, "height": 1000}, has_touch=True)
    context.add_init_script(STILL_SPINNERS)
    page, faults = context.new_page(), []

    def note(request):
        if request.url.startswith("http") and "//127.0.0.1:" not in request.url:
            faults.append(request.url)

    context.on("request", note)
    # JupyterLab has script errors of its own; they come from its /static/ bundles.
    page.on("pageerror", lambda error: "/static/" in (error.stack or "") or faults.append(error))
    return page, faults


@pytest.fixture
def page(browser):
    """A page that may reach only this machine. Trying anything else, or a script error, fails."""
    page, faults = watched_page(browser)
    yield page
    page.context.close()
    assert not faults


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    server = PlainLab(tmp_path_factory.mktemp("lab"))
    shutil.copytree(lessons()[0].parent, server.folder)
    with server:
        yield server


@pytest.fixture(scope="session")
def _lab_tab(browser):
    return watched_page(browser)


@pytest.fixture
def lab_page(lab, _lab_tab):
    """Like `page`, but JupyterLab is slow to load, so its tests take turns in one tab."""
    page, faults = _lab_tab
    faults.clear()
    yield page
    lab.close_all(page)
    assert not faults


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The exported course, written over an earlier export and beside a teacher's own file."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "notes.txt").write_text("mine")
    explore.scaling().save(folder / "index.html")
    main(["export", str(folder)])
    return folder


@pytest.fixture(scope="session")
def violations():
    """violations(page, selector) lists what axe-core finds against WCAG 2.2 AA."""
    if not AXE.exists():
        missing("no axe-core: run `npm install`")

    def run(page, selector="html"):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text(encoding="utf-8"))
        tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
        options = {"runOnly": tags, "resultTypes": ["violations"]}  # describing the passes is slow
        check = "async ([s, options]) => (await axe.run(s, options)).violations"
        found = page.evaluate(check, [selector, options])
        return [(v["id"], v["nodes"][0]["html"][:200]) for v in found]

    return run
