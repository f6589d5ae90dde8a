"""Training and test error, and how test error splits into bias, variance and noise."""

from collections.abc import Sequence
from fractions import Fraction
from math import sqrt
from statistics import mean

from ..calculator import added, line, listed, shown, squares, term
from ..catalogue import kind
from ..dice import Dice
from ..marking import Wrong
from ..plots import Axis, Curve, Plot
from ..problems import Draft
from ..sources import Source
from ..wording import BOOKS, numbered, table

DECOMPOSITION = "Expected test MSE = variance + bias² + the variance of the noise."
SHAPES = {
    "squared bias": "falls towards 0 as flexibility grows, and lies below the training MSE here",
    "variance": "rises steadily as flexibility grows",
    "irreducible error": "is flat, since no method can change the noise",
    "training MSE": "starts near the test MSE for a rigid fit, and falls as flexibility grows",
    "test MSE": "is U-shaped, and is the sum of squared bias, variance and irreducible error",
}
# What is on the axis, and whether flexibility grows along it.
TUNING = {
    "Degree of the polynomial": True,
    "Lasso budget s": True,
    "Ridge penalty λ": False,
    "Number of neighbours K": False,
}


def _mean_square(errors: Sequence[int]) -> Fraction:
    return mean(Fraction(error**2) for error in errors)


@kind("assessment")
def training_or_test_mse(dice: Dice) -> Draft:
    errors = {"Training": dice.distinct(4, -4, 4), "Test": dice.distinct(dice.between(3, 4), -9, 9)}
    asked, other = dice.pick([("Test", "Training"), ("Test", "Training"), ("Training", "Test")])
    labels = [label for name in errors for label in numbered(name, len(errors[name]))]
    everything = errors["Training"] + errors["Test"]
    predicted = dice.distinct(len(everything), 12, 40)
    rows = [(guess + error, guess) for guess, error in zip(predicted, everything, strict=True)]
    own = errors[asked]
    answer, count = _mean_square(own), len(own)
    return Draft(
        prompt=[
            f"A model of {dice.pick(BOOKS)} claim size, in hundreds, is fitted to four training "
            "claims. It then predicts those claims and some test claims.",
            table(["Actual", "Predicted"], labels, rows),
            f"Calculate the {asked.lower()} mean squared error.",
        ],
        answer=answer,
        wrong=[
            Wrong(_mean_square(errors[other]), f"That is the {other.lower()} MSE."),
            Wrong(_mean_square(everything), "That pools the training and test claims."),
            Wrong(answer * count / (count - 1), "That divides by n − 1. An MSE divides by n."),
            Wrong(answer * count, "That is the sum of the squared errors. Take their mean."),
            Wrong(mean(map(abs, own)), "That is the mean absolute error. Square each error."),
            Wrong(sqrt(answer), "That is the root of the MSE."),
        ],
        hint="Use the claims of one set only. Square each error, and then take the mean.",
        explain=lambda: [
            "Training MSE uses the claims that the model was fitted to. Test MSE uses the others, "
            "and so says how the model does on new claims.",
            f"{asked} errors, actual − predicted: {listed(own)}",
            line(f"{asked} MSE", f"({squares(own)})/{count}", answer),
        ],
        sources=(Source(isl="2.2.1"),),
    )


@kind("assessment")
def bias_variance_noise(dice: Dice) -> Draft:
    bias = Fraction(dice.pick([-1, 1]) * dice.between(12, 45), 10)
    variance, noise_sd = Fraction(dice.between(20, 190), 10), Fraction(dice.between(15, 45), 10)
    known = bias**2 + noise_sd**2
    mse = variance + known
    # The MSE is found by adding the known parts, and the variance by taking them away.
    if dice.pick([True, False]):
        wanted, given, start, sign = "expected test MSE", "variance", variance, 1
        formula = added([variance, bias**2, noise_sd**2])
    else:
        wanted, given, start, sign = "variance", "expected test MSE", mse, -1
        formula = f"{shown(mse)} − {shown(bias**2)} − {shown(noise_sd**2)}"
    answer = start + sign * known
    slips = {
        "That uses the bias without squaring it.": abs(bias) + noise_sd**2,
        "That leaves out the noise.": bias**2,
        "That leaves out the bias.": noise_sd**2,
        "That squares neither the bias nor the sd of the noise.": abs(bias) + noise_sd,
    }
    unsquared = "That uses the sd of the noise, not its variance."
    return Draft(
        prompt=[
            f"A method predicts the cost of one {dice.pick(BOOKS)} policy. Over repeated training "
            f"sets, its prediction has bias {shown(bias)} and {given} {shown(start)}.",
            f"The noise in the policy's cost has standard deviation {shown(noise_sd)}.",
            f"Calculate the {wanted} of the prediction.",
        ],
        answer=answer,
        wrong=[
            *(Wrong(start + sign * used, why) for why, used in slips.items()),
            Wrong(start + sign * (bias**2 + noise_sd), unsquared, ("M10",)),
        ],
        hint="Test MSE is a sum of three parts, each in squared units.",
        explain=lambda: [
            f"{DECOMPOSITION} The last part is the irreducible error.",
            line("Bias²", f"{term(bias)}²", bias**2),
            line("Variance of the noise", f"{shown(noise_sd)}²", noise_sd**2),
            line(f"The {wanted}", formula, answer),
        ],
        sources=(Source(isl="2.2.2"),),
    )


def _error_parts(flexibility: float, noise: float, most_bias: float) -> dict[str, float]:
    """For flexibility from 0 to 1. Training error is optimistic by twice the variance."""
    rigidity = 1 - flexibility
    bias = 0.2 + most_bias * rigidity * rigidity * rigidity
    variance = 0.5 + 2.4 * flexibility * flexibility
    parts = bias, variance, noise, bias + noise - variance, bias + noise + variance
    return dict(zip(SHAPES, parts, strict=True))


@kind("assessment", "output")
def flexibility_plot(dice: Dice) -> Draft:
    tuning, asked = dice.pick(list(TUNING)), dice.pick(list(SHAPES))
    noise, most_bias = dice.between(40, 45) / 10, dice.between(55, 66) / 10
    parts = [_error_parts(i / 12, noise, most_bias) for i in range(13)]
    parts = parts if TUNING[tuning] else parts[::-1]
    names = dict(zip("PQRST", dice.shuffled(SHAPES), strict=True))
    curves = [Curve(list(enumerate(p[name] for p in parts)), x) for x, name in names.items()]
    description = f"{tuning} grows to the right. Heights at the left, middle and right: "
    description += " ".join(
        f"{x}: {listed(round(p[name], 1) for p in parts[::6])}." for x, name in names.items()
    )
    across = Axis(tuning, {0: "small", 12: "large"})
    up = Axis("Squared error", {y: str(y) for y in range(0, 13, 2)})
    choices = {name: f"Curve {x}" for x, name in names.items()}
    reasons = {name: f"{choices[name]} is the {name}: it {SHAPES[name]}." for name in choices}
    side = "right" if TUNING[tuning] else "left"
    return Draft(
        prompt=[
            "For a model of claim severity, the plot sketches the training MSE, the test MSE, the "
            "squared bias, the variance and the irreducible error.",
            Plot(across, up, curves, description),
            f"Determine which curve is the {asked}.",
        ],
        answer=choices[asked],
        wrong=[Wrong(choices[name], reasons[name]) for name in choices if name != asked],
        order=list(choices.values()),
        hint="At which end is the model most flexible? Three curves add up to a fourth.",
        explain=lambda: [f"The model is most flexible on the {side}.", *reasons.values()],
        sources=(Source(isl="2.2.2"),),
    )
