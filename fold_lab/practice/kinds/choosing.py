"""Choosing λ, K or M from cross-validation: by the minimum, and by one standard error."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from statistics import mean
from typing import NamedTuple

from ..calculator import averaged, line, shown
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..passage import Piece
from ..plots import Axis, Curve, Plot
from ..problems import Draft, Unsuitable
from ..sources import Source
from ..wording import BOOKS, numbered, table

SOURCES = (Source(7, "Choosing λ", "6.1.3"),)


class Tuning(NamedTuple):
    """`values` run from the most flexible model to the simplest."""

    method: str
    symbol: str
    values: Sequence[float]
    simpler: str

    def label(self, place: int) -> str:
        return f"{self.symbol} = {self.values[place]:g}"

    def rising(self, places: Sequence[int]) -> list[int]:
        return sorted(places, key=lambda place: self.values[place])


PENALTIES = (0.1, 0.3, 1, 3, 10, 30, 100, 300)
LASSO = Tuning("a lasso with penalty λ", "λ", PENALTIES, "a larger λ, which shrinks more")
TUNINGS = (
    LASSO,
    LASSO._replace(method="a ridge regression with penalty λ"),
    Tuning(
        "K-nearest neighbours, whose fit is smoother for a larger K",
        "K",
        (1, 3, 5, 9, 15, 25, 40, 60),
        "a larger K, which averages more observations",
    ),
    Tuning(
        "principal components regression with M components",
        "M",
        (8, 7, 6, 5, 4, 3, 2, 1),
        "a smaller M, which has fewer coefficients",
    ),
)
OFFERED = range(2, 7)  # places in `values`


@kind("choosing", course=True)
def lowest_cv_error(dice: Dice) -> Draft:
    tuning, best, level = dice.pick(TUNINGS), dice.pick(OFFERED), dice.between(30, 70)
    places = tuning.rising(OFFERED)
    errors = {
        place: [level + 2 * abs(place - best) + dice.between(-7, 7) for _ in range(3)]
        for place in places
    }
    means = {place: mean(map(Fraction, errors[place])) for place in places}
    first, second, *_ = sorted(places, key=lambda place: means[place])
    if means[first] == means[second] or min(errors[first]) <= min(errors[second]):
        raise Unsuitable("There should be one winner, and not the one with the best single fold.")
    return Draft(
        prompt=[
            f"An actuary models {dice.pick(BOOKS)} claim size by {tuning.method}. Cross-validation "
            "with three folds of equal size gives these held-out mean squared errors.",
            table(numbered("Fold", 3), map(tuning.label, places), errors.values()),
            f"Determine the value of {tuning.symbol} with the lowest cross-validation error.",
        ],
        answer=tuning.label(first),
        wrong=[
            Wrong(
                tuning.label(place),
                f"Its mean over the folds is {shown(means[place])}, and another is lower.",
            )
            for place in places
            if place != first
        ],
        order=[tuning.label(place) for place in places],
        hint="One fold decides nothing. Each candidate's CV error is its mean over the folds.",
        explain=lambda: [
            *(line(f"{tuning.label(p)}: CV error", averaged(errors[p]), means[p]) for p in places),
            f"The lowest is {shown(means[first])}. The best single fold belongs to another value.",
        ],
        sources=SOURCES,
    )


class ErrorCurve(NamedTuple):
    """A CV error and its standard error for each of the tuning's values."""

    tuning: Tuning
    errors: Sequence[int]
    standard_errors: Sequence[int]

    @property
    def places(self) -> list[int]:
        return self.tuning.rising(range(len(self.errors)))

    def table(self) -> Piece:
        rows = [(self.errors[place], self.standard_errors[place]) for place in self.places]
        return table(["CV error", "SE"], map(self.tuning.label, self.places), rows)

    def plot(self) -> Piece:
        errors = [self.errors[place] for place in self.places]
        bars = [self.standard_errors[place] for place in self.places]
        low, high = (min(errors) - max(bars)) // 10 * 10, max(errors) + max(bars) + 9
        ticks = {i: f"{self.tuning.values[place]:g}" for i, place in enumerate(self.places)}
        readings = "; ".join(
            f"{self.tuning.label(place)}: {error} ± {bar}"
            for place, error, bar in zip(self.places, errors, bars, strict=True)
        )
        return Plot(
            Axis(self.tuning.symbol, dict(ticks.items())),
            Axis("CV error", {y: str(y) for y in range(low, high + 1, 10)}),
            [Curve(list(enumerate(errors)), dots=True, bars=bars)],
            f"CV errors, with bars of one standard error. {readings}.",
        )


def ask_one_standard_error(search: ErrorCurve, display: Piece, book: str = "motor") -> Draft:
    tuning, errors, standard_errors = search
    best = errors.index(min(errors))
    limit = errors[best] + standard_errors[best]
    within = [place for place, error in enumerate(errors) if error <= limit]
    chosen = within[-1]

    def why_not(place: int) -> str:
        if place == best:
            return "That has the lowest error. The rule goes on to look for a simpler model."
        if place in within:
            return f"That is within the limit, but simpler means {tuning.simpler}."
        return f"Its error, {errors[place]}, is above the limit of {limit}."

    return Draft(
        prompt=[
            f"An actuary models {book} claim size by {tuning.method}. Ten-fold cross-validation "
            "gives these errors, each with its standard error (SE).",
            display,
            f"Determine the value of {tuning.symbol} that the one-standard-error rule selects.",
        ],
        answer=tuning.label(chosen),
        wrong=[Wrong(tuning.label(p), why_not(p)) for p in OFFERED if p != chosen],
        order=[tuning.label(place) for place in tuning.rising(OFFERED)],
        hint="Add the lowest error's own SE to it. Which is the simplest model under that limit?",
        explain=lambda: [
            "The rule takes the simplest model whose CV error is within one SE of the lowest.",
            f"The lowest error is {errors[best]}, at {tuning.label(best)}.",
            line("Limit", f"{errors[best]} + {standard_errors[best]}", limit),
            f"Within the limit: {', '.join(map(tuning.label, tuning.rising(within)))}.",
            f"Simpler means {tuning.simpler}.",
        ],
        sources=SOURCES,
    )


def _search(dice: Dice) -> ErrorCurve:
    """A U-shaped curve on which no error is near the limit, so that a plot can be read by eye."""
    chosen, lowest = dice.pick(OFFERED), dice.between(110, 380)
    best = max(1, chosen - dice.between(1, 2))
    within = sorted(dice.distinct(chosen - best, 2, 6))
    beyond = accumulate([dice.between(16, 19), *dice.distinct(6 - chosen, 3, 8)])
    more_flexible = list(accumulate(dice.between(3, 7) for _ in range(best)))
    rises = [*more_flexible[::-1], 0, *within, *beyond]
    standard_errors = [dice.between(10, 12) for _ in rises]
    return ErrorCurve(dice.pick(TUNINGS), [lowest + rise for rise in rises], standard_errors)


@kind("choosing")
def one_standard_error(dice: Dice) -> Draft:
    search = _search(dice)
    return ask_one_standard_error(search, search.table(), dice.pick(BOOKS))


@kind("choosing", "output", course=True)
def cv_curve_plot(dice: Dice) -> Draft:
    search = _search(dice)
    return ask_one_standard_error(search, search.plot(), dice.pick(BOOKS))
