"""The split for a question about the future: train on the past alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..numbers.arithmetic import Array
from .frames import as_pandas
from .intake import require_same_order
from .on_demand import OnDemand

MAX_PERIODS = 1000


def forward_in_time(periods: Any) -> Sequence[tuple[Array, Array]]:
    """A `cv` that holds out each period but the first, and trains on the periods before it.

    `periods` has a number or a date for each row, such as its year. The rows may be in any order.

    >>> for train, valid in fl.forward_in_time([2006, 2007, 2008, 2006, 2007]):
    ...     print(train, valid)
    [0 3] [1 4]
    [0 1 3 4] [2]
    """
    import pandas as pd

    periods = as_pandas(periods)
    if np.ndim(periods) != 1:
        raise ValueError("periods must be one column, with a number or a date for each row.")
    is_ordered = getattr(getattr(periods, "dtype", None), "ordered", False)  # categories
    times = pd.Series(periods if is_ordered else list(periods))
    if times.isna().any():
        raise ValueError(f"periods has a gap in row {times.isna().argmax()}. Date every row.")
    if not is_ordered and any(isinstance(time, str) for time in times):
        raise ValueError(
            "periods holds text, whose alphabetical order may not be the order in time. "
            "Convert it with pd.to_numeric or pd.to_datetime, or make it an ordered Categorical."
        )
    if not 2 <= times.nunique() <= MAX_PERIODS:
        raise ValueError(
            f"There are {times.nunique():,} different periods, and each but the first makes a "
            f"fold. Use from 2 to {MAX_PERIODS}, such as years or months."
        )
    try:
        return ForwardInTime(periods, pd.factorize(times, sort=True)[0])
    except TypeError as error:
        raise ValueError(
            f"periods cannot be put in order ({error}). Use one kind throughout: all numbers, or "
            "all dates."
        ) from error


class ForwardInTime(OnDemand):
    """Each pair lists its training rows, so it is made only when it is wanted."""

    def __init__(self, periods: Any, times: Array) -> None:
        self.periods, self.times = periods, times  # as given, and as places in time from 0
        super().__init__(self._pair, int(self.times.max()))

    def _pair(self, last: int) -> tuple[Array, Array]:
        return np.flatnonzero(self.times <= last), np.flatnonzero(self.times == last + 1)

    def require_rows(self, X: Any, n: int) -> None:
        require_same_order(X, self.periods, "periods")
        if len(self.times) != n:
            raise ValueError(
                f"There are {len(self.times)} periods for {n} rows. Give one for each row. An "
                "inner loop sees only training rows: sort them by time, and use TimeSeriesSplit."
            )

    def __reduce__(self) -> Any:
        return ForwardInTime, (self.periods, self.times)
