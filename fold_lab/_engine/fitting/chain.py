"""Whatever a user passes as `steps` becomes a flat chain."""

from collections.abc import Iterator, Sequence
from typing import Any

from .fitted import AnyStep
from .foreign import Foreign
from .nesting import is_pipeline, takes_a_square

Chain = Sequence[Any]  # of steps, with any model at its end


def as_steps(steps: Any) -> tuple[Any, ...]:
    """A step, a pipeline or a list of them as a flat chain, with any model at its end."""
    items = list(_flattened(steps))
    chain: list[Any] = []
    for place, item in enumerate(items, start=1):
        last = place == len(items)
        if isinstance(item, type):
            raise ValueError(f"{item.__name__} is a class. Call it: {item.__name__}().")
        if not isinstance(item, AnyStep):
            if not (hasattr(item, "fit") and hasattr(item, "get_params")):
                raise ValueError(f"{item!r} is not a step. Use fold_lab's or scikit-learn's.")
            item = Foreign(item, last)
        if item.is_model and not last:
            raise ValueError(f"{item!r} is a model, and steps follow it. Put the model last.")
        if place == 1 and isinstance(item, Foreign) and takes_a_square(item.estimator):
            raise ValueError(f"{item!r} takes a precomputed matrix. Let it work on the rows.")
        chain.append(item)
    return tuple(chain)


def preprocessing_and_model(chain: Chain) -> tuple[Chain, Any]:
    return (chain[:-1], chain[-1]) if chain and chain[-1].is_model else (chain, None)


def classifies(chain: Chain) -> bool:
    return bool(chain) and chain[-1].classifies


def exposed(chain: Chain) -> Chain:
    """The chain, with any preprocessing inside its model brought out where a leak can reach it."""
    preprocessing, model = preprocessing_and_model(chain)
    if not isinstance(model, Foreign):
        return chain
    return (*preprocessing, *model.taken_apart(alone=not preprocessing))


def require_no_sampler(chain: Chain) -> None:
    for step in chain:
        if step.is_sampler:
            raise ValueError(
                f"{step!r} changes the rows, so it can come before the split only if the split is "
                "made afterwards. Use cross_validate with a count or a splitter as cv, and list "
                "the sampler before any Tune, not inside it."
            )


def _flattened(steps: Any) -> Iterator[Any]:
    if isinstance(steps, list | tuple):
        for item in steps:
            yield from _flattened(item)
    elif is_pipeline(steps):
        yield from _flattened([s for _, s in steps.steps if s not in (None, "passthrough")])
    else:
        yield steps
