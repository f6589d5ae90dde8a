"""The class's homework, in versions that are equally hard and share no statement."""

import tomllib
from collections.abc import Sequence
from string import ascii_uppercase

from ..practice.dice import Dice, whole
from ..practice.kinds.statements import ask_statements
from ..practice.papers import papers
from ..practice.problems import Problem, set_problem
from ..practice.worksheet import Version
from .slides import filled_in

MOST_VERSIONS = 4  # the length of the lists in homework.toml


def homework(seed: int, count: int) -> list[Version]:
    count = whole("versions", count, 1, MOST_VERSIONS)
    plan = tomllib.loads(filled_in("homework.toml", {}))
    kinds, versions = plan["calculations"], []
    for number, drawn in enumerate(papers(len(kinds), kinds, seed, count)):
        letter = ascii_uppercase[number]
        calculations = sorted(drawn, key=lambda problem: kinds.index(problem.kind))
        dice = Dice("homework", seed, letter)
        statements = [
            _statements([_dealt(names, seed, number) for names in lists], dice)
            for lists in plan["statements"]
        ]
        written = [one | {"story": _dealt(one["stories"], seed, number)} for one in plan["written"]]
        versions.append(Version(letter, [*calculations, *statements], written))
    return versions


def _dealt(items: Sequence[str], seed: int, number: int) -> str:
    """Every version shuffles the items alike, and takes the one at its own place."""
    return Dice(seed, *items).shuffled(items)[number]


def _statements(names: list[str], dice: Dice) -> Problem:
    return set_problem(ask_statements({name: dice.pick([True, False]) for name in names}), dice)
