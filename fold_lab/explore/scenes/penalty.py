"""Drag λ along the training and cross-validation curves, for ridge and for the lasso."""

from contextlib import nullcontext
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from ... import Fold, Ridge, Standardize, run, simulations
from ..drawing import TOP, WIDTH, Array, LogScale, Panel, Reading, Scale, scale_over
from ..lattice import index_of, listing
from ..phrases import decimals_to_part
from ..questions import Question, pick
from ..scene import Position
from ..stage import Stage
from ..tables import FOLDS, StudyScene, given_or, turns
from ..writing import Row, Sheet, Shown, equation, number

LEFT, BOTTOM = 42, TOP + 226
ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
PENALTIES = [*(float(f"{k}e{power}") for power in range(-1, 3) for k in ROUND), 1000]


def ridge_penalty(X: Any = None, y: Any = None, title: str = "Choosing λ for ridge") -> Stage:
    """Training and 5-fold errors against λ, with the minimum and the one-standard-error rule.

    >>> "least error picks λ = 15" in str(ridge_penalty())
    True
    """
    return Stage(RidgePenalty(*given_or(simulations.three_matter, X, y), title=title), folded=True)


def lasso_penalty(X: Any = None, y: Any = None, title: str = "The lasso, fold by fold") -> Stage:
    """The predictors kept with each of five folds held out. The lasso minimises RSS + λΣ|β|.

    >>> "kept by every fit" in str(lasso_penalty())
    True
    """
    return Stage(LassoPenalty(*given_or(simulations.three_matter, X, y), title=title), folded=True)


class Path(NamedTuple):
    """One fit for each λ: its coefficients, and its mean squared error on the held-out rows."""

    coefficients: Array
    errors: Array


class PenaltyScene(StudyScene):
    """A subclass says how to fit, and draws a second panel beside the curves."""

    def fit(self, z: Array, y: Array) -> Array:
        """The coefficients for each λ, from standardised predictors and a centred response."""
        raise NotImplementedError

    @property
    def penalties(self) -> Array:
        return self.axes[0].floats

    @property
    def start(self) -> Position:
        return (self.axes[0].values[self.best],)

    def path(self, train: Array, valid: Array) -> Path:
        x, y = self.table.train, np.asarray(self.table.y_train)
        scaled, mean = run(Standardize(), Fold(x[train], x[valid], exact=False)), y[train].mean()
        coefficients = self.fit(scaled.train, y[train] - mean)
        predictions = mean + coefficients @ scaled.valid.T
        return Path(coefficients, ((y[valid] - predictions) ** 2).mean(axis=1))

    @cached_property
    def whole(self) -> Path:
        """Fitted and scored on all the rows, so its errors are training errors."""
        return self.path(np.arange(self.n), np.arange(self.n))

    @cached_property
    def folds(self) -> list[Path]:
        return [self.path(*turn) for turn in turns(np.arange(self.n), FOLDS)]

    @cached_property
    def errors(self) -> Array:
        return np.mean([fold.errors for fold in self.folds], axis=0)

    @cached_property
    def sds(self) -> Array:
        return np.std([fold.errors for fold in self.folds], axis=0, ddof=1)

    @property
    def best(self) -> int:
        return int(self.errors.argmin())

    @property
    def limit(self) -> float:
        """One standard error above the least error."""
        return self.errors[self.best] + self.sds[self.best] / np.sqrt(FOLDS)

    def curves(self, role: str, with_rule: bool) -> Panel:
        panel = Panel(role, "Two errors", f"mean squared error; {FOLDS} folds", BOTTOM + 62)
        x = LogScale(self.penalties[0], self.penalties[-1], LEFT + 8, WIDTH - 22)
        y = scale_over([0, 1.08 * self.errors, self.whole.errors, self.limit], BOTTOM, TOP + 6, 0)
        here, training = x(self.penalties), y(self.whole.errors)
        panel.y_axis(y, LEFT, "")
        panel.x_axis(x, BOTTOM + 14)
        panel.text(LEFT, BOTTOM + 52, "← more flexible", anchor="start")
        panel.text(WIDTH - 8, BOTTOM + 52, "less flexible →", anchor="end")
        panel.line(here, BOTTOM, here, y.end, "valid", width=1)
        panel.curve(here, training, "muted", width=2)
        panel.dot(here, training, "muted")
        panel.text(LEFT + 8, training[0] + 18, "training error", anchor="start")
        panel.readout("λ", Reading(self.penalties))
        panel.readout("training error", Reading(self.whole.errors, 2))
        with panel.secret():
            name, height = "cross-validated error", y(self.errors)
            panel.curve(here, height, "local", width=3)
            panel.dot(here, height, "local")
            panel.text(LEFT + 8, height[:10].min() - 10, name, colour="local", anchor="start")
            panel.readout(name, Reading(self.errors, decimals_to_part(*np.sort(self.errors)[:2])))
            if with_rule:
                self.draw_rule(panel, x, y)
        panel.handle(here, BOTTOM, x)
        panel.label_handle("λ: drag it", side="right")
        return panel

    def draw_rule(self, panel: Panel, x: Scale, y: Scale) -> None:
        """The one-standard-error rule picks the largest λ whose error is within the limit."""
        simplest = np.flatnonzero(self.errors <= self.limit)[-1]
        least, limit = y(self.errors[self.best]), y(self.limit)
        panel.box(LEFT, least, WIDTH - 8, limit, "local", 0.1)
        panel.text(LEFT + 8, least + 14, "within one SE", colour="local", anchor="start")
        for name, k in (("least error", self.best), ("one-SE rule", simplest)):
            panel.dot(x(self.penalties[k]), y(self.errors[k]), "local", hollow=True)
            panel.readout(f"{name} picks", f"λ = {self.axes[0].labels[k]}")
        panel.label(x(self.penalties[self.best]), least, "least error", side="below")
        # To the left, since the curve rises to the right of this mark.
        panel.label(x(self.penalties[simplest]) - 34, limit, "one-SE rule", gap=8)

    def sheet(self, point: Position, shown: Shown) -> Sheet:
        def here(values: Array) -> Any:
            return shown(values[index_of(self.axes, point)], values)

        errors, sd = [number(here(fold.errors)) for fold in self.folds], number(here(self.sds))
        least = number(self.errors[self.best]) + number(self.limit - self.errors[self.best])
        lines = {f"error on fold {k}": equation(error) for k, error in enumerate(errors, start=1)}
        lines |= {
            "their mean": equation(here(self.errors)),
            "their sd": equation(sd),
            "standard error": equation(sd / number(FOLDS).root(), here(self.sds / FOLDS**0.5)),
            "least mean + its SE": equation(least, self.limit),
        }
        return Sheet(["Cross-validation"], [Row(name, [line]) for name, line in lines.items()])


class RidgePenalty(PenaltyScene):
    hint = "Drag the diamond along the axis to change λ."
    axes = (listing("λ", PENALTIES),)
    start = (sp.Integer(100),)  # not at the least error, which would answer the question

    def fit(self, z: Array, y: Array) -> Array:
        fold = Fold(z, z, y, exact=False)
        return np.array([run(Ridge(λ), fold).fitted[0].coefficients for λ in self.penalties])

    @property
    def questions(self) -> dict[str, Question]:
        choices = {
            "It falls too": "A closer fit to the training observations may be fitting noise.",
            "It falls, then rises": "",
            "It only rises": "That would mean that the predictors are of no use.",
        }
        turn = np.digitize(self.best, [1, len(self.penalties) - 1])
        question = "As λ gets smaller, training error falls. What does cross-validated error do?"
        why = f"It is least at λ = {self.axes[0].labels[self.best]}."
        return {"turn": pick(question, choices, turn, why, anywhere=True)}

    def panels(self) -> list[Panel]:
        beta = self.whole.coefficients
        about = f"fitted on all {self.n} observations"
        panel = Panel("ink", "Ridge coefficients", about, BOTTOM + 62)
        y = scale_over([0, beta], BOTTOM, TOP + 6)
        places, apart = np.linspace(LEFT, WIDTH - 8, beta.shape[1], endpoint=False, retstep=True)
        panel.y_axis(y, LEFT, "")
        panel.line(LEFT, y(0), WIDTH - 8, y(0), width=1)
        for j, x in enumerate(places):
            panel.box(x + 3, y(0), x + apart - 1, y(beta[:, j]), "ink", 0.7)
            panel.text(x + apart / 2 + 1, BOTTOM + 32, str(j + 1), room=apart - 6)
        panel.text((LEFT + WIDTH) / 2, BOTTOM + 52, "predictor")
        panel.readout("their sum of squares, Σβ²", Reading((beta**2).sum(axis=1), 2))
        return [self.curves("local", with_rule=True), panel]


class LassoPenalty(PenaltyScene):
    hint = "Each row of squares is one fit, at the λ that you choose."
    axes = (listing("λ", PENALTIES[len(ROUND) :]),)

    def fit(self, z: Array, y: Array) -> Array:
        from sklearn.linear_model import lasso_path

        alphas = self.penalties[::-1] / (2 * len(y))  # scikit-learn divides the RSS by 2n
        return lasso_path(z, y, alphas=alphas, tol=1e-8, max_iter=100_000)[1].T[::-1]

    @cached_property
    def kept(self) -> Array:
        """For each fold, λ and predictor: is the coefficient other than zero?"""
        return np.array([fold.coefficients != 0 for fold in self.folds])

    @property
    def questions(self) -> dict[str, Question]:
        kept = self.kept[:, self.best]
        always, ever = kept.all(axis=0).sum(), kept.any(axis=0).sum()
        question = (
            f"The lasso is fitted {FOLDS} times, once with each fold held out. At the best λ, "
            f"{self.axes[0].labels[self.best]}, will every fit keep the same predictors?"
        )
        why = f"At that λ they keep {ever} predictors between them, and agree on {always}."
        return {"same": pick(question, ["Yes", "No"], always != ever, why, anywhere=True)}

    def panels(self) -> list[Panel]:
        about = "a filled square: its coefficient is not 0"
        panel = Panel("local", "Predictors that are kept", about, BOTTOM + 62)
        places, apart = np.linspace(58, WIDTH - 8, self.kept.shape[2], endpoint=False, retstep=True)
        half, rows = min(apart / 2 - 2, 12), np.linspace(TOP + 66, BOTTOM + 30, FOLDS)
        panel.text((58 + WIDTH) / 2, TOP + 18, "predictor")
        panel.text(8, TOP + 40, "held out", anchor="start", room=50)
        for j, x in enumerate(places + apart / 2, start=1):
            panel.text(x, TOP + 40, str(j), room=apart - 6)
        for k, y in enumerate(rows):
            panel.text(8, y + 5, f"fold {k + 1}", colour="ink", size=14, anchor="start")
            with panel.secret() if k else nullcontext():
                for x, kept in zip(places + apart / 2, self.kept[k].T, strict=True):
                    panel.box(x - half, y - half, x + half, y + half, "local", 0.06 + 0.84 * kept)
        with panel.secret():
            panel.readout("kept by every fit", Reading(self.kept.all(axis=0).sum(axis=1), 0))
            panel.readout("kept by at least one", Reading(self.kept.any(axis=0).sum(axis=1), 0))
        return [panel, self.curves("ink", with_rule=False)]
