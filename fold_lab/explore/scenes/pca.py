"""Drag a held-out point, and watch the first principal axis turn to face it."""

from functools import cached_property

import numpy as np
import sympy as sp

from ... import PCA, Fold, Step, examples
from ..drawing import TOP, Array, Panel, Reading, Scale, Words
from ..lattice import Axis
from ..phrases import at, denoised, readings
from ..questions import Question, pick
from ..scales import to_the_frame
from ..scene import FoldScene, Run
from ..stage import Stage

LEFT, SIDE = 64, 260


def pca(fold: Fold | None = None, ddof: int = 0, title: str = "Principal components") -> Stage:
    """Two columns.

    >>> print(pca(fl.Fold(train=[[-2, 0], [2, 0]], valid=[[0, 4]])))
    Fold-local: loadings (1, 0); share of variance 1; held-out score 0
    Leaked: loadings (0, 1); share of variance 0.571; held-out score 2.667
    """
    scene = PCAScene(examples.pca() if fold is None else fold, ddof, title=title)
    if np.array_equal(scene.fold.train, examples.pca().train):  # let the point stop on its tie
        scene = scene.changed(extra_points=((sp.S.Zero, sp.sqrt(3)),))
    return Stage(scene)


class PCAScene(FoldScene):
    ddof: int = 0

    hint = "Drag the held-out point anywhere. Squares are projections on the first component."
    height = TOP + SIDE + 54
    column_counts = (2, 2)
    sweep_axis = 1

    @property
    def steps(self) -> list[Step]:
        return [PCA(1, self.ddof)]

    @cached_property
    def axes(self) -> list[Axis]:
        """A square around the training rows, so that angles are true."""
        middle = self.floats.train.mean(axis=0)
        reach = np.abs(self.values - middle).max() * np.array([-1, 1])
        return [self.axis(j, self.names[j], middle[j] + reach, 1 / 6, 80) for j in (0, 1)]

    @property
    def questions(self) -> dict[str, Question]:
        local, leaked = (self.runs[side].fitted[0].directions[..., 0, :] for side in self.sides)
        cosine = abs(at((local * leaked).sum(axis=-1), self.start_index))
        degrees = round(np.degrees(np.arccos(min(cosine, 1))))
        still = "PCA never sees y, but it does see the held-out predictors."
        choices = {"Not at all": still, "By less than 45°": "", "By 45° or more": ""}
        question = (
            "PCA never looks at a response. If it is fitted on the held-out point as well, "
            "how far does the first component turn?"
        )
        why = f"It turns by {degrees}°. Drag the point, and watch the leaked line."
        return {"turn": pick(question, choices, np.digitize(degrees, [1, 45]), why)}

    def projections(self, done: Run, scores: Array) -> Array:
        """Scores as points of the plane: (positions, rows, 2)."""
        fit = done.fitted[0]
        return fit.centre[..., None, :] + scores * fit.directions

    @cached_property
    def scales(self) -> tuple[Scale, Scale]:
        middle = np.array([axis.floats[[0, -1]].mean() for axis in self.axes])
        points = [self.projections(r, s) for r in self.runs.values() for s in (r.train, r.valid)]
        reach = 1.04 * max(np.abs(p - middle).max() for p in [self.valid, *points])
        (x0, y0), (x1, y1) = middle - reach, middle + reach
        return Scale(x0, x1, LEFT, LEFT + SIDE), Scale(y0, y1, TOP + 12 + SIDE, TOP + 12)

    def draw(self, panel: Panel, done: Run) -> None:
        (x, y), fit = self.scales, done.fitted[0]
        panel.x_axis(x, y.start, self.axes[0].name)
        panel.y_axis(y, LEFT, self.axes[1].name)
        cx, cy = x(fit.centre[..., 0]), y(fit.centre[..., 1])
        dx, dy = fit.directions[..., 0, 0], -fit.directions[..., 0, 1]  # pixels count downwards
        along = fit.variances[..., 0]
        across = fit.covariance.trace(0, -2, -1) - along
        radii = x.unit * np.sqrt(along), x.unit * np.sqrt(across.clip(0))
        panel.ellipse(cx, cy, radii, np.degrees(np.arctan2(dy, dx)), panel.role)
        # A whole line with no arrowhead: a direction and its opposite are the same axis.
        back, forth = (to_the_frame(cx - LEFT, cy - y.end, s * dx, s * dy, SIDE) for s in (-1, 1))
        ends = cx - back * dx, cy - back * dy, cx + forth * dx, cy + forth * dy
        panel.line(*ends, panel.role, width=3)
        sides = (self.floats.train, done.train, panel.role), (self.valid, done.valid, "valid")
        for rows, scores, colour in sides:
            feet = self.projections(done, scores)
            for row in range(rows.shape[-2]):
                foot = x(feet[..., row, 0]), y(feet[..., row, 1])
                panel.line(x(rows[..., row, 0]), y(rows[..., row, 1]), *foot, colour, dashed=True)
                panel.dot(*foot, colour, "square", hollow=True)
        panel.dot(cx, cy, "ink", "cross", hollow=True)
        panel.dots(x(self.floats.train[:, 0]), y(self.floats.train[:, 1]))
        self.draw_validation_rows(panel, x(self.valid[..., 0]), y(self.valid[..., 1]), x, y)
        panel.label_handle(side="right")
        leftmost = self.floats.train[self.floats.train[:, 0].argmin()]
        panel.label(x(leftmost[0]), y(leftmost[1]), "training", side="below")
        far = 0.75 * np.where(forth > back, forth, -back)
        steep = dy**4  # a label straight above its mark would lie on a steep line
        panel.label(cx + far * dx + 22 * steep, cy + far * dy, "PC1", colour=panel.role, gap=8)
        panel.label(cx + 30 * steep, cy, "centre", colour="muted")
        tie = Words(fit.unique[..., 0], ["a tie: ", ""])
        loadings = readings(denoised(fit.directions[..., 0, :], 1), 3)
        panel.readout("loadings", tie, "(", *loadings, ")")
        panel.readout("share of variance", Reading(fit.explained[..., 0], 3))
        panel.readout("held-out score", self.in_x(done.valid[..., self.dragged_row, 0], 3))
