"""Whatever a user passes as `steps` becomes a flat chain."""

from collections.abc import Iterator
from typing import Any

from .base import Step
from .foreign import Foreign


def as_steps(steps: Any) -> tuple[Step, ...]:
    """A step, a pipeline or a list of them as a flat chain, with any model at its end."""
    items = list(_flattened(steps))
    chain: list[Step] = []
    for place, item in enumerate(items, start=1):
        last = place == len(items)
        if isinstance(item, type):
            raise ValueError(f"{item.__name__} is a class. Call it: {item.__name__}().")
        if not isinstance(item, Step):
            if not (hasattr(item, "fit") and hasattr(item, "get_params")):
                raise ValueError(f"{item!r} is not a step. Use fold_lab's or scikit-learn's.")
            item = Foreign(item, last)
        if item.is_model and not last:
            raise ValueError(f"{item!r} is a model, and steps follow it. Put the model last.")
        chain.append(item)
    return tuple(chain)


def _flattened(steps: Any) -> Iterator[Any]:
    if isinstance(steps, list | tuple):
        for item in steps:
            yield from _flattened(item)
    elif isinstance(getattr(steps, "steps", None), list):  # a Pipeline
        yield from _flattened([s for _, s in steps.steps if s not in (None, "passthrough")])
    else:
        yield steps
