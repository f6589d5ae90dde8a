"""Every question that can be worked is solved again, from its text alone and by other means."""

import re
from itertools import product

import numpy as np
from scipy.optimize import brentq
from scipy.stats import binom
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import KFold, LeaveOneOut, RepeatedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler, TargetEncoder

NUMBER = r"(-?\d+(?:\.\d+)?)"


class Scaler(StandardScaler):
    def __init__(self, ddof=0):
        super().__init__()
        self.ddof = ddof

    def fit(self, X, y=None):
        super().fit(X)
        self.scale_ = self.scale_ * np.sqrt(len(X) / (len(X) - self.ddof))
        return self


def numbers(text):
    return [float(v) for v in re.findall(rf"{NUMBER[1:-1]}|nan", re.sub(r"NA|\?", "nan", text))]


def cv_error(model, x, y, cv):
    return -cross_val_score(model, x, y, cv=cv, scoring="neg_mean_squared_error").mean()


class Reader:
    """What a candidate can learn from a question; or one who leaks, or takes the other sd."""

    def __init__(self, text, leak=False, other_sd=False):
        self.text, self.leak, self.other_sd = re.sub(r"−(?=\d)", "-", text), leak, other_sd
        self.train, self.valid = self.rows("Training"), self.rows("Validation")

    def rows(self, label):
        if column := re.search(rf"^{label}: (.*)", self.text, re.M):
            return np.array(numbers(column[1]))[:, None]
        found = re.findall(rf"^  {label}(?: \d)?  (.*)", self.text, re.M)
        return np.array([numbers(row) for row in found])

    def number(self, pattern):
        """The number that stands at the # of the pattern."""
        value = float(re.search(pattern.replace("#", NUMBER), self.text)[1])
        return int(value) if value.is_integer() else value

    def after(self, pattern):
        return numbers(re.search(pattern, self.text)[1])

    @property
    def ddof(self):
        return int(bool(re.search(r"divisor n( − 1)?", self.text)[1]) != self.other_sd)

    @property
    def seen(self):
        return np.vstack([self.train, self.valid]) if self.leak else self.train

    def asked(self, *steps):
        return make_pipeline(*steps).fit(self.seen).transform([[self.number("validation #")]])

    def ridge(self):
        assert "RSS + λΣβ²" in self.text and "intercept is fitted" in self.text
        return Ridge(alpha=self.number("λ = #"))

    def predict(self, model):
        scaler = Scaler(self.ddof).fit(self.seen[:, :-1])
        model.fit(scaler.transform(self.train[:, :-1]), self.train[:, -1])
        return model.predict(scaler.transform(self.valid[:, :-1]))[0]

    def pca(self, rows):
        fitted = PCA(2).fit(rows)
        assert self.leak or fitted.explained_variance_ratio_[0] > 0.5 + 1e-6
        first = fitted.components_[0]
        if "loading of x1 to be positive" in self.text:
            first *= np.sign(first[0])
        else:
            assert "larger in size to be positive" in self.text and np.ptp(np.abs(first)) > 1e-6
            first *= np.sign(first[np.abs(first).argmax()])
        return fitted


def ridge_slope(q):
    q.predict(model := q.ridge())
    return model.coef_


def ridge_error(q):
    return (q.valid[0, -1] - q.predict(q.ridge())) ** 2


def scaled_score(q):
    scaler = Scaler(q.ddof).fit(q.seen)
    return q.pca(scaler.transform(q.seen)).transform(scaler.transform(q.valid))[0, 0]


def block_weight(q):
    combine = {"average": np.mean, "total": np.sum}[re.search(r"v is the (\w+)", q.text)[1]]
    return combine(q.seen[:, 1:].var(axis=0, ddof=q.ddof)) ** -0.5


def whole_loop(q):
    x, y = np.hsplit(q.rows("Policy"), 2)
    folds = len(x) if "leave-one-out" in q.text else q.number("#-fold")
    steps = [Scaler(q.ddof), q.ridge()]
    x = steps.pop(0).fit_transform(x) if q.leak else x
    return cv_error(make_pipeline(*steps), x, y, KFold(folds))


def fit_count(q):
    fits = 0
    for _ in range(q.number("# outer") + ("deployment" in q.text)):
        fits += len(list(product(range(q.number("#-fold")), range(q.number("# values"))))) + 1
    return fits


def model_count(q):
    scheme = LeaveOneOut()
    if "shuffles" in q.text:
        scheme = RepeatedKFold(n_splits=q.number("#-fold"), n_repeats=q.number("# different"))
    return scheme.get_n_splits(np.zeros(q.number("has #"))) * q.number("# values")


def bias_variance_noise(q):
    """Builds a prediction and a noise with the stated moments, each taking two values."""
    bias, noise = q.number("bias #"), q.number("deviation #")

    def mse(variance):
        signs = product([-1, 1], repeat=2)
        return np.mean([(bias + a * np.sqrt(variance) - b * noise) ** 2 for a, b in signs])

    if "Calculate the variance" in q.text:
        return brentq(lambda variance: mse(variance) - q.number("MSE #"), 0, 100)
    return mse(q.number("variance #"))


def leverages(q):
    """Refits without each policy. The residuals serve as y, since the line in y drops out."""
    x, residuals, leverage = q.rows("Policy").T
    design = np.vander(x, 2)
    assert np.allclose(np.diag(design @ np.linalg.pinv(design)), leverage)
    assert np.allclose(design.T @ residuals, 0)
    return cv_error(LinearRegression(), x[:, None], residuals, LeaveOneOut())


def one_slope(q):
    """Two observations with the stated sums. scikit-learn's lasso divides the RSS by 2n."""
    x = np.array([-1, 1]) * np.sqrt(q.number("Σx² = #") / 2)
    y, penalty = x * q.number("Σxy = #") / (x @ x), q.number("λ = #")
    model = Lasso(penalty / 4, tol=1e-12) if "λ|β|" in q.text else Ridge(penalty)
    return model.fit(x[:, None], y).coef_


def score_from_loadings(q):
    mean, sd, loadings = np.vstack([q.rows(v) for v in ("Driver age", "Vehicle age", "Mileage")]).T
    assert abs(np.linalg.norm(loadings) - 1) < 0.001
    return loadings @ ((q.after("the values (.*), in") - mean) / sd)


def missing_loading(q):
    given = [float(x) for x in re.findall(rf"^  \D+?  +{NUMBER}$", q.text, re.M)]
    return brentq(lambda last: np.linalg.norm([*given, last]) - 1, 0, 1)


def shares_from_data(sds):
    """PCA on uncorrelated columns with these standard deviations."""
    return PCA().fit(np.vstack([np.diag(sds), -np.diag(sds)])).explained_variance_ratio_


def variance_explained(q):
    which = {"first": [0], "second": [1], "third": [2], "first two": [0, 1]}
    asked = which[re.search("explained by the (.*?) comp", q.text)[1]]
    return shares_from_data(q.rows("Component")[:, 0])[asked].sum()


def fewest_components(q):
    running = shares_from_data(np.sqrt(q.rows("Component")[:, 0])).cumsum()
    return str(np.searchsorted(running, q.number("at least #%") / 100 - 1e-9) + 1)


def scree_plot(q):
    shares = shares_from_data(np.sqrt(q.after(r"the variances (.*)\.")))
    return shares[: q.number("first # comp")].sum()


def prcomp_output(q):
    """Makes data with the correlations that the printout implies, and judges by their own PCA."""
    sds = np.array(q.after("Standard deviation(.*)"))
    rotation = np.array([q.after(rf"\n{name} (.*)") for name in ("age", "mileage", "tenure")])
    data = np.vstack([sds[:, None] * rotation.T, -sds[:, None] * rotation.T]) * np.sqrt(5 / 2)
    fitted = PCA().fit(data)
    axes = fitted.components_ * np.sign(np.diag(fitted.components_ @ rotation))[:, None]
    assert np.allclose(data.std(axis=0, ddof=1), 1, atol=0.005)
    assert np.allclose(q.after("of Variance(.*)"), fitted.explained_variance_ratio_, atol=0.002)
    assert np.allclose(q.after("Cumulative Proportion(.*)"), np.cumsum(sds**2) / 3, atol=0.001)

    def holds(text):
        said = numbers(text)
        if "Another program" in text:
            return np.isclose(abs(axes[0] @ said[1:]), 1, atol=0.003)
        if "variance of about" in text:
            return abs(fitted.explained_variance_[int(said[0]) - 1] - said[1]) < 0.01
        if "loses" in text:
            return abs(fitted.explained_variance_ratio_[2] - said[2]) < 0.01
        return abs(axes[int(said[4]) - 1] @ said[:3] - said[3]) < 0.02

    return those([n for n, text in re.findall(r"^(I+)\. (.*)", q.text, re.M) if holds(text)])


def those(names):
    if len(names) == 3:
        return "{}, {} and {}".format(*names)
    return " and ".join(names) + " only" if names else "None of them"


def new_policy(q):
    return [[q.number("x1 = #"), q.number("x2 = #")]]


def neighbours_mean(q):
    rows, model = q.rows("Policy"), KNeighborsRegressor(q.number("K = #"))
    return model.fit(rows[:, :2], rows[:, 2]).predict(new_policy(q))


def neighbours_vote(q):
    classes = re.findall(r"\d +(Lapse|Renew)$", q.text, re.M)
    models = {k: KNeighborsClassifier(k).fit(q.rows("Policy"), classes) for k in (1, 3, 5)}
    return those([f"K = {k}" for k in models if models[k].predict(new_policy(q))[0] == "Lapse"])


def out_of_bag_share(q):
    n = q.number("of size #")
    return binom.pmf(0, n, 1 / n) * (q.number("bags #") if "number of trees" in q.text else n)


def out_of_bag_prediction(q):
    trees = q.rows("Tree")
    return trees[(trees[:, :-1] != q.number("for claim #")).all(axis=1), -1].mean()


def territory_rate(q):
    own, loss = re.search(r"is in (\w+)", q.text)[1], q.number("loss is #")
    rows = [(name, x) for name in ("North", "South") for x in q.rows(name)[0]]
    names, losses = zip(*rows, *([(own, loss)] if q.leak else []), strict=True)
    encoder = TargetEncoder(smooth=0, target_type="continuous").fit(np.c_[list(names)], losses)
    return (loss - encoder.transform([[own]])) ** 2


def winners_score(q):
    """Goes through every outcome for the winner so far and the next model."""
    n = q.number("same #")
    one = binom.pmf(range(n + 1), n, 0.5)
    best = one
    for _ in range(q.number("Each of #") - 1):
        fewer = np.minimum.outer(range(n + 1), range(n + 1))
        best = np.bincount(fewer.ravel(), np.outer(best, one).ravel())
    return best @ np.arange(n + 1) / n


def candidates(q):
    found = re.findall(rf"([λKM] = {NUMBER}):? +((?:\d+[ ±]*)+)", q.text)
    return {label: numbers(row) for label, _, row in found}


def one_standard_error(q):
    rows = candidates(q)
    within = [label for label in rows if rows[label][0] <= sum(min(rows.values()))]
    simplest = min if "components" in q.text else max
    return simplest(within, key=lambda label: numbers(label))


def best_fit(q):
    fits = q.rows("Fit")
    power = 1 if "the lasso" in q.text else 2
    size, rss = np.linalg.norm(fits[:, :2], power, axis=1) ** power, fits[:, 2]
    if "budget" in q.text:
        scores = np.where(size <= q.number("s = #") + 1e-9, rss, np.inf)
    else:
        scores = rss + q.number("λ = #") * size
    return f"Fit {scores.argmin() + 1}"


def lasso_path(q):
    """Fits a lasso to uncorrelated predictors that have the plotted least squares slopes."""
    slopes = np.array(q.after("start from (.*?) at"))
    penalty = q.number(r"model at λ = #")
    squares = q.after(r"reach zero at λ = (.*?), and")[0] / abs(slopes[0]) / 2
    x = np.sqrt(squares) * np.eye(len(slopes))
    fitted = Lasso(penalty / (2 * len(x)), fit_intercept=False).fit(x, x @ slopes)
    return str(np.sum((fitted.coef_ == 0) == ("dropped" in q.text)))


def flexibility(q):
    """Tells the curves apart by the decomposition, and by the direction of the axis."""
    curves = {x: np.array(q.after(rf"{x}: (.*?)\.(?: |\n)")) for x in "PQRST"}
    rigid_first = not re.search("penalty|neighbours", q.text)
    noise = next(x for x, y in curves.items() if np.ptp(y) == 0)
    test = max(curves, key=lambda x: curves[x].sum())
    rising = [x for x, y in curves.items() if np.all(np.diff(y if rigid_first else y[::-1]) > 0)]
    (variance,) = rising
    rest = curves[test] - curves[noise] - curves[variance]
    (bias,) = (x for x, y in curves.items() if np.allclose(y, rest, atol=0.21))
    (training,) = curves.keys() - {noise, test, variance, bias}
    found = {"irreducible": noise, "test": test, "variance": variance, "squared": bias}
    return "Curve " + (found | {"training": training})[re.search(r"curve is the (\w+)", q.text)[1]]


def ranking(q):
    def folds(name):
        return 600 if "Leave" in name else 1 if "validation set" in name else numbers(name)[0]

    schemes = {n: folds(name) for n, name in re.findall(r"^(I+)\. (.*)", q.text, re.M)}
    falls = "overestimate" in q.text or "afresh" in q.text
    return " < ".join(sorted(schemes, key=schemes.get, reverse=falls))


NUMERIC = {
    "imputed_value": lambda q: SimpleImputer().fit(q.seen).statistics_,
    "impute_then_scale": lambda q: q.asked(SimpleImputer(), Scaler(q.ddof)),
    "z_score": lambda q: q.asked(Scaler(q.ddof)),
    "leaked_z_score": lambda q: Reader(q.text, leak=True).asked(Scaler(q.ddof)),
    "min_max": lambda q: q.asked(MinMaxScaler()),
    "block_weight": block_weight,
    "block_weighted_value": lambda q: (q.valid[0, 1] - q.seen[:, 1].mean()) * block_weight(q),
    "ridge_slope": ridge_slope,
    "ridge_prediction": lambda q: q.predict(q.ridge()),
    "ridge_error": ridge_error,
    "leak_shift": lambda q: ridge_error(Reader(q.text, True, q.other_sd)) - ridge_error(q),
    "pca_direction": lambda q: q.pca(q.seen).components_[0, q.number("loading of x#") - 1],
    "pca_score": lambda q: q.pca(q.seen).transform(q.valid)[0, 0],
    "pca_share": lambda q: q.pca(q.seen).explained_variance_ratio_[0],
    "scale_then_pca": scaled_score,
    "k_fold_error": whole_loop,
    "leave_one_out_error": whole_loop,
    "nearest_neighbours": lambda q: q.predict(KNeighborsRegressor(q.number("K = #"))),
    "fit_count": fit_count,
    "model_count": model_count,
    "training_or_test_mse": lambda q: mean_squared_error(
        *q.rows("Test" if "the test mean" in q.text else "Training").T
    ),
    "bias_variance_noise": bias_variance_noise,
    "cv_from_folds": lambda q: q.rows("Fit")[:, 1].sum() / q.number("on # claims"),
    "leave_one_out_from_leverages": leverages,
    "ridge_from_sums": one_slope,
    "lasso_slope": one_slope,
    "score_from_loadings": score_from_loadings,
    "missing_loading": missing_loading,
    "variance_explained": variance_explained,
    "scree_plot": scree_plot,
    "pca_rotation": lambda q: q.pca(np.vstack([q.train, q.valid])).transform(q.valid)[0, 0],
    "neighbours_mean": neighbours_mean,
    "out_of_bag_share": out_of_bag_share,
    "out_of_bag_prediction": out_of_bag_prediction,
    "territory_rate": territory_rate,
    "winners_score": winners_score,
}
CHOSEN = {
    "lowest_cv_error": lambda q: min(rows := candidates(q), key=lambda x: np.mean(rows[x])),
    "one_standard_error": one_standard_error,
    "cv_curve_plot": one_standard_error,
    "best_under_penalty": best_fit,
    "best_within_budget": best_fit,
    "lasso_path_plot": lasso_path,
    "components_needed": fewest_components,
    "prcomp_output": prcomp_output,
    "neighbours_vote": neighbours_vote,
    "flexibility_plot": flexibility,
    "rank_the_schemes": ranking,
}


def solved(problem, **slips):
    oracle = (NUMERIC | CHOSEN)[problem.kind]
    return np.asarray(oracle(Reader(problem.question, **slips))).item()
