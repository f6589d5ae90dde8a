"""A constant passes if it is as it was typed, and whatever was computed is asked about."""

import functools
import importlib
import linecache
import runpy
import sys
import textwrap

import pytest
from audit_cases import split, table
from IPython.core.interactiveshell import InteractiveShell
from outside_cases import FIRST_CELL, LAST_CELL, LEAKY, TYPED

import fold_lab as fl

pytestmark = [pytest.mark.filterwarnings("ignore"), pytest.mark.usefixtures("outside_only")]

FOLD = split(table, 0, 40, 10)
NUMERIC = ["age", "visits"]


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    main = sys.modules["__main__"]
    shell = InteractiveShell(ipython_dir=str(tmp_path_factory.mktemp("ipython")))
    sys.modules["__main__"] = main
    shell.run_cell(FIRST_CELL, store_history=True)
    return shell


@pytest.fixture
def in_a_notebook(shell, tmp_path, monkeypatch):
    """All cases share one history, as the cells of a long day's work do."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "__main__", shell.user_module)

    def audit(cells, use, store_history=True):
        for cell in FIRST_CELL, *cells.split("\n\n"), LAST_CELL.format(use):
            result = shell.run_cell(cell, store_history=store_history)
            assert result.success != cell.startswith("1 / 0"), result
        return shell.user_ns["report"]

    return audit


@pytest.fixture
def in_a_file(tmp_path, monkeypatch):
    """A script; or, `in_a_function`, what a test is."""
    monkeypatch.chdir(tmp_path)

    def audit(cells, use, in_a_function=False):
        code = cells + LAST_CELL.format(use)
        if in_a_function:
            body = textwrap.indent(code + "return report", "    ")
            code = f"def test_it():\n{body}\nreport = test_it()"
        (script := tmp_path / "study.py").write_text(f"{FIRST_CELL}\n{code}")
        linecache.checkcache(str(script))
        return runpy.run_path(str(script), run_name="__main__")["report"]

    return audit


@pytest.mark.parametrize("name", LEAKY)
def test_nothing_that_was_learned_from_all_the_rows_is_cleared(name, in_a_notebook):
    report = in_a_notebook(*LEAKY[name])
    assert report.unexplained or report.evidence


@pytest.mark.parametrize("name", TYPED)
def test_what_was_typed_passes(name, in_a_notebook, in_a_file):
    assert in_a_notebook(*TYPED[name]).reason == ""
    assert in_a_file(*TYPED[name], in_a_function=len(name) % 2).verdict == "none found"


@pytest.mark.parametrize(
    "cells, use",
    [
        ("v = {'caps': {'zone': 4}}\n\nv['caps']['zone'] = int(X.zone.max())", "v['caps']['zone']"),
        ("v = 4\n\ndef learn():\n    global v\n    v = int(X.zone.max())\nlearn()", "v"),
        ("top = int(X.zone.max())\nv = top + 1\n\ntop = 4", "v"),
    ],
)
def test_a_computed_value_that_equals_the_typed_one(cells, use, in_a_notebook, in_a_file):
    for audit in in_a_notebook, in_a_file:
        assert audit(cells, f"d.zone / {use}").unexplained == ("v",)


def test_a_kernel_that_keeps_no_history(in_a_notebook):
    assert in_a_notebook("w = ['size']", "d[w]", store_history=False).verdict == "none found"


def test_a_script_is_read_up_to_the_audit(in_a_file):
    later = "d[v] for d in (a, b)]\nfirst = fl.audit(prepare, X_train, X_valid, y_train, y_valid)\n"
    cells = f"v = 'age'\ndef prepare(a, b, ya, yb):\n    return [{later}assert not first.reason\n"
    assert in_a_file(f"{cells}v = X.std().idxmax()", "d[v]").unexplained == ("v",)


@pytest.mark.parametrize(
    "cell, use",
    [
        ("from chosen import v", "v"),
        ("from chosen import *", "v"),
        ("import chosen", "chosen.v"),
        ("def late():\n    from chosen import v\n    return v", "late()"),
    ],
)
@pytest.mark.parametrize(
    "code, verdict",
    [("list(X.std().nlargest(2).index)", "inconclusive"), ("['age', 'size']", "none found")],
)
def test_a_module_of_ones_own(cell, use, code, verdict, in_a_notebook, tmp_path, monkeypatch):
    (tmp_path / "chosen.py").write_text(f"{FIRST_CELL}\nv = {code}")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.invalidate_caches()
    report = in_a_notebook(cell, f"d[{use}]")
    del sys.modules["chosen"]
    assert report.verdict == verdict


def pick(a, b, columns):
    return a[columns], b[columns]


@pytest.fixture
def typed_columns():
    return ["age"]


@pytest.mark.parametrize("cap, more", [(50, ["visits"]), (60, [])])
def test_what_pytest_hands_to_a_test(cap, more, typed_columns):
    def prepare(a, b):
        return [side[typed_columns + more].clip(upper=cap) for side in (a, b)]

    fl.assert_no_leak(prepare, *FOLD[:2])


def test_what_is_typed_in_the_call_itself():
    def verdict(prepare):
        return fl.audit(prepare, *FOLD[:2]).verdict

    assert verdict(functools.partial(pick, columns=NUMERIC)) == "none found"
    assert verdict(functools.partial(pick, columns=list(FOLD[0].columns[:1]))) == "inconclusive"


class Preparer:
    def __init__(self, column):
        self.column = column

    def learn(self, table):
        self.best = table.std().idxmax()
        return self

    def prepare(self, a, b):
        return a[self.column], b[self.column]


def test_what_an_object_has_learned():
    fl.assert_no_leak(Preparer("age").prepare, *FOLD[:2])
    taught = Preparer("age")
    assert taught.learn(FOLD[0][NUMERIC]).best == "age"
    assert fl.audit(taught.prepare, *FOLD[:2]).unexplained == ("self.best",)


def test_the_report_names_each_variable_once_and_its_advice_works():
    cap, parts = FOLD[0].age.max(), [FOLD[0].age] * 5

    def capped(rows):
        return rows.age.clip(upper=cap)

    def prepare(a, b):
        return capped(a) + len(parts), capped(b) + cap

    report = fl.audit(prepare, *FOLD[:2])
    assert sorted(report.unexplained) == ["cap", "parts"]
    for words in "Which rows helped to decide", "inside the function", "trust=[":
        assert words in repr(report)
    with pytest.raises(AssertionError, match="'parts'"):
        fl.assert_no_leak(prepare, *FOLD[:2], trust="cap")
    again = fl.audit(prepare, *FOLD[:2], trust=report.unexplained)
    assert (again.verdict, again.trusted) == ("none found", report.unexplained)
    assert "Taken on trust" in repr(again)
    with pytest.raises(ValueError, match="in quotes"):
        fl.audit(prepare, *FOLD[:2], trust=[cap])
