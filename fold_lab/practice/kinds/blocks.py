"""A block's weight, and a held-out value once it is weighted."""

from dataclasses import replace

from ...fold import Fold
from ...procedure import run
from ...steps.blocks import BlockWeights
from ..calculator import worked
from ..catalogue import kind
from ..dice import Dice
from ..mistakes import Slip, Wanted, leak, on_fold, wrong_answers
from ..problems import Draft, Explorer
from ..sources import Source
from ..wording import CONVENTION, DIVISOR, NO_LEAK, fold_table

BLOCKS = {"A": ["a"], "B": ["b1", "b2"]}


def _ask(fold: Fold, step: BlockWeights, wanted: Wanted) -> Draft:
    other = replace(step, rule="total" if step.rule == "average" else "average")
    confused = f"using the block's {other.rule} variance, not its {step.rule}"
    return Draft(
        prompt=[
            "Block A is the feature a, and block B is the features b1 and b2.",
            fold_table(fold),
            "Each feature is centred, then multiplied by its block's weight, 1/√v. Here v is the "
            f"{step.rule} of the {CONVENTION[step.ddof]} variances (divisor {DIVISOR[step.ddof]}) "
            f"of the block's features. {NO_LEAK}",
            f"Calculate {wanted.words}.",
        ],
        answer=wanted.measure(run([step], fold)),
        wrong=wrong_answers(
            on_fold(fold, wanted.measure),
            leak([step], "the means and variances", fold, "M7"),
            Slip(confused, (), [other]),
        ),
        hint="Find the training variances of b1 and b2, combine them, and only then take the root.",
        explain=lambda: [
            "A weight uses no labels, but it is learned, so it comes from the training rows.",
            *worked([step], fold, until=wanted.until),
        ],
        sources=(Source(10, "Block weights"),),
        explorer=Explorer("blocks", fold, {"blocks": BLOCKS, "rule": step.rule}),
    )


def ask_weight(fold: Fold, step: BlockWeights) -> Draft:
    last = "weight of block B"
    return _ask(fold, step, Wanted(f"the {last}", lambda done: done.fitted[0].weights[1], last))


def _drawn(dice: Dice) -> tuple[Fold, BlockWeights]:
    rows, names = dice.between(3, 4), ("a", "b1", "b2")
    train = {name: dice.column(rows, 1, 12) for name in names}
    valid = {name: [dice.between(1, 18)] for name in names}
    return Fold(train, valid), BlockWeights(
        BLOCKS, "total" if dice.between(0, 3) == 0 else "average"
    )


@kind("blocks", leakage=True)
def block_weight(dice: Dice) -> Draft:
    return ask_weight(*_drawn(dice))


@kind("blocks", leakage=True)
def block_weighted_value(dice: Dice) -> Draft:
    words = "the validation row's b1 after centring and weighting"
    return _ask(*_drawn(dice), Wanted(words, lambda done: done.valid[0, 1], "validation value, b1"))
