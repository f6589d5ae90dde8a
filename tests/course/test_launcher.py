"""`fold-lab` in a real browser: pictures are live on opening, and again the next day."""

import json
import shutil
import time

import first_edition
from browsing import Lab, command, keep_from_running, wait_for_kernel
from playwright.sync_api import expect
from stage_checks import drag, position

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


def test_open_drag_edit_run_save_restart_and_reopen(page, tmp_path, monkeypatch):
    other = tmp_path / "elsewhere/kernels/python3"  # another Python's kernel must not be used
    other.mkdir(parents=True)
    spec = {"argv": [shutil.which("false"), "{connection_file}"], "display_name": "Other"}
    (other / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "elsewhere"))
    first_edition.write_folder(tmp_path / "lessons")
    first_edition.run_and_save(tmp_path / "lessons/03_ridge.ipynb")
    first_edition.edit(tmp_path / "lessons/03_ridge.ipynb")
    keep_from_running(tmp_path / "lessons", [lessons()[2], *lessons()[4:]])

    with Lab(tmp_path) as lab:
        assert lab.record["hostname"] == "localhost"
        assert page.request.get(f"http://127.0.0.1:{lab.port}/api/contents").status == 403
        page.goto(f"http://127.0.0.1:{lab.port}/?token={lab.token}")
        wait_for_kernel(page)
        current = page.locator(".jp-mod-current.lm-TabBar-tab", has_text="00_start_here")
        expect(current).to_be_visible()
        assert_it_drags(page)
        command(page, "docmanager:save")  # with no cell run
        command(page, "notebook:run-all-cells")
        expect(page.locator(".fl-saved")).to_have_count(0)
        page.locator(".fl-stage .fl-grip").first.wait_for(state="attached")

        lab.switch(page, "01_imputation.ipynb")
        assert position(first_picture(page)) == [100]
        page.evaluate("""() => {
            const cells = jupyterapp.shell.currentWidget.content.model.sharedModel.cells;
            const first = cells.find((cell) => cell.cell_type === "code");
            first.setSource(first.getSource().replace("100", "60"));
        }""")
        command(page, "notebook:run-all-cells")
        expect(page.locator(".fl-saved")).to_have_count(0)
        assert position(first_picture(page)) == [60]
        command(page, "docmanager:save")
    assert "Kept 03_ridge.ipynb, which you changed." in (tmp_path / "log").read_text()
    saved = {name: name.read_bytes() for name in sorted(lab.folder.glob("0[013]_*[!w].ipynb"))}

    with Lab(tmp_path) as lab:
        lab.open(page, "01_imputation.ipynb")
        assert position(first_picture(page)) == [60]
        assert_it_drags(page)
        lab.switch(page, "00_start_here.ipynb")
        assert_it_drags(page)

        # Their own lesson of the first edition was saved with no state, and we do not run it.
        lab.switch(page, "03_ridge.ipynb")
        button = page.get_by_role("button", name="Run the cells")
        expect(button).to_be_visible(timeout=PATIENCE)
        assert {name: name.read_bytes() for name in saved} == saved
        button.click()
        page.get_by_role("button", name="Run Once").click()  # JupyterLab asks, as it is not trusted
        assert_it_drags(page)


def test_short_of_memory_only_idle_lessons_left_behind_lose_their_kernels(page, tmp_path):
    short = ["--ServerApp.kernel_manager_class=fold_lab.course.kernels.LessonKernels"]
    keep_from_running(tmp_path / "lessons", lessons())
    with Lab(tmp_path, options=[*short, "--LessonKernels.memory=1"]) as lab:

        def open_beside(name, source):
            (lab.folder / lab.write(source)).rename(lab.folder / name)
            command(page, "docmanager:open", path=name)
            wait_for_kernel(page)
            page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
            page.get_by_text(f"ran {name}", exact=True).wait_for(timeout=PATIENCE)

        def running():
            return sorted(session["path"] for session in lab.api("sessions"))

        lab.open(page, mine := lab.write())
        for name, then in [("90_busy", "input()"), ("91_idle", ""), ("92_latest", "")]:
            open_beside(f"{name}.ipynb", f"print('ran', '{name}.ipynb', flush=True)\n{then}")
        deadline = time.monotonic() + 30
        while "91_idle.ipynb" in running() and time.monotonic() < deadline:
            time.sleep(0.2)
        time.sleep(1.5)  # one more round, in which nothing else should go
        assert running() == ["90_busy.ipynb", "92_latest.ipynb", mine]
