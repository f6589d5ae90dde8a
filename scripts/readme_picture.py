"""Record the README's picture: a real drag, in a real browser.

uv run python scripts/readme_picture.py
"""

import io
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from fold_lab import explore

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests/helpers"))
from browsing import find_chromium  # noqa: E402

with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
    browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
    page = browser.new_page(viewport={"width": 800, "height": 700})
    page.goto(explore.ridge(brief=True).save(Path(folder) / "ridge.html").as_uri())
    page.locator(".fl-grip").last.hover()
    grip = page.locator(".fl-grip").last.bounding_box()
    assert grip
    page.mouse.down()
    frames = []
    for angle in np.linspace(0, 2 * np.pi, 48, endpoint=False):
        page.mouse.move(grip["x"] + grip["width"] / 2 - 105 * (1 - np.cos(angle)), grip["y"])
        frames.append(Image.open(io.BytesIO(page.locator(".fl-panels").screenshot())))

palette = frames[0].convert("RGB").quantize(96, Image.Quantize.FASTOCTREE)
first, *rest = (
    f.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE) for f in frames
)
durations = [1200] + [90] * len(rest)
first.save(ROOT / "docs/drag.gif", save_all=True, append_images=rest, duration=durations, loop=0)
