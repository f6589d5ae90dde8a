"""Statements about a PCA, to be judged from what R prints."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..banks import Claim
from ..calculator import listed, products, shown
from ..catalogue import kind
from ..dice import Dice
from ..passage import Printout
from ..problems import Draft, Unsuitable
from .statements import PATTERNS, ask_claims

VARIABLES = ("age", "mileage", "tenure")
SHARES, LOADINGS = "How many components?", "Loadings and scores"  # headings of lesson 04


def printed(rows: Mapping[str, Sequence[float]]) -> list[str]:
    """As R prints a matrix: each column has the decimals that four digits of its entries need."""
    width = max(map(len, rows))
    lines = [label.ljust(width) for label in ("", *rows)]
    for k, column in enumerate(zip(*rows.values(), strict=True), 1):
        places = max(len(f"{value:.4g}".partition(".")[2]) for value in column)
        cells = [f"PC{k}", *(f"{value:.{places}f}" for value in column)]
        width = 1 + max(map(len, cells))
        lines = [start + cell.rjust(width) for start, cell in zip(lines, cells, strict=True)]
    return lines


def _either(words: str, right: float, slip: float) -> tuple[str, str]:
    """The true form and the false. The `words` have a gap for a number."""
    if abs(right - slip) < 0.06 or abs(100 * right % 1 - 0.5) < 0.15:
        raise Unsuitable("Rounding should not decide whether a statement is true.")
    true, false = (words.format(f"{value:.2f}".replace("-", "−")) for value in (right, slip))
    return true, false


@kind("pca", "output", course=True)
def prcomp_output(dice: Dice) -> Draft:
    a, b, c = (size / 100 * dice.pick([1, 1, -1]) for size in dice.distinct(3, 10, 70))
    variances, vectors = (
        part[..., ::-1] for part in np.linalg.eigh([[1, a, b], [a, 1, c], [b, c, 1]])
    )
    if variances[-1] < 0.1 or np.abs(vectors).min() < 0.05 or np.diff(variances).max() > -0.1:
        raise Unsuitable("Each component should be clearly there, and clearly apart.")
    signs = np.sign(vectors[0]) * [dice.pick([1, -1]) for _ in VARIABLES]
    loadings, shares = (vectors * signs).round(3), (variances / 3).round(5)
    sds, running = np.sqrt(variances), (variances.cumsum() / 3).round(5)
    k, z = dice.between(0, 1), dice.shuffled([dice.pick([1, 2]), -1, dice.pick([0, 1, -2])])
    own, first = loadings[:, k], loadings[:, 0]
    variance = f"The scores on PC{k + 1} have a variance of about {{}}."
    lost = "Keeping only PC1 and PC2 loses a share of about {} of the variance."
    score = f"A policy with the standardised values {listed(z)} scores about {{}} on PC{k + 1}."
    turned = "Another program could rightly give PC1 the loadings {}.".format
    points = [
        (
            _either(variance, variances[k], sds[k]),
            f"R prints standard deviations, and {sds[k]:.4f}² ≈ {variances[k]:.2f}.",
            SHARES,
        ),
        (
            _either(lost, shares[2], dice.pick([shares[1], 1 - shares[0], sds[2] / sds.sum()])),
            f"What is lost is the share of PC3: 1 − {running[1]:.4f} ≈ {shares[2]:.2f}.",
            SHARES,
        ),
        (
            _either(score, own @ z, loadings[k] @ z),
            f"Read down the column of PC{k + 1}: {products(own, z)} = {shown(own @ z)}.",
            LOADINGS,
        ),
        (
            (turned(listed(-first)), turned(listed(first * dice.shuffled([-1, -1, 1])))),
            "Reversing all of the signs gives the same line. Reversing only some does not.",
            LOADINGS,
        ),
    ]
    claims = [
        Claim(about="", true=true, false=false, why=why, lesson=4, heading=heading, isl="12.5.1")
        for (true, false), why, heading in points
    ]
    summary = {
        "Standard deviation": sds,
        "Proportion of Variance": shares,
        "Cumulative Proportion": running,
    }
    hint = "Each column holds one component. R prints standard deviations, not variances."
    draft = ask_claims(dice.shuffled(claims)[:3], dice.pick(PATTERNS), dice, hint)
    output = [
        "> pca <- prcomp(policies, scale = TRUE)",
        "> summary(pca)",
        "Importance of components:",
        *printed(summary),
        "> round(pca$rotation, 3)",
        *printed(dict(zip(VARIABLES, loadings, strict=True))),
    ]
    setting = "An actuary runs PCA on three variables in R, which calls the loadings the rotation."
    return draft._replace(prompt=[setting, Printout(output), *draft.prompt])
