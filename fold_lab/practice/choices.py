"""Five choices, laid out so that nothing but the question says which is right.

The answer's place is settled first. Wrong choices are then found for each side of it.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, pairwise
from math import ceil, floor, fsum, inf, isclose, log10
from typing import NamedTuple

from .._engine.working.maths import decimal
from .dice import Dice
from .marking import DIGITS, Wrong, leading_place

COUNT = 5
APART = 0.025  # choices differ by this share, far more than rounding can explain
FAR = 3  # a slip this many times too large or too small would tempt nobody
FEW_LAYOUTS, MAX_LAYOUTS = 5, 20
MAX_WALKS = 6
NO_SLIP = "None of the usual slips leads there. Check the arithmetic."

Choices = dict[str, Wrong | None]  # in order; the right one has no diagnosis


class Unsuitable(ValueError):
    """These numbers make a poor question, so others should be drawn."""


class Domain(NamedTuple):
    """The values that an answer could plausibly take. A count goes up by a whole `step`."""

    low: float = -inf
    high: float = inf
    step: int | None = None

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


SHARE = Domain(0, 1)


def in_any_order(answer: str, wrong: Sequence[Wrong], dice: Dice, place: int) -> Choices:
    others = {slip.value: slip for slip in wrong}
    if len(others) < COUNT - 1:
        raise Unsuitable("Too few of the wrong answers differ.")
    texts = dice.shuffled(list(others)[: COUNT - 1])
    texts.insert(place, answer)
    return {text: others.get(text) for text in texts}


def in_order(answer: str, wrong: Sequence[Wrong], order: Sequence[str], place: int) -> Choices:
    if order[place] != answer:
        raise Unsuitable("The answer is wanted in another place.")
    others = {slip.value: slip for slip in wrong}
    return {text: None if text == answer else others[text] for text in order}


def stand_apart(first: float, second: float) -> bool:
    """By more than rounding could explain, even rounding to two digits."""
    gap, size = abs(first - second), max(abs(first), abs(second))
    return gap > APART * size and gap > 0.051 * 10 ** floor(log10(size))


def as_values(
    answer: Fraction, slips: Sequence[Wrong], domain: Domain, dice: Dice, place: int
) -> Choices:
    """Rising numbers: the slips that fit on each side of the answer, and decoys for the rest."""
    # Slips crowd round the answer, so a shape is drawn beforehand, and the best match is kept.
    wanted = dice.between(0, COUNT - 2), dice.pick([1, 2, 2, 3])
    layouts: dict[tuple[bool, ...], dict[Fraction, Wrong | None]] = {}
    for tried in range(MAX_LAYOUTS):
        taken = _around(answer, _some_of(slips, answer, dice), domain, dice, place)
        matches = tuple(a == b for a, b in zip(_shape(taken), wanted, strict=True))
        layouts.setdefault(matches, taken)
        gap_matches, centre_matches = max(layouts)
        if gap_matches and (centre_matches or tried >= FEW_LAYOUTS):
            break
    taken = layouts[max(layouts)]
    values = sorted(taken)
    taken |= {slip.value: slip for slip in slips}  # a decoy may have landed on a slip
    return {text: taken[x] for text, x in zip(_alike(values), values, strict=True)}


def _shape(choices: Iterable[Fraction]) -> tuple[int, int]:
    """The place of the narrowest gap, and of the choice that is nearest to the mean."""
    values = sorted(map(float, choices))
    gaps = [high - low for low, high in pairwise(values)]
    total = fsum(values)  # `sum` rounds differently from Python 3.12 on
    from_mean = [abs(COUNT * value - total) for value in values]
    return gaps.index(min(gaps)), from_mean.index(min(from_mean))


def _some_of(slips: Sequence[Wrong], answer: Fraction, dice: Dice) -> list[Wrong]:
    """Usually the trap, and most of the other slips that would tempt anyone."""
    trap, *others = slips
    tempting = [s for s in others if not s.value or not answer or 1 / FAR < s.value / answer < FAR]
    offered = [slip for slip in tempting if dice.between(0, 2)]
    return [trap, *offered] if dice.between(0, 4) or not answer else offered


def _around(
    answer: Fraction, slips: Sequence[Wrong], domain: Domain, dice: Dice, place: int
) -> dict[Fraction, Wrong | None]:
    taken: dict[Fraction, Wrong | None] = {answer: None}
    room = {"below": place, "above": COUNT - 1 - place}
    size, placed = abs(answer or slips[0].value), [float(answer)]
    for wrong in chain(slips, _decoys(answer, size, domain, dice)):
        value = float(wrong.value)
        side = "below" if value < placed[0] else "above"
        if room[side] and domain.holds(value) and all(_is_fair(value, x) for x in placed):
            taken[wrong.value] = wrong
            placed.append(value)
            room[side] -= 1
        if len(taken) == COUNT:
            return taken
    raise Unsuitable("There is no room for enough wrong answers on one side.")


def _is_fair(a: float, b: float) -> bool:
    """A number beside its square, complement, negative or multiple points to one of the two."""
    small, large = sorted([abs(a), abs(b)])
    times = min(round(large / small), 10) if small else 0
    pairs = [(a * a, b), (b * b, a), (a + b, 1), (times * small, large)]
    return stand_apart(a, b) and not any(isclose(x, y, rel_tol=1e-6) for x, y in pairs)


def _decoys(answer: Fraction, size: Fraction, domain: Domain, dice: Dice) -> Iterator[Wrong]:
    """Numbers as round as the answer. They walk away from it, so that it is not their hub."""
    grain = _grain(answer, domain)
    for _ in range(MAX_WALKS):
        for direction in (-1, 1):
            value = start = float(answer)
            for _ in range(COUNT - 1):
                share = dice.between(18, 65) ** 2 / 9973  # 3% to 42%, mostly small
                value += direction * share * (abs(value) or size)
                away = value - start
                yield Wrong(
                    answer + grain * round(away / grain) if grain else Fraction(value), NO_SLIP
                )


def _grain(answer: Fraction, domain: Domain) -> Fraction | None:
    """The step between numbers that look like the answer, if that is a round one."""
    if domain.step:
        return Fraction(domain.step)
    if not answer or answer.denominator > 100:
        return None
    grain = Fraction(1, answer.denominator)
    while grain > abs(answer) / 4:
        grain /= 2
    return grain


def _alike(values: Sequence[Fraction]) -> list[str]:
    """Decimals with the same number of places, enough for the smallest to be marked right."""
    places = max(0, *(DIGITS - 1 - leading_place(value) for value in values if value))
    while places and all(_rounded(x, places) == _rounded(x, places - 1) for x in values):
        places -= 1
    return [f"{float(_rounded(x, places)):.{places}f}".replace("-", "−") for x in values]


def _rounded(value: Fraction, places: int) -> Fraction:
    """Halves go away from zero, as on a calculator."""
    size = Fraction(int(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    return size if value >= 0 else -size


def as_ranges(
    answer: Fraction, slips: Sequence[Wrong], domain: Domain, dice: Dice, place: int
) -> Choices:
    """Five ranges, as the exam often gives. Where no round edges will do, five values."""
    start, width = _range_around(answer, slips[0].value, dice)
    edges = [start + width * (i + 1 - place) for i in range(COUNT - 1)]
    if not width or not domain.low < edges[0] < edges[-1] < domain.high:
        return as_values(answer, slips, domain, dice, place)
    written = _alike(edges)
    texts = [
        f"Less than {written[0]}",
        *(f"At least {low}, but less than {high}" for low, high in pairwise(written)),
        f"At least {written[-1]}",
    ]
    choices: Choices = {text: Wrong(text, NO_SLIP) for text in texts}
    for slip in reversed(slips):  # the likeliest slip in a range has the last word
        text = texts[sum(slip.value >= edge for edge in edges)]
        choices[text] = slip._replace(why=f"A slip gives {decimal(slip.value, 4)}. {slip.why}")
    return choices | {texts[place]: None}


def _range_around(answer: Fraction, trap: Fraction, dice: Dice) -> tuple[Fraction, Fraction]:
    """A round start and width, with the answer well inside and the trap outside; or zeros."""
    widest = min(abs(trap - answer), abs(answer) / 5)
    if widest > abs(answer) / 20:
        unit = Fraction(10) ** leading_place(widest)
        width = unit * min(int(widest / unit), 5)
        margin = max(width / 10, abs(answer) / 100)
        for k in dice.shuffled(range(ceil((answer - width) / unit), ceil(answer / unit))):
            if k * unit + margin < answer < k * unit + width - margin:
                return k * unit, width
    return Fraction(0), Fraction(0)
