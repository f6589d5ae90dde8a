"""Every numeric kind is solved again by scikit-learn, from the text of the question alone."""

import hashlib
import re
import subprocess
import sys
from collections import Counter
from functools import cache

import numpy as np
import pytest
import sympy as sp
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from fold_lab import practice
from fold_lab.practice.catalogue import kinds_in, paper
from fold_lab.practice.kinds.leak_spotting import PRACTICES
from fold_lab.practice.kinds.statements import CLAIMS

SEEDS = 60


@cache
def problems(kind):
    return [practice.problem(kind, seed) for seed in range(SEEDS)]


class Scaler(StandardScaler):
    def __init__(self, ddof=0):
        super().__init__()
        self.ddof = ddof

    def fit(self, X, y=None):
        super().fit(X)
        self.scale_ = self.scale_ * np.sqrt(len(X) / (len(X) - self.ddof))
        return self


class Reader:
    """What a candidate can learn from a question; or one who leaks, or takes the other sd."""

    def __init__(self, text, leak=False, other_sd=False):
        self.text, self.leak, self.other_sd = text, leak, other_sd
        self.train, self.valid = self.rows("Training"), self.rows("Validation")

    def rows(self, label):
        def numbers(text):
            return [float(v) for v in re.sub(r"NA|\?", "nan", text).replace(",", "").split()]

        if column := re.search(rf"^{label}: (.*)", self.text, re.M):
            return np.array(numbers(column[1]))[:, None]
        return np.array([*map(numbers, re.findall(rf"^  {label}(?: \d)?  (.*)", self.text, re.M))])

    def number(self, pattern):
        return int(re.search(pattern, self.text)[1])

    @property
    def ddof(self):
        return int(bool(re.search(r"divisor n( − 1)?", self.text)[1]) != self.other_sd)

    @property
    def seen(self):
        return np.vstack([self.train, self.valid]) if self.leak else self.train

    def asked(self, *steps):
        return make_pipeline(*steps).fit(self.seen).transform([[self.number(r"validation (\d+)")]])

    def ridge(self):
        assert "RSS + λΣβ²" in self.text and "intercept is fitted" in self.text
        return Ridge(alpha=self.number(r"λ = (\d+)"))

    def predict(self, model):
        scaler = Scaler(self.ddof).fit(self.seen[:, :-1])
        model.fit(scaler.transform(self.train[:, :-1]), self.train[:, -1])
        return model.predict(scaler.transform(self.valid[:, :-1]))[0]

    def slope(self):
        self.predict(model := self.ridge())
        return model.coef_

    def error(self):
        return (self.valid[0, -1] - self.predict(self.ridge())) ** 2

    def pca(self, rows):
        assert "largest absolute value is positive (the first entry, if they tie)" in self.text
        fitted = PCA(2).fit(rows)
        assert self.leak or fitted.explained_variance_ratio_[0] > 0.5 + 1e-6
        first = fitted.components_[0]
        first *= np.sign(first[np.abs(first).round(9).argmax()])
        return fitted

    def scaled_score(self):
        scaler = Scaler(self.ddof).fit(self.seen)
        return self.pca(scaler.transform(self.seen)).transform(scaler.transform(self.valid))[0, 0]

    def weight(self):
        combine = {"average": np.mean, "total": np.sum}[re.search(r"v is the (\w+)", self.text)[1]]
        return combine(self.seen[:, 1:].var(axis=0, ddof=self.ddof)) ** -0.5

    def cv_error(self):
        x, y = np.hsplit(self.rows("Row"), 2)
        folds = len(x) if "leave-one-out" in self.text else self.number(r"(\d)-fold")
        steps = [Scaler(self.ddof), self.ridge()]
        x = steps.pop(0).fit_transform(x) if self.leak else x
        model, scoring = make_pipeline(*steps), "neg_mean_squared_error"
        return -cross_val_score(model, x, y, cv=KFold(folds), scoring=scoring).mean()

    def fit_count(self):
        search = self.number(r"(\d+)-fold") * self.number(r"(\d+) values") + 1
        return (self.number(r"(\d+) outer") + ("deployment" in self.text)) * search


ORACLES = {
    "imputed_value": lambda q: SimpleImputer().fit(q.seen).statistics_,
    "impute_then_scale": lambda q: q.asked(SimpleImputer(), Scaler(q.ddof)),
    "z_score": lambda q: q.asked(Scaler(q.ddof)),
    "leaked_z_score": lambda q: Reader(q.text, leak=True).asked(Scaler(q.ddof)),
    "min_max": lambda q: q.asked(MinMaxScaler()),
    "block_weight": Reader.weight,
    "block_weighted_value": lambda q: (q.valid[0, 1] - q.seen[:, 1].mean()) * q.weight(),
    "ridge_slope": Reader.slope,
    "ridge_prediction": lambda q: q.predict(q.ridge()),
    "ridge_error": Reader.error,
    "leak_shift": lambda q: Reader(q.text, True, q.other_sd).error() - q.error(),
    "pca_direction": lambda q: q.pca(q.seen).components_[0, q.number(r"loading of x(\d)") - 1],
    "pca_score": lambda q: q.pca(q.seen).transform(q.valid)[0, 0],
    "pca_share": lambda q: q.pca(q.seen).explained_variance_ratio_[0],
    "scale_then_pca": Reader.scaled_score,
    "k_fold_error": Reader.cv_error,
    "leave_one_out_error": Reader.cv_error,
    "nearest_neighbours": lambda q: q.predict(KNeighborsRegressor(q.number(r"K = (\d)"))),
    "fit_count": Reader.fit_count,
}


def solved(problem, **slips):
    return np.asarray(ORACLES[problem.kind](Reader(problem.question, **slips))).item()


@pytest.mark.parametrize("kind", [kind for kind in practice.KINDS if "spot" not in kind])
def test_the_answer_follows_from_the_question(kind):
    for problem in problems(kind):
        if problem.numeric:
            assert not problem.answer.atoms(sp.Float)
            assert float(problem.answer) == pytest.approx(solved(problem), abs=1e-9), problem.seed
        else:
            truths = {claim.true for claim in CLAIMS.values()}
            stated = re.findall(r"^(I+)\. (.*)", problem.question, re.M)
            assert re.findall(r"I+", problem.answer) == [n for n, text in stated if text in truths]


@pytest.mark.parametrize("kind", ["spot_the_leak", "spot_more_leaks"])
def test_exactly_one_practice_is_as_asked(kind):
    leaks = {practice.text: practice.leaks for practice in PRACTICES.values()}
    for problem in problems(kind):
        wanted = "NOT" not in problem.question
        assert [text for text in problem.choices if leaks[text] == wanted] == [problem.answer]


@pytest.mark.parametrize("kind", sorted(ORACLES.keys() - {"fit_count", "nearest_neighbours"}))
def test_a_diagnosis_names_the_slip_that_gives_that_number(kind):
    slips = {
        ("M1",): {"leak": True},
        ("M3",): {"leak": True},
        ("M7",): {"leak": True},
        ("M8",): {"other_sd": True},
        ("M8", "M1"): {"leak": True, "other_sd": True},
    }
    checked = 0
    for problem in problems(kind)[:20]:
        for wrong in problem.wrong.values():
            if wrong.misconceptions in slips and not re.search("Or else|did not do", wrong.why):
                value = solved(problem, **slips[wrong.misconceptions])
                assert float(wrong.value) == pytest.approx(value, abs=1e-8), problem.seed
                checked += 1
    assert checked


def test_the_count_of_fits_is_what_scikit_learn_does():
    fits = []

    class Counting(StandardScaler):
        def fit(self, X, y=None):
            fits.append(len(X))
            return super().fit(X)

    problem = min(problems("fit_count"), key=lambda problem: problem.answer)
    q, x = Reader(problem.question), np.arange(60.0)[:, None]
    grid = {"ridge__alpha": range(1, 1 + q.number(r"(\d+) values"))}
    search = GridSearchCV(make_pipeline(Counting(), Ridge()), grid, cv=q.number(r"(\d+)-fold"))
    cross_val_score(search, x, x[:, 0], cv=q.number(r"(\d+) outer"))
    if "deployment" in problem.question:
        search.fit(x, x[:, 0])
    assert problem.answer == len(fits)


@pytest.mark.parametrize("kind", practice.KINDS)
def test_five_choices_of_which_one_is_right(kind):
    for problem in problems(kind):
        assert len(set(problem.choices)) == 5
        for letter, choice in problem.lettered.items():
            typed = f"={choice}" if problem.numeric else choice  # "=" sends it to the reader
            for mark in (problem.mark(letter), problem.mark(typed)):
                assert mark.counted and mark.correct == (letter == problem.letter)
                assert "usual slips" not in mark.feedback
    assert len({repr(problem) for problem in problems(kind)}) > 0.85 * SEEDS


@pytest.mark.parametrize("kind", ORACLES)
def test_the_working_arrives_at_the_answer(kind):
    for problem in problems(kind)[:10]:
        working, answer = problem.solution.replace("≈ ", "").split("Answer: ")
        assert answer.split()[1] in working
        assert problem.mark(answer.split()[1]).correct and problem.mark(str(problem.answer)).correct


def test_the_right_letter_is_evenly_placed():
    letters = Counter(problem.letter for kind in practice.KINDS for problem in problems(kind))
    expected = letters.total() / 5
    assert sum((letters[x] - expected) ** 2 / expected for x in "ABCDE") < 13.3  # χ², at 1%


def test_every_idea_is_asked_and_every_misconception_offered():
    everything = [problem for kind in practice.KINDS for problem in problems(kind)]
    assert {i for p in everything for i in p.ideas} == {f"I{n}" for n in range(1, 23)}
    offered = {m for p in everything for x in "ABCDE" for m in p.mark(x).misconceptions}
    assert offered == {f"M{n}" for n in range(1, 11)} == set(practice.MISCONCEPTIONS)


def test_srm_papers_leave_out_enrichment():
    asked = " ".join(repr(problem) for kind in kinds_in("srm") for problem in problems(kind))
    assert not re.search(r"imput|min-max|block", asked, re.I)
    assert {problem.kind for problem in paper(35, "srm", seed=1)} == set(kinds_in("srm"))


def test_a_kind_and_a_seed_name_one_problem_everywhere():
    """Teachers keep seeds, so change this digest only on purpose."""
    text = "".join(repr(problem) for kind in sorted(practice.KINDS) for problem in problems(kind))
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "b77b167c6c98"


def test_problems_need_no_heavy_imports():
    code = """
import sys
from fold_lab import practice
for kind in practice.KINDS:
    practice.problem(kind, 1).question
assert not {"sklearn", "matplotlib", "ipywidgets", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_lessons_checks_have_the_courses_answers():
    checks = dict(practice.CHECKS)
    assert all(3 <= len(problems) <= 5 for problems in checks.values()) and len(checks) == 8
    assert checks[1][0].answer == 3
    assert "the validation 9 leaked in" in checks[1][0].mark("5").feedback
    assert [p.answer for p in checks[2][:3]] == [5, 10 / sp.sqrt(56), 2]
    assert checks[3][2].answer == sp.Rational(252, 31) ** 2 - 9
    assert checks[4][0].answer == "Fold-local (1, 0), leaked (0, 1)"
    assert "32/9" in checks[4][0].solution
    assert checks[6][0].answer == sp.Rational(1, 2)
    for problems in checks.values():
        for problem in problems:
            assert [problem.mark(x).correct for x in "ABCDE"].count(True) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: practice.problem("ridge", 1), "no kind 'ridge'.*ridge_slope"),
        (lambda: practice.problem("z_score", 1.5), "seed is 1.5"),
        (lambda: practice.check(9), "from 1 to 8"),
        (lambda: practice.drill("lasso"), "no topic 'lasso'.*ridge"),
        (lambda: practice.drill([]), "empty"),
        (lambda: practice.exam(0), "count is 0"),
        (lambda: practice.exam(minutes_each=-1), "minutes_each"),
        (lambda: practice.vote("?", {"a": ""}, "a"), "2 to 5"),
        (lambda: practice.vote("?", {"a": "", "b": ""}, "c"), "not a choice"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_answers_in_passing_forms():
    z, share = practice.problem("z_score", 7), practice.problem("pca_share", 1)
    copied = f"({z.letter}) {z.lettered[z.letter]}"
    assert all(z.mark(text).correct for text in ("5.29.", "5.292…", "~5.29", copied))
    assert (share.mark("98.7").counted, share.mark("98.7%").correct) == (False, True)
    assert "holds the intercept" in practice.CHECKS[3][2].mark("66.51").feedback
