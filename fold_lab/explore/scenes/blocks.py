"""Drag a held-out sample, and watch it change how much each assay counts."""

from collections.abc import Hashable, Mapping, Sequence

from ... import BlockWeights, Fold, examples
from ..drawing import TOP, WIDTH, Panel, Reading, Scale, scale_over
from ..phrases import at, contrasted, effect_of, shortened
from ..questions import Question, pick
from ..scene import Control, FoldScene, Run, require_size
from ..stage import Stage

LEFT, BOTTOM, BAR, BARS = 46, TOP + 190, 24, 130


def blocks(
    fold: Fold | None = None,
    blocks: Mapping[str, Sequence[Hashable]] | None = None,
    rule: str = "average",
    title: str = "Block weights",
    folded: bool = False,
) -> Stage:
    """Two to six columns in two or more blocks. The first two blocks' first columns are drawn.

    >>> print(blocks(fl.examples.blocks(), {"A": ["a"], "B": ["b1", "b2"]}))
    Fold-local: weight of A 1; weight of B 0.6325
    Leaked: weight of A 0.7746; weight of B 0.6606
    """
    blocks = {"A": [0], "B": [1, 2]} if blocks is None else blocks
    fold = examples.blocks() if fold is None else fold
    return Stage(Blocks(fold, blocks, rule, title=title), folded)


class Blocks(FoldScene):
    blocks: Mapping[str, Sequence[Hashable]]
    rule: str = "average"

    hint = "Drag the held-out sample. Weighting maps the box to ±1 each way."
    column_counts = (2, 6)
    margin = 1
    count = 64
    controls = (Control("rule", "Block variance", {"average": "average", "total": "total"}),)

    @property
    def steps(self) -> list[BlockWeights]:
        return [BlockWeights(self.blocks, self.rule)]  # type: ignore[arg-type]

    @property
    def dragged_columns(self) -> list[int]:
        require_size(len(self.blocks), "blocks", 2, 6)
        return [block[0] for block in self.steps[0].positions(self.fold.columns)[:2]]

    @property
    def questions(self) -> dict[str, Question]:
        weights = [at(r.fitted[0].weights[..., 0], self.start_index) for r in self.runs.values()]
        same = "No label is used, but variances are learned from rows."
        choices = {"It falls": "", "It stays the same": same, "It rises": ""}
        question = (
            "Suppose that the weights are fitted before the split. "
            f"What happens to the weight of block {next(iter(self.blocks))}?"
        )
        why = "It is {} without the held-out sample, and {} with it.".format(*contrasted(*weights))
        return {"weights": pick(question, choices, effect_of(*weights) + 1, why)}

    def panels(self) -> list[Panel]:
        return self.side_by_side(BOTTOM + 48 + BAR * len(self.blocks), self.draw)

    def box(self, done: Run, block: int) -> tuple[float, float]:
        """The stretch of a block's first column that is mapped to −1 … 1."""
        fit = done.fitted[0]
        centre, reach = fit.mean[..., self.dragged_columns[block]], 1 / fit.weights[..., block]
        return centre - reach, centre + reach

    def scale(self, block: int, start: float, end: float) -> Scale:
        edges = [edge for done in self.runs.values() for edge in self.box(done, block)]
        return scale_over([self.axes[block].floats, *edges], start, end)

    def draw(self, panel: Panel, done: Run) -> None:
        x, y = self.scale(0, LEFT, WIDTH - 12), self.scale(1, BOTTOM, TOP + 12)
        names, (i, j) = [shortened(name, 20) for name in self.blocks], self.dragged_columns
        panel.x_axis(x, BOTTOM, f"{self.axes[0].name} (block {names[0]})")
        panel.y_axis(y, LEFT, f"{self.axes[1].name} (block {names[1]})")
        (left, right), (low, high) = self.box(done, 0), self.box(done, 1)
        panel.box(x(left), y(low), x(right), y(high), panel.role, width=2)
        panel.dots(x(self.floats.train[:, i]), y(self.floats.train[:, j]))
        self.draw_validation_rows(panel, x(self.valid[..., i]), y(self.valid[..., j]), x, y)
        weights, every = done.fitted[0].weights, [r.fitted[0].weights for r in self.runs.values()]
        length = scale_over([0, *every], BARS, WIDTH - 8, 0)
        for k, name in enumerate(names):
            top = BOTTOM + 46 + BAR * k
            panel.text(BARS - 8, top + 13, name, colour="ink", anchor="end", room=BARS - 20)
            panel.box(length(0), top, length(weights[..., k]), top + BAR - 7, panel.role, 0.8)
        panel.label_handle()
        panel.label(x(self.values[0, i]), y(self.values[0, j]), "training", side="below")
        for k, name in enumerate(names):
            panel.readout(f"weight of {name}", Reading(weights[..., k]))
