import html
import re
from pathlib import Path

import pytest

from fold_lab import practice
from fold_lab.cli import main
from fold_lab.practice.worksheet import write_worksheets


def write(folder, *options):
    main(["worksheet", str(folder), *options])
    return {path.stem: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def named_problems(key):
    return [practice.problem(k, int(seed)) for k, seed in re.findall(r"· (\w+), seed (\d+)", key)]


def test_each_key_answers_its_own_sheet(tmp_path):
    pages = write(tmp_path, "--count=7", "--topics=ridge,concepts", "--seed=4", "--versions=2")
    assert sorted(pages) == ["key-A", "key-B", "sheet-A", "sheet-B"]
    versions = {version: named_problems(pages[f"key-{version}"]) for version in "AB"}
    for version, problems in versions.items():
        sheet, key = html.unescape(pages[f"sheet-{version}"]), pages[f"key-{version}"]
        questions, letters = sheet.split("<section")[1:], re.findall(r"\d\. <b>(\w)</b>", key)
        assert len(problems) == 7 and "Answer" not in sheet
        foot = rf'@bottom-left {{ content: "[\w ]+: version {version}, code (\w+)"'
        assert re.search(foot, sheet)[1] == re.search(foot, key)[1]
        for problem, question, letter in zip(problems, questions, letters, strict=True):
            assert practice.KINDS[problem.kind].topic in ("ridge", "concepts")
            assert problem.mark(re.search(rf"\({letter}\)</b> <span>(.*?)<", question)[1]).correct
    for a, b in zip(*versions.values(), strict=True):
        assert a.kind == b.kind and repr(a) != repr(b)


@pytest.mark.parametrize("seed", [29, 222964])
def test_two_versions_share_no_statement_and_no_question(tmp_path, seed):
    pages = write(tmp_path, "--versions=2", f"--seed={seed}")
    a, b = (
        {point for one in named_problems(key) for point in one.draft.points or [one.question]}
        for key in (pages["key-A"], pages["key-B"])
    )
    assert len(a) > 10 and a.isdisjoint(b)


def test_only_the_teacher_has_the_seed_that_makes_the_sheets_again(tmp_path, capsys):
    first = write(tmp_path / "first", "--count=2")
    seed = re.search(r"--seed (\d+)", capsys.readouterr().out)[1]
    assert int(seed) > 10**9 and seed in first["key-A"]
    assert seed not in first["sheet-A"] and "seed" not in first["sheet-A"]
    assert write(tmp_path / "again", "--count=2", "--seed", seed) == first


def test_nothing_is_overwritten(tmp_path, capsys):
    (tmp_path / "key-B.html").write_text("mine")
    with pytest.raises(SystemExit):
        write(tmp_path, "--versions=2")
    assert "key-B.html exists already" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_interrupted_set_leaves_nothing_to_block_the_next(tmp_path, monkeypatch):
    rename = Path.replace

    def interrupted(draft, path):
        if path.name == "sheet-B.html":
            raise KeyboardInterrupt
        return rename(draft, path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        write_worksheets(tmp_path, 2, "concepts", seed=1, versions=2)
    assert not list(tmp_path.iterdir())
    assert len(write_worksheets(tmp_path, 2, "concepts", seed=1, versions=2)) == 4
    with pytest.raises(ValueError, match="exists already"):  # nor is our own sheet replaced
        write_worksheets(tmp_path, 2, "concepts", seed=2, versions=1)


@pytest.mark.parametrize("option", ["--count=0", "--versions=27", "--topics=trees", "--seed=-1"])
def test_bad_options_write_nothing(tmp_path, capsys, option):
    with pytest.raises(SystemExit):
        write(tmp_path / "new", option)
    assert option.split("=")[1] in capsys.readouterr().err and not (tmp_path / "new").exists()


def test_every_kind_fits_the_paper_and_is_accessible(tmp_path, page, violations):
    write(tmp_path, f"--count={len(practice.KINDS)}", "--topics=all", "--seed=1")
    page.set_viewport_size({"width": 672, "height": 1000})  # A4, less the margins
    page.emulate_media(media="print")
    for path in tmp_path.iterdir():
        page.goto(path.as_uri())
        page.evaluate("document.fonts.ready")
        assert page.evaluate("document.documentElement.scrollWidth") <= 672
        assert violations(page) == []
