"""Questions that a lesson's check asks once, and that the drill does not generate."""

from fractions import Fraction
from itertools import permutations
from statistics import pvariance

from .calculator import line, shown
from .marking import Wrong
from .passage import Listing
from .problems import Draft
from .sources import Source
from .wording import listing, sd, table


def ask_leaked_penalty(train: list[int], held_out: int, penalty: int) -> Draft:
    local, leaked = (pvariance(map(Fraction, x)) for x in (train, [*train, held_out]))
    answer = penalty * leaked / local
    return Draft(
        prompt=[
            f"A predictor has the training values {listing(train)}, and the validation value "
            f"{held_out}. An analyst standardises it over all of them, with {sd(0)}. Ridge is then "
            f"fitted to the training observations, with λ = {penalty} and a fitted intercept.",
            "Calculate the λ with which a fold-local scaler would give the same predictions.",
        ],
        answer=answer,
        wrong=[
            Wrong(penalty, "The leak changes the units of z, and a penalty feels that.", ("M3",)),
            Wrong(penalty * local / leaked, "That ratio of variances is upside down."),
            Wrong(penalty * (leaked / local) ** 0.5, "That uses the sds. The penalty squares β."),
            Wrong(penalty * leaked, "That forgets to divide by the training variance."),
        ],
        hint="In the units of x, the penalty is λ times the scaler's variance.",
        explain=lambda: [
            f"The training variance is {shown(local)}, and that of all the values is "
            f"{shown(leaked)}. The scaler's variance multiplies λ.",
            line("Fold-local λ", f"{penalty} × {shown(leaked)}/{shown(local)}", answer),
        ],
        sources=(Source(3, "The leak raises the penalty", "6.2.1"),),
    )


def ask_leaked_rate(losses: int, error: int) -> Draft:
    shrinkage = Fraction(losses, losses + 1)
    answer = error * shrinkage**2
    return Draft(
        prompt=[
            "A policy's loss is predicted by the mean loss of its territory. A validation policy's "
            f"territory has {losses} training losses, and its fold-local squared error is {error}.",
            "Calculate its squared error if the territory's mean is taken before the split.",
        ],
        answer=answer,
        wrong=[
            Wrong(error * shrinkage, "The miss shrinks by m/(m + 1). Its square shrinks twice."),
            Wrong(error, "The held-out loss pulls the mean towards itself.", ("M1",)),
            Wrong(error * (1 - shrinkage) ** 2, "That is how far the rate moves, squared."),
            Wrong(
                error * Fraction(losses - 1, losses) ** 2, f"The leak makes it {losses + 1} losses."
            ),
            Wrong(error / shrinkage**2, "That ratio is upside down. This leak flatters."),
        ],
        hint="With m training losses, what share of the leaked mean is the held-out loss?",
        explain=lambda: [
            "With m training losses, the leaked rate moves 1/(m + 1) of the way to the held-out "
            "loss. So the miss is multiplied by m/(m + 1).",
            line("Leaked squared error", f"{error} × ({shrinkage})²", answer),
        ],
        sources=(Source(6, "A rate from a territory's losses"),),
    )


def ask_model_for_new_customers(errors: dict[str, tuple[int, int, int]]) -> Draft:
    """Each model's errors with random rows, whole policyholders and the last year held out."""
    choice = "{}, with an error of about {}".format

    def best(split: int) -> str:
        return min(errors, key=lambda model: errors[model][split])

    by_row, by_policy, by_year = map(best, range(3))
    return Draft(
        prompt=[
            "An insurer has one row for each policyholder in each year. Three models have these "
            "errors, under three ways of holding rows out.",
            table(["Random rows", "By policyholder", "By year"], errors, errors.values()),
            "Determine which model to use for new customers, and what error to expect.",
        ],
        answer=choice(by_policy, errors[by_policy][1]),
        wrong=[
            Wrong(
                choice(by_row, errors[by_row][0]), "Those rows' policyholders were known.", ("M12",)
            ),
            Wrong(choice(by_row, errors[by_row][1]), "Another model does better on that split."),
            Wrong(choice(by_year, errors[by_year][2]), "That split imitates renewals."),
            Wrong(choice(by_policy, errors[by_policy][0]), "Right model, wrong column.", ("M12",)),
        ],
        hint="Which split tests a model on policyholders that it has never seen?",
        explain=lambda: [
            "Only the split by policyholder tests on customers whom the model has not seen. So "
            "that column both chooses the model and gives its error."
        ],
        sources=(Source(8, "Which model is best?"),),
    )


def ask_sizes_of_leaks() -> Draft:
    right = "II < III < I"
    why = (
        "Scaling never reads the response, and with so many policies it changes almost nothing. "
        "A mean of 20 losses that includes the held-out one multiplies the squared error by "
        "(19/20)², which is about 10% less. Choosing from thousands of predictors, with few "
        "observations, can remove nearly all of the error."
    )
    order = [" < ".join(ranking) for ranking in permutations(["I", "II", "III"])][1:]
    return Draft(
        prompt=[
            "Each of these steps is done once, before the split.",
            "I. With 50 policies, keep the 100 of 5000 predictors that best match the claims.",
            "II. With 5000 policies, standardise the five predictors of a ridge regression.",
            "III. With 20 policies in each territory, take its mean loss as the prediction.",
            "Rank them, from least to most, by the percentage that they are likely to take off "
            "the cross-validated error.",
        ],
        answer=right,
        wrong=[Wrong(ranking, why) for ranking in order if ranking != right],
        order=order,
        hint="Does the step read the response? How much say does each held-out policy get?",
        explain=lambda: [why],
        sources=(Source(9, "Every leak on one chart"),),
    )


def ask_guilty_line(setting: str, lines: dict[str, str], guilty: int) -> Draft:
    """Five lines of code, each with the reason for its verdict. `guilty` counts from 1."""
    reasons = {f"Line {k}": why for k, why in enumerate(lines.values(), 1)}
    answer = f"Line {guilty}"
    return Draft(
        prompt=[setting, Listing(list(lines)), "Determine which line leaks."],
        answer=answer,
        wrong=[Wrong(name, why) for name, why in reasons.items() if name != answer],
        order=list(reasons),
        hint="Which lines estimate something, and from which cars?",
        explain=lambda: [f"{name}: {why}" for name, why in reasons.items()],
        because=reasons[answer],
        sources=(Source(11, "What to remember"),),
    )
