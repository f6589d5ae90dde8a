"""The overwrite rule, and writing all of a set or none."""

import errno
from pathlib import Path

import pytest

from fold_lab.show.files import SIGNATURE, write_files
from fold_lab.show.pages import page


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_only_a_signed_page_is_replaced(tmp_path):
    write_files(tmp_path, {"a": page("a", "", ""), "b": page("b", "", "", replaceable=False)})
    (tmp_path / "link").symlink_to(tmp_path / "a")
    before = contents(tmp_path)
    for name in ("b", "link"):
        with pytest.raises(ValueError, match=f"{name} exists already"):
            write_files(tmp_path, {"a": "new", name: "new"})
        assert contents(tmp_path) == before
    write_files(tmp_path, {"a": "new"})
    assert contents(tmp_path)["a"] == "new"


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), OSError(errno.ENOSPC, "Disk full")])
@pytest.mark.parametrize("method", ["write_text", "replace"])
@pytest.mark.parametrize("after", [1, 2, 3])
def test_an_interrupted_set_leaves_the_folder_as_it_was(tmp_path, monkeypatch, stop, method, after):
    write_files(tmp_path, {"old": SIGNATURE})
    real, calls = getattr(Path, method), []

    def interrupted(*arguments, **options):
        calls.append(real(*arguments, **options))
        if len(calls) == after:
            raise stop

    monkeypatch.setattr(Path, method, interrupted)
    with pytest.raises(type(stop)):
        write_files(tmp_path, {"first": "1", "old": "2", "last": "3"})
    assert contents(tmp_path) == {"old": SIGNATURE}


def test_a_file_where_a_folder_should_be_is_named(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(ValueError, match="notes is a file"):
        write_files(tmp_path / "notes/site", {"a": ""})
