"""Who is left out of a bootstrap sample, how often, and what is predicted for them."""

from fractions import Fraction
from statistics import mean

from ..calculator import averaged, line, shown
from ..catalogue import kind
from ..choices import Domain
from ..dice import Dice
from ..marking import Wrong
from ..problems import Draft, Unsuitable
from ..sources import Source
from ..wording import BOOKS, in_words, listing, numbered, table

SOURCES = (Source(isl="8.2.1"),)
ONE_OVER_E = Fraction("0.367879")


@kind("out-of-bag")
def out_of_bag_share(dice: Dice) -> Draft:
    claims, trees = dice.between(3, 12), 10 * dice.between(5, 60)
    one_draw = Fraction(claims - 1, claims)
    missed = one_draw**claims
    wanted, out_of = dice.pick(
        [
            ("the expected number of trees for which the first claim is out of bag", trees),
            ("the expected number of claims that are out of bag for the first tree", claims),
        ]
    )
    answer = out_of * missed
    return Draft(
        prompt=[
            f"An actuary bags {trees} regression trees on {claims} large {dice.pick(BOOKS)} "
            f"claims. Each tree is grown on its own bootstrap sample of size {claims}.",
            f"Calculate {wanted}.",
        ],
        answer=answer,
        wrong=[
            Wrong(out_of * (1 - missed), "That counts being in the sample, not out of it."),
            Wrong(out_of * ONE_OVER_E, "That uses 1/e, the limit for large n. Here n is small."),
            Wrong(out_of * one_draw, "That is for a single draw. A sample has n of them."),
            Wrong(
                Fraction(out_of, claims), "That uses 1/n, the chance of being picked by one draw."
            ),
        ],
        domain=Domain(0, out_of),
        hint="A claim is out of bag if all n draws miss it. The draws are independent.",
        explain=lambda: [
            "A bootstrap sample is n draws with replacement. A claim is out of bag if every draw "
            "misses it.",
            line("P(one draw misses it)", f"1 − 1/{claims}", one_draw),
            line("P(out of bag)", f"{shown(one_draw)}^{claims}", missed),
            line("Expected number", f"{out_of} × {shown(missed)}", answer),
            "As n grows, the chance tends to 1/e ≈ 0.368: ISL rounds that to a third.",
        ],
        sources=SOURCES,
    )


@kind("out-of-bag")
def out_of_bag_prediction(dice: Dice) -> Draft:
    claim, trees = dice.between(1, 5), range(6)
    samples = [sorted(dice.between(1, 5) for _ in range(5)) for _ in trees]
    predictions = [Fraction(x) for x in dice.distinct(len(trees), 11, 60)]
    without = [tree for tree in trees if claim not in samples[tree]]
    if not 2 <= len(without) <= 4:
        raise Unsuitable("Several trees should leave the claim out, and several should not.")
    held_out = [predictions[tree] for tree in without]
    answer = mean(held_out)
    return Draft(
        prompt=[
            f"Six regression trees are bagged on five {dice.pick(BOOKS)} claims, numbered 1 to 5. "
            f"The table has each tree's bootstrap sample, and its prediction for claim {claim}.",
            table(
                ["Sample", "Predicts"],
                numbered("Tree", len(trees)),
                zip(map(listing, samples), predictions, strict=True),
            ),
            f"Calculate the out-of-bag prediction for claim {claim}.",
        ],
        answer=answer,
        wrong=[
            Wrong(mean(predictions), "That uses every tree, even those grown on this claim."),
            Wrong(
                mean(predictions[tree] for tree in trees if tree not in without),
                "That uses the trees that were grown on this claim, not the others.",
            ),
            Wrong(sum(held_out) / len(trees), "That divides by all six trees, not by those used."),
        ],
        domain=Domain(int(min(predictions)), int(max(predictions))),
        hint="Which trees have never seen this claim?",
        explain=lambda: [
            f"Claim {claim} is missing from the samples of trees "
            f"{in_words(tree + 1 for tree in without)}. For them it is a held-out observation, "
            "which is why out-of-bag error estimates test error.",
            line("Out-of-bag prediction", averaged(held_out), answer),
        ],
        sources=SOURCES,
    )
