"""Which of I, II and III are true? The statements are in claims.toml."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, product
from pathlib import Path
from typing import NamedTuple

from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..problems import Draft

NUMERALS = ("I", "II", "III")


class Claim(NamedTuple):
    """One point, put truly and put falsely. Whoever misjudges it may hold the `misconception`."""

    idea: str
    true: str
    false: str
    why: str
    misconception: str = ""
    enrichment: bool = False


_BANK = tomllib.loads(Path(__file__).with_name("claims.toml").read_text(encoding="utf-8"))
CLAIMS = {name: Claim(**fields) for name, fields in _BANK.items()}


def _choice(verdicts: Sequence[bool]) -> str:
    held = list(compress(NUMERALS, verdicts))
    return {0: "None of them", 3: "I, II and III"}.get(len(held), " and ".join(held) + " only")


def ask_statements(truths: Mapping[str, bool]) -> Draft:
    """Three claims by name, each with whether it is to be put truly."""
    claims, right = [CLAIMS[name] for name in truths], tuple(truths.values())
    statements = list(zip(NUMERALS, claims, right, strict=True))
    reasons = [f"{n} is {str(true).lower()}. {claim.why}" for n, claim, true in statements]

    def wrong() -> Iterator[Wrong]:
        for verdicts in Dice(truths).shuffled(product([True, False], repeat=3)):
            misjudged = [verdict != true for verdict, true in zip(verdicts, right, strict=True)]
            if any(misjudged):
                held = dict.fromkeys(claim.misconception for claim in compress(claims, misjudged))
                why = " ".join(compress(reasons, misjudged))
                yield Wrong(_choice(verdicts), why, tuple(filter(None, held)))

    return Draft(
        prompt=[
            "Determine which of these statements are true.",
            *(f"{n}. {claim.true if true else claim.false}" for n, claim, true in statements),
        ],
        answer=_choice(right),
        wrong=wrong(),
        hint="Judge each one alone. Ask what is learned from data, and from which rows.",
        explain=lambda: reasons,
        ideas=tuple(dict.fromkeys(claim.idea for claim in claims)),
    )


def _drawn(dice: Dice, enrichment: bool) -> Draft:
    names = dice.shuffled(name for name in CLAIMS if CLAIMS[name].enrichment == enrichment)
    one_per_idea = {CLAIMS[name].idea: name for name in names}  # so that none gives another away
    chosen = dice.shuffled(one_per_idea.values())[:3]
    return ask_statements({name: dice.pick([True, False]) for name in chosen})


@kind("concepts")
def statements(dice: Dice) -> Draft:
    return _drawn(dice, enrichment=False)


@kind("more-concepts")
def more_statements(dice: Dice) -> Draft:
    return _drawn(dice, enrichment=True)
