"""Starting `fold-lab` and driving it, for the tests, the benchmarks and the README's picture."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import nbformat
import pytest
from first_edition import edit

from fold_lab.course import copies


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def find_chromium(playwright):
    names = [os.environ.get("FOLD_LAB_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(
        filter(None, map(shutil.which, [*names, playwright.chromium.executable_path])), None
    )


def keep_from_running(folder, lessons):
    """Put in a learner's edited copy of each. The server runs the others in the background."""
    folder.mkdir(exist_ok=True)
    for lesson in lessons:
        copies.write(folder / lesson.name, copies.fresh(lesson, {}, []))
        edit(folder / lesson.name)


class Lab:
    """The `fold-lab` command, on loopback, with settings and lessons of its own."""

    prefix = "/"

    def __init__(self, home, command=None, options=()):
        self.home, self.token = Path(home), secrets.token_hex(16)
        self.folder, self.options = self.home / "lessons", options
        self.command = command or shutil.which("fold-lab", path=Path(sys.executable).parent)

    def arguments(self):
        return [self.command, "--dir", self.folder, "--jupyter"]

    def __enter__(self):
        places = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
        environment = {name: str(self.home / name) for name in places}
        options = [
            "--no-browser",
            "--allow-root",
            "--port=0",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            *self.options,
        ]
        self.home.mkdir(exist_ok=True)
        log = self.home / "log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [*self.arguments(), *options],
                env=os.environ | environment | {"JUPYTER_TOKEN": self.token},
                cwd=self.home,
                stdout=output,
                stderr=output,
            )
        try:
            self._wait_until_listening(log)
        except BaseException:  # Ctrl-C too
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()  # it stops its own kernels
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    def _wait_until_listening(self, log):
        for _ in range(1200):
            with suppress(OSError, StopIteration, ValueError):
                record = next((self.home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json"))
                self.record = json.loads(record.read_text())
                self.port = self.record["port"]
                self.api("status")
                return
            if self.process.poll() is not None:
                break
            time.sleep(0.1)
        raise RuntimeError(log.read_text())

    def api(self, path, method="GET"):
        url = f"http://127.0.0.1:{self.port}{self.prefix}api/{path}?token={self.token}"
        with urllib.request.urlopen(urllib.request.Request(url, method=method)) as reply:
            return json.loads(reply.read() or "null")

    def open(self, page, name, port=None):
        """Load JupyterLab afresh with this notebook alone, and wait for its new kernel."""
        self._stop_kernels()
        place = f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}"
        page.goto(f"http://127.0.0.1:{port or self.port}{self.prefix}{place}?token={self.token}")
        wait_for_kernel(page)
        page.evaluate("jupyterapp.shell.collapseLeft()")

    def switch(self, page, name, port=None):
        """Like `open`, but quicker where the page has JupyterLab loaded already."""
        if not page.url.startswith(f"http://127.0.0.1:{port or self.port}/"):
            self.open(page, name, port)
            return
        self.close_all(page)
        command(page, "docmanager:open", path=name)
        wait_for_kernel(page)

    def close_all(self, page):
        """Close every notebook unsaved, and forget what the browser has stored."""
        page.evaluate("""() => {
            if (!window.jupyterapp) return;
            for (const tab of [...jupyterapp.shell.widgets("main")]) tab.dispose();
            for (const key in localStorage) if (/^fold_lab/.test(key)) localStorage.removeItem(key);
        }""")
        self._stop_kernels()

    def _stop_kernels(self):
        for session in self.api("sessions"):
            self.api(f"sessions/{session['id']}", "DELETE")

    def write(self, *cells):
        """A new notebook of these code cells; returns its name."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        name = f"scratch-{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.folder / name)
        return name

    def run(self, page, *cells, port=None):
        """Run these cells in a new notebook."""
        self.switch(page, self.write(*cells), port)
        command(page, "notebook:run-all-cells")


class PlainLab(Lab):
    """`jupyter lab` with no settings of ours, behind a prefix as on a JupyterHub."""

    prefix = "/user/ann/"

    def arguments(self):
        where = [f"--ServerApp.root_dir={self.folder}", f"--ServerApp.base_url={self.prefix}"]
        return [sys.executable, "-m", "jupyterlab", *where]


def wait_for_kernel(page):
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    ready = f"{kernel}?.status === 'idle' && {kernel}.connectionStatus === 'connected'"
    page.wait_for_function(ready, polling=50, timeout=90_000)
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def command(page, name, **arguments):
    """Run a JupyterLab command, such as "apputils:change-theme", and wait for it."""
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )
