"""A returning learner gets the current course, and loses nothing."""

import json
import re
import shutil

import first_edition
import nbformat
import pytest
from cells import displayed, run_cell
from first_edition import edit, run_and_save
from nbformat import v4

from fold_lab.cli import main
from fold_lab.course import copies, folder, widget_state
from fold_lab.course.folder import working_copy
from fold_lab.course.lessons import executed, lessons

NAMES = [lesson.name for lesson in lessons()]


@pytest.fixture(autouse=True)
def own_signatures(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("jupyter")))


@pytest.fixture
def old(tmp_path):
    first_edition.write_folder(tmp_path)
    return tmp_path


@pytest.fixture
def tiny_course(tmp_path_factory, monkeypatch):
    """One short lesson in place of the course. Edit it to publish a new edition."""
    lesson = tmp_path_factory.mktemp("course") / "00_tiny.ipynb"
    cells = [v4.new_code_cell("from fold_lab import explore\nexplore.imputation()")]
    nbformat.write(v4.new_notebook(cells=cells), lesson)
    monkeypatch.setattr(folder, "lessons", lambda: [lesson])
    monkeypatch.setattr(folder, "RENAMED", {})
    return lesson


def sources(path):
    return [cell.source for cell in nbformat.read(path, as_version=4).cells]


def listing(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def is_trusted(path):
    with copies.notary() as signatures:
        return signatures.check_signature(nbformat.read(path, as_version=4))


@pytest.mark.parametrize("was_run", [False, True])
def test_an_unchanged_first_edition_becomes_the_current_course(old, was_run):
    for path in old.iterdir() if was_run else []:
        run_and_save(path)
    course = working_copy(old)
    assert (list(listing(old)), course.news) == (NAMES, [])
    assert [sources(path) for path in course.places] == [sources(path) for path in lessons()]


def test_changed_lessons_are_kept_whole_beside_the_current_ones(old):
    run_and_save(old / "03_ridge.ipynb")
    (old / "04_pca.ipynb").write_text("not even a notebook")
    (old / "02_scaling.ipynb").rename(old / "my scaling.ipynb")
    edit(old / "03_ridge.ipynb")
    edit(old / "08_bug_hunt.ipynb")
    names = ["03_ridge.ipynb", "04_pca.ipynb", "08_bug_hunt.ipynb", "my scaling.ipynb"]
    theirs = {name: listing(old)[name] for name in names}

    course = working_copy(old)
    assert theirs.items() <= listing(old).items()
    assert [sources(path) for path in course.places] == [sources(path) for path in lessons()]
    assert [re.findall(r"\w+(?=\.ipynb)", line) for line in course.news] == [
        ["03_ridge", "03_ridge_new"],
        ["04_pca", "04_pca_new"],
        ["08_bug_hunt", "11_bug_hunt"],
    ]
    assert not any(path.name in theirs for path in course.waiting)
    once = set(listing(old))
    assert (working_copy(old), set(listing(old))) == (course, once)
    assert theirs.items() <= listing(old).items()


@pytest.mark.parametrize("name", first_edition.CELLS)
def test_the_links_in_a_kept_lesson_still_lead_somewhere(old, name):
    edit(old / name)
    working_copy(old)
    targets = set(re.findall(r"\]\((\w+\.ipynb)", "\n".join(sources(old / name))))
    for target in targets - set(NAMES):
        (signpost,) = sources(old / target)
        assert re.search(r"\]\(\d\d(\w+\.ipynb)", signpost)[1] == target[2:]
    assert set(listing(old)) - {name, name.replace(".", "_new.")} <= targets | set(NAMES)
    assert targets <= set(listing(old))
    (old / name).unlink()
    working_copy(old)
    assert list(listing(old)) == NAMES


def test_later_editions_update_what_was_not_changed(tmp_path, tiny_course):
    working_copy(tmp_path)
    edit(tiny_course, "# second edition")
    (path,) = working_copy(tmp_path).places
    assert (path.name, sources(path)) == ("00_tiny.ipynb", sources(tiny_course))

    mine = edit(path)
    assert working_copy(tmp_path).news == ["Kept 00_tiny.ipynb, which you changed."]
    edit(tiny_course, "# third edition")
    mine_too = edit(working_copy(tmp_path).places[0])
    edit(tiny_course, "# fourth edition")
    (newest,) = working_copy(tmp_path).places
    assert sources(newest) == sources(tiny_course)
    assert list(listing(tmp_path).values())[:2] == [mine, mine_too]


def test_a_link_and_the_originals_are_left_alone(tmp_path, tiny_course):
    before = tiny_course.read_bytes()
    (tmp_path / tiny_course.name).symlink_to(tiny_course)
    assert working_copy(tmp_path).places == [tmp_path / "00_tiny_new.ipynb"]
    assert not working_copy(tiny_course.parent).waiting
    assert tiny_course.read_bytes() == before


def test_only_our_own_lesson_is_run_or_trusted(tmp_path, tiny_course, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sympy.py").write_text("raise SystemExit('their file was imported')")
    main(["--dir", ".", "prepare"])
    path = tmp_path / tiny_course.name
    assert is_trusted(path) and not working_copy(tmp_path).waiting
    ours = nbformat.read(path, as_version=4)
    assert widget_state.count_frozen(ours) == 1 and not widget_state.models(ours)

    # The cells and the stamp are ours, but someone has been at the saved widget.
    forged = path.read_text(encoding="utf-8").replace("export default", "alert(); export default")
    path.write_text(forged, encoding="utf-8")
    assert list(working_copy(tmp_path).waiting) == [path]
    assert "alert();" not in path.read_text(encoding="utf-8")

    # They edit it while our lesson is running.
    monkeypatch.setattr(copies, "executed", lambda *_: ours)
    mine = edit(path)
    copies.write_live(path, tiny_course)
    assert path.read_bytes() == mine and not is_trusted(path)


def test_lessons_run_in_our_own_python(tmp_path, monkeypatch):
    other = tmp_path / "kernels/python3"
    other.mkdir(parents=True)
    command = [shutil.which("false"), "{connection_file}"]
    (other / "kernel.json").write_text(json.dumps({"argv": command, "display_name": "Other"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    notebook = v4.new_notebook(cells=[v4.new_code_cell("import fold_lab\n1 / 0")])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "lesson.ipynb")
    with pytest.raises(ValueError, match=r"^lesson.ipynb stopped at ZeroDivisionError: [\w ]+$"):
        executed(tmp_path / "lesson.ipynb", "still")


def test_saving_keeps_the_state_of_what_is_shown_and_no_more():
    def shown(name):
        return {"outputs": [{"data": {widget_state.VIEW: {"model_id": name}}}]}

    running = {"b2": {"layout": "IPY_MODEL_c3"}, "c3": {}, "d4": {"shown": "no longer"}}
    notebook = {
        "cells": [shown("a1"), shown("b2"), shown("lost")],
        "metadata": {"widgets": {widget_state.STATE: {"state": running}}},
    }
    widget_state.keep_models(notebook, earlier={"a1": {}, "b2": {"old": True}, "e5": {}})
    assert widget_state.models(notebook) == {"a1": {}, "b2": running["b2"], "c3": {}}


@pytest.mark.parametrize("name", first_edition.CELLS)
def test_a_first_edition_lesson_still_runs(name):
    names = {"__name__": "__main__"}
    for kind, source in first_edition.CELLS[name]:
        if kind == "code":
            shown = run_cell(source, names)
            assert shown is None or displayed(shown)
