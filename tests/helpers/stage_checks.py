"""Dragging an explorer in a browser, and checking what it drew against the core."""

import re
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

import fold_lab as fl

ROLES = {"local": "train", "leaked": "all"}
BLOCKS = fl.BlockWeights({"A": [0], "B": [1, 2]})


def panel(stage, role):
    return stage.locator(f".fl-panel[data-role={role}]")


def numbers(text):
    return [float(n) for n in re.findall(r"-?\d[\d.]*(?:e-?\d+)?", text.replace("−", "-"))]


def position(stage):
    where = stage.locator(".fl-grip").first.get_attribute("aria-valuetext")
    return [numbers(part.split(" = ")[1])[0] for part in where.split(", ")]


def drag(page, stage, dx, dy=0, role="leaked", steps=3):
    grip = panel(stage, role).locator(".fl-grip")
    grip.hover()
    box = grip.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=steps)
    page.mouse.up()


def settle(stage):
    """Wait until the chosen settings are on screen."""
    expect(stage.page.locator(".fl-changing")).to_have_count(0, timeout=20_000)


def type_in(stage, label, text):
    stage.get_by_label(label, exact=True).fill(text)
    stage.get_by_label(label, exact=True).press("Enter")
    settle(stage)


def press(stage, name):
    stage.get_by_role("button", name=name, exact=True).click()


def swipe(page, x, y, dx, dy):
    """A finger goes down at (x, y), travels, and lifts."""
    screen = page.context.new_cdp_session(page)
    for k, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        finger = {"x": x + dx * k / 8, "y": y + dy * k / 8}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def marks(stage, role):
    """Each mark's tag, colour role, attributes, text and place."""
    return panel(stage, role).evaluate(
        """p => [...p.querySelector("svg").children].map(m => ({
            ...Object.fromEntries([...m.attributes].map(a => [a.name, a.value])),
            tag: m.tagName, colour: m.style.color.slice(6, -1), text: m.textContent,
            at: m.getAttribute("transform")?.match(/-?[\\d.]+(e-?\\d+)?/g).map(Number),
        }))"""
    )


def readout(drawn, label):
    texts = [mark["text"] for mark in drawn if "class" not in mark]  # not the labels on the marks
    return numbers(texts[max(k for k, text in enumerate(texts) if text == label) + 1])


def axis(drawn, direction, which=0):
    """Pixels to data, from the tick marks and their labels alone."""
    across, along = ("y", "x") if direction == "x" else ("x", "y")
    lines = {}
    for tick, label in pairwise(drawn):
        short = (
            tick["tag"] == "line"
            and abs(float(tick[across + "1"]) - float(tick[across + "2"])) == 4
        )
        if short and label["tag"] == "text":
            pair = float(tick[along + "1"]), numbers(label["text"])[0]
            lines.setdefault(tick[across + "1"], []).append(pair)
    fit = np.polyfit(*np.transpose(list(lines.values())[which]), 1)
    return lambda pixel: np.polyval(fit, float(pixel))


def having(drawn, tag, colour, **attributes):
    wanted = {"tag": tag, "colour": colour} | {
        k.replace("_", "-"): v for k, v in attributes.items()
    }
    return [mark for mark in drawn if wanted.items() <= mark.items()]


def near(expected, tolerance=6e-3):
    return pytest.approx(np.ravel(expected).astype(float).tolist(), abs=tolerance)


def check_imputation(drawn, role, x):
    fill = fl.run(fl.Impute(), fl.Fold([2, 4, None], [x, None]), ROLES[role]).train[2]
    assert readout(drawn, "training gaps get") == near(fill, 1e-4)
    assert [axis(drawn, "x")(having(drawn, "path", role)[0]["at"][0])] == near(fill, 0.1)


def check_scaling(drawn, role, x):
    done = fl.run(fl.Standardize(), fl.Fold([2, 4, 6], [x]), ROLES[role])
    assert readout(drawn, "held out →") == near(done.valid, 1e-4)
    z = axis(drawn, "x", which=1)
    assert [z(dot["at"][0]) for dot in having(drawn, "path", "ink")[1::2]] == near(done.train)


def check_ridge(drawn, role, x):
    steps = [fl.Standardize(), fl.Ridge(1, "mean")]
    done = fl.run(steps, fl.Fold([0, 2], [x], [0, 2], [10]), ROLES[role])
    assert readout(drawn, "squared error") == near(done.error, 1e-3)
    across, up = axis(drawn, "x"), axis(drawn, "y")
    (square,), (line,) = having(drawn, "path", role), having(drawn, "line", role)
    assert [across(square["at"][0]), up(square["at"][1])] == near([x, done.predictions[0]])
    scaler, model = done.fitted
    ends = model.apply(scaler.apply([round(across(line[end]), 3) for end in ("x1", "x2")]))
    assert [up(line["y1"]), up(line["y2"])] == near(ends)


def check_pca(drawn, role, *point):
    done = fl.run(fl.PCA(1), fl.Fold([[-1, 0], [1, 0]], [point]), ROLES[role])
    (fit,) = done.fitted
    assert readout(drawn, "loadings") == near(fit.directions, 1e-3)
    assert readout(drawn, "held-out score") == near(done.valid, 1e-3)
    across, up = axis(drawn, "x"), axis(drawn, "y")
    (line,), (oval,) = having(drawn, "line", role, stroke_width="3"), having(drawn, "ellipse", role)
    along = np.array([across(line["x2"]) - across(line["x1"]), up(line["y2"]) - up(line["y1"])])
    assert list(along / np.linalg.norm(along)) == near(fit.directions)
    assert [across(oval["at"][0]), up(oval["at"][1])] == near(fit.centre)
    assert [across(oval["rx"]) - across(0)] == near(float(fit.variances[0]) ** 0.5)


def check_blocks(drawn, role, *point):
    (fit,) = fl.run(BLOCKS, fl.Fold(fl.examples.blocks().train, [[*point, -1]]), ROLES[role]).fitted
    assert readout(drawn, "weight of A") + readout(drawn, "weight of B") == near(fit.weights, 1e-4)
    _, a, b = (float(bar["width"]) for bar in having(drawn, "rect", role))
    assert [a / b] == near(fit.weights[0] / fit.weights[1])


def check_loop(drawn, role, x):
    result = fl.cross_validate(fl.Standardize(), [1, 2, 4, 5, 7, x], cv=3, fit_on=ROLES[role])
    means = [fit.mean[0] for (fit,) in result.fitted]
    assert [readout(drawn, f"fold {k} held out")[0] for k in (1, 2, 3)] == near(means, 1e-4)
    assert [axis(drawn, "x")(line["x1"]) for line in having(drawn, "line", role)] == near(means)


CHECKS = {
    "imputation": check_imputation,
    "scaling": check_scaling,
    "ridge": check_ridge,
    "pca": check_pca,
    "blocks": check_blocks,
    "loop": check_loop,
}


def drag_and_check(page, stage, name):
    for dx, dy in ((-70, 40), (25, -15)):
        before = position(stage)
        drag(page, stage, dx, dy)
        assert np.sign(position(stage)[0] - before[0]) == np.sign(dx)
        for role in ROLES:
            CHECKS[name](marks(stage, role), role, *position(stage))


def faults(stage):
    """Marks that are not numbers or leave their panel, and labels that lie on one another."""
    return stage.evaluate(
        """stage => [...stage.querySelectorAll(".fl-panel:not([hidden]) svg")].flatMap(svg => {
            const frame = svg.getBoundingClientRect(), found = [];
            if (/NaN|undefined|Infinity/.test(svg.outerHTML)) found.push("not a number");
            const boxes = [...svg.children].map(m => [m, m.getBoundingClientRect()])
                .filter(([, box]) => box.width || box.height);
            for (const [m, b] of boxes) {
                if (m.tagName !== "ellipse" && (b.left < frame.left - 1 || b.right > frame.right + 1
                    || b.top < frame.top - 1 || b.bottom > frame.bottom + 1))
                    found.push(m.outerHTML);
                for (const [n, c] of boxes) {
                    if (m !== n && m.tagName === "text" && n.tagName === "text" && b.left < c.right
                        && c.left < b.right && b.top + 4 < c.bottom && c.top + 4 < b.bottom)
                        found.push(`${m.textContent} on ${n.textContent}`);
                }
            }
            return found;
        })"""
    )
