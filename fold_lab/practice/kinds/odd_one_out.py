"""Five things, of which one is the odd one out. The things are in lineups/."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ..banks import ITEMS, Item, misconceptions_of, sources_of
from ..catalogue import KINDS, Kind
from ..dice import Dice
from ..marking import Wrong
from ..problems import Draft

EVERY_ITEM = {name: item for bank in ITEMS.values() for name, item in bank.items()}


class Lineup(NamedTuple):
    """`asks` and `verdicts` go by whether the property holds."""

    setting: str
    asks: dict[bool, str]
    verdicts: dict[bool, str]
    hint: str


PRACTICES = Lineup(
    "Five analysts each use cross-validation to estimate the error on new individuals, who will "
    "arrive one at a time. Any fit or choice that uses those held out is a leak, however small.",
    {
        True: "practices leaks information about those held out",
        False: "practices does NOT leak information about those held out",
    },
    {True: "That leaks.", False: "That is sound."},
    "For each one, ask which observations were allowed to determine the numbers that it uses.",
)
PREDICTORS = Lineup(
    "An insurer prices each property policy on 1 January, for the calendar year that it covers. "
    "The pricing model is fitted to a table of past years, which was compiled afterwards.",
    {
        True: "predictors leaks, however the table is split",
        False: "predictors can be used WITHOUT a leak",
    },
    {True: "That is known too late.", False: "That is known in time."},
    "Stand on 1 January of the year covered. Which of these could you look up?",
)
METHODS = Lineup(
    "An actuary models claim severity, the response, from twenty predictors.",
    {True: "steps uses the response", False: "steps does NOT use the response"},
    {True: "That uses the response.", False: "That uses the predictors alone."},
    "Imagine that the column of responses is lost. Which steps could still be done?",
)
# The kind, then its file, its line-up, its topic, and whether the lessons teach all of it.
LINEUPS = {
    "spot_the_leak": ("practices", PRACTICES, "concepts", True),
    "spot_more_leaks": ("more_practices", PRACTICES, "more-concepts", False),
    "known_in_time": ("predictors", PREDICTORS, "concepts", False),
    "uses_the_response": ("methods", METHODS, "pca", False),
}


def ask_odd_one(names: Sequence[str], lineup: Lineup = PRACTICES) -> Draft:
    """Five items by name, the odd one first."""
    odd, *others = items = [EVERY_ITEM[name] for name in names]

    def chosen(item: Item) -> Wrong:
        why = f"{lineup.verdicts[item.holds]} {item.why}"
        return Wrong(item.text, why, misconceptions_of([item]))

    return Draft(
        prompt=[lineup.setting, f"Determine which one of these {lineup.asks[odd.holds]}."],
        answer=odd.text,
        wrong=map(chosen, others),
        hint=lineup.hint,
        explain=lambda: [f"“{i.text}” {lineup.verdicts[i.holds]} {i.reason}" for i in items],
        because=odd.why,
        sources=sources_of(items),
        points=tuple(names),
    )


def _drawn(bank: str, lineup: Lineup, dice: Dice) -> Draft:
    items = ITEMS[bank]
    odd, *rest = dice.shuffled(items)
    unlike = [name for name in rest if items[name].holds != items[odd].holds]
    unrelated = [name for name in unlike if items[name].about != items[odd].about]
    return ask_odd_one([odd, *unrelated[:4]], lineup)


KINDS.update(
    (name, Kind(topic, partial(_drawn, bank, lineup), "concept", "concepts" in topic, course))
    for name, (bank, lineup, topic, course) in LINEUPS.items()
)
