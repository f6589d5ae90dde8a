"""Each kind of question: that its key is right, and that it is fair."""

import hashlib
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import sympy as sp
from guessing import choice_for, success_rates, truth_learned_from_words
from oracles import CHOSEN, NUMERIC, Reader, numbers, solved
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from fold_lab import datasets, practice
from fold_lab.practice.banks import CLAIMS, ITEMS
from fold_lab.practice.catalogue import kinds_in
from fold_lab.practice.choices import NO_SLIP, Unsuitable
from fold_lab.practice.dice import Dice
from fold_lab.practice.kinds.odd_one_out import EVERY_ITEM
from fold_lab.practice.kinds.prcomp import printed
from fold_lab.practice.kinds.statements import EVERY_CLAIM, NOT_GIVEN
from fold_lab.practice.plots import Plot
from fold_lab.practice.problems import set_problem

SEEDS = 20
LINEUPS = ["spot_the_leak", "spot_more_leaks", "known_in_time", "uses_the_response"]
STATEMENTS = [kind for kind in practice.KINDS if kind.endswith("statements")]
PLOTS = [kind for kind in practice.KINDS if kind.endswith("plot")]


drawn = cache(practice.problem)


def problems(kind, count=SEEDS):
    return [drawn(kind, seed) for seed in range(count)]


def everything():
    return [problem for kind in practice.KINDS for problem in problems(kind)]


def is_ranged(problem):
    return problem.choices[0].startswith("Less than")


def values_in(text):
    return numbers(text.replace("−", "-"))


def test_every_kind_has_its_key_checked():
    checked = {*NUMERIC, *CHOSEN, *LINEUPS, *STATEMENTS, "choose_the_split"}
    assert checked == set(practice.KINDS) and len(checked) >= 35
    assert {kind for kind in practice.KINDS if problems(kind)[0].numeric} == set(NUMERIC)


@pytest.mark.parametrize("kind", NUMERIC)
def test_the_number_follows_from_the_question(kind):
    for problem in problems(kind):
        value = solved(problem)
        assert not problem.answer.atoms(sp.Float)
        assert float(problem.answer) == pytest.approx(value, abs=1e-8), problem.seed
        offered = values_in(choice := problem.lettered[problem.letter])
        if is_ranged(problem):
            assert "At least" not in choice or offered[0] < value
            assert "ess than" not in choice or value < offered[-1]
        else:
            assert offered[0] == pytest.approx(value, rel=0.005, abs=1e-8)


@pytest.mark.parametrize("kind", CHOSEN)
def test_the_choice_follows_from_the_question(kind):
    for problem in problems(kind):
        found = solved(problem)
        if found not in problem.choices:
            found = NOT_GIVEN
        assert problem.lettered[problem.letter] == found, problem.seed


@pytest.mark.parametrize("kind", STATEMENTS)
def test_the_true_statements_are_the_answer(kind):
    truths = {claim.true for claim in EVERY_CLAIM.values()}
    for problem in problems(kind):
        stated = re.findall(r"^(I+)\. (.*)", problem.question, re.M)
        if "NOT true" in problem.question:
            assert [text for text in problem.choices if text not in truths] == [problem.answer]
        else:
            true = [numeral for numeral, text in stated if text in truths]
            assert len(stated) == 3 and problem.answer == choice_for(true, problem.choices)


@pytest.mark.parametrize("kind", LINEUPS)
def test_exactly_one_of_a_lineup_is_as_asked(kind):
    holds = {item.text: item.holds for item in EVERY_ITEM.values()}
    for problem in problems(kind):
        wanted = not re.search("NOT|WITHOUT", problem.question)
        assert [text for text in problem.choices if holds[text] == wanted] == [problem.answer]


def test_the_split_holds_out_what_will_be_new():
    held_out = {
        "erased": "single rows",
        "rival": "whole policyholders",
        "renewals": "the last year",
        "never sold": "whole territories",
        "first-time": "some policyholders' last year",
    }
    for problem in problems("choose_the_split"):
        (use,) = (use for use in held_out if use in problem.question)
        assert problem.answer.startswith(f"Hold out {held_out[use]}")


FOLD_LOCAL_SUMS = [kind for kind in NUMERIC if practice.KINDS[kind].leakage]


@pytest.mark.parametrize(
    "kind", sorted(set(FOLD_LOCAL_SUMS) - {"fit_count", "winners_score", "pca_rotation"})
)
def test_a_diagnosis_names_the_slip_that_gives_that_number(kind):
    slips = {
        ("M1",): {"leak": True},
        ("M3",): {"leak": True},
        ("M7",): {"leak": True},
        ("M8",): {"other_sd": True},
        ("M8", "M1"): {"leak": True, "other_sd": True},
    }
    checked = 0
    for problem in problems(kind)[:10]:
        for wrong in problem.draft.wrong:
            if wrong.misconceptions in slips and not re.search("Or else|did not do", wrong.why):
                value = solved(problem, **slips[wrong.misconceptions])
                assert float(wrong.value) == pytest.approx(value, abs=1e-8), problem.seed
                checked += 1
    assert checked


@pytest.mark.parametrize("kind", ["nearest_neighbours", "territory_rate", "z_score"])
def test_leaking_gives_a_wrong_answer(kind):
    for problem in problems(kind):
        mark = problem.mark(f"{solved(problem, leak=True):.6f}")
        assert mark.counted and "M1" in mark.misconceptions


def test_the_count_of_fits_is_what_scikit_learn_does():
    fits = []

    class Counting(StandardScaler):
        def fit(self, X, y=None):
            fits.append(len(X))
            return super().fit(X)

    problem = min(problems("fit_count"), key=lambda problem: problem.answer)
    q, x = Reader(problem.question), np.arange(60.0)[:, None]
    grid = {"ridge__alpha": range(1, 1 + q.number("# values"))}
    search = GridSearchCV(make_pipeline(Counting(), Ridge()), grid, cv=q.number("#-fold"))
    cross_val_score(search, x, x[:, 0], cv=q.number("# outer"))
    if "deployment" in problem.question:
        search.fit(x, x[:, 0])
    assert problem.answer == len(fits)


def squared_error_to_four_digits(q):
    def kept(value):
        return np.vectorize(lambda v: float(f"{v:.4g}"))(value)

    (x, y), (new_x, new_y), seen = q.train.T, q.valid[0], q.seen[:, 0]
    mean = kept(seen.mean())
    sd = kept(np.sqrt(kept(((seen - mean) ** 2).sum() / (len(seen) - q.ddof))))
    z, new_z = kept((x - mean) / sd), kept((new_x - mean) / sd)
    centred = kept(z - kept(z.mean()))
    slope = kept(kept(centred @ (y - y.mean())) / (kept(centred @ centred) + q.number("λ = #")))
    prediction = kept(kept(y.mean() - slope * z.mean()) + slope * new_z)
    return kept((new_y - prediction) ** 2)


@pytest.mark.parametrize("kind", ["leak_shift", "ridge_error"])
def test_working_to_four_digits_is_never_counted_wrong(kind):
    marks = []
    for problem in problems(kind):
        value = squared_error_to_four_digits(Reader(problem.question))
        if kind == "leak_shift":
            value = squared_error_to_four_digits(Reader(problem.question, leak=True)) - value
        marks.append(problem.mark(f"{value:.4f}"))
    assert all(mark.correct or not mark.counted for mark in marks)
    assert sum(mark.correct for mark in marks) >= 0.8 * len(marks)


@pytest.mark.parametrize("kind", practice.KINDS)
def test_five_choices_of_which_one_is_right(kind):
    for problem in problems(kind):
        assert len(set(problem.choices)) == 5
        is_value = problem.numeric and not is_ranged(problem)
        for letter, choice in problem.lettered.items():
            typed = f"={choice}" if is_value else choice  # "=" sends it to the reader
            assert problem.mark(letter).counted
            for mark in (problem.mark(letter), problem.mark(typed)):
                assert mark.correct == (letter == problem.letter)
    assert len({repr(problem) for problem in problems(kind)[:20]}) >= 19


@pytest.mark.parametrize("kind", NUMERIC)
def test_numeric_choices_rise_and_most_problems_offer_a_slip(kind):
    for problem in problems(kind):
        values = [value for choice in problem.choices for value in values_in(choice)]
        assert values == sorted(values)
    with_slips = [{w.why for w in p.wrong.values()} != {NO_SLIP} for p in problems(kind)]
    assert np.mean(with_slips) >= 0.6


def laid_out_afresh(kind):
    """Numbers are slow to draw, so each draft has its choices laid out many times."""
    by_place = [[] for _ in range(5)]
    for problem in problems(kind):
        for turn in range(5):
            try:
                again = set_problem(problem.draft, Dice(problem.seed, turn), place=turn)
            except Unsuitable:
                continue
            by_place[turn].append(again)
    return [problem for five in zip(*by_place, strict=False) for problem in five]


@pytest.mark.parametrize("kind", practice.KINDS)
def test_no_blind_rule_beats_thirty_per_cent(kind):
    """A rule can be lucky in this small sample. benchmarks/blind_rules.py takes a large one."""
    sample = laid_out_afresh(kind) if kind in NUMERIC else problems(kind, 100)
    luck = 0.8 / np.sqrt(len(sample))  # two standard errors
    assert not {rule for rule, rate in success_rates(sample).items() if rate > 0.3 + luck}
    assert Counter(p.letter for p in problems(kind)) == dict.fromkeys("ABCDE", SEEDS // 5)


def test_a_blind_rule_that_works_is_caught():
    unfair = [p for p in problems("block_weight") if p.letter == "C"]
    assert success_rates(unfair)["position 3"] == 1
    leading = {"80%": "AB", "85%": "C", "90%": "DE"}
    unfair = [
        p for p in problems("components_needed", 100) if p.letter in leading[p.question[-20:-17]]
    ]
    assert success_rates(unfair)["learned from the last sentence"] > 0.4


def test_the_words_of_other_statements_do_not_tell_whether_one_is_true():
    assert truth_learned_from_words(EVERY_CLAIM.values()) < 0.57
    planted = [replace(c, false=f"Surely {c.false}") for c in EVERY_CLAIM.values()]
    assert truth_learned_from_words(planted) > 0.65


@pytest.mark.parametrize("kind", NUMERIC)
def test_the_working_is_in_decimals_and_each_line_adds_up(kind):
    for problem in problems(kind)[:4]:
        working, answer = problem.solution.replace("≈ ", "= ").split("Answer: ")
        decimal = re.search(r"[−\d.]+", answer)[0]
        assert decimal in working and problem.mark(decimal).correct
        assert not re.search(r"\de[−+]|exactly [^)]{6}", problem.solution)
        assert problem.solution.count("exactly") <= 2
        assert problem.mark(str(problem.answer)).correct
        steps = re.findall(r"[=:] ([−\d(√][−+×/√²^().\d ]*) = (−?[\d.]+)$", working, re.M)
        assert steps or problem.answer == 0
        for formula, result in steps:
            assert calculated(formula) == pytest.approx(values_in(result)[0], rel=2e-3, abs=2e-3)


@pytest.mark.parametrize(("kind", "seed"), [("k_fold_error", 105), ("scale_then_pca", 5)])
def test_a_zero_in_the_working_is_not_shown_as_rounding_noise(kind, seed):
    solution = practice.problem(kind, seed).solution
    assert re.search(r"[≈,] 0$", solution, re.M) and "e−" not in solution


def calculated(formula):
    """Our own formulas, as Python."""
    formula = re.sub(r"√([\d.]+)", r"√(\1)", formula)
    for sign, python in {"−": "-", "×": "*", "²": "**2", "^": "**", "√": "sqrt"}.items():
        formula = formula.replace(sign, python)
    return float(sp.sympify(formula))


def test_there_are_enough_statements_and_none_is_there_twice():
    points = [point for bank in (*CLAIMS.values(), *ITEMS.values()) for point in bank.values()]
    assert len(points) == len(EVERY_CLAIM) + len(EVERY_ITEM)  # no name is used twice
    texts = [text for claim in EVERY_CLAIM.values() for text in (claim.true, claim.false)]
    assert len(set(texts)) == len(texts) >= 2 * 150


def test_every_misconception_is_offered():
    offered = {m for p in everything() for wrong in p.wrong.values() for m in wrong.misconceptions}
    assert offered == set(practice.MISCONCEPTIONS)


def test_a_fold_is_a_group_of_rows_and_never_a_whole_turn():
    texts = [repr(p) + p.hint + p.solution for kind in practice.KINDS for p in problems(kind)[:1]]
    texts += map(repr, [*EVERY_CLAIM.values(), *EVERY_ITEM.values()])
    as_a_turn = r"fold holds|(sound|this) fold\b|(in|for) (each|every) fold|fold's (training|model)"
    assert [text for text in texts if re.search(as_a_turn, text, re.I)] == []


def test_a_table_is_laid_out_as_r_prints_it():
    """R 4.2.2 printed these lines for summary(prcomp(USArrests, scale = TRUE))."""
    arrests = datasets.usarrests().select_dtypes("number")
    variances = np.linalg.eigvalsh(arrests.corr())[::-1]
    rows = {
        "Standard deviation": variances**0.5,
        "Proportion of Variance": (variances / 4).round(5),
    }
    assert printed(rows) == [
        "                          PC1    PC2     PC3     PC4",
        "Standard deviation     1.5749 0.9949 0.59713 0.41645",
        "Proportion of Variance 0.6201 0.2474 0.08914 0.04336",
    ]


@pytest.mark.parametrize("kind", PLOTS)
def test_a_plot_is_small_described_and_inside_its_frame(kind):
    for problem in problems(kind)[:10]:
        (plot,) = (piece for piece in problem.draft.prompt if isinstance(piece, Plot))
        svg = ElementTree.fromstring(plot.html())
        assert svg.get("aria-label") in problem.question and len(plot.html()) < 15_000
        assert not re.search(r"#[0-9a-f]{3}|style", plot.html())  # its colours are the page's
        for curve in plot.curves:
            for (x, y), bar in zip(curve.points, curve.bars or [0] * 99, strict=False):
                assert min(plot.x.ticks) <= x <= max(plot.x.ticks)
                assert min(plot.y.ticks) <= y - bar <= y + bar <= max(plot.y.ticks)


def test_the_manual_lists_every_kind_under_its_topic():
    manual = (Path(__file__).parents[2] / "docs" / "practice.md").read_text(encoding="utf-8")
    for topic in practice.TOPICS:
        row = re.search(rf"^\| `{topic}` \|(.*)", manual, re.M)[1]
        assert sorted(re.findall(r"`(\w+)`", row)) == kinds_in(topic)
    assert sorted(re.findall(r"\*\*`(\w+)`", manual)) == kinds_in("course")


def test_released_names_still_work():
    topics = """scaling ridge pca cross-validation neighbours concepts imputation min-max blocks
        more-concepts"""
    kinds = """z_score leaked_z_score ridge_slope ridge_prediction ridge_error leak_shift
        pca_direction pca_score pca_share scale_then_pca k_fold_error leave_one_out_error fit_count
        nearest_neighbours statements spot_the_leak imputed_value impute_then_scale min_max
        block_weight block_weighted_value more_statements spot_more_leaks"""
    assert all(kinds_in(topic) for topic in topics.split())
    assert all(kinds_in(kind) == [kind] for kind in kinds.split())


def test_a_kind_and_a_seed_name_one_problem_everywhere():
    """Teachers keep seeds, so change this digest only on purpose."""
    text = "".join(repr(problem) for kind in sorted(practice.KINDS) for problem in problems(kind))
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "86e5fb4dec70"


def test_problems_need_no_heavy_imports():
    code = """
import sys
from fold_lab import practice
for kind in practice.KINDS:
    practice.problem(kind, 1).question
assert not {"sklearn", "matplotlib", "ipywidgets", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: practice.problem("ridge", 1), "no kind 'ridge'.*ridge_slope"),
        (lambda: practice.problem("z_score", 1.5), "seed is 1.5"),
        (lambda: practice.check(3), "no lesson 3.*ridge"),
        (lambda: practice.check("lasso"), "when_labels_leak"),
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
