"""What lessons 00 to 05, 10 and 11 say in their prose, checked by other means."""

import re

import nbformat
import numpy as np
import pytest
import sympy as sp
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

import fold_lab as fl
from fold_lab import practice
from fold_lab.course.lessons import lessons

NOTEBOOKS = {path.name[:2]: nbformat.read(path, as_version=4) for path in lessons()}
PYTHON = re.compile(r"```python\n(.*?)```", re.DOTALL)
t = sp.Symbol("t", real=True)


def cells(number, kind):
    return [cell for cell in NOTEBOOKS[number].cells if cell.cell_type == kind]


def shown(number):
    outputs = [output for cell in cells(number, "code") for output in cell.outputs]
    return "\n".join(o.get("text") or o.data.get("text/plain", "") for o in outputs)


def test_every_idea_and_example_is_tagged_and_no_learner_sees_the_codes():
    every = [cell for notebook in NOTEBOOKS.values() for cell in notebook.cells]
    tags = {tag for cell in every for tag in cell.metadata.get("tags", [])}
    assert not ({f"I{k}" for k in range(1, 30)} | {f"W{k}" for k in range(1, 12)}) - tags
    assert not [cell.source for cell in every if re.search(r"\b[IW]\d+\b", cell.source)]


def test_the_first_lesson_lists_the_others_and_shows_its_headline():
    prose = "".join(cell.source for cell in cells("00", "markdown"))
    assert all(f"]({path.name})" in prose for path in lessons()[1:])
    assert re.findall(r"cross-validated error (\d+)%", shown("00")) == ["50", "4"]


@pytest.mark.parametrize("number", ["01", "02", "03", "04", "05", "10"])
def test_the_pictures_take_the_lessons_own_data_and_ask(number):
    pictures = [cell.source for cell in cells(number, "code") if "explore." in cell.source]
    assert all(re.search(r"explore\.\w+\([a-zX]\w*[,)]", source) for source in pictures)
    assert any(".ask(" in source for source in pictures)


def test_imputation():
    assert fl.compare(fl.Impute(), fl.Fold([2, 4, None], [t])).leaked.train[2, 0].diff(t) * 3 == 1
    medians = fl.compare(fl.Impute("median"), fl.examples.imputation())
    assert (medians.local.train[2, 0], medians.leaked.train[2, 0]) == (3, 4)
    refit = fl.run(fl.Impute(), fl.examples.imputation(), "each")
    assert (refit.train[2, 0], refit.valid[1, 0]) == (3, 100)


def test_the_still_of_the_refit_question_shows_the_refit():
    assert re.findall(r"held-out gaps get (\S+)", shown("01")) == ["3", "35.3333", "3", "100"]


def test_scaling():
    z = fl.compare(fl.Standardize(), fl.Fold([2, 4, 6], [t])).leaked.valid[0, 0]
    assert sp.limit(z, t, sp.oo) == sp.sqrt(3)
    assert z.subs(t, 10**6) < sp.sqrt(3)
    b = fl.compare(fl.Standardize(ddof=1), fl.Fold([8, 10, 12], [30]))
    assert (b.local.valid[0, 0], round(float(b.leaked.valid[0, 0]), 2)) == (10, 1.48)


def test_a_leaked_scaler_multiplies_the_penalty():
    penalty, fold = sp.Symbol("lambda", positive=True), fl.Fold([0, 2], [t], [0, 2], [10])
    both = fl.compare([fl.Standardize(), fl.Ridge(penalty)], fold)
    local, leaked = both.local.predictions[0], both.leaked.predictions[0]
    variance = 2 * (t**2 - 2 * t + 4) / 9
    assert sp.simplify(leaked - 1 - 2 * (t - 1) / (2 + penalty * variance)) == 0
    assert set(sp.solve(leaked - local, t)) == {1, 1 - sp.sqrt(6) / 2, 1 + sp.sqrt(6) / 2}
    assert re.findall(r"λ = (\S+): squared error 66.0812", shown("03")) == ["1", "56/3"]
    prediction = Ridge(56 / 3).fit([[-1], [1]], [0, 2]).predict([[9]])[0]
    assert (10 - prediction) ** 2 == pytest.approx((252 / 31) ** 2)


def test_the_table_of_three_ridges():
    z = StandardScaler().fit_transform([[0], [2], [10]])
    true = Ridge().fit(z[:2], [0, 2])
    by_hand = Ridge(fit_intercept=False).fit(z[:2], [-1, 1])
    predictions = np.array([1 + by_hand.predict(z)[2], true.predict(z)[2]])
    prose = "".join(cell.source for cell in cells("03", "markdown"))
    for value in [*z.ravel(), z[:2].mean(), *by_hand.coef_, *true.coef_, *predictions]:
        assert f"{value:.3f}" in prose
    for squares in ((z[:2] ** 2).sum(), 2 * z[:2].var()):
        assert f"{z[1, 0] - z[0, 0]:.4f}/({squares:.4f} + 1)" in prose
    assert f"({z[2, 0]:.3f} + {-z[:2].mean():.3f})" in prose
    assert (10 - predictions) ** 2 == pytest.approx([(1764 / 203) ** 2, (252 / 31) ** 2])


def test_without_a_penalty_only_the_hand_formula_feels_the_leak():
    moved = fl.Fold([0, 2], [-2], [0, 2], [10])
    for intercept, same in (("fit", True), ("mean", False)):
        both = fl.compare([fl.Standardize(), fl.Ridge(0, intercept)], moved)
        assert (both.local.error == both.leaked.error) == same
    both = fl.compare([fl.Standardize(), fl.Ridge(1)], moved)
    assert both.leaked.error < both.local.error
    assert both.leaked.fitted[0].variance[0] > both.local.fitted[0].variance[0]


def test_the_table_of_directions():
    rows = np.array([[-3, -2], [-1, 0], [1, 2], [3, 0]])
    directions = np.array([[1, 0], [2, 1], [1, 1], [0, 1]])
    loadings = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    assert (rows @ loadings.T).var(axis=0) == pytest.approx([5, 6, 5.5, 2])
    assert PCA(1).fit(rows).components_[0] == pytest.approx(loadings[1])
    assert fl.Standardize().fit([0, 0, t]).variance[0] == 2 * t**2 / 9


@pytest.mark.parametrize("penalty", [0, 10])
def test_mixing_two_kept_components_changes_no_prediction(penalty):
    random = np.random.default_rng(0)
    scores, y = PCA(3).fit_transform(random.normal(size=(30, 3))), random.normal(size=30)
    kept, mixed, swapped = scores[:, :2], scores[:, :2] @ [[0.6, -0.8], [0.8, 0.6]], scores[:, ::2]
    first, second, third = (Ridge(penalty).fit(z, y).predict(z) for z in (kept, mixed, swapped))
    assert first == pytest.approx(second)
    assert first != pytest.approx(third, abs=0.01)


def test_the_loops_loadings_can_show_a_leak():
    names = {}
    for cell in cells("05", "code"):
        if cell.source.startswith(("import fold_lab", "X =", "steps =")):
            exec(cell.source, names)
    for fit_on, different, sign in (("all", 1, 1), ("train", 3, -1)):
        result = fl.cross_validate(names["steps"], names["X"], names["y"], cv=3, fit_on=fit_on)
        loadings = {tuple(fold.fitted[2].directions[0].round(2)) for fold in result.folds}
        assert len(loadings) == different
        assert np.sign(result.folds[0].fitted[2].directions[0, 2]) == sign
    assert result.errors == pytest.approx([13.91, 0.07, 2.53], abs=0.005)
    ours, theirs = re.findall(r"^(?:fold-local|scikit-learn): ([\d.]+)", shown("05"), re.MULTILINE)
    assert ours == theirs


def test_the_leaks_on_the_mice():
    mice = fl.datasets.nutrimouse()
    genes, lipids = mice.filter(like="gene_"), mice.filter(like="lipid_")
    assert lipids.var().nlargest(2).sum() / lipids.var().sum() == pytest.approx(0.5, abs=0.01)

    weights = fl.BlockWeights({"genes": genes.columns, "lipids": lipids.columns})
    X = genes.join(lipids)
    leak = fl.measure_leak([weights, KNeighborsClassifier(1)], X, mice.diet, cv=4, repeats=20)
    assert leak.difference == pytest.approx(0)

    def ratio(rows):
        return np.sqrt(genes.values[rows].var(0).mean() / lipids.values[rows].var(0).mean())

    changes = [ratio(list(fold.train_rows)) / ratio(slice(None)) - 1 for fold in leak.local.folds]
    assert np.median(np.abs(changes)) == pytest.approx(0.02, abs=0.005)
    outputs = str([cell.outputs for cell in cells("10", "code")])
    assert re.search(r"a difference of −0\.0(5[5-9]|6[0-4])", outputs)  # "about six points"


def test_only_the_nearest_neighbour_recognises_patients():
    visits = fl.datasets.pbc_visits()
    X = visits.loc[:, "age":"protime"]
    splits = [PredefinedSplit(unit % 5) for unit in (visits.index, visits.patient)]
    expected = {KNeighborsClassifier(1): [0.184, 0.337], LogisticRegression(): [0.238, 0.253]}
    for model, errors in expected.items():
        steps = [fl.Impute(), StandardScaler(), model]
        found = [fl.cross_validate(steps, X, visits.died, cv).error for cv in splits]
        assert found == pytest.approx(errors, abs=5e-4)
    assert round(visits.died.mean(), 2) == 0.37


def test_the_bug_hunts_verdicts_and_repairs():
    names, verdicts = {}, []
    openings = {"refit": "A refit", "labels": "Labels leak", "predictors": "Predictors leak"}
    for cell in NOTEBOOKS["11"].cells:
        if cell.cell_type == "code":
            exec(re.split(r"practice\.|fl\.audit", cell.source)[0], names)
            if suspect := re.search(r"practice.suspect\((\w+)", cell.source):
                report = fl.audit(names[suspect[1]], *names["fold"])
                verdicts.append(report.kinds[0] if report.kinds else report.verdict)
        elif cell.source.startswith("<details>"):
            assert f"\n{openings.get(verdicts[-1], 'Innocent')}." in cell.source
            repairs = PYTHON.findall(cell.source)
            assert bool(repairs) == bool(report.kinds)
            for repair in repairs:
                exec(repair, names)
                fl.assert_no_leak(names[suspect[1]], *names["fold"])
    clean, leak = "none found", "predictors"
    assert verdicts == ["refit", clean, "labels", clean, leak, leak, clean, leak]
    assert "outside variable 'inputs'" in shown("11")
    cars, fold = names["cars"], names["fold"]

    def false_repair(X_train, X_valid):
        cap = np.percentile(cars.weight, 95)
        return X_train.weight.clip(upper=cap), X_valid.weight.clip(upper=cap)

    def own_ranks(X_train, X_valid, y_train, y_valid):
        return [side.weight.rank(pct=True) for side in (X_train, X_valid)]

    def training_means(X_train, X_valid):
        means = X_train[names["numeric"]].mean()
        return X_train.fillna(means), X_valid.fillna(means)

    fl.assert_no_leak(training_means, *fold[:2])
    assert fl.audit(false_repair, *fold[:2]).kinds == ("predictors",)
    assert practice.suspect(own_ranks, *fold).round.problems[0].letter == "D"
