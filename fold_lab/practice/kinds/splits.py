"""The split is the question: what is held out has to be what will be new in use."""

from typing import NamedTuple

from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..problems import Draft
from ..sources import Source
from ..wording import BOOKS


class HoldOut(NamedTuple):
    """`measures` completes the sentence "That measures the error …"."""

    text: str
    use: str
    measures: str


SPLITS = {
    "rows": HoldOut(
        "Hold out single rows at random, and train on the other rows.",
        "fill in losses that were erased by accident, here and there in this same table",
        "on one more row from policyholders and years that the model has met",
    ),
    "policyholders": HoldOut(
        "Hold out whole policyholders at random, and train on the others.",
        "estimate what a rival's customers lost, in these same territories and years",
        "on unseen policyholders, in territories and years that the model has met",
    ),
    "year": HoldOut(
        "Hold out the last year, and train on all of the earlier years.",
        "price next year's renewals for these same customers",
        "one year ahead, on policyholders that the model has met",
    ),
    "territories": HoldOut(
        "Hold out whole territories at random, and train on the others.",
        "estimate losses over these same years in places where the insurer has never sold",
        "in unseen territories, in years that the model has met",
    ),
    "both": HoldOut(
        "Hold out some policyholders' last year, and train on the others' earlier years.",
        "quote for next year to first-time customers in these same territories",
        "one year ahead, on unseen policyholders",
    ),
}


@kind("concepts", "concept", leakage=True)
def choose_the_split(dice: Dice) -> Draft:
    name, book, years = dice.pick(list(SPLITS)), dice.pick(BOOKS[:3]), dice.between(4, 8)
    right = SPLITS[name]
    return Draft(
        prompt=[
            f"A {book} insurer has one row for each policyholder in each of {years} years. Each "
            "policyholder stays in one of 40 territories. Losses differ persistently between "
            "policyholders and between territories, and they drift from year to year.",
            f"A model will be used to {right.use}.",
            "Determine which split best imitates that use.",
        ],
        answer=right.text,
        wrong=[
            Wrong(
                split.text,
                f"That measures the error {split.measures}.",
                ("M12",) if other == "rows" else (),
            )
            for other, split in SPLITS.items()
            if other != name
        ],
        hint="What will be new when the model is used: the year, the policyholder, the territory?",
        explain=lambda: [
            "Hold out whatever will be new when the model is used, and nothing more.",
            f"This use calls for the error {right.measures}.",
            *(f"“{s.text}” That measures the error {s.measures}." for s in SPLITS.values()),
        ],
        sources=(Source(8, "Three ways to split one table"),),
        points=(f"split by {name}",),
    )
