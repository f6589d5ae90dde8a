"""Checks of a step's or a function's settings."""

from numbers import Integral

import numpy as np

from ..numbers.arithmetic import exact_number


def require_option(name: str, value: object, options: tuple[object, ...]) -> None:
    if isinstance(value, np.ndarray) or value not in options:
        raise ValueError(f"{name} is {value!r}. Use one of {', '.join(map(repr, options))}.")


def require_number(
    name: str, value: object, least: float, most: float = np.inf, symbols: bool = True
) -> None:
    if isinstance(value, int) and least <= value <= most:
        return
    try:
        number = exact_number(value)
        if (symbols and number.free_symbols) or least <= float(number) <= most:
            return
    except TypeError:
        pass
    allowed = f"{least} or more" if most == np.inf else f"from {least} to {most}"
    raise ValueError(f"{name} is {value!r}. Use a number {allowed}.")


def require_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} is {value!r}. Use a whole number, 1 or more.")
