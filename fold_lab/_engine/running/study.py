"""A caller's steps and data, checked and made ready for the loop."""

import warnings
from collections.abc import Sequence
from copy import deepcopy
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ...steps.base import Step
from ..fitting.chain import as_steps, preprocessing_and_model, require_no_sampler
from ..fitting.fitted import can_be_exact, classifies, is_built_in, read_for
from ..inputs.intake import as_numbers, read_groups, read_weights, require_same_order, with_response
from ..inputs.table import Table
from ..scikit.foreign import Foreign
from ..scikit.nesting import family
from .runner import Runner
from .searching import Chooser
from .splits import Split, make_splits


class Study(NamedTuple):
    steps: Any
    X: Any
    chain: Sequence[Step]
    table: Table

    @property
    def model(self) -> Step | None:
        return preprocessing_and_model(self.chain)[1]

    def seeded(self) -> "Study":
        """With a seed for every random step, so that two runs differ by nothing else."""
        if all(map(is_built_in, self.chain)):
            return self
        chain = deepcopy(self.chain)
        _seed(chain)
        return self._replace(chain=chain)

    def runner(self, cvs: Sequence[Any], scoring: Any, label: str | None) -> Runner:
        """A runner over the folds of each of these, one after another."""
        scorer = None
        if scoring is not None:
            from ..scikit.scoring import Scorer

            if self.model is None:
                raise ValueError("scoring needs predictions. End the steps with a model.")
            scorer = Scorer(scoring, self.steps)
        stratify, built_in = classifies(self.model), all(map(is_built_in, self.chain))

        def split(table: Table, X: Any = None) -> list[Split]:
            return [one for cv in cvs for one in make_splits(cv, table, stratify, X, built_in)]

        def split_again(resampled: Table) -> list[Split]:
            fixed = not (isinstance(cvs[0], Integral | str | None) or hasattr(cvs[0], "split"))
            if fixed or hasattr(cvs[0], "test_fold"):
                require_no_sampler(self.chain)
            return split(resampled)

        splits = split(self.table, self.X)
        if stratify and not self.table.is_batch:
            _warn_of_unseen_classes(self.table.y, splits)
        return Runner(splits, split_again, scorer, label)


def read_study(steps: Any, X: Any, y: Any, groups: Any, weights: Any, exact: bool) -> Study:
    chain = as_steps(steps)
    model = preprocessing_and_model(chain)[1]
    if exact and not can_be_exact(chain):
        raise ValueError("scikit-learn steps compute in floats. Pass exact=False.")
    if model and y is None:
        raise ValueError(f"{model!r} is a model, so it needs a response. Pass y.")
    for role, other in (("y", y), ("groups", groups), ("sample_weight", weights)):
        require_same_order(X, other, role)
    table = read_for(chain, X, exact, "X")
    table = as_numbers(table) if can_be_exact(chain[:1]) else table
    if table.is_batch and table.x.ndim > 3:
        raise ValueError(
            f"X has {table.x.ndim} axes. Use (rows, columns) or (sets, rows, columns)."
        )
    table = with_response(table, y, "y", keep_given=not can_be_exact(chain))
    if groups is not None:
        table = table.changed(groups=read_groups(groups, table.row_count))
    if weights is not None:
        table = table.changed(weights=read_weights(weights, table))
    return Study(steps, X, chain, table)


def _seed(chain: Sequence[Step]) -> None:
    for step in chain:
        if isinstance(step, Foreign):
            for part, _ in family(step.estimator):
                _give_a_seed(part)
                _give_a_seed(getattr(part, "cv", None))
        if isinstance(step, Chooser):
            _give_a_seed(step.cv)
            for candidate in step.candidates:
                _seed(candidate)


def _give_a_seed(random: Any) -> None:
    if getattr(random, "random_state", 0) is None:
        random.random_state = 0


def _warn_of_unseen_classes(y: Any, splits: list[Split]) -> None:
    labels, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    for number, split in enumerate(splits, start=1):
        unseen = (np.bincount(codes[split.valid], minlength=len(labels)) == counts) & (counts > 1)
        if unseen.any():
            warnings.warn(
                f"Fold {number} holds out every row of class {labels[unseen][0].item()!r}, so all "
                "of them will be misclassified. Pass a count as cv, which stratifies.",
                stacklevel=5,
            )
            return
