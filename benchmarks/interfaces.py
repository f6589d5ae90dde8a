"""Import, launch, each notebook, practice and export; memory while dragging, and as on Binder.

uv run python benchmarks/interfaces.py [imports problems launch lessons prepare typed drag binder
    export]
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from fold_lab import practice
from fold_lab.course.export import export
from fold_lab.course.lessons import lessons

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from browsing import Lab, command, find_chromium, wait_for_kernel


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def import_seconds(modules):
    return seconds(subprocess.check_call, [sys.executable, "-c", f"import {modules}"])


def peak_megabytes(lab, page, done):
    """The server and its kernels together, until `done` is true in the page."""
    server, peak = psutil.Process(lab.process.pid), 0
    while True:
        with suppress(psutil.NoSuchProcess):
            family = [server, *server.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family) / 1e6)
        if page.evaluate(done):
            return peak
        page.wait_for_timeout(50)


def run_all(lab, page):
    """Seconds taken, and the peak memory."""
    start, run = time.perf_counter(), "jupyterapp.commands.execute('notebook:run-all-cells')"
    page.evaluate(f"window.ran = false; void {run}.then(() => window.ran = true)")
    peak = peak_megabytes(lab, page, "window.ran")
    return time.perf_counter() - start, peak


def launch(page, home):
    for visit in ("first visit", "next visit"):
        start = time.perf_counter()
        with Lab(home) as lab:
            page.goto(f"http://127.0.0.1:{lab.port}/?token={lab.token}")
            page.locator(".fl-grip").first.hover(timeout=120_000)  # once nothing covers it
            print(f"fold-lab to a point that drags, {visit}: {time.perf_counter() - start:.1f} s")


def each_lesson(page, home):
    with prepared_lab(home) as lab:
        for lesson in lessons():
            lab.open(page, lesson.name)
            print("{}: {:.1f} s, {:.0f} MB".format(lesson.stem, *run_all(lab, page)))


def as_on_binder(page, home):
    """Each lesson opened beside the last and run, with nothing shut down. Shared pages of memory
    count once, as they do against a container's limit."""
    with prepared_lab(home) as lab:
        lab.open(page, lessons()[0].name)
        server = psutil.Process(lab.process.pid)
        for lesson in lessons():
            command(page, "docmanager:open", path=lesson.name)
            wait_for_kernel(page)
            run_all(lab, page)
            family = [server, *server.children(recursive=True)]
            used = sum(process.memory_full_info().pss for process in family) / 1e6
            print(f"to {lesson.stem}: {used:.0f} MB")


def prepared_lab(home):
    lab = Lab(home)
    environment = os.environ | {"JUPYTER_DATA_DIR": str(lab.home / "JUPYTER_DATA_DIR")}
    subprocess.check_call([lab.command, "--dir", lab.folder, "prepare"], env=environment)
    return lab


def preparing(_, home):
    print(f"prepare: {seconds(prepared_lab, Path(home) / 'fresh'):.1f} s")


def typed_value(page, home):
    """From the press of Run the cells to the picture at the value, with no cell run before."""
    with prepared_lab(home) as lab:
        for lesson in lessons()[1:6]:
            lab.open(page, lesson.name)
            stage = page.locator(".fl-stage").first
            stage.evaluate("stage => stage.explorer.reveal()")
            stage.get_by_role("textbox").first.fill("1/3")
            page.keyboard.press("Enter")
            stage.get_by_role("button", name="Run the cells").click()
            there = stage.locator(".fl-grip[aria-valuetext*='1/3']").first
            print(f"{lesson.stem}: a typed value in {seconds(there.wait_for):.1f} s")


def dragging(page, home):
    with prepared_lab(home) as lab:
        long_drag(lab, page)


def long_drag(lab, page):
    lab.run(page, "from fold_lab import explore\nexplore.pca()")
    page.locator(".fl-grip").last.hover()
    page.mouse.down()
    browser, move = page.context.new_cdp_session(page), 0
    for elapsed in (20, 40, 60):
        end = time.monotonic() + 20
        while time.monotonic() < end:
            move += 1
            page.mouse.move(600 + move * 7 % 331, 300 + move * 3 % 307)
        browser.send("HeapProfiler.collectGarbage")
        heap = browser.send("Runtime.getHeapUsage")["usedSize"] / 1e6
        python = peak_megabytes(lab, page, "true")
        print(f"dragging for {elapsed} s, {move} moves: Python {python:.0f} MB, page {heap:.0f} MB")


def pages(page, home):
    folder = Path(home) / "site"
    print(f"export: {seconds(export, folder):.1f} s")
    ready = []
    for path in folder.glob("*.html"):
        page.goto(path.as_uri())
        ready.append(
            page.wait_for_function(
                "!document.querySelector('[data-packed]') && performance.now()"
            ).json_value()
        )
    largest = max(path.stat().st_size for path in folder.glob("*.html"))
    print(f"slowest page ready in {max(ready):.0f} ms; largest {largest / 1e6:.2f} MB")


def imports(*_):
    pairs = [(import_seconds("fold_lab"), import_seconds("numpy, sympy")) for _ in range(30)]
    ours, base = map(min, zip(*pairs, strict=True))
    print(f"import: {ours:.2f} s, {ours / base:.2f}× numpy and sympy")


def problems(*_):
    seeds = range(9000, 9040)
    times = sorted(seconds(practice.problem, k, seed) for k in practice.KINDS for seed in seeds)
    median, slowest = times[len(times) // 2] * 1e3, times[-1] * 1e3
    print(f"a problem: median {median:.0f} ms, slowest {slowest:.0f} ms")


PARTS = {
    "imports": imports,
    "problems": problems,
    "launch": launch,
    "lessons": each_lesson,
    "prepare": preparing,
    "typed": typed_value,
    "drag": dragging,
    "binder": as_on_binder,
    "export": pages,
}

if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
        for part in sys.argv[1:] or PARTS:
            with browser.new_page(viewport={"width": 1300, "height": 1000}) as page:
                PARTS[part](page, home)
