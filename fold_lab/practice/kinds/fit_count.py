"""How many fits a search by cross-validation takes, alone and inside an outer loop."""

from fractions import Fraction

from ..calculator import line
from ..catalogue import kind
from ..choices import Domain
from ..dice import Dice
from ..marking import Wrong
from ..problems import Draft
from ..sources import Source
from ..wording import BOOKS


@kind("cross-validation", course=True)
def model_count(dice: Dice) -> Draft:
    policies, candidates = dice.between(24, 80), dice.between(3, 12)
    folds, repeats = dice.pick([4, 5, 6, 8, 10]), dice.between(2, 7)
    if dice.between(0, 2):
        scheme = f"{folds}-fold cross-validation, repeated on {repeats} different shuffles"
        each, counted = folds * repeats, f"{folds} folds × {repeats} shuffles"
        slips = [
            Wrong((folds - 1) * repeats * candidates, "That has K − 1 fits to a run. There are K."),
            Wrong(folds * candidates, "That counts one shuffle only."),
            Wrong(policies * candidates, "That is the count for leave-one-out."),
        ]
    else:
        scheme = "leave-one-out cross-validation"
        each, counted = policies, f"{policies} policies × 1 fit without each"
        slips = [Wrong(candidates, "That needs the leverage shortcut, which the lasso lacks.")]
    answer = Fraction(each * candidates)
    return Draft(
        prompt=[
            f"An actuary has {policies} {dice.pick(BOOKS)} policies, and compares {candidates} "
            f"values of λ for a lasso by {scheme}.",
            "Each value of λ is fitted separately. Do not count the final refit.",
            "Calculate the number of times that a lasso is fitted.",
        ],
        answer=answer,
        wrong=[
            *slips,
            Wrong(each, "That assesses one value of λ only."),
            Wrong(each * (candidates - 1), "That leaves out one value of λ."),
            Wrong(each + candidates, "That adds. Every λ needs every split, so multiply."),
        ],
        domain=Domain(1, step=each),
        hint="Count the fits that one value of λ needs: one for each set that is held out.",
        explain=lambda: [
            "Each held-out set needs a model that was fitted without it.",
            line("Fits for one λ", counted, each),
            line("Fits in all", f"{each} × {candidates}", answer),
        ],
        sources=(Source(7, "Three ways to hold out", "5.1.3"),),
    )


@kind("cross-validation", leakage=True, course=True)
def fit_count(dice: Dice) -> Draft:
    outer, inner = dice.pick([3, 4, 5, 6, 8, 10]), dice.pick([3, 4, 5, 10])
    penalties, deployed = dice.between(2, 6), dice.pick([False, True])
    trials = inner * penalties
    searches, counted, last = outer, "one for each outer training set", ""
    if deployed:
        searches, counted = outer + 1, f"{counted}, and one for deployment"
        last = " Finally, the same search and refit are run once on all policies, for deployment."
    answer = Fraction(searches * (trials + 1))
    return Draft(
        prompt=[
            "A pricing pipeline standardises the predictors and then fits a ridge regression. "
            f"It is assessed by nested cross-validation with {outer} outer folds.",
            f"On each outer training set, {inner}-fold cross-validation compares {penalties} "
            "values of λ, and the pipeline is then refitted on that whole set with the best "
            f"value.{last}",
            "Every fit of the pipeline starts from raw data, and nothing is reused between fits.",
            "Calculate the number of times that the scaler is fitted.",
        ],
        answer=answer,
        wrong=[
            Wrong(searches, "That scales once per search, so the inner loop leaks.", ("M1",)),
            Wrong(searches * trials, "That leaves out the refit with the best λ."),
            Wrong(outer * (trials + 1), "That leaves out the search for deployment."),
            Wrong(searches * (inner + 1), "That reuses a scaler across λ. Here nothing is reused."),
            Wrong(searches * (trials + penalties), "That refits every λ, not just the best."),
            Wrong(2 * answer, "That fits on the held-out policies as well, each time.", ("M2",)),
            Wrong(1, "That scales once, before any split, so every turn leaks.", ("M1",)),
        ],
        domain=Domain(1, step=searches),
        hint="Wherever a model is fitted, its scaler is fitted first. So count the models.",
        explain=lambda: [
            "The scaler is fitted whenever the model is. One search fits the pipeline for each λ "
            "and each inner fold, and once more for the winner.",
            line("Fits in one search", f"{penalties} × {inner} + 1", trials + 1),
            f"There are {searches} searches: {counted}.",
            line("Fits in all", f"{searches} × {trials + 1}", answer),
        ],
        sources=(Source(7, "A loop inside the loop"),),
    )
