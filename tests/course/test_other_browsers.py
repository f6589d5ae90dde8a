"""Dragging and answering on the exported pages, in Firefox and in WebKit (Safari's engine)."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from browsing import missing
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from stage_checks import numbers

from fold_lab import explore, practice


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = found("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(found("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    path = found("WebKitWebDriver")
    with virtual_screen() as display:
        service = webdriver.WebKitGTKService(path, env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield driver


@contextmanager
def virtual_screen():
    command = [found("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


def found(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(f"no {names[0]}")


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_AVOID_STATS", "true")
        with request.param() as driver:
            driver.set_window_size(1280, 1000)
            yield driver


def until(driver, condition):
    return WebDriverWait(driver, 60, poll_frequency=0.1).until(lambda _: condition())


def find(driver, selector):
    def shown():
        return [e for e in driver.find_elements(By.CSS_SELECTOR, selector) if e.is_displayed()]

    element = until(driver, shown)[0]
    driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", element)
    return element


def drag(driver, grip):
    """Returns where the point now is."""
    before = grip.get_attribute("aria-valuetext")
    moves = webdriver.ActionChains(driver, duration=30).click_and_hold(grip)
    moves.move_by_offset(-30, 0).move_by_offset(-30, 0).release().perform()
    until(driver, lambda: grip.get_attribute("aria-valuetext") != before)
    return numbers(grip.get_attribute("aria-valuetext").split(" = ")[1])[0]


def test_a_drag_draws_the_right_fill(driver, tmp_path):
    driver.get(explore.imputation().save(tmp_path / "one.html").as_uri())
    held_out = drag(driver, find(driver, "[data-role=leaked] .fl-grip"))
    text = find(driver, "[data-role=leaked] svg").get_attribute("textContent")
    fill = numbers(text.split("training gaps get")[1])[0]
    assert held_out < 100
    assert fill == pytest.approx((2 + 4 + held_out) / 3, abs=1e-3)


def test_a_lesson_drags_and_marks_an_answer(driver, site):
    driver.get((site / "01_imputation.html").as_uri())
    assert drag(driver, find(driver, ".fl-stage [data-role=local] .fl-grip")) < 100
    problem = practice.CHECKS["imputation"][0]
    quiz = "[data-widget=quiz]:not(:has(~ [data-widget=quiz]))"  # the last one on the page
    find(driver, f"{quiz} [data-key='choice {problem.letter}']").click()
    feedback = problem.mark(problem.letter).feedback
    until(driver, lambda: feedback in find(driver, f"{quiz} .quiz-reply").text)
