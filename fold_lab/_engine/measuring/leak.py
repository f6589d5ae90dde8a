"""Does the leak matter for this data, and which step is to blame? Move the split, and see."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..fitting.chain import classifies
from ..inputs.splits import reshuffled
from ..running.resampling import read_study, runner_over
from ..running.results import CrossValidation
from ..running.runner import places
from ..working.sheet import escape_markdown
from .report import figure, sentence


def measure_leak(
    steps: Any,
    X: Any,
    y: Any,
    cv: Any = 5,
    groups: Any = None,
    scoring: Any = None,
    sample_weight: Any = None,
    repeats: int = 1,
    progress: bool = True,
) -> "MeasuredLeak":
    """Cross-validate with the split before the first step, after it, after the second, and so on.

    The arguments are those of `cross_validate`. `repeats` deals the folds afresh that many times.

    >>> X, y = fl.examples.six_rows()
    >>> leak = fl.measure_leak([fl.Impute(), fl.Standardize(), fl.Ridge()], X, y, cv=3)
    >>> leak.by_step.error.round(2).tolist(), round(leak.difference, 2)
    ([1.99, 0.95, 2.49], 0.5)
    """
    chain, table = read_study(steps, X, y, groups, sample_weight, scoring, exact=False)
    if not (chain and chain[-1].is_model):
        raise ValueError("There is no score to compare. End the steps with a model.")
    if table.is_batch:
        raise ValueError("measure_leak takes one data set. For many, use cross_validate.")
    cvs = reshuffled(cv, repeats, table, classifies(chain))
    runner = runner_over(cvs, chain, table, X, progress)
    results: list[CrossValidation] = []
    names = []
    # With random steps seeded, the places differ by nothing else.
    for place in places(chain, table.changed(is_seeded=True)):
        results.append(runner.validate_from(place, "all" if results else "train"))
        names.append(place.after)
    if len(results) == 1:
        raise ValueError(
            f"Nothing is fitted before {chain[-1]!r}, so there is no leak to measure. Pass "
            "the raw data, and the preprocessing as steps."
        )
    return MeasuredLeak(results, names, repeats)


class MeasuredLeak:
    """`results[k]` is the cross-validation with the first k steps fitted before the split."""

    def __init__(self, results: Sequence[CrossValidation], names: list[str], repeats: int) -> None:
        self.results, self.repeats = results, repeats
        self.names = names  # of the last step before each split
        self.local, self.leaked = results[0], results[-1]
        # Do both sides have the very same folds? Not if a sampler came before the split.
        self.is_paired = self.leaked.splits is self.local.splits
        self.measure = self.local.scoring or self.local.measure
        # At each place for the split: each fold's score, or without `scoring` its error.
        self.by_fold = [np.asarray(r.errors if r.scores is None else r.scores) for r in results]
        self.values = np.array([folds.mean() for folds in self.by_fold])
        self.difference = float(self.values[-1] - self.values[0])  # leaked minus fold-local
        self.unit, self.trials = "fold", self.by_fold
        if repeats > 1:
            self.unit = "reshuffle"
            self.trials = [folds.reshape(repeats, -1).mean(axis=1) for folds in self.by_fold]

    @property
    def by_step(self) -> Any:
        """A DataFrame with a row for each place where the split could come."""
        import pandas as pd

        columns = {
            "last_before_split": self.names,
            "error": [result.error for result in self.results],
            "score": self.values,
            "difference": self.values - self.values[0],
            "added_by_step": np.diff(self.values, prepend=self.values[0]),
            "lowest": map(np.min, self.trials),
            "highest": map(np.max, self.trials),
        }
        if self.repeats > 1:  # the range between reshuffles hides a far wider one
            columns["lowest_fold"] = map(np.min, self.by_fold)
            columns["highest_fold"] = map(np.max, self.by_fold)
        if self.local.scores is None:
            del columns["score"]
        return pd.DataFrame(columns).rename_axis("steps_before_split")

    def plot(self) -> Any:
        """The picture, as a matplotlib figure."""
        return figure(self)

    def __repr__(self) -> str:
        names = {"error": self.local.measure, "score": self.measure}
        table = self.by_step.set_index("last_before_split").rename_axis("split after").T
        table = table.rename(lambda name: names.get(name, name.replace("_", " ")))
        rows = table.to_string(float_format="{:.4g}".format)
        return f"{sentence(self)}\n\nDifferences and ranges are in {self.measure}.\n{rows}"

    def _ipython_display_(self) -> None:
        """In a notebook, the picture comes before the words."""
        from IPython.display import Image, Markdown, display

        picture = io.BytesIO()
        self.plot().savefig(picture, format="png", dpi=100, metadata={"Software": None})
        image = Image(picture.getvalue(), alt=sentence(self))
        display(image, metadata={"needs_background": "light"})  # see theme.css
        display(Markdown(escape_markdown(sentence(self))))
