"""Principal components as the exam sets them: from a table of loadings or of variances."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import hypot, sqrt

import sympy as sp

from ..calculator import added, line, listed, products, shown, squares
from ..catalogue import kind
from ..choices import SHARE
from ..dice import Dice
from ..marking import Wrong
from ..plots import Axis, Curve, Plot
from ..problems import Draft, Unsuitable
from ..sources import Source
from ..wording import BOOKS, in_words, numbered, table

VARIABLES = ("Driver age", "Vehicle age", "Mileage", "Tenure")
LOADINGS = (Source(4, "Loadings and scores", "12.2.1"),)
SHARES = (Source(4, "How many components?", "12.2.3"),)


def _loadings(dice: Dice, count: int) -> list[Fraction]:
    """A direction of length 1, rounded as software prints it."""
    sizes = [dice.pick([1, 1, -1]) * size for size in dice.distinct(count, 3, 14)]
    return [Fraction(round(1000 * size / hypot(*sizes)), 1000) for size in sizes]


@kind("pca", course=True)
def score_from_loadings(dice: Dice) -> Draft:
    names, loadings = VARIABLES[:3], _loadings(dice, 3)
    means = [dice.between(38, 52), dice.between(7, 10), dice.between(11, 16)]
    sds = [dice.pick([8, 10, 12]), dice.pick([2, 4]), dice.pick([4, 5])]
    gaps = [dice.pick([-1, 1]) * dice.between(1, 3 * sd // 2) for sd in sds]
    values = [centre + gap for centre, gap in zip(means, gaps, strict=True)]
    z = list(map(Fraction, gaps, sds))

    def score(weights: Sequence[Fraction], inputs: Sequence[Fraction | int]) -> Fraction:
        return sum((w * x for w, x in zip(weights, inputs, strict=True)), Fraction(0))

    answer = score(loadings, z)
    if abs(answer) < 0.3:
        raise Unsuitable("A score near zero would be lost in a calculator's rounding.")
    by_variance = [value / sd for value, sd in zip(z, sds, strict=True)]
    return Draft(
        prompt=[
            "PCA is run on three standardised variables from a motor portfolio, with mileage in "
            "thousands. The loadings are those of the first principal component.",
            table(["Mean", "sd", "Loading"], names, zip(means, sds, loadings, strict=True)),
            f"A new policy has the values {in_words(values)}, in that order.",
            "Calculate its score on the first principal component.",
        ],
        answer=answer,
        wrong=[
            Wrong(score(loadings, gaps), "That centres, but does not divide by the sd.", ("M5",)),
            Wrong(score([abs(w) for w in loadings], z), "That ignores the loadings' signs."),
            Wrong(score([w * w for w in loadings], z), "That squares the loadings."),
            Wrong(score(loadings, by_variance), "That divides by the variance.", ("M10",)),
            Wrong(sum(z), "That adds the standardised values, without the loadings."),
            Wrong(score(loadings, values), "That uses raw values. Standardise first.", ("M5",)),
        ],
        hint="The loadings apply to standardised values. Use the means and sds in the table.",
        explain=lambda: [
            "A score is the sum of loading × standardised value. A new policy is standardised "
            "with the means and sds of the data that the PCA was fitted to.",
            *(
                line(f"{names[j]}: z", f"({values[j]} − {means[j]})/{sds[j]}", z[j])
                for j in range(3)
            ),
            line("Score", products(loadings, z), answer),
        ],
        sources=LOADINGS,
    )


@kind("pca", course=True)
def missing_loading(dice: Dice) -> Draft:
    *given, _ = [round(loading, 2) for loading in _loadings(dice, dice.between(3, 4))]
    names = VARIABLES[: len(given) + 1]
    used = sum(loading**2 for loading in given)
    answer = sp.sqrt(sp.Rational(1 - used))
    return Draft(
        prompt=[
            f"PCA is run on {len(names)} variables from a motor portfolio. These are the loadings "
            "of the first principal component. The missing one is positive.",
            table(["Loading"], names, [*([loading] for loading in given), []]),
            "Calculate the missing loading.",
        ],
        answer=answer,
        wrong=[
            Wrong(1 - sum(given), "That makes the loadings sum to 1. It is their squares that do."),
            Wrong(1 - used, "That is the loading's square. Take the root.", ("M10",)),
            Wrong(sqrt(used), "That is the length of the given loadings, not what is left."),
            Wrong(1 - sqrt(used), "That takes the root before subtracting from 1."),
        ],
        domain=SHARE,
        hint="A loading vector has length 1.",
        explain=lambda: [
            "A loading vector has length 1, so the squares of the loadings sum to 1.",
            line("Sum of the given squares", squares(given), used),
            line("Missing loading", f"√(1 − {shown(used)})", answer),
        ],
        sources=LOADINGS,
    )


@kind("pca", course=True)
def variance_explained(dice: Dice) -> Draft:
    sds = [Fraction(sd, 10) for sd in sorted(dice.distinct(dice.between(4, 5), 4, 32))[::-1]]
    variances = [sd**2 for sd in sds]
    wanted, first, last = dice.pick(
        [
            ("the first component", 0, 1),
            ("the second component", 1, 2),
            ("the third component", 2, 3),
            ("the first two components together", 0, 2),
        ]
    )
    part, total = variances[first:last], sum(variances)
    answer = sum(part, Fraction(0)) / total
    return Draft(
        prompt=[
            f"PCA is run on {len(sds)} centred variables from a {dice.pick(BOOKS)} portfolio. The "
            "scores on the components have these standard deviations.",
            table(["sd"], numbered("Component", len(sds)), ([sd] for sd in sds)),
            f"Calculate the proportion of variance explained by {wanted}.",
        ],
        answer=answer,
        wrong=[
            Wrong(sum(sds[first:last]) / sum(sds), "That is a share of the sds.", ("M10",)),
            Wrong(sum(variances[:last]) / total, "That includes the earlier components."),
            Wrong(variances[last - 1] / total, "That leaves out the first component."),
            Wrong(sum(part) / len(sds), "That takes the total to be p, as if standardised."),
            Wrong(1 - answer, "That is the share of the other components."),
        ],
        domain=SHARE,
        hint="Variances add up to the total. Standard deviations do not.",
        explain=lambda: [
            "The components share out the total variance, so square each sd first.",
            f"Variances: {listed(variances)}",
            line("Total", added(variances), total),
            line(f"Variance of {wanted}", added(part), sum(part)),
            line("Proportion", f"{shown(sum(part))}/{shown(total)}", answer),
        ],
        sources=SHARES,
    )


def _falling(dice: Dice, total: int, count: int) -> list[int]:
    """Whole parts of the total, none of them 0, that fall away steeply or gently."""
    ratio = Fraction(dice.between(15, 98), 100)
    weights = [dice.between(7, 13) * ratio**i for i in range(count)]
    parts = [1 + (total - count) * weight // sum(weights) for weight in weights]
    parts[0] += total - sum(parts)
    return sorted(parts, reverse=True)


@kind("pca", course=True)
def components_needed(dice: Dice) -> Draft:
    # The answer is drawn before the table, or a high target would point to a high count.
    target, count = dice.pick([80, 85, 90]), dice.between(2, 6)
    while True:
        variances = [Fraction(part, 10) for part in _falling(dice, 80, 8)]
        running = [100 * total / 8 for total in accumulate(variances)]
        if running[count - 2] + 1 < target <= running[count - 1]:
            break

    def why_not(other: int) -> str:
        verdict = "which falls short" if other < count else "but fewer would do"
        return f"The first {other} explain {shown(running[other - 1])}%, {verdict}."

    return Draft(
        prompt=[
            f"PCA is run on eight standardised variables from a {dice.pick(BOOKS)} portfolio.",
            table(["Variance"], numbered("Component", 8), ([variance] for variance in variances)),
            f"Determine the fewest components that explain at least {target}% of the variance.",
        ],
        answer=str(count),
        wrong=[Wrong(str(other), why_not(other)) for other in range(2, 7) if other != count],
        order=[str(other) for other in range(2, 7)],
        hint="Keep a running total of the components' shares, starting from the first.",
        explain=lambda: [
            "The variances add up to 8, so a share is a variance divided by 8.",
            f"Running totals of the shares, in %: {listed(running)}",
            f"The total first reaches {target}% with {count} components.",
        ],
        sources=SHARES,
    )


@kind("pca", "output", course=True)
def scree_plot(dice: Dice) -> Draft:
    variances, count = _falling(dice, dice.between(14, 29), 6), dice.between(2, 4)
    if variances[0] > 10:
        raise Unsuitable("The grid would be too fine to read.")
    kept, total = sum(variances[:count]), sum(variances)
    answer, sds = Fraction(kept, total), [sqrt(variance) for variance in variances]
    plot = Plot(
        Axis("Principal component", {i: str(i) for i in range(1, 7)}),
        Axis("Variance", {y: str(y) for y in range(11)}),
        [Curve(list(enumerate(variances, 1)), dots=True)],
        f"A scree plot. Components 1 to 6 have the variances {listed(variances)}.",
    )
    return Draft(
        prompt=[
            f"PCA on six centred variables from a {dice.pick(BOOKS)} portfolio gives this scree "
            "plot. Every point lies on a grid line.",
            plot,
            f"Calculate the proportion of variance explained by the first {count} components.",
        ],
        answer=answer,
        wrong=[
            Wrong(Fraction(variances[count - 1], total), f"That is component {count} alone."),
            Wrong(Fraction(kept - variances[count - 1], total), "That is one component too few."),
            Wrong(Fraction(kept + variances[count], total), "That is one component too many."),
            Wrong(sum(sds[:count]) / sum(sds), "That is a share of the sds.", ("M10",)),
        ],
        domain=SHARE,
        hint="The plot shows each component's own variance. What do all six add up to?",
        explain=lambda: [
            line("Total variance", added(variances), total),
            line("Proportion", f"({added(variances[:count])})/{total}", answer),
        ],
        sources=SHARES,
    )
