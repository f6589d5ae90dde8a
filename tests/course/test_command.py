"""`fold-lab` when things go wrong."""

import errno
import io
import os
import signal
import subprocess
import sys
import tempfile
import time

import nbformat
import pytest
from nbformat import v4

from fold_lab import explore
from fold_lab.cli import main
from fold_lab.course import export


def failure(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return stopped.value.code, capsys.readouterr().err


@pytest.fixture
def no_lesson_may_run(monkeypatch):
    monkeypatch.setattr(export, "run_all", lambda *_: pytest.fail("it should have refused first"))


def test_export_never_overwrites_another_file(tmp_path, capsys, no_lesson_may_run):
    (tmp_path / "04_pca.html").write_text("mine")
    assert "04_pca.html exists" in failure(capsys, "export", tmp_path)[1]
    assert "04_pca.html exists" in failure(capsys, "demo", tmp_path / "04_pca.html")[1]
    with pytest.raises(ValueError, match="may replace"):
        explore.scaling().save(tmp_path / "04_pca.html")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("04_pca.html", "mine")]


def test_a_read_only_folder_is_refused_at_once(tmp_path, capsys, monkeypatch, no_lesson_may_run):
    def refuse(**_):  # permissions alone would not stop root, which CI may be
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    message = f"fold-lab: Cannot write in {tmp_path}: Read-only file system.\n"
    assert failure(capsys, "export", tmp_path / "site") == (1, message)
    assert failure(capsys, "--dir", tmp_path / "lessons") == (1, message)


def test_an_option_of_jupyterlabs_is_sent_to_the_right_place(capsys):
    for arguments in (["--port", 8900], ["--dir", "here", "--port=8900"]):
        code, message = failure(capsys, *arguments)
        assert code == 2 and "put --jupyter before it" in message


@pytest.mark.parametrize("arguments", [["export"], ["prepare", "--dir"]])
def test_ctrl_c_in_the_middle_of_a_cell_is_one_line_and_leaves_no_kernel(tmp_path, arguments):
    pid, lesson, out = tmp_path / "pid", tmp_path / "00_long.ipynb", tmp_path / "out"
    source = f"import os, pathlib, time\npathlib.Path({str(pid)!r}).write_text(str(os.getpid()))"
    nbformat.write(v4.new_notebook(cells=[v4.new_code_cell(f"{source}\ntime.sleep(300)")]), lesson)
    program = (
        "import pathlib, signal, fold_lab.course.lessons as course, fold_lab.cli as cli\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"course.lessons = lambda: [pathlib.Path({str(lesson)!r})]\ncli.main()"
    )
    command = [sys.executable, "-c", program, *arguments, out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        while running.poll() is None and not (pid.exists() and pid.read_text()):
            time.sleep(0.05)
        running.send_signal(signal.SIGINT)
        message = running.communicate(timeout=60)[1]
    assert (running.returncode, message.count("\n")) == (130, 1), message
    assert {path.name for path in out.glob("*")} <= {lesson.name}
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)


def test_the_seed_is_printed_whatever_the_folder_is_called(tmp_path, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    main(["worksheet", str(tmp_path / "试卷"), "--count", "1", "--seed", "41"])
    assert b"--seed 41" in console.buffer.getvalue()
