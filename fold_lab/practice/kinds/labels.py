"""Steps that read held-out responses: a territory's mean loss, and picking a winner."""

from fractions import Fraction
from math import comb
from statistics import mean

from ..calculator import added, averaged, line, shown
from ..catalogue import kind
from ..choices import Domain
from ..dice import Dice
from ..marking import Wrong
from ..passage import Passage
from ..problems import Draft, Unsuitable
from ..sources import Source
from ..wording import NO_LEAK, listing, table


@kind("concepts", leakage=True, course=True)
def territory_rate(dice: Dice) -> Draft:
    training = {name: dice.distinct(dice.between(2, 4), 1, 20) for name in ("North", "South")}
    territory, loss = dice.pick(list(training)), dice.between(1, 30)
    own = training[territory]
    everyone = [x for losses in training.values() for x in losses]
    rate, leaked = mean(map(Fraction, own)), mean(map(Fraction, [*own, loss]))
    answer = (loss - rate) ** 2
    if answer < 4:
        raise Unsuitable("An error near zero would be lost in a calculator's rounding.")
    return Draft(
        prompt=[
            "A policy's loss is predicted by the mean loss of its territory. The training policies "
            "have these losses, in thousands.",
            table(["Losses"], training, ([listing(losses)] for losses in training.values())),
            f"The validation policy is in {territory}, and its loss is {loss}. {NO_LEAK}",
            "Calculate the squared error on the validation policy.",
        ],
        answer=answer,
        wrong=[
            Wrong((loss - leaked) ** 2, "That puts the held-out loss into its own rate.", ("M1",)),
            Wrong(
                (loss - mean(map(Fraction, everyone))) ** 2,
                "That uses the mean of every territory, not the policy's own.",
            ),
            Wrong(abs(loss - rate), "That is the error before it is squared."),
            Wrong(0, "That takes the rate from the validation policy itself.", ("M2",)),
        ],
        hint="The rate is a fitted number. Which losses may go into it?",
        explain=lambda: [
            "The rate is learned from losses, so only training losses may go into it.",
            line(f"Rate for {territory}", averaged(own), rate),
            line("Squared error", f"({loss} − {shown(rate)})²", answer),
            f"With the held-out loss in the mean, the rate would be {shown(leaked)} and the "
            f"squared error {shown((loss - leaked) ** 2)}. That leak flatters, because the rate "
            "moves towards the loss that it is to predict.",
        ],
        sources=(Source(6, "A rate from a territory's losses"),),
    )


@kind("leaked-sums", leakage=True)
def winners_score(dice: Dice) -> Draft:
    policies = dice.between(2, 6)
    models = dice.between(2, 18 // policies)  # so that no chance is minute
    counts = range(1, policies + 1)
    at_least = [
        Fraction(sum(comb(policies, j) for j in range(k, policies + 1)), 2**policies)
        for k in counts
    ]
    all_at_least = [chance**models for chance in at_least]
    fewest = sum(all_at_least)
    answer = Fraction(fewest, policies)

    def explain() -> Passage:
        return [
            f"One model's number of mistakes is binomial, with {policies} trials and chance 1/2. "
            "The winner makes at least k mistakes only if every model does.",
            *(
                line(f"P(winner makes at least {k})", f"({one})^{models}", every)
                for k, one, every in zip(counts, at_least, all_at_least, strict=True)
            ),
            line("Expected mistakes", added(all_at_least), fewest),
            line("Expected error rate", f"{shown(fewest)}/{policies}", answer),
            "On new policies the winner is still guessing, and its error rate is 0.5.",
        ]

    return Draft(
        prompt=[
            f"Each of {models} models predicts whether a policy will lapse by tossing its own fair "
            f"coin. All are scored on the same {policies} validation policies, and one with the "
            "fewest mistakes is declared the winner.",
            "Calculate the winner's expected error rate on those validation policies.",
        ],
        answer=answer,
        wrong=[
            Wrong(0.5, "That is its true error. It won by scoring better than that.", ("M11",)),
            Wrong(0.5 / models, "That divides one model's error by the number of models."),
            Wrong(0.5**models, "That is the chance that every model gets one given policy wrong."),
            Wrong(fewest, "That is the expected number of mistakes, not their rate."),
        ],
        domain=Domain(0, 0.5),
        hint="The mean of a count X is P(X ≥ 1) + P(X ≥ 2) + …. Let X be the fewest mistakes.",
        explain=explain,
        sources=(Source(7, "The best of two coins"),),
    )
