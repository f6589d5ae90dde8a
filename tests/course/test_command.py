"""`fold-lab` when things go wrong."""

import errno
import io
import sys
import tempfile
from concurrent.futures import CancelledError
from threading import Event, Timer

import nbformat
import pytest
from nbformat import v4

from fold_lab import explore
from fold_lab.cli import main
from fold_lab.course import export
from fold_lab.course.lessons import executed


def failure(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return stopped.value.code, capsys.readouterr().err


@pytest.fixture
def no_lesson_may_run(monkeypatch):
    monkeypatch.setattr(export, "executed", lambda *_: pytest.fail("it should have refused first"))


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


def test_ctrl_c_during_an_export_writes_nothing(tmp_path, capsys, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(export, "executed", interrupt)
    code, message = failure(capsys, "export", tmp_path / "site")
    assert (code, message.count("\n"), list(tmp_path.iterdir())) == (130, 1, [])


def test_a_lesson_can_be_stopped_in_the_middle_of_a_cell(tmp_path):
    cells = [v4.new_code_cell("import time\ntime.sleep(120)\n1 / 0")]
    nbformat.write(v4.new_notebook(cells=cells), tmp_path / "long.ipynb")
    stop = Event()
    Timer(2, stop.set).start()
    with pytest.raises(CancelledError):
        executed(tmp_path / "long.ipynb", "saved", stop)


def test_the_seed_is_printed_whatever_the_folder_is_called(tmp_path, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    main(["worksheet", str(tmp_path / "试卷"), "--count", "1", "--seed", "41"])
    assert b"--seed 41" in console.buffer.getvalue()


def test_a_page_gets_our_widgets_and_never_a_progress_bar(tmp_path):
    sources = [
        "from tqdm.auto import tqdm\nsum(tqdm(range(4), leave=False))",
        "from fold_lab import explore\nexplore.imputation()",
    ]
    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
    nbformat.write(notebook, tmp_path / "slow.ipynb")
    counting, picture = executed(tmp_path / "slow.ipynb", "page").cells
    assert [output.data for output in counting.outputs] == [{"text/plain": "6"}]
    assert picture.outputs[0].data["text/html"] == explore.imputation().page_element()
