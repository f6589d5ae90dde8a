"""Data sets that had to be run one by one, reported as one batch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..fitting.fitted import Fitted
from ..inputs.on_demand import OnDemand
from .results import CrossValidation, ForEachDataSet


def stacked_results(results: list[CrossValidation]) -> CrossValidation:
    """The results of several data sets as one."""
    if any(result.splits is not results[0].splits for result in results):
        raise ValueError("A batch shares its folds, so no sampler can come before the split.")

    def fits(k: int) -> list[Fitted]:
        return [_stacked_fits(alike) for alike in zip(*(r.fits[k] for r in results), strict=True)]

    arrays: dict[str, Any] = {
        name: np.stack([getattr(result, name) for result in results])
        for name in ("fold_predictions", "errors", "scores")
        if getattr(results[0], name) is not None
    }
    on_demand = OnDemand(fits, len(results[0].splits))
    return replace(results[0], set_count=len(results), fits=on_demand, **arrays)


def _stacked_fits(fits: Sequence[Any]) -> Fitted:
    parameters = {}
    for name in fits[0].parameters:
        values = [fitted.parameters[name] for fitted in fits]
        numbers = all(isinstance(value, np.ndarray | np.number) for value in values)
        alike = numbers and len({value.shape for value in values}) == 1
        parameters[name] = np.stack(values) if alike else ForEachDataSet(values)
    second_fit = fits[0].second_fit and _stacked_fits([fitted.second_fit for fitted in fits])
    return replace(fits[0], _parameters=parameters, second_fit=second_fit)
