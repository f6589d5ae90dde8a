"""Explorers of how large a leak is."""

from collections.abc import Mapping, Sequence

from .._engine.running.leak import MeasuredLeak
from .scenes.leak_chart import LeakChart, Leaks
from .scenes.leak_sign import LeakSign
from .scenes.moving_split import MovingSplit
from .stage import Stage


def moving_split(
    leak: MeasuredLeak, names: Sequence[str] | None = None, title: str = "Where the split comes"
) -> Stage:
    """Drag the split through a measured procedure. `names` are for its steps and its model.

    >>> X, y = fl.examples.six_rows()
    >>> print(moving_split(fl.measure_leak([fl.Impute(), fl.Ridge()], X, y, cv=3)))
    ... # doctest: +ELLIPSIS
    The procedure: cross-validated error ...
    What you would report: change from fold-local 0
    """
    return Stage(MovingSplit(leak, names, title=title))


def leak_sign(noise: float = 1, title: str = "Where the leak changes sign") -> Stage:
    """The mean effect of leaked scaling on ridge, beside the fold-local error, against λ.

    >>> "change −" in str(leak_sign())
    True
    """
    return Stage(LeakSign(noise, title=title))


def leak_chart(groups: Mapping[str, Leaks], title: str = "Every leak, on one scale") -> Stage:
    """One panel for each group, and a bar for each leak's (sound, leaked) pair of errors.

    >>> print(leak_chart({"Selection": {"pure noise": (0.5, 0.04)}}))
    Selection: pure noise 0.5 → 0.04 (−92.0%)
    """
    return Stage(LeakChart(groups, title=title))
