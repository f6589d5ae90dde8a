"""A returning learner gets the current course, and loses nothing."""

import json
import re
import shutil

import first_edition
import nbformat
import pytest
import second_edition
from cells import displayed, run_cell
from first_edition import edit, run_and_save
from nbformat import v4

from fold_lab.cli import main
from fold_lab.course import copies, folder
from fold_lab.course.folder import working_copy
from fold_lab.course.lessons import lessons, run_all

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
    source = "from fold_lab import explore\nexplore.imputation()"
    cells = [v4.new_markdown_cell("# Tiny"), v4.new_code_cell(source)]
    nbformat.write(v4.new_notebook(cells=cells), lesson)
    monkeypatch.setattr(folder, "lessons", lambda: [lesson])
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
    damaged = json.loads((old / "05_the_whole_loop.ipynb").read_text(encoding="utf-8"))
    del damaged["cells"][1]["source"]
    (old / "05_the_whole_loop.ipynb").write_text(json.dumps(damaged))
    (old / "02_scaling.ipynb").rename(old / "my scaling.ipynb")
    edit(old / "03_ridge.ipynb")
    edit(old / "08_bug_hunt.ipynb")
    theirs = {name: text for name, text in listing(old).items() if re.match("0[3458]|my", name)}

    course = working_copy(old)
    assert theirs.items() <= listing(old).items()
    assert [re.findall(r"\w+(?=\.ipynb)", line) for line in course.news] == [
        [name, f"{name}_new"] for name in ("03_ridge", "04_pca", "05_the_whole_loop")
    ]
    assert len(course.waiting) == len(NAMES)
    assert not any(path.name in theirs for path in course.waiting)
    assert not links_in(old / "08_bug_hunt.ipynb") - set(listing(old))
    once = listing(old)
    assert (working_copy(old), listing(old)) == (course, once)


def links_in(path):
    return set(re.findall(r"\]\((\w+\.ipynb)", "\n".join(sources(path))))


def test_the_second_edition_is_updated_and_links_lead_past_a_changed_lesson(tmp_path):
    second_edition.write_folder(tmp_path)
    mine = (tmp_path / "01_imputation.ipynb").read_bytes()
    first, imputation, *rest = working_copy(tmp_path).places
    assert (tmp_path / "01_imputation.ipynb").read_bytes() == mine
    assert set(listing(tmp_path)) == {*NAMES, "01_imputation_new.ipynb"}
    assert sources(rest[4]) == sources(lessons()[6])  # run and saved, but not changed
    assert links_in(first) == {path.name for path in (imputation, *rest)}
    assert "01_imputation.ipynb" in links_in(imputation)
    assert sources(imputation)[1:] == sources(lessons()[1])[1:]


JUPYTERS_OWN = {"tags": [], "slideshow": {"slide_type": ""}, "editable": True, "scrolled": True}


@pytest.mark.parametrize("edition", ["second", "current"])
@pytest.mark.parametrize(
    "change",
    [JUPYTERS_OWN, {"tags": ["mine"]}, {"slideshow": {"slide_type": "slide"}}, "read-only"],
    ids=["none", "tag", "slide", "read-only"],
)
def test_a_tag_a_slide_type_and_read_only_are_changes(tmp_path, edition, change):
    path, lesson = tmp_path / NAMES[0], lessons()[0]
    second_edition.write_folder(tmp_path)
    if edition == "current":
        copies.write(path, copies.fresh(lesson, {}, []))
    if change == "read-only":
        path.chmod(0o444)
    else:
        notebook = nbformat.read(path, as_version=4)
        notebook.cells[0].metadata |= change
        nbformat.write(notebook, path)
    assert copies.is_unchanged(path, lesson) == (change is JUPYTERS_OWN)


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
    assert sources(newest)[1:] == sources(tiny_course)[1:]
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
    (second,) = working_copy(tmp_path).waiting.values()  # as another `fold-lab` would find it
    main(["prepare", "--dir", "."])
    path = tmp_path / tiny_course.name
    assert is_trusted(path) and not working_copy(tmp_path).waiting
    ours, text = nbformat.read(path, as_version=4), path.read_text(encoding="utf-8")
    (output,) = ours.cells[1].outputs
    assert "<script>" in output.data["text/html"] and "widgets" not in ours.metadata

    # The other one must not write over a file that may be open by now.
    copies.write_live(path, second)
    assert path.read_text(encoding="utf-8") == text

    # The cells and the stamp are ours, but someone has been at the saved picture.
    path.write_text(text.replace("<script>", "<script>alert();"), encoding="utf-8")
    assert list(working_copy(tmp_path).waiting) == [path] and not is_trusted(path)
    copies.write_live(path, ours)
    assert path.read_text(encoding="utf-8") == text

    # They edit it while our lesson is running.
    mine = edit(path)
    copies.write_live(path, ours)
    assert path.read_bytes() == mine and not is_trusted(path)


def test_lessons_that_share_a_kernel_share_no_names(tmp_path):
    cell = "print('x' in globals())\nx = 1"
    notebooks = {tmp_path / n: v4.new_notebook(cells=[v4.new_code_cell(cell)]) for n in "abc"}
    run_all(notebooks, "still")
    assert {notebook.cells[0].outputs[0].text for notebook in notebooks.values()} == {"False\n"}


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
        run_all({tmp_path / "lesson.ipynb": nbformat.read(tmp_path / "lesson.ipynb", 4)}, "still")


@pytest.mark.parametrize("name", first_edition.CELLS)
def test_a_first_edition_lesson_runs_but_for_the_calls_in_the_changelog(name):
    names = {"__name__": "__main__"}
    for kind, source in first_edition.CELLS[name]:
        if kind == "code" and not re.search(r"check\(\d|rare_category_bias", source):
            shown = run_cell(source, names)
            assert shown is None or displayed(shown)
