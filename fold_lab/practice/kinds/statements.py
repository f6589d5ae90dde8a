"""Statements to judge, in the exam's two forms. They are in claims/, one file to a subject."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import compress, product

from ..banks import CLAIMS, Claim, misconceptions_of, sources_of
from ..catalogue import KINDS, Kind
from ..dice import Dice
from ..marking import Wrong
from ..problems import Draft

Verdicts = tuple[bool, ...]

NUMERALS = ("I", "II", "III")
EVERY_CLAIM = {name: claim for bank in CLAIMS.values() for name, claim in bank.items()}
PATTERNS: list[Verdicts] = sorted(product([True, False], repeat=3), key=sum)
NOT_GIVEN = "None of the other four choices is right"
# The kind, then its file, its topic, and whether the lessons teach all of it.
SUBJECTS = {
    "assessment_statements": ("assessment", "assessment", False),
    "resampling_statements": ("resampling", "cross-validation", True),
    "choosing_statements": ("choosing", "choosing", True),
    "shrinkage_statements": ("shrinkage", "ridge", True),
    "more_shrinkage_statements": ("more_shrinkage", "ridge", False),
    "pca_statements": ("pca", "pca", True),
    "more_pca_statements": ("more_pca", "pca", False),
    "pcr_pls_statements": ("pcr", "pca", False),
    "neighbours_statements": ("neighbours", "neighbours", False),
    "out_of_bag_statements": ("out_of_bag", "out-of-bag", False),
    "statements": ("leakage", "concepts", True),
    "split_statements": ("splits", "concepts", False),
    "more_statements": ("enrichment", "more-concepts", False),
}
HINTS = {
    "assessment": "Test MSE is variance + squared bias + noise.",
    "cross-validation": "Ask how many fits there are, and on which observations.",
    "choosing": "Ask which model is simpler, and which data made the choice.",
    "ridge": "Think of the two ends: no penalty, and a huge one.",
    "pca": "Each principal component is the direction of the most remaining variance.",
    "neighbours": "Think of the two ends: K = 1, and K = n.",
    "out-of-bag": "Each tree is grown on n draws with replacement.",
    "concepts": "Ask what is learned, and from which observations.",
    "more-concepts": "Ask what is learned, and from which observations.",
}


def choices_for(
    right: Verdicts, reasons: Sequence[Wrong], dice: Dice
) -> tuple[str, list[Wrong], list[str]]:
    """The answer, the wrong choices and their order, for three things that each hold or not.
    Each of the `reasons` has a thing's name, and what to tell whoever misjudges it.

    As in the exam, the first four choices are the patterns in which an even number hold, or else
    those in which an odd number do. One time in five the answer is not among them.
    """

    def written(pattern: Verdicts) -> str:
        held = [reason.value for reason in compress(reasons, pattern)]
        if len(held) == 3:
            return "{}, {} and {}".format(*held)
        return " and ".join(held) + " only" if held else "None of them"

    def misjudged(pattern: Verdicts) -> Wrong:
        missed = [reasons[i] for i in range(3) if pattern[i] != right[i]]
        codes = dict.fromkeys(code for reason in missed for code in reason.misconceptions)
        return Wrong(written(pattern), " ".join(reason.why for reason in missed), tuple(codes))

    is_given = dice.between(0, 4) > 0
    offered = [p for p in PATTERNS if (sum(p) % 2 == sum(right) % 2) == is_given]
    wrong = [misjudged(pattern) for pattern in offered if pattern != right]
    if is_given:
        wrong.append(Wrong(NOT_GIVEN, "One of the four is right. Judge each part again."))
    return written(right) if is_given else NOT_GIVEN, wrong, [*map(written, offered), NOT_GIVEN]


def ask_claims(claims: Sequence[Claim], right: Verdicts, dice: Dice, hint: str) -> Draft:
    """Which of I, II and III are true?"""
    stated = list(zip(NUMERALS, claims, right, strict=True))
    reasons = [
        Wrong(n, f"{n} is {str(true).lower()}. {claim.why}", misconceptions_of([claim]))
        for n, claim, true in stated
    ]
    answer, wrong, order = choices_for(right, reasons, dice)
    return Draft(
        prompt=[
            "Determine which of these statements are true.",
            *(f"{n}. {claim.true if true else claim.false}" for n, claim, true in stated),
        ],
        answer=answer,
        wrong=wrong,
        order=order,
        hint=f"Judge each one alone. {hint}".strip(),
        explain=lambda: [f"{n} is {str(true).lower()}. {c.reason}" for n, c, true in stated],
        sources=sources_of(claims),
    )


def ask_statements(truths: Mapping[str, bool], hint: str = "") -> Draft:
    """Three claims by name, each with whether it is to be put truly."""
    claims = [EVERY_CLAIM[name] for name in truths]
    draft = ask_claims(claims, tuple(truths.values()), Dice(truths), hint)
    return draft._replace(points=tuple(truths))


def ask_not_true(names: Sequence[str], untrue: int, hint: str) -> Draft:
    """Five claims by name, of which the one at this place is put falsely."""
    claims = [EVERY_CLAIM[name] for name in names]
    odd = claims[untrue]
    others = [claim for claim in claims if claim is not odd]
    return Draft(
        prompt=["Determine which one of these statements is NOT true."],
        answer=odd.false,
        wrong=[Wrong(c.true, f"That is true. {c.why}", misconceptions_of([c])) for c in others],
        order=[claim.false if claim is odd else claim.true for claim in claims],
        hint=f"Four are true. {hint}",
        explain=lambda: [
            f"“{odd.false}” That is false. {odd.reason}",
            *(f"“{claim.true}” That is true. {claim.reason}" for claim in others),
        ],
        because=odd.why,
        sources=sources_of([odd, *others]),
        points=tuple(names),
    )


def _drawn(bank: str, hint: str, dice: Dice) -> Draft:
    unrelated = {CLAIMS[bank][name].about: name for name in dice.shuffled(CLAIMS[bank])}
    names = list(unrelated.values())
    if dice.between(0, 2) == 0:
        return ask_not_true(names[:5], dice.between(0, 4), hint)
    return ask_statements({name: dice.pick([True, False]) for name in names[:3]}, hint)


KINDS.update(
    (name, Kind(topic, partial(_drawn, bank, HINTS[topic]), "concept", "concepts" in topic, course))
    for name, (bank, topic, course) in SUBJECTS.items()
)
