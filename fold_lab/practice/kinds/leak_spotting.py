"""Five practices, of which one is the odd one out. The practices are in practices.toml."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..problems import Draft


class Practice(NamedTuple):
    idea: str
    leaks: bool
    text: str
    why: str
    misconception: str = ""
    enrichment: bool = False

    @property
    def verdict(self) -> str:
        return f"{'That leaks' if self.leaks else 'That is sound'}. {self.why}"


_BANK = tomllib.loads(Path(__file__).with_name("practices.toml").read_text(encoding="utf-8"))
PRACTICES = {name: Practice(**fields) for name, fields in _BANK.items()}


def ask_odd_one(names: Sequence[str]) -> Draft:
    """Five practices by name, the odd one first."""
    odd, *others = practices = [PRACTICES[name] for name in names]
    wanted = "leaks" if odd.leaks else "does NOT leak"
    return Draft(
        prompt=[
            "Five analysts each use cross-validation to estimate the error on new individuals, "
            "who will arrive one at a time.",
            f"Determine which one of these practices {wanted} information about those held out.",
        ],
        answer=odd.text,
        wrong=[Wrong(p.text, p.verdict, tuple(filter(None, [p.misconception]))) for p in others],
        hint="For each one, ask which rows were allowed to determine the numbers that it uses.",
        explain=lambda: [f"“{practice.text}” {practice.verdict}" for practice in practices],
        ideas=tuple(dict.fromkeys(["I12", *(practice.idea for practice in practices)])),
        because=odd.why,
    )


def _drawn(dice: Dice, enrichment: bool) -> Draft:
    odd, *rest = dice.shuffled(n for n in PRACTICES if PRACTICES[n].enrichment == enrichment)
    unlike = [name for name in rest if PRACTICES[name].leaks != PRACTICES[odd].leaks]
    return ask_odd_one([odd, *unlike[:4]])


@kind("concepts")
def spot_the_leak(dice: Dice) -> Draft:
    return _drawn(dice, enrichment=False)


@kind("more-concepts")
def spot_more_leaks(dice: Dice) -> Draft:
    return _drawn(dice, enrichment=True)
