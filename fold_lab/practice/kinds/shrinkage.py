"""Ridge and the lasso side by side: one slope of each, rival coefficients, and a lasso's path."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..calculator import line, listed, shown, squares
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..plots import Axis, Curve, Plot
from ..problems import Draft, Unsuitable
from ..sources import Source
from ..wording import BOOKS, PREDICTORS, numbered, table

LASSO = (Source(isl="6.2.2"),)
NO_PENALTY = "That is the least squares slope, with no penalty."


class Totals(NamedTuple):
    """Σx² and Σxy for a centred predictor and response, and λ."""

    xx: int
    xy: int
    penalty: int

    @property
    def ridge(self) -> Fraction:
        return Fraction(self.xy, self.xx + self.penalty)

    @property
    def lasso(self) -> Fraction:
        return self.shrunk(min(Fraction(self.penalty, 2), Fraction(abs(self.xy))))

    def shrunk(self, by: Fraction | int) -> Fraction:
        """The slope once Σxy has moved this far towards zero."""
        return Fraction(self.xy - by if self.xy > 0 else self.xy + by, self.xx)

    def prompt(self, method: str, price: str, dice: Dice) -> list[str]:
        return [
            f"Claim cost, y, is regressed on {dice.pick(PREDICTORS)}, x. Both have been centred, "
            f"and Σx² = {self.xx} and Σxy = {shown(self.xy)}.",
            f"{method} minimises Σ(y − βx)² + λ{price}, with λ = {self.penalty}.",
            "Calculate the estimate of β.",
        ]


@kind("ridge", course=True)
def ridge_from_sums(dice: Dice) -> Draft:
    xy = dice.pick([1, 1, -1]) * dice.between(15, 150)
    xx, _, penalty = sums = Totals(dice.between(21, 80), xy, dice.between(3, 20))
    return Draft(
        prompt=sums.prompt("Ridge regression", "β²", dice),
        answer=sums.ridge,
        wrong=[
            Wrong(sums.shrunk(0), NO_PENALTY),
            Wrong(
                Fraction(xy, xx + 2 * penalty), "That adds 2λ. The 2 from the derivative cancels."
            ),
            Wrong(
                Fraction(xy, xx - penalty), "That subtracts λ from Σx², which inflates the slope."
            ),
            Wrong(sums.lasso, "That is the lasso's slope."),
            Wrong(sums.shrunk(0) / (1 + penalty), "That divides by 1 + λ, as if Σx² were 1."),
        ],
        hint="Differentiate with respect to β, and set the result to 0.",
        explain=lambda: [
            "The derivative is −2Σxy + 2βΣx² + 2λβ. It is 0 at β = Σxy/(Σx² + λ).",
            line("β", f"{shown(xy)}/({xx} + {penalty})", sums.ridge),
            f"Least squares gives {shown(sums.shrunk(0))}. Ridge shrinks that by a factor, so it "
            "never reaches 0.",
        ],
        sources=(Source(3, isl="6.2.1"),),
    )


@kind("ridge")
def lasso_slope(dice: Dice) -> Draft:
    size = dice.between(20, 120)
    reaches_zero = dice.between(0, 13) == 0
    half = size + dice.between(1, 9) if reaches_zero else dice.between(size // 8, size * 2 // 3)
    xx, xy, penalty = sums = Totals(dice.between(12, 60), dice.pick([1, 1, -1]) * size, 2 * half)
    if half < size:
        formula = f"({shown(xy)} {'−' if xy > 0 else '+'} {half})/{xx}"
        last = line("β", formula, sums.lasso)
    else:
        last = f"|Σxy| = {size} is no more than that, so the slope stops at β = 0."
    return Draft(
        prompt=sums.prompt("The lasso", "|β|", dice),
        answer=sums.lasso,
        wrong=[
            Wrong(sums.shrunk(0), NO_PENALTY),
            Wrong(sums.shrunk(half), "That goes past 0. The lasso stops there."),
            Wrong(sums.shrunk(min(penalty, size)), "That moves Σxy towards 0 by λ, not by λ/2."),
            Wrong(sums.ridge, "That is the ridge slope."),
            Wrong(sums.shrunk(-half), "That moves the slope away from 0, not towards it."),
        ],
        hint="β has the sign of Σxy, or is 0. So write |β| as β or as −β, and differentiate.",
        explain=lambda: [
            "For β > 0 the derivative is −2Σxy + 2βΣx² + λ, which is 0 at β = (Σxy − λ/2)/Σx². "
            "For β < 0 the λ/2 is added. So Σxy moves towards 0 by λ/2, but never past it.",
            line("λ/2", f"{penalty}/2", half),
            last,
        ],
        sources=LASSO,
    )


class Price(NamedTuple):
    """What a method charges for its coefficients."""

    method: str
    formula: str
    of: Callable[[Sequence[int]], int]
    written: Callable[[Sequence[int]], str]


PRICES = (
    Price("ridge regression", "β₁² + β₂²", lambda betas: sum(b * b for b in betas), squares),
    Price(
        "the lasso",
        "|β₁| + |β₂|",
        lambda betas: sum(map(abs, betas)),
        lambda betas: " + ".join(str(abs(b)) for b in betas),
    ),
)
Fits = dict[str, tuple[list[int], int]]  # the coefficients and the RSS, by name


def _fits(dice: Dice) -> Fits:
    """Larger coefficients tend to fit better, as they would along a path."""
    level, fits = dice.between(90, 160), {}
    for name in numbered("Fit", 5):
        betas = dice.distinct(2, -4, 6)
        fits[name] = betas, level - 7 * sum(map(abs, betas)) + dice.between(0, 12)
    if len({tuple(betas) for betas, _ in fits.values()}) < len(fits):
        raise Unsuitable("The same coefficients cannot have two sums of squares.")
    return fits


def _lowest(scores: dict[str, int]) -> str:
    winners = [name for name in scores if scores[name] == min(scores.values())]
    if len(winners) != 1:
        raise Unsuitable("There should be one winner.")
    return winners[0]


def _ask_fits(
    fits: Fits, rule: str, best: str, verdicts: dict[str, str], principle: str, dice: Dice
) -> Draft:
    return Draft(
        prompt=[
            f"Five fits of {dice.pick(BOOKS)} claim size on two standardised predictors have these "
            "slopes and residual sums of squares.",
            table(["β₁", "β₂", "RSS"], fits, ([*betas, rss] for betas, rss in fits.values())),
            f"Determine which of the five is preferred by {rule}.",
        ],
        answer=best,
        wrong=[Wrong(name, f"{verdicts[name]}. {principle}") for name in fits if name != best],
        order=list(fits),
        hint="Ridge measures the slopes by the sum of their squares, and the lasso by the sum of "
        "their absolute values.",
        explain=lambda: [principle, *verdicts.values()],
        sources=LASSO,
    )


@kind("ridge", course=True)
def best_under_penalty(dice: Dice) -> Draft:
    fits, (price, other), penalty = _fits(dice), dice.shuffled(PRICES), dice.between(1, 8)

    def totals(by: Price) -> dict[str, int]:
        return {name: rss + penalty * by.of(betas) for name, (betas, rss) in fits.items()}

    scores = totals(price)
    if (best := _lowest(scores)) == _lowest(totals(other)):
        raise Unsuitable("Taking the other method's penalty should matter.")
    verdicts = {
        name: f"{name}: {rss} + {penalty} × ({price.written(betas)}) = {scores[name]}"
        for name, (betas, rss) in fits.items()
    }
    rule = f"{price.method}, whose objective is RSS + λ × penalty, with λ = {penalty}"
    principle = f"The best fit has the lowest RSS + λ({price.formula})."
    draft = _ask_fits(fits, rule, best, verdicts, principle, dice)
    return draft._replace(sources=(Source(7, "The lasso chooses predictors", "6.2.2"),))


@kind("ridge")
def best_within_budget(dice: Dice) -> Draft:
    fits, price = _fits(dice), dice.pick(PRICES)
    spent = {name: price.of(betas) for name, (betas, _) in fits.items()}
    budget = sorted(spent.values())[dice.between(1, 3)] + dice.between(0, 1)
    best = _lowest({name: rss for name, (_, rss) in fits.items() if spent[name] <= budget})
    if fits[best][1] == min(rss for _, rss in fits.values()):
        raise Unsuitable("The budget should rule out the lowest RSS.")
    verdicts = {
        name: f"{name}: {price.written(betas)} = {spent[name]}, which is "
        + (f"within the budget, with RSS {rss}" if spent[name] <= budget else "over the budget")
        for name, (betas, rss) in fits.items()
    }
    rule = f"{price.method}, in its constrained form with budget s = {budget}"
    principle = f"The best fit has the lowest RSS among those with {price.formula} ≤ {budget}."
    return _ask_fits(fits, rule, best, verdicts, principle, dice)


@kind("ridge", "output")
def lasso_path_plot(dice: Dice) -> Draft:
    # With uncorrelated standardised predictors, every path is straight and equally steep.
    # The answer is drawn before the paths, or a large λ would point to few predictors.
    penalty, kept = dice.pick([40, 60, 80]), dice.between(1, 5)
    before, after = (
        dice.shuffled(range(4, penalty - 3, 8)),
        dice.shuffled(range(penalty + 4, 120, 8)),
    )
    ends, counts_kept = sorted(before[: 6 - kept] + after[:kept]), dice.pick([True, False])
    count, signs = kept if counts_kept else 6 - kept, dice.shuffled([1, -1])
    starts = [signs[i % 2] * end / 20 for i, end in enumerate(ends)]
    plot = Plot(
        Axis("λ", {x: str(x) for x in range(0, 121, 20)}),
        Axis("Coefficient", {y: shown(y) for y in range(-6, 7, 2)}),
        [Curve([(0, start), (end, 0)]) for start, end in zip(starts, ends, strict=True)],
        f"Six straight paths start from {listed(starts)} at λ = 0. "
        f"They reach zero at λ = {listed(ends)}, and stay there.",
    )
    asked = "are in the model" if counts_kept else "have been dropped from the model"
    tally = (
        f"At λ = {penalty}, the paths away from 0 number {kept}, and those at 0 number {6 - kept}."
    )
    return Draft(
        prompt=[
            f"A lasso models {dice.pick(BOOKS)} claim size with six standardised predictors. The "
            "plot follows each coefficient as λ grows, until it reaches 0.",
            plot,
            f"Determine how many predictors {asked} at λ = {penalty}.",
        ],
        answer=str(count),
        wrong=[Wrong(str(other), tally) for other in range(1, 6) if other != count],
        order=[str(other) for other in range(1, 6)],
        hint="A predictor is in the model while its coefficient is not 0, whatever its sign.",
        explain=lambda: [
            "The lasso drops a predictor by setting its coefficient to exactly 0. Ridge paths "
            "would approach 0 without reaching it.",
            f"The paths reach 0 at λ = {listed(ends)}.",
            tally,
        ],
        sources=LASSO,
    )
