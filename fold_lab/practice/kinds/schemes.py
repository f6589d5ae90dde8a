"""The validation set, K-fold and leave-one-out: how they rank, and their estimates from output."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import permutations
from statistics import mean
from typing import NamedTuple

from ..calculator import averaged, line, shown, term
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..problems import Draft
from ..sources import Source
from ..wording import BOOKS, numbered, table
from .statements import NUMERALS

POLICIES = 600
THREE_WAYS = "Three ways to hold out"


class Scheme(NamedTuple):
    name: str
    fits: int
    trained_on: int


VALIDATION = Scheme("The validation set approach, with half of the policies held out", 1, 300)
LEAVE_ONE_OUT = Scheme("Leave-one-out cross-validation, with no shortcut", POLICIES, POLICIES - 1)


def k_fold(k: int) -> Scheme:
    return Scheme(f"{k}-fold cross-validation", k, POLICIES - POLICIES // k)


class Criterion(NamedTuple):
    """Each criterion either rises with the number of fits, or falls with it."""

    wanted: str
    rises: bool
    why: str
    misconceptions: tuple[str, ...] = ()


CRITERIA = {
    "bias": Criterion(
        f"how much they tend to overestimate the test error of the model fitted to all {POLICIES}",
        False,
        "A model that is fitted to fewer policies tends to predict worse, so the smaller the "
        "training sets, the larger the bias.",
    ),
    "cost": Criterion(
        "the number of model fits that they need",
        True,
        "There is one fit for each set that is held out.",
        ("M13",),
    ),
    "luck": Criterion(
        "how much the estimate tends to change when the same policies are split afresh",
        False,
        "One split rests on the luck of one draw. K-fold scores every policy, and averages much of "
        "that luck away. Leave-one-out involves no draw at all.",
    ),
    "variance": Criterion(
        "the variance of their estimates over new samples of policies, as ISL argues it",
        True,
        "ISL argues that fits to much the same policies are correlated, so that averaging their "
        "errors removes less variance. That is the exam's answer. It is no law: for a steady fit, "
        "such as a line, the variances are about equal.",
        ("M13",),
    ),
}


def ask_ranking(schemes: Sequence[Scheme], by: str, dice: Dice) -> Draft:
    criterion, named = CRITERIA[by], dict(zip(NUMERALS, schemes, strict=True))
    right = " < ".join(sorted(named, key=lambda n: named[n].fits, reverse=not criterion.rises))
    order = [" < ".join(ranking) for ranking in permutations(NUMERALS)]
    order.remove(dice.pick([ranking for ranking in order if ranking != right]))

    def misranked(ranking: str) -> Wrong:
        too_kind = named[ranking.split()[0]] == LEAVE_ONE_OUT
        return Wrong(ranking, criterion.why, criterion.misconceptions if too_kind else ())

    return Draft(
        prompt=[
            f"An actuary has {POLICIES} policies, and three ways to estimate a model's test error.",
            *(f"{numeral}. {scheme.name}." for numeral, scheme in named.items()),
            f"Rank them, from least to most, by {criterion.wanted}.",
        ],
        answer=right,
        wrong=[misranked(ranking) for ranking in order if ranking != right],
        order=order,
        points=(f"ranking by {by}",),
        hint="For each way, find how many fits there are, and how many policies each is fitted to.",
        explain=lambda: [
            table(["Fits", "Policies in each"], named, (s[1:] for s in schemes)),
            criterion.why,
        ],
        sources=(Source(7, THREE_WAYS, "5.1.4"),),
    )


@kind("cross-validation", "concept", course=True)
def rank_the_schemes(dice: Dice) -> Draft:
    by = dice.pick(list(CRITERIA))
    folds = [k_fold(k) for k in dice.shuffled([3, 4, 5, 10, 20])]
    comparable = {
        "luck": [VALIDATION, k_fold(dice.pick([5, 10])), LEAVE_ONE_OUT],
        "variance": [LEAVE_ONE_OUT, *folds[:2]],
    }
    schemes = comparable.get(by, [VALIDATION, LEAVE_ONE_OUT, *folds[:2]])
    return ask_ranking(dice.shuffled(schemes)[:3], by, dice)


@kind("cross-validation", course=True)
def cv_from_folds(dice: Dice) -> Draft:
    folds, size = dice.between(3, 5), dice.pick([8, 12, 15, 20, 25])
    level, trained_on = dice.between(4, 30), (folds - 1) * size
    held_out = dice.distinct(folds, level * size, 2 * level * size)
    training = [dice.between(level * trained_on, level * trained_on * 6 // 5) for _ in held_out]
    errors = [Fraction(total, size) for total in held_out]
    answer, count = mean(errors), folds * size
    return Draft(
        prompt=[
            f"A model of {dice.pick(BOOKS)} claim size is assessed by {folds}-fold "
            f"cross-validation on {count} claims, in folds of equal size. Each fit has these sums "
            "of squared errors.",
            table(
                ["Training", "Held out"],
                numbered("Fit", folds),
                zip(training, held_out, strict=True),
            ),
            "Calculate the cross-validation estimate of the test MSE.",
        ],
        answer=answer,
        wrong=[
            Wrong(mean(training) / trained_on, "That is the mean training MSE."),
            Wrong(min(errors), "That is the best fold alone. Take the mean of all the folds."),
            Wrong(max(errors), "That is the worst fold alone. Take the mean of all the folds."),
            Wrong(sum(errors) / (folds - 1), "That divides by K − 1. There are K folds."),
            Wrong(sum(errors), "That is the sum of the folds' MSEs. Take their mean."),
            Wrong(mean(held_out), "That averages the sums. First divide each by the fold's size."),
        ],
        hint="Turn each held-out sum into a mean squared error. How many claims are in a fold?",
        explain=lambda: [
            "Only the held-out claims count, since the fit has seen the others.",
            line("Claims in a fold", f"{count}/{folds}", size),
            *(
                line(f"MSE of fit {i + 1}", f"{held_out[i]}/{size}", errors[i])
                for i in range(folds)
            ),
            line("CV estimate", averaged(errors), answer),
        ],
        sources=(Source(5, isl="5.1.3"),),
    )


def ask_leverages(x: Sequence[int], y: Sequence[int]) -> Draft:
    count, x_mean, y_mean = len(x), mean(map(Fraction, x)), mean(map(Fraction, y))
    centred = [(a - x_mean, b - y_mean) for a, b in zip(x, y, strict=True)]
    spread = Fraction(sum(a * a for a, _ in centred))
    slope = sum(a * b for a, b in centred) / spread
    rows = [(b - slope * a, Fraction(1, count) + a * a / spread) for a, b in centred]

    def average(of: Callable[[Fraction, Fraction], Fraction]) -> Fraction:
        return mean(of(residual, leverage) for residual, leverage in rows)

    errors = [(e / (1 - h)) ** 2 for e, h in rows]
    answer = mean(errors)
    return Draft(
        prompt=[
            f"Claim cost is regressed on vehicle age, x, by least squares, using {count} policies.",
            table(
                ["x", "Residual", "Leverage"],
                numbered("Policy", count),
                ((age, *row) for age, row in zip(x, rows, strict=True)),
            ),
            "Calculate the leave-one-out cross-validation estimate of the test MSE.",
        ],
        answer=answer,
        wrong=[
            Wrong(average(lambda e, h: e**2 / (1 - h)), "That squares e, but not 1 − h."),
            Wrong(average(lambda e, h: e**2), "That is the training MSE, with no leverages."),
            Wrong(average(lambda e, h: (e / h) ** 2), "That divides by h, not by 1 − h."),
            Wrong(average(lambda e, h: (e * (1 - h)) ** 2), "That multiplies by 1 − h. Divide."),
            Wrong(sum(errors) / (count - 1), "That divides by n − 1. There are n errors."),
            Wrong(sum(errors), "That is the sum of the squared errors. Take their mean."),
        ],
        hint="Left out of the fit, a policy with residual e and leverage h has error e/(1 − h).",
        explain=lambda: [
            "A policy pulls the line towards itself, by its leverage h. Left out, its residual e "
            "grows to e/(1 − h), so least squares needs no refitting.",
            *(
                line(f"Squared error {i + 1}", f"({term(e)}/(1 − {shown(h)}))²", errors[i])
                for i, (e, h) in enumerate(rows)
            ),
            line("Leave-one-out estimate", averaged(errors), answer),
        ],
        sources=(Source(7, THREE_WAYS, "5.1.2"),),
    )


@kind("cross-validation", course=True)
def leave_one_out_from_leverages(dice: Dice) -> Draft:
    # Evenly spaced ages give residuals and leverages that are short decimals.
    count, first, step = dice.between(4, 5), dice.between(1, 4), dice.between(1, 3)
    return ask_leverages([first + step * i for i in range(count)], dice.distinct(count, 2, 20))
