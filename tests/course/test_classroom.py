"""The folder that `fold-lab class` writes: its papers, and what keeps the key safe."""

import html
import re
from fractions import Fraction
from itertools import combinations
from statistics import mean

import pytest

from fold_lab.cli import main
from fold_lab.course.homework import MOST_VERSIONS, homework


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "class"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fold_lab.course.classroom.class_slides", list)  # they have their own tests
        main(["class", str(folder)])
    return folder


def contents(folder):
    return {path.stem: path.read_text(encoding="utf-8") for path in folder.rglob("*.html")}


def words(page):
    return " ".join(html.unescape(re.sub("<.*?>", " ", page.split("<body>")[1])).split())


def seed_of(folder):
    return int(re.search(r"--seed (\d+)", contents(folder)["key"])[1])


def test_nothing_that_students_receive_leads_to_the_key(folder):
    theirs, seed = contents(folder / "students"), seed_of(folder)
    assert sorted(theirs) == ["handout", "homework-A", "homework-B", "homework-C"]
    assert seed > 10**9
    for page in [*theirs.values(), contents(folder)["slides"]]:
        assert str(seed) not in page and "key.html" not in page
    for page in theirs.values():
        assert not re.search(r"seed|Answer:|mark for|<script|<!--|href=\"(?!data)", page)


def test_the_key_marks_each_version(folder):
    pages = {name: words(page) for name, page in contents(folder).items()}
    assert "Marking scheme: 12 marks" in pages["key"]
    for version in homework(seed_of(folder), 3):
        sheet = pages[f"homework-{version.letter}"]
        (code,) = re.findall(r"code (\w+)", sheet)
        letters = re.findall(
            r"\d\. (\w)", re.search(rf"code {code}((?: \d\. \w)+)", pages["key"])[1]
        )
        questions = sheet.split("Question ")[1:]
        assert (len(letters), len(questions)) == (6, 8)
        for problem, question, letter in zip(version.problems, questions, letters, strict=False):
            assert problem.mark(letter).correct
            assert f"({letter}) {problem.lettered[letter]}" in question
        for part in (part for one in version.written for part in one["parts"]):
            assert part["ask"] in sheet and part["mark"] in pages["key"]
            assert part["mark"] not in sheet
        training = re.search(r"Training: (.*?) Validation", questions[0])[1]
        fill = mean(map(Fraction, re.findall(r"\d+", training)))
        assert version.problems[0].answer == fill


@pytest.mark.parametrize("seed", [29, 222964])
def test_versions_ask_alike_and_share_nothing(seed):
    def asked(version):
        statements = {name for one in version.problems for name in one.draft.points}
        calculations = {one.question for one in version.problems[:4]}
        return statements | calculations | {one["story"] for one in version.written}

    versions = homework(seed, MOST_VERSIONS)
    for a, b in combinations(versions, 2):
        assert [one.kind for one in a.problems] == [one.kind for one in b.problems]
        assert len(asked(a)) == 12 and asked(a).isdisjoint(asked(b))
    assert homework(seed, 1)[0].name == versions[0].name  # so one more can be added later


def test_the_homework_names_no_method_that_the_class_leaves_out():
    for seed in range(3):
        for version in homework(seed, MOST_VERSIONS):
            assert not re.search("lasso|PLS|PCR|bootstrap", repr(version.problems))


def test_a_second_run_loses_nothing_even_if_the_key_was_put_away(folder, tmp_path, capsys):
    before, key = contents(folder), folder / "key.html"
    with pytest.raises(SystemExit):
        main(["class", str(folder)])
    assert "name another folder" in capsys.readouterr().err
    put_away = key.rename(tmp_path / "key.html")
    with pytest.raises(SystemExit):
        main(["class", str(folder)])
    assert not key.exists()
    put_away.rename(key)
    assert contents(folder) == before


@pytest.mark.parametrize("option", ["--versions=0", "--versions=5", "--seed=-1"])
def test_bad_options_write_nothing(tmp_path, capsys, option):
    with pytest.raises(SystemExit):
        main(["class", str(tmp_path / "new"), option])
    assert option.split("=")[1] in capsys.readouterr().err and not (tmp_path / "new").exists()


def test_the_handout_is_one_page_and_the_papers_are_accessible(folder, page, violations):
    for name in ("key", "students/homework-A", "students/handout"):
        page.goto((folder / f"{name}.html").as_uri())
        assert violations(page) == []
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
