"""The split for a question about the future: train on the past alone."""

from typing import Any

import numpy as np

from ..numbers.arithmetic import Array
from .splits import Dated

MAX_PERIODS = 1000  # each fold lists its training rows


def forward_in_time(periods: Any) -> list[Dated]:
    """A `cv` that holds out each period but the first, and trains on the periods before it.

    `periods` has a number or a date for each row, such as its year. The rows may be in any order.

    >>> for train, valid in fl.forward_in_time([2006, 2007, 2008, 2006, 2007]):
    ...     print(train, valid)
    [0 3] [1 4]
    [0 1 3 4] [2]
    """
    times = _read_periods(periods)
    later = np.unique(times)[1:]
    pairs = [Dated((np.flatnonzero(times < now), np.flatnonzero(times == now))) for now in later]
    for pair in pairs:
        pair.periods = periods
    return pairs


def _read_periods(periods: Any) -> Array:
    import pandas as pd

    if np.ndim(periods) != 1:
        raise ValueError("periods must be one column, with a number or a date for each row.")
    times = pd.Series(list(periods))
    if times.isna().any():
        raise ValueError(f"periods has a gap in row {times.isna().argmax()}. Date every row.")
    if any(isinstance(time, str) for time in times):
        raise ValueError(
            "periods holds text, whose alphabetical order may not be the order in time. "
            "Convert it with pd.to_numeric or pd.to_datetime."
        )
    if not 2 <= times.nunique() <= MAX_PERIODS:
        raise ValueError(
            f"There are {times.nunique():,} different periods, and each but the first makes a "
            f"fold. Use from 2 to {MAX_PERIODS}, such as years or months."
        )
    return pd.factorize(times, sort=True)[0]
