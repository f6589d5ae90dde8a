"""Code that sets a variable which a function then reads, model-labelled as leaky or typed.

Each case is some cells, parted by blank lines; and what the function does with `d`, a side's rows.
"""

FIRST_CELL = """
import numpy as np, pandas as pd, fold_lab as fl
import functools, json, types
from dataclasses import dataclass, field
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, RobustScaler, StandardScaler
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

LEARNED = {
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
BEST = "list(X.std().nlargest(2).index)"
WAYS_TO_CHOOSE = {
    "sorting": "v = list(X.columns)\nv.sort(key=lambda c: X[c].var())\nv = v[:2]",
    "popping": "v = list(X.columns)\nv.pop(X.std().argmin())",
    "deleting": "v = list(X.columns)\ndel v[X.std().argmin()]",
    "in place": "s = X_train.sum()\ns.drop(X.std().idxmin(), inplace=True)\nv = s.index",
    "skipping": "v = []\nfor c in X:\n    if X[c].std() < 5: continue\n    v.append(c)",
    "down a column": "n = 0\nfor age in X.age:\n    n += age > 9\nv = X.columns[: 1 + n % 3]",
    "a first branch": f"if len(X) > 9:\n    v = {BEST}\nelse:\n    v = ['age']",
    "a branch not taken": f"v = {BEST}\nif len(X) < 9:\n    v = ['age']",
    "with a fallback": f"try:\n    v = {BEST}\nexcept ValueError:\n    v = ['age']",
    "before a cell that failed": f"v = {BEST}\n\n1 / 0\nv = ['age']",
    "in a test": f"if best := {BEST}:\n    pass\nv = best[0]",
    "a global": "def pick(t):\n    global v\n    v = t.std().idxmax()\npick(X)",
    "a filled list": "v = []\ndef pick(t):\n    v.append(t.std().idxmax())\npick(X)",
    "an argument": "v = []\ndef pick(t, to):\n    to.append(t.std().idxmax())\npick(X, v)",
    "a method": (
        "class P:\n    def learn(self, t): self.c = t.std().idxmax()\n"
        "p = P()\np.learn(X)\nf = lambda d: d[p.c]"
    ),
    "a setting": (
        "s = SelectKBest(f_regression)\ns.set_params(k=(X.std() > 5).sum())\n"
        "f = lambda d: s.fit(X_train, y_train).transform(d)"
    ),
    "a dict of tables": "data = dict(X=X, X_train=X_train)\nv = data['X'].std().idxmax()",
    "a pair of tables": "data = X, y\nv = data[0].std().idxmax()",
    "a table since deleted": "t = X.copy()\nv = t.std().idxmax()\ndel t",
    "a name since reused": "t = np.log1p(X)\nv = t.std().idxmax()\nt = 5",
    "a default": f"def f(d, columns={BEST}):\n    return d[columns]",
    "a closure": "def make(t):\n    c = t.std().idxmax()\n    return lambda d: d[c]\nf = make(X)",
    "a partial": f"f = functools.partial(pd.DataFrame.filter, items={BEST})",
}
OUT_OF_SIGHT = {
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

# These pass for typed constants at a glance: the same name or the same value is typed somewhere.
IN_DISGUISE = {
    "an encoding by assign": (
        "v = df.assign(r=lambda d: d.groupby('zone').cost.transform('mean').round()).r",
        "d.assign(r=v)",
    ),
    "a cap by way of JSON": (
        "print(round(X.age.max()), file=open('cap.json', 'w'), flush=True)\n\n"
        "v = json.load(open('cap.json'))",
        "d.clip(upper=v)",
    ),
    "reassigned to the same value": ("v = 4\n\nv = int(X.zone.max())", "d.clip(upper=v)"),
    "typed under another name": ("top = 4\nv = int(X.zone.max())", "d.clip(upper=v)"),
    "set from itself": ("v = ['age', 'size']\n\nv = v[: int(X.zone.min()) + 1]", "d[v]"),
    "pruned": ("v = ['age', 'size']\n\nv.remove(X[v].std().idxmin())", "d[v]"),
    "pruned of nothing": (
        "v = ['age', 'size']\nfor c in list(v):\n    if X[c].isna().any():\n        v.remove(c)",
        "d[v]",
    ),
    "nothing to drop": ("v = [c for c in X if X[c].isna().any()]", "d.drop(columns=v)"),
    "extended by nothing": (
        "v = []\nv.extend(c for c in X if X[c].isna().any())",
        "d.drop(columns=v)",
    ),
    "an entry set to the same value": (
        "v = {'cap': 4}\n\nv['cap'] = int(X.zone.max())",
        "d.clip(0, v['cap'])",
    ),
    "a share of gaps": ("", "d.loc[:, X.isna().mean() < 0.9]"),
    "a file read inside": (
        "import pathlib\npathlib.Path('c').write_text('9')",
        "d / int(pathlib.Path('c').open().read())",
    ),
    "a flag": ("v = False\nif X.age.skew() > 0:\n    v = True", "np.log(d.age) if v else d.age"),
    "one of two words": ("v = 'age' if X.age.std() > 1 else 'size'", "d[v]"),
    "one of two functions": ("f = np.log1p if X.age.skew() > 1 else np.sqrt", "f(d)"),
    "one of two returns": (
        "def pick():\n    if X.age.std() < 1:\n        return 'size'\n    return 'age'\nv = pick()",
        "d[v]",
    ),
    "an added step": (
        "steps = [SimpleImputer()]\nif X.age.skew() > 0:\n    steps.append(RobustScaler())",
        "make_pipeline(*steps).fit(a).transform(d)",
    ),
    "a fill value": (
        "s = SimpleImputer(strategy='constant', fill_value=round(X.age.mean()))",
        "s.fit(a).transform(d)",
    ),
    "a number of components": (
        "k = int(PCA(0.9).fit(X).n_components_)\ns = make_pipeline(StandardScaler(), PCA(k))",
        "s.fit(a).transform(d)",
    ),
    "keys": (
        "v = {}\nfor c in X.std().nlargest(2).index:\n    v[c] = StandardScaler()",
        "d[list(v)]",
    ),
    "a field": (
        "@dataclass\nclass C:\n    cap: float = 4\nv = C(int(X.zone.max()) - 1)",
        "d.clip(upper=v.cap)",
    ),
    "a field's default": (
        "@dataclass(slots=True)\nclass C:\n    cap: float = round(X.age.max())",
        "d.clip(upper=C().cap)",
    ),
    "a class's attribute": ("class C:\n    cap = round(X.age.max())", "d.clip(upper=C.cap)"),
    "an attribute by its name": (
        "class C:\n    cap = round(X.age.max())\nv = 'cap'",
        "d.clip(upper=getattr(C, v))",
    ),
    "an attribute set later": (
        "v = types.SimpleNamespace(top=4)\n\nv.cap = int(X.zone.max())",
        "d.clip(upper=v.cap)",
    ),
    "in a query": ("v = round(X.age.max())", "d.query('age < @v')"),
    "the columns of a table": ("v = X[X.std().nlargest(2).index]", "d[v.columns]"),
    "the order of its columns": ("v = X[X.std().sort_values().index]", "d[v.columns[:2]]"),
    "the columns of training rows": ("v = X_train[X.std().nlargest(2).index]", "d[v.columns]"),
    "the rows of a table": ("v = X[X.age < X.age.quantile(0.9)]", "d[d.index.isin(v.index)]"),
    "training rows, scaled on all": ("v = X_train / X.std()", "d - v.mean()"),
    "a scaled copy": ("v = (X / X.std()).assign(zone=X.zone + 1)", "d - v.mean()"),
    "a method of a dict": ("f = X.zone.value_counts().to_dict().get", "d.zone.map(f)"),
    "a groupby": ("v = y.groupby(X.zone)", "d.zone.map(v.mean())"),
    "a polynomial": ("f = np.poly1d(np.polyfit(X.age, y, 1))", "f(d.age)"),
}
LEAKY = {
    **LEARNED,
    **{name: (code, "d[v]" if "v =" in code else "f(d)") for name, code in WAYS_TO_CHOOSE.items()},
    **OUT_OF_SIGHT,
    **IN_DISGUISE,
}

TYPED = {
    "columns": ("v = ['age', 'size']", "d[v]"),
    "two lists joined": ("p, q = ['age'], 'size value'.split()\n\nv = p + q", "d[v]"),
    "part of a list": ("c = ['age', 'size']\nv = c.copy()[:1]", "d[v]"),
    "a gap": ("v = float('nan')", "d.where(d > 0, v)"),
    "a transformer of one's own": (
        "from sklearn.base import BaseEstimator, TransformerMixin\n"
        "class T(TransformerMixin, BaseEstimator):\n    def __init__(self, q=1): self.q = q\n"
        "    def fit(self, X): return self\n    def transform(self, X): return X * self.q\n"
        "s = T(2)",
        "s.fit(a).transform(d)",
    ),
    "a cap": ("v: float = -2 * 50 / 3", "d.clip(lower=v)"),
    "a logarithm": ("v = np.log(2)", "d * v"),
    "bins": ("v = np.array([0, 18, 40, np.inf])", "np.digitize(d.age, v)"),
    "a lookup": ("v = pd.DataFrame({'zone': [0, 1], 'rate': [0.9, 1.1]})", "d.merge(v, 'left')"),
    "settings": ("v = {'cap': 90, 'columns': ['age']}", "d[v['columns']].clip(upper=v['cap'])"),
    "repaired in a later cell": ("v = round(X.age.max())\n\nv = 90", "d.clip(upper=v)"),
    "a default": (
        "cap = 90\ndef f(d, t=X_train, low=1, *, up=cap): return d.clip(low, up)",
        "f(d)",
    ),
    "a closure": ("def make(c, k=2):\n    return lambda d: d[c] * k\nf = make(['age'])", "f(d)"),
    "a partial": ("f = functools.partial(pd.DataFrame.filter, items=['age'])", "f(d)"),
    "a helper's result": ("def columns():\n    return ['age']\nv = columns()", "d[v]"),
    "a class's attribute": ("class C:\n    cap = 90", "d.clip(upper=C.cap)"),
    "an object": (
        "class C:\n    def __init__(self, c):\n        self.c, self.k = list(c), 2\nv = C(['age'])",
        "d[v.c] * v.k",
    ),
    "a dataclass": (
        "@dataclass\nclass C:\n    cap: float = 9\n"
        "    c: list = field(default_factory=lambda: ['age'])\n"
        "    more: list = field(default_factory=list)\nv = C(cap=181 // 2)",
        "d[v.c + v.more].clip(C().cap, v.cap)",
    ),
    "a namespace": ("v = types.SimpleNamespace(cap=90)", "d.clip(upper=v.cap)"),
    "a scaler": ("s = RobustScaler()", "s.fit(a).transform(d)"),
    "a scaler's range": ("s = RobustScaler(quantile_range=(10, 90))", "s.fit(a).transform(d)"),
    "a scaler that was used before": ("s = RobustScaler()\n\ns.fit(X)", "s.fit(a).transform(d)"),
    "a pipeline": (
        "c = ['age', 'size']\nnumbers = make_pipeline(SimpleImputer(strategy='median'), PCA(1))\n"
        "s = ColumnTransformer([('n', numbers, c), ('z', 'passthrough', ['zone'])])",
        "s.fit(a).transform(d)",
    ),
    "a pipeline from a helper": (
        "def build(k):\n    return make_pipeline(FunctionTransformer(np.log1p), PCA(k))\n"
        "s = build(2).fit(X_train)",
        "s.transform(d)",
    ),
    "our own step": ("s = fl.Impute('median')", "s.fit(a, exact=False).apply(d)"),
    "the names of X's columns": ("", "pd.DataFrame(d.to_numpy(), columns=X.columns)"),
}
