"""`fold-lab` in a real browser: pictures are live on opening, in old copies too."""

import json
import shutil

import second_edition
from browsing import Lab, keep_from_running, wait_for_kernel
from playwright.sync_api import expect
from stage_checks import drag, position, press, type_in

from fold_lab.course import copies
from fold_lab.course.lessons import lessons

PATIENCE = 90_000


def first_picture(page):
    stage = page.locator(".jp-NotebookPanel:visible .fl-stage").first
    stage.locator(".fl-grip:visible").first.wait_for(timeout=PATIENCE)
    return stage


def assert_it_drags(page):
    stage = first_picture(page)
    before = position(stage)
    drag(page, stage, -60, role="local")
    assert position(stage) != before
    assert "model not found" not in page.inner_text("body")


def test_an_old_folder_opens_live_and_keeps_its_edits(page, tmp_path, monkeypatch):
    other = tmp_path / "elsewhere/kernels/python3"  # another Python's kernel must not be used
    other.mkdir(parents=True)
    spec = {"argv": [shutil.which("false"), "{connection_file}"], "display_name": "Other"}
    (other / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "JUPYTER_DATA_DIR"))
    second_edition.write_folder(tmp_path / "lessons")
    keep_from_running(tmp_path / "lessons", [lessons()[2], *lessons()[4:]])
    mine = tmp_path / "lessons/01_imputation.ipynb"
    with copies.notary() as signatures:  # as Jupyter did when they saved it
        signatures.sign(copies.read(mine))
    saved = mine.read_bytes()

    with Lab(tmp_path) as lab:
        assert lab.record["hostname"] == "localhost"
        assert page.request.get(f"http://127.0.0.1:{lab.port}/api/contents").status == 403
        page.goto(f"http://127.0.0.1:{lab.port}/?token={lab.token}")
        wait_for_kernel(page)
        current = page.locator(".jp-mod-current.lm-TabBar-tab", has_text="00_start_here")
        expect(current).to_be_visible()
        assert_it_drags(page)

        lab.switch(page, mine.name)
        assert position(first_picture(page)) == [60]
        assert_it_drags(page)

        # The place that was reached with no cell run is the place once they have.
        lab.switch(page, "03_ridge.ipynb")
        type_in(first_picture(page), "x", "1/3")
        press(first_picture(page), "Run the cells")
        expect(first_picture(page).get_by_label("x", exact=True)).to_have_value("1/3")
        expect(first_picture(page).get_by_role("alert")).to_be_empty()
    assert mine.read_bytes() == saved
    assert "Kept 01_imputation.ipynb, which you changed." in (tmp_path / "log").read_text()
