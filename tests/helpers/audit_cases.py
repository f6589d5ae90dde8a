"""Functions to audit, model-labelled as leaky or clean, and seeded data to audit them on.

Each takes (a, b, ya, yb): training and held-out predictors, then their labels.
"""

import numpy as np
import pandas as pd
import sklearn
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest, VarianceThreshold, f_classif, f_regression
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    OneHotEncoder,
    PowerTransformer,
    QuantileTransformer,
    StandardScaler,
    TargetEncoder,
)

NUMERIC = ["age", "income", "visits"]


def table(rng, n):
    X = pd.DataFrame(
        {
            "age": rng.normal(50, 10, n),
            "income": rng.lognormal(3, 1, n),
            "visits": rng.poisson(3, n),
            "city": rng.choice(["Ayr", "Bath", "Cork"], n, p=[0.6, 0.25, 0.15]),
            "plan": pd.Categorical(rng.choice(["a", "b"], n), categories=["a", "b", "c"]),
            "smoker": rng.random(n) < 0.3,
            "children": pd.array(rng.integers(0, 4, n), dtype="Int64"),
            "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.permutation(n), unit="D"),
        }
    )
    X.loc[1:3, "city"] = ["Ayr", "Bath", "Cork"]
    X.loc[::7, "income"] = np.nan
    X.loc[::9, "children"] = pd.NA
    X.index = rng.permutation(n) * 3
    return X, X.age / 10 + rng.normal(size=n)


def diary(rng, n):
    X, y = table(rng, n)
    return X.assign(seen=np.sort(X.seen)), y


def matrix(rng, n):
    X = rng.normal(size=(n, 6)) * [1, 2, 3, 4, 5, 6]
    return X, X[:, 0] * 5 + X[:, 1] * 2 + rng.normal(size=n)


def classes(rng, n):
    X, y = matrix(rng, n)
    return X, np.where(y > 0, "ill", "well")


def ties(rng, n):
    X = rng.integers(1, 5, size=(n, 5)) / 10
    X[rng.random(X.shape) < 0.1] = np.nan
    return X, rng.integers(0, 2, n)


def single(rng, n):
    X, y = matrix(rng, n)
    return (X + 30).astype(np.float32), y


def offset(rng, n):
    return 1e9 + rng.normal(size=(n, 3)), rng.normal(size=n)


def tiny(rng, n):
    return 1e-20 * rng.lognormal(size=(n, 3)), rng.normal(size=n)


def flat(rng, n):
    return rng.integers(0, 9, n).tolist(), rng.integers(0, 2, n).tolist()


def notes(rng, n):
    words = [f"word{k}" for k in range(400)]
    return pd.Series([" ".join(rng.choice(words, 12)) for _ in range(n)]), rng.integers(0, 2, n)


def split(data, seed, rows, held_out):
    X, y = data(np.random.default_rng(seed), rows)
    X, y = getattr(X, "iloc", X), getattr(y, "iloc", y)
    return X[:-held_out], X[-held_out:], y[:-held_out], y[-held_out:]


def stack(a, b):
    return pd.concat([a, b]) if hasattr(a, "iloc") else np.concatenate([a, b])


def on_training(learn):
    """`learn(X, y)` returns a transformation. This is the right way to use it."""

    def prepare(a, b, ya, yb):
        apply = learn(a, ya)
        return apply(a), apply(b)

    return prepare


def on_all(learn):
    def prepare(a, b, ya, yb):
        apply = learn(stack(a, b), stack(ya, yb))
        return apply(a), apply(b)

    return prepare


def on_each(learn):
    return lambda a, b, ya, yb: (learn(a, ya)(a), learn(b, yb)(b))


def stacked(change):
    """Stack the sides, change them together, and cut them apart by position."""

    def prepare(a, b, ya, yb):
        both = change(stack(a, b))
        both = getattr(both, "iloc", both)
        return both[: len(a)], both[len(a) :]

    return prepare


def marked(change):
    def prepare(a, b, ya, yb):
        both = change(pd.concat([a.assign(train=True), b.assign(train=False)]))
        return both[both.train], both[~both.train]

    return prepare


def each_side(change):
    return lambda a, b, ya, yb: (change(a), change(b))


def fitted(make, columns=None):
    def learn(X, y):
        model = make().fit(X if columns is None else X[columns], y)
        return lambda Z: model.transform(Z if columns is None else Z[columns])

    return learn


def by_label(change):
    def prepare(a, b, ya, yb):
        both = change(stack(a, b))
        return both.loc[a.index], both.loc[b.index]

    return prepare


def centre(X, y):
    return lambda Z: Z - np.mean(X, axis=0)


def fill_median(X, y):
    return lambda Z: Z.assign(income=Z.income.fillna(X.income.median()))


def fill_mode(X, y):
    return lambda Z: Z.children.fillna(X.children.mode().max() if X.children.count() else 0)


def frequencies(X, y):
    return lambda Z: Z.city.map(X.city.value_counts(normalize=True))


def lump_rare(X, y):
    counts = X.city.value_counts()
    return lambda Z: Z.city.where(Z.city.map(counts) >= 45, "other")


def mean_response(X, y):
    return lambda Z: Z.city.map(y.groupby(X.city.to_numpy()).mean())


def bins(X, y):
    return lambda Z: np.digitize(Z.age, X.age.quantile([0.25, 0.5, 0.75]))


def drop_gappy(X, y):
    return lambda Z: Z.loc[:, X.isna().mean() < 0.9]


def drop_correlated(X, y):
    return lambda Z: Z[:, ~np.triu(np.abs(np.corrcoef(X.T)) > 0.95, 1).any(axis=0)]


def most_varied(X, y):
    return lambda Z: Z[:, np.sort(np.argsort(X.var(axis=0))[-2:])]


def pseudocount(X, y):
    if (X.income <= 0).any():
        raise ValueError("income must be positive")
    return lambda Z: np.log(Z.income + X.income.min() / 2)


def days_left(X, y):
    return lambda Z: (X.seen.max() - Z.seen).dt.days


def sorted_output(X, y):
    return lambda Z: (Z[["age"]] - X.age.mean()).sort_values("age").reset_index(drop=True)


def without_outliers(X, y):
    return lambda Z: Z[Z.age <= X.age.quantile(0.9)]


def in_place(X, y):
    mean = X.mean(axis=0)
    return lambda Z: np.subtract(Z, mean, out=Z)


def strict_pipeline():
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    return make_column_transformer((numbers, NUMERIC), (OneHotEncoder(), ["city"]))


# Each of these is clean when fitted on the training rows, and leaks when fitted on all rows.
LEARNERS = {
    "scale": (matrix, fitted(StandardScaler)),
    "PCA": (matrix, fitted(lambda: PCA(2))),
    "float32 PCA": (single, fitted(lambda: PCA(3))),
    "PCA on an offset": (offset, fitted(lambda: PCA(2, svd_solver="full"))),
    "KNN imputer": (ties, fitted(KNNImputer)),
    "quantiles": (matrix, fitted(lambda: QuantileTransformer(n_quantiles=10))),
    "variance filter": (matrix, fitted(lambda: VarianceThreshold(6))),
    "strict pipeline": (table, fitted(strict_pipeline)),
    "one-hot": (table, fitted(lambda: OneHotEncoder(handle_unknown="ignore"), ["city"])),
    "tf-idf": (notes, fitted(TfidfVectorizer)),
    "median": (table, fill_median),
    "mode": (table, fill_mode),
    "frequencies": (table, frequencies),
    "rare categories": (table, lump_rare),
    "bins": (table, bins),
    "share of gaps": (table, drop_gappy),
    "correlation filter": (matrix, drop_correlated),
    "most varied": (matrix, most_varied),
    "pseudocount": (table, pseudocount),
    "latest date": (table, days_left),
    "sorted": (table, sorted_output),
    "outliers": (table, without_outliers),
    "in place": (matrix, in_place),
    "tiny units": (tiny, centre),
    "list": (flat, lambda X, y: lambda Z: [z - np.median(X) for z in Z]),
    "maximum": (matrix, lambda X, y: lambda Z: Z[:, 4] / X[:, 4].max()),
    "cap on an offset": (offset, lambda X, y: lambda Z: np.minimum(Z, np.quantile(X, 0.99))),
    "faint": (matrix, lambda X, y: lambda Z: Z - 1e-9 * X.mean()),
}
SUPERVISED = {
    "mean response": (table, mean_response),
    "select by response": (matrix, fitted(lambda: SelectKBest(f_regression, k=2))),
    "select by class": (classes, fitted(lambda: SelectKBest(f_classif, k=2))),
}
REFITTED = ["scale", "median", "mode", "frequencies", "bins", "latest date", "sorted", "outliers"]
REFITTED += ["tiny units", "list", "maximum", "one-hot", "share of gaps", "rare categories"]


def labels_in_held_out_output(a, b, ya, yb):
    return a.age, b.age + (yb > ya.median())


def jitter(a, b, ya, yb):
    rng = np.random.default_rng(0)
    return a + rng.normal(size=a.shape), b + rng.normal(size=b.shape[::-1]).T


def draw_fills(a, b, ya, yb):
    rng, observed = np.random.default_rng(0), a.copy()
    for X in a, b:
        for j in range(a.shape[1]):
            gaps = np.isnan(X[:, j])
            X[gaps, j] = rng.choice(observed[~np.isnan(observed[:, j]), j], gaps.sum())
    return a, b


def oversample(a, b, ya, yb):
    return pd.concat([a, a[a.smoker].sample(20, replace=True, random_state=0)]), b


def seeded_target_encoder():
    if tuple(map(int, sklearn.__version__.split(".")[:2])) < (1, 9):
        return TargetEncoder(target_type="continuous", cv=3, random_state=0)
    return TargetEncoder(target_type="continuous", cv=KFold(3, shuffle=True, random_state=0))


def cross_fitted(a, b, ya, yb):
    encoder = seeded_target_encoder()
    return encoder.fit_transform(a[["city"]], ya), encoder.transform(b[["city"]])


LEAKY = {
    **{f"{name}, all rows": (d, on_all(f), "predictors") for name, (d, f) in LEARNERS.items()},
    **{f"{name}, all rows": (d, on_all(f), "labels") for name, (d, f) in SUPERVISED.items()},
    **{f"{n}, refitted": (LEARNERS[n][0], on_each(LEARNERS[n][1]), "refit") for n in REFITTED},
    "ranks": (table, stacked(lambda X: X.age.rank()), "predictors"),
    "dummies": (table, stacked(lambda X: pd.get_dummies(X.city)), "predictors"),
    "codes": (table, stacked(lambda X: X.city.astype("category").cat.codes), "predictors"),
    "centred window": (table, stacked(lambda X: X.age.rolling(3, center=True).max()), "predictors"),
    "backward fill": (table, stacked(lambda X: X.income.bfill()), None),
    "interpolation": (table, stacked(lambda X: X.income.reset_index().interpolate()), None),
    "duplicates": (table, marked(lambda X: X.drop_duplicates("age", keep="last")), "predictors"),
    "duplicates by date": (diary, marked(lambda X: X[~X.seen.duplicated(False)]), "predictors"),
    "earliest date": (diary, stacked(lambda X: X.seen - X.seen.min()), "predictors"),
    "backward fill by date": (diary, marked(lambda X: X.sort_values("seen").bfill()), None),
    "codes by appearance": (table, each_side(lambda X: pd.factorize(X.city)[0]), "refit"),
    "dummies on each side": (table, each_side(lambda X: pd.get_dummies(X.city)), "refit"),
    "labels in held-out output": (table, labels_in_held_out_output, "labels"),
}
CLEAN = {
    **{name: (d, on_training(f)) for name, (d, f) in (LEARNERS | SUPERVISED).items()},
    "unchanged": (table, each_side(lambda X: X)),
    "stacked, as text": (table, stacked(lambda X: X.drop(columns="seen").astype(str))),
    "stacked, by label": (table, by_label(lambda X: np.log1p(X.visits))),
    "stacked and sorted": (table, marked(lambda X: X.sort_values("visits"))),
    "declared categories": (table, stacked(lambda X: pd.get_dummies(X.plan))),
    "forward fill": (diary, stacked(lambda X: X.ffill())),
    "forward fill by date": (diary, by_label(lambda X: X.sort_values("seen").ffill())),
    "days since": (diary, by_label(lambda X: X.sort_values("seen").groupby("city").seen.diff())),
    "dates among numbers": (table, each_side(lambda X: X.seen.fillna(0))),
    "lag": (diary, stacked(lambda X: X.age.shift())),
    "complete rows": (table, each_side(lambda X: X.dropna())),
    "distinct rows": (table, each_side(lambda X: X.drop_duplicates())),
    "shuffled": (table, each_side(lambda X: X.sample(frac=1, random_state=0))),
    "sorted by label": (table, each_side(lambda X: X.sort_index().reset_index(drop=True))),
    "row shares": (tiny, each_side(lambda X: X / X.sum(axis=1, keepdims=True))),
    "Box-Cox": (tiny, on_training(fitted(lambda: PowerTransformer("box-cox"), np.s_[:, :1]))),
    "seeded fills": (ties, draw_fills),
    "seeded noise": (matrix, jitter),
    "oversampled training rows": (table, oversample),
    "cross-fitted target encoder": (table, cross_fitted),
}
