"""From a press of Next to the frame that shows the next problem, in Chromium.

uv run python benchmarks/next_problem.py
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from slow_link import delaying_proxy

from fold_lab import practice
from fold_lab.explore.stage import write_single_page

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from browsing import Lab, find_chromium
from quizzing import choose, press, stored

PRESSES = 30
PAUSE = 250  # milliseconds between problems: far quicker than anyone reads
HISTORY = 10_000
WATCH = """() => {
  const shown = () => document.querySelector(".quiz-question");
  window.timing = new Promise((resolve) => addEventListener("click", ({ timeStamp }) => {
    const before = shown();
    const look = () =>
      shown() === before ? requestAnimationFrame(look) : resolve(performance.now() - timeStamp);
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
LENGTHEN = """(count) => {
  const record = JSON.parse(localStorage.getItem("fold_lab practice"));
  const real = record.answers;
  record.answers = Array.from({ length: count }, (_, i) => {
    return { ...real[i % real.length], id: `old ${i}`, time: Date.now() - (count - i) * 600_000 };
  });
  localStorage.setItem("fold_lab practice", JSON.stringify(record));
}"""


def report(title, page):
    times = []
    for _ in range(PRESSES):
        choose(page, "A")
        page.wait_for_timeout(PAUSE)
        page.evaluate(WATCH)
        press(page, "Next")
        times.append(page.evaluate("timing"))
    repeats = sum(drill["reason"] == "repeat" for drill in stored(page)["drills"])
    assert not repeats, "the drill ran out of new problems"
    print(f"| {title} | {median(times):.0f} ms | {max(times):.0f} ms |")


with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home, Lab(home) as lab:
    browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
    print("| next problem | median | slowest |")
    for delay in (0, 100):
        port = delaying_proxy(lab.port, delay / 1000) if delay else lab.port
        for topics in ("srm", "ridge_error"):
            page = browser.new_page(viewport={"width": 1300, "height": 1100})
            lab.run(page, f"from fold_lab import practice\npractice.drill({topics!r})", port=port)
            report(f"notebook, {delay} ms round trip, {topics}", page)
            page.close()

    start = time.perf_counter()
    path = write_single_page(Path(home) / "drill.html", "Drill", practice.drill("srm"))
    seconds = time.perf_counter() - start
    page = browser.new_page(viewport={"width": 1300, "height": 1100})
    page.goto(path.as_uri())
    report("exported page", page)
    page.evaluate(LENGTHEN, HISTORY)
    report(f"exported page, after {HISTORY:,} answers", page)
    print(f"The page's bank took {seconds:.1f} s, and the page is {path.stat().st_size:,} bytes.")
