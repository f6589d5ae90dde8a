"""The places in a chain of steps at which the split could come."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...loop import preprocess_first
from ...steps.base import Step
from ..fitting.chain import exposed, preprocessing_and_model
from ..fitting.fitted import Fitted
from ..inputs.table import Table


class SplitPoint(NamedTuple):
    """Where the split comes: after the steps that are `done`, and before the `rest`."""

    done: tuple[Fitted, ...]
    rest: Sequence[Step]
    table: Table
    raw: Table | None  # None once a sampler has changed the rows
    after: str = "nothing"


def places(chain: Sequence[Step], table: Table) -> Iterator[SplitPoint]:
    """Each place for the split, from first to last. A step is fitted on the whole table once."""
    apart = exposed(chain)
    preprocessing, model = preprocessing_and_model(apart)
    place = SplitPoint((), chain, table, table)
    yield place
    for k, (fitted, whole) in enumerate(preprocess_first(preprocessing, table), start=1):
        rest = chain[k:] if k < len(chain) else apart[k:]
        raw = None if getattr(fitted.step, "is_sampler", False) else place.raw
        name = type(getattr(fitted.step, "estimator", fitted.step)).__name__
        place = SplitPoint((*place.done, fitted), rest, whole, raw, name)
        yield place
    if getattr(model, "has_preprocessing", False):
        search, whole = model.preprocessed_first(place.table)
        yield place._replace(rest=[search], table=whole, after="the steps inside Tune")
