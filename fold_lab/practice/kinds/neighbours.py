"""Nearest neighbours from a small table: a vote, a mean, and a mean once the scale is learned."""

from collections.abc import Sequence
from fractions import Fraction
from statistics import pvariance

from ..._engine.working.sheet import Sheet
from ...fold import Fold
from ...steps.scale import Standardize
from ..calculator import averaged, line, listed, shown, squares, term, worked
from ..catalogue import kind
from ..choices import Domain
from ..dice import Dice
from ..marking import Wrong
from ..passage import Passage
from ..problems import Draft, Unsuitable
from ..sources import Source
from ..wording import NO_LEAK, ONE_TURN, in_words, numbered, sd, table
from .statements import PATTERNS, choices_for

Pair = Sequence[int]  # x1 and x2

CLEAR_GAP = 1.05  # the first observation left out is this much further off, in squared distance
UNSCALED = (Fraction(1), Fraction(1))
VOTERS = (1, 3, 5)
SETTING = "x1 is vehicle age and x2 is years licensed"


def _gaps(point: Pair, new: Pair) -> list[int]:
    return [a - b for a, b in zip(point, new, strict=True)]


def squared_distances(
    points: Sequence[Pair], new: Pair, variances: Sequence[Fraction] = UNSCALED
) -> list[Fraction]:
    return [
        Fraction((a - new[0]) ** 2) / variances[0] + Fraction((b - new[1]) ** 2) / variances[1]
        for a, b in points
    ]


def _ranked(distances: Sequence[Fraction]) -> list[int]:
    return sorted(range(len(distances)), key=lambda i: distances[i])


def nearest(distances: Sequence[Fraction], k: int) -> list[int]:
    order = _ranked(distances)
    if distances[order[k]] <= CLEAR_GAP * distances[order[k - 1]]:
        raise Unsuitable("A tie, or rounding, could change who the neighbours are.")
    return order[:k]


def _mean_of(y: Sequence[int], chosen: Sequence[int]) -> Fraction:
    return Fraction(sum(y[i] for i in chosen), len(chosen))


def _other_k(y: Sequence[int], distances: Sequence[Fraction], k: int) -> list[Wrong]:
    return [
        Wrong(_mean_of(y, _ranked(distances)[:other]), f"That comes from using K = {other}.")
        for other in (k + 1, k - 1, len(y))
        if other
    ]


def _points(dice: Dice, count: int) -> list[Pair]:
    return [divmod(cell, 10) for cell in dice.distinct(count, 0, 99)]


def _policies(points: Sequence[Pair], heading: str, responses: Sequence[int | str]) -> Sheet:
    rows = ([*point, response] for point, response in zip(points, responses, strict=True))
    return table(["x1", "x2", heading], numbered("Policy", len(points)), rows)


def _distance_lines(points: Sequence[Pair], new: Pair) -> Passage:
    distances = squared_distances(points, new)
    return [
        "Squared distances rank the policies just as distances do, so no roots are needed.",
        *(
            line(f"Policy {i + 1}: distance²", squares(_gaps(point, new)), distances[i])
            for i, point in enumerate(points)
        ),
    ]


@kind("neighbours")
def neighbours_vote(dice: Dice) -> Draft:
    right = dice.pick(PATTERNS)  # first, since random classes would favour unanimous votes
    new, *points = _points(dice, 8)
    distances = squared_distances(points, new)
    voters = [nearest(distances, k) for k in VOTERS]
    while True:
        lapsed = [dice.pick([True, False]) for _ in points]
        votes = [sum(lapsed[i] for i in near) for near in voters]
        if tuple(2 * count > k for count, k in zip(votes, VOTERS, strict=True)) == right:
            break
    classes = ["Lapse" if one else "Renew" for one in lapsed]
    tallies = [
        f"With K = {k}, the vote is {count} for Lapse and {k - count} for Renew."
        for k, count in zip(VOTERS, votes, strict=True)
    ]
    reasons = [Wrong(f"K = {k}", tally) for k, tally in zip(VOTERS, tallies, strict=True)]
    answer, wrong, order = choices_for(right, reasons, dice)
    return Draft(
        prompt=[
            f"Seven motor policies either lapsed or renewed. Here {SETTING}.",
            _policies(points, "Class", classes),
            f"A new policy has x1 = {new[0]} and x2 = {new[1]}. It is classified by K-nearest "
            "neighbours, with Euclidean distance on the unscaled predictors.",
            "Determine for which of K = 1, 3 and 5 it is classified as Lapse.",
        ],
        answer=answer,
        wrong=wrong,
        order=order,
        hint="Rank the policies by distance once. Then take the majority of the first K.",
        explain=lambda: [
            *_distance_lines(points, new),
            f"Nearest first: {', '.join(f'{i + 1} ({classes[i]})' for i in voters[-1])}.",
            *tallies,
        ],
        sources=(Source(isl="2.2.3"),),
    )


@kind("neighbours")
def neighbours_mean(dice: Dice) -> Draft:
    new, *points = _points(dice, 7)
    k, y = dice.between(2, 4), dice.distinct(len(points), 5, 60)
    distances = squared_distances(points, new)
    near = nearest(distances, k)
    answer = _mean_of(y, near)
    by_blocks = [Fraction(sum(map(abs, _gaps(point, new)))) for point in points]
    by_x1 = [Fraction(abs(point[0] - new[0])) for point in points]
    return Draft(
        prompt=[
            f"For six motor policies, {SETTING}. The claim cost in hundreds is y.",
            _policies(points, "y", y),
            f"A new policy has x1 = {new[0]} and x2 = {new[1]}.",
            f"Calculate its prediction by K-nearest-neighbours regression with K = {k}, using "
            "Euclidean distance on the unscaled predictors.",
        ],
        answer=answer,
        wrong=[
            *_other_k(y, distances, k),
            Wrong(_mean_of(y, _ranked(by_blocks)[:k]), "That adds the gaps without squaring them."),
            Wrong(_mean_of(y, _ranked(by_x1)[:k]), "That measures distance by x1 alone."),
        ],
        domain=Domain(min(y), max(y)),
        hint="Find the K smallest squared distances, and average those policies' responses.",
        explain=lambda: [
            *_distance_lines(points, new),
            f"The nearest {k} are policies {in_words(i + 1 for i in near)}.",
            line("Prediction", averaged([y[i] for i in near]), answer),
        ],
        sources=(Source(isl="3.5"),),
    )


def _variances(points: Sequence[Pair]) -> list[Fraction]:
    return [pvariance(map(Fraction, column)) for column in zip(*points, strict=True)]


@kind("neighbours", leakage=True)
def nearest_neighbours(dice: Dice) -> Draft:
    # An old vehicle inflates the leaked sd of x1, which hands the choice to x2.
    columns = {"x1": dice.column(4, 1, 9), "x2": [100 * x for x in dice.column(4, 1, 9)]}
    new = dice.between(13, 20), 100 * dice.between(1, 9)
    points, y, k = list(zip(*columns.values(), strict=True)), dice.distinct(4, 6, 50), 2
    variances = _variances(points)
    distances = squared_distances(points, new, variances)
    near = nearest(distances, k)
    leaked = nearest(squared_distances(points, new, _variances([*points, new])), k)
    answer, raw = _mean_of(y, near), _mean_of(y, nearest(squared_distances(points, new), k))
    if raw == answer:
        raise Unsuitable("Scaling should change who the neighbours are.")

    def distance_line(i: int) -> str:
        parts = zip(_gaps(points[i], new), variances, strict=True)
        formula = " + ".join(f"{term(gap)}²/{shown(variance)}" for gap, variance in parts)
        return line(f"Training {i + 1}: distance²", formula, distances[i])

    return Draft(
        prompt=[
            f"{ONE_TURN} motor policies. Here x1 is vehicle age, x2 is the deductible, and "
            "y is the claim cost in hundreds.",
            table(
                ["x1", "x2", "y"],
                [*numbered("Training", len(points)), "Validation"],
                [*([*point, cost] for point, cost in zip(points, y, strict=True)), new],
            ),
            f"Each predictor is standardised with {sd(0)}. Then y is predicted by "
            f"K-nearest-neighbours regression with K = {k} and Euclidean distance. {NO_LEAK}",
            "Calculate the prediction for the validation policy.",
        ],
        answer=answer,
        wrong=[
            Wrong(
                _mean_of(y, leaked),
                "That comes from taking the sds over all rows: the validation policy leaked in.",
                ("M1",),
            ),
            Wrong(raw, "That comes from measuring distance on the raw predictors.", ("M5",)),
            *_other_k(y, distances, k),
        ],
        domain=Domain(min(y) - 5, max(y) + 5),
        hint="A squared distance is the sum of (gap)²/(training variance) over the predictors.",
        explain=lambda: [
            *worked([Standardize()], Fold(columns, [new]), until="variance of x2"),
            "The means cancel in a difference, so each squared gap is divided by its variance.",
            *map(distance_line, range(len(points))),
            f"Nearest: training {in_words(i + 1 for i in near)}.",
            line("Prediction", averaged([y[i] for i in near]), answer),
            "A scaler fitted on all the policies would have variances "
            f"{listed(_variances([*points, new]))}, and would pick training "
            f"{in_words(i + 1 for i in leaked)}.",
        ],
        sources=(Source(2, "Who is nearest?", "3.5"),),
    )
