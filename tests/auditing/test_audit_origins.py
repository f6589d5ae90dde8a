"""Outside values that bear no trace of their rows. The verdicts are model-labelled."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from test_audit_outside import FOLD, X, X_train, audit_reading, y

import fold_lab as fl

pytestmark = pytest.mark.filterwarnings("ignore")

FIRST_CELL = """
import numpy as np, pandas as pd, fold_lab as fl
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.model_selection import train_test_split
rng = np.random.default_rng(0)
df = pd.DataFrame(rng.lognormal(3, 1, (40, 3)), columns=["age", "value", "size"])
df["zone"], df["cost"] = rng.integers(0, 5, 40), df.age @ df.value + rng.normal(size=40)
df = df.drop_duplicates()
X, y = df.drop(columns="cost"), df.cost
X_train, X_valid, y_train, y_valid = train_test_split(X, y, random_state=0)

def smoothed(keys, response, m=10):
    sums = response.groupby(keys).agg(["sum", "size"])
    return (sums["sum"] + m * response.mean()) / (sums["size"] + m)
"""
LAST_CELL = """
def prepare(a, b, ya, yb):
    return [{} for d in (a, b)]

report = fl.audit(prepare, X_train, X_valid, y_train, y_valid)
"""


@pytest.fixture(scope="module")
def in_a_notebook(tmp_path_factory):
    main = sys.modules["__main__"]
    folder = str(tmp_path_factory.mktemp("ipython"))
    shell = InteractiveShell(ipython_dir=folder)
    sys.modules["__main__"] = main

    def audit(cells, use, last=LAST_CELL):
        shell.reset()
        for cell in FIRST_CELL, *cells.split("\n\n"), last.format(use):
            result = shell.run_cell(cell, store_history=True)
            assert result.success != cell.startswith("1 / 0"), result
        return shell.user_ns["report"]

    return audit


FROM_ALL_ROWS = {
    "the best columns": ("v = list(X.corrwith(y).nlargest(2).index)", "d[v]"),
    "a selector's columns": (
        "s = SelectKBest(f_regression, k=2)\n\nZ = s.fit_transform(X, y)\n\n"
        "v = X.columns[s.get_support()]",
        "d[v]",
    ),
    "columns, in a loop": (
        "v = []\nfor c in X:\n    if X[c].std() > 2:\n        v.append(c)",
        "d[v]",
    ),
    "columns in a transformer": (
        "from sklearn.compose import make_column_transformer\n"
        "best = list(X.std().nlargest(2).index)\n"
        "v = make_column_transformer(('passthrough', best))",
        "v.fit(a).transform(d)",
    ),
    "the best column": ("scores = X.T @ y\n\nv = scores.idxmax()", "d[v]"),
    "a rounded cap": ("v = round(df.value.quantile(0.9))", "d.value.clip(upper=v)"),
    "a cap in a dict": ("v = {}\nv['cap'] = round(X.age.quantile(0.9), 1)", "d.clip(0, v['cap'])"),
    "common categories": ("v = set(X.zone.value_counts().index[:2])", "d.zone.isin(v)"),
    "a rounded encoding": ("v = smoothed(X.zone, y).round(1).to_dict()", "d.zone.map(v)"),
    "through a function": ("def best():\n    return X.std().idxmax()\n\nv = best()", "d[v]"),
    "a logged percentile": ("logs = np.log(X.age)\n\nv = logs.quantile(0.9)", "np.log(d.age) / v"),
    "the first rows": ("v = X.sort_index()[:30].std().idxmax()", "d[v]"),
    "the rows of one zone": ("v = round(X[X.zone > 0].age.median())", "d.fillna(v)"),
    "an earlier split": (
        "v = X_train.std().idxmax()\n\n"
        "X_train, X_valid, y_train, y_valid = train_test_split(X, y, random_state=1)",
        "d[v]",
    ),
    "a table with a column for each case": ("t = X.T\n\nv = t.var(axis=1).idxmax()", "d[v]"),
    "a timed line": ("%time v = X.std().nlargest(2).index", "d[v]"),
    "a timed cell": ("%%time\nscores = X.std()\nv = scores.idxmax()", "d[v]"),
    "a silenced cell": ("%%capture\nv = round(X.age.quantile(0.9))", "d.clip(upper=v)"),
    "ranks": ("v = X.value.rank()", "d.assign(rank=v)"),
    "an added column": (
        "df['rate'] = df.zone.map(smoothed(X.zone, y))",
        "d.assign(rate=df.rate)",
    ),
}


@pytest.mark.parametrize("name", FROM_ALL_ROWS)
def test_the_code_that_learned_from_all_the_rows_is_quoted(name, in_a_notebook):
    report = in_a_notebook(*FROM_ALL_ROWS[name])
    assert report.verdict == "inconclusive"
    assert "held-out rows in it, by the code" in report.reason


SOUND = {
    "names": ("v = [c for c in df.columns if c != 'cost' and df[c].dtype == float]", "d[v]"),
    "numeric columns": ("v = X.select_dtypes('number').columns.tolist()", "d[v]"),
    "the best on the training rows": ("v = X_train.corrwith(y_train).idxmax()", "d[v]"),
    "repaired in a later cell": (
        "v = round(X.age.quantile(0.9))\n\nv = round(X_train.age.quantile(0.9))",
        "d.age.clip(upper=v)",
    ),
    "training rows by label": ("v = X.loc[X_train.index].zone.value_counts()", "d.zone.map(v)"),
    "a training encoding": (
        "train = df.loc[X_train.index]\n\nv = smoothed(train.zone, train.cost)",
        "d.zone.map(v)",
    ),
    "rounded, by label": ("v = round(df.loc[X_train.index].age.quantile(0.9))", "d.clip(upper=v)"),
    "by position": ("rows = X_train.index.to_numpy()\nv = X.iloc[rows].std().idxmax()", "d[v]"),
    "by a mask": (
        "df['side'] = np.where(df.index.isin(X_train.index), 'train', 'test')\n"
        "v = int(df.loc[df.side == 'train', 'age'].quantile(0.9))",
        "d.clip(upper=v)",
    ),
    "after shares of each row": (
        "shares = X.div(X.sum(axis=1), axis=0)\nv = shares.loc[X_train.index].std().idxmax()",
        "d[v]",
    ),
    "a repaired entry": (
        "v = {'cap': round(X.age.max()), 'columns': ['age']}\n\n"
        "v['cap'] = round(X_train.age.max())",
        "d[v['columns']].clip(upper=v['cap'])",
    ),
    "its training columns": ("t = X.T\n\nv = t[X_train.index].var(axis=1).idxmax()", "d[v]"),
    "a timed cell": ("%%time\nv = X_train.std().nlargest(2).index", "d[v]"),
    "after a look at all the rows": (
        "np.sort(X.age)\nSelectKBest(f_regression, k=1).fit(X, y)\n\n"
        "v = np.flatnonzero(SelectKBest(f_regression, k=2).fit(X_train, y_train).get_support())",
        "d.iloc[:, v]",
    ),
    "after a star import": ("from numpy import *\n\nv = array(['age', 'size'])", "d[v]"),
    "a constant": ("v = np.log(2) / 3", "d * v"),
    "another table's means": (
        "v = pd.DataFrame(rng.random((9, 4)), columns=X.columns).mean()",
        "d - v",
    ),
    "a column made row by row": (
        "df['rate'] = df.cost.rank()\n\ndf['ratio'] = np.sqrt(df.age / df.value)",
        "d.assign(ratio=df.ratio)",
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_what_learned_from_no_held_out_row_is_fine(name, in_a_notebook):
    report = in_a_notebook(*SOUND[name])
    assert report.verdict == "none found", report


# {0} stands for the table from which the choice is made: X, or X_train.
BEST = "list({0}.std().nlargest(2).index)"
WAYS_TO_CHOOSE = {
    "sorting": "v = list(X.columns)\nv.sort(key=lambda c: {0}[c].var())\nv = v[:2]",
    "popping": "v = list(X.columns)\nv.pop({0}.std().argmin())",
    "deleting": "v = list(X.columns)\ndel v[{0}.std().argmin()]",
    "in place": "s = X_train.sum()\ns.drop({0}.std().idxmin(), inplace=True)\nv = s.index",
    "skipping": "v = []\nfor c in X:\n    if {0}[c].std() < 5: continue\n    v.append(c)",
    "down a column": "n = 0\nfor age in {0}.age:\n    n += age > 9\nv = X.columns[: 1 + n % 3]",
    "a first branch": f"if len(X) > 9:\n    v = {BEST}\nelse:\n    v = ['age']",
    "a branch not taken": f"v = {BEST}\nif len(X) < 9:\n    v = ['age']",
    "with a fallback": f"try:\n    v = {BEST}\nexcept ValueError:\n    v = ['age']",
    "before a cell that failed": f"v = {BEST}\n\n1 / 0\nv = ['age']",
    "in a test": f"if best := {BEST}:\n    pass\nv = best[0]",
    "a global": "def pick(t):\n    global v\n    v = t.std().idxmax()\npick({0})",
    "a filled list": "v = []\ndef pick(t):\n    v.append(t.std().idxmax())\npick({0})",
    "an argument": "v = []\ndef pick(t, to):\n    to.append(t.std().idxmax())\npick({0}, v)",
    "a method": (
        "class P:\n    def learn(self, t): self.c = t.std().idxmax()\n"
        "p = P()\np.learn({0})\nf = lambda d: d[p.c]"
    ),
    "a setting": (
        "s = SelectKBest(f_regression)\ns.set_params(k=({0}.std() > 5).sum())\n"
        "f = lambda d: s.fit(X_train, y_train).transform(d)"
    ),
    "a dict of tables": "data = dict(X=X, X_train=X_train)\nv = data['{0}'].std().idxmax()",
    "a pair of tables": "data = {0}, y\nv = data[0].std().idxmax()",
    "a table since deleted": "t = {0}.copy()\nv = t.std().idxmax()\ndel t",
    "a name since reused": "t = np.log1p({0})\nv = t.std().idxmax()\nt = 5",
    "a default": f"def f(d, columns={BEST}):\n    return d[columns]",
    "a closure": "def make(t):\n    c = t.std().idxmax()\n    return lambda d: d[c]\nf = make({0})",
    "a partial": f"import functools\nf = functools.partial(pd.DataFrame.filter, items={BEST})",
}


@pytest.mark.parametrize("name", WAYS_TO_CHOOSE)
def test_the_verdict_follows_the_table_that_a_choice_was_made_from(name, in_a_notebook):
    cells = WAYS_TO_CHOOSE[name]
    use = "d[v]" if "v =" in cells else "f(d)"
    assert "by the code" in in_a_notebook(cells.format("X"), use).reason
    assert in_a_notebook(cells.format("X_train"), use).verdict == "none found"


def test_a_cell_with_branches_can_be_repaired_and_run_again(in_a_notebook):
    cell = WAYS_TO_CHOOSE["a first branch"]
    report = in_a_notebook(f"{cell.format('X')}\n\n{cell.format('X_train')}", "d[v]")
    assert report.verdict == "none found"


@pytest.mark.parametrize("first, call", [("%%time", "report"), ("", "%time report")])
def test_a_timed_audit_reads_its_cell_up_to_the_call(first, call, in_a_notebook):
    last = f"{first}\nv = X.std().idxmax(){LAST_CELL.replace('report', call)}v = 'age'"
    assert "'v = X.std().idxmax()'" in in_a_notebook("", "d[v]", last).reason


UNSEEN = {
    "names in a file": (
        "pd.Series(['age', 'size']).to_csv('v.csv')\n\nv = pd.read_csv('v.csv')['0'].tolist()",
        "d[v]",
    ),
    "lines of text": (
        "print('age size', file=open('v.txt', 'w'), flush=True)\n\n"
        "with open('v.txt') as lines:\n    v = set(lines.read().split())",
        "d[sorted(v)]",
    ),
    "positions": ("np.save('v.npy', [0, 2])\n\nv = np.load('v.npy')", "d.iloc[:, v]"),
    "a mask": ("np.save('v.npy', X.std() > 2)\n\nv = np.load('v.npy')", "d.loc[:, v]"),
    "a script that was run": (
        "%%writefile choose.py\nv = ['age', 'size']\n\n%run choose.py",
        "d[v]",
    ),
}


@pytest.mark.parametrize("name", UNSEEN)
def test_columns_chosen_out_of_sight_are_doubted(name, in_a_notebook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "'v' picks some of the columns" in in_a_notebook(*UNSEEN[name]).reason


@pytest.mark.parametrize(
    "cell, use",
    [
        ("v = list(pd.read_csv('X.csv', nrows=0))", "d[v]"),
        ("raw = pd.read_csv('X.csv')[['age', 'size']]\nv = list(raw.columns)", "d[v]"),
        ("v = {c.upper(): c for c in pd.read_csv('X.csv').columns[:2]}", "d.rename(columns=v)"),
    ],
)
def test_the_names_in_a_file_need_not_be_a_choice(cell, use, in_a_notebook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert in_a_notebook(f"X.to_csv('X.csv', index=False)\n\n{cell}", use).verdict == "none found"


@pytest.mark.parametrize(
    "cell, use",
    [("from chosen import v", "v"), ("from chosen import *", "v"), ("import chosen", "chosen.v")],
)
@pytest.mark.parametrize(
    "code, verdict",
    [("list(X.std().nlargest(2).index)", "inconclusive"), ("['age', 'size']", "none found")],
)
def test_a_module_of_ones_own_is_read(cell, use, code, verdict, in_a_notebook, tmp_path):
    (tmp_path / "chosen.py").write_text(f"{FIRST_CELL}\nv = {code}")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        report = in_a_notebook(cell, f"d[{use}]")
    del sys.modules["chosen"]
    assert report.verdict == verdict


def test_a_script_is_read_up_to_the_audit(tmp_path):
    cells = (
        FIRST_CELL,
        "v = X.std().idxmax()",
        LAST_CELL.format("d[v]"),
        "v = 'age'",
        "print(report)",
    )
    (script := tmp_path / "study.py").write_text("\n".join(cells))
    printed = subprocess.check_output([sys.executable, script], text=True)
    assert "'v' was made from 'X'" in printed and "'v = X.std().idxmax()'" in printed


def test_a_local_variable_is_traced_and_can_be_vouched_for():
    best = X.corrwith(y).idxmax()

    def prepare(a, b):
        return a[best], b[best]

    assert "pass trust=['best']" in fl.audit(prepare, *FOLD[:2]).reason
    assert fl.audit(prepare, *FOLD[:2], trust=["best"]).trusted == ("best",)
    fl.assert_no_leak(prepare, *FOLD[:2], trust="best")
    with pytest.raises(ValueError, match="in quotes"):
        fl.audit(prepare, *FOLD[:2], trust=[X])


def test_what_an_object_learned_when_it_was_made():
    class Preparer:
        def __init__(self, table):
            self.best = table.std().idxmax()

        def prepare(self, a, b):
            return a[self.best], b[self.best]

    leaky, sound = Preparer(X), Preparer(X_train)
    assert "'leaky = Preparer(X)'" in fl.audit(leaky.prepare, *FOLD[:2]).reason
    fl.assert_no_leak(sound.prepare, *FOLD[:2])


def test_trust_does_not_hide_evidence():
    report = fl.audit(lambda a, b: (a - X.mean(), b - X.mean()), *FOLD[:2], trust=["X"])
    assert report.verdict == "leak"


@pytest.mark.parametrize("seed", range(3))
def test_means_of_counts_coincide_by_chance(seed):
    rng = np.random.default_rng(seed)
    counts = pd.DataFrame(rng.negative_binomial(3, 0.03, (80, 30))).add_prefix("gene")
    fold, batch = (counts[:60], counts[60:]), rng.integers(0, 3, 60)
    report = audit_reading(fold[0].groupby(batch).mean(), lambda d, t: d - t.iloc[0], fold)
    assert report.verdict != "leak"


def credibility(m):
    sums = y.groupby(X.zone).agg(["sum", "size"])
    return (sums["sum"] + m * y.mean()) / (sums["size"] + m)


# No variable holds these, so there is no code to read and their numbers must tell.
UNTRACED = {
    "a smoothed encoding": (credibility(10), lambda d, t: d.zone.map(t), "inconclusive"),
    "its logarithm": (np.log(credibility(1)).to_dict(), lambda d, t: d.zone.map(t), "inconclusive"),
    "a root's percentile": (np.sqrt(X.age).quantile(0.9), lambda d, t: d / t, "inconclusive"),
    "directions": (np.linalg.svd(X)[2], lambda d, t: d.to_numpy() @ t, "inconclusive"),
    "a lookup": (
        pd.Series(np.random.default_rng(0).random(4)),
        lambda d, t: d.zone.map(t),
        "none found",
    ),
    "a training mean": (X_train.age.mean(), lambda d, t: d / t, "none found"),
}


@pytest.mark.parametrize("value, change, verdict", UNTRACED.values(), ids=UNTRACED)
def test_computed_numbers_of_unknown_origin(value, change, verdict):
    report = audit_reading(value, change)
    assert report.verdict == verdict
    assert "by the code" not in report.reason
