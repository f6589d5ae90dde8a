"""Working that follows the point: written once, with a slot for each number that moves.

Exact working takes tens of milliseconds for one position, and a scene has up to thousands. So each
moving number stands in the working as a symbol that knows its value at every position.
"""

import copy
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import sympy as sp

from .._engine.inputs.describing import Displayed
from .._engine.inputs.table import Table
from .._engine.numbers.arithmetic import Array
from .._engine.working.sheet import Sheet
from .phrases import denoised

Shown = Callable[[Any, Any], Any]
SLOT = re.compile(r"<mtext>moving(\d+)</mtext>")


def _operation(operate: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    def method(self: "Moving", other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return NotImplemented
        a = self.slots.columns[self.slot]
        b = self.slots.columns[other.slot] if isinstance(other, Moving) else float(other)
        result = operate(b, a) if reflected else operate(a, b)
        if operate in (operator.add, operator.sub):
            result[np.abs(result) < 1e-14 * np.abs(a)] = 0  # what is left of a cancellation
        return self.slots.add(result)

    return method


class Moving(sp.Dummy):
    """A number that depends on the position. Arithmetic on it gives another."""

    slots: "Slots"
    slot: int

    _op_priority = 100  # so that sympy's own numbers leave the arithmetic to us
    __add__ = __radd__ = _operation(operator.add)
    __mul__ = __rmul__ = _operation(operator.mul)
    __sub__, __rsub__ = _operation(operator.sub), _operation(operator.sub, reflected=True)
    __truediv__ = _operation(operator.truediv)
    __rtruediv__ = _operation(operator.truediv, reflected=True)
    __pow__ = _operation(operator.pow)

    def __neg__(self) -> Any:
        return self * -1

    def _latex(self, _: Any) -> str:
        return rf"\text{{moving{self.slot}}}"


class Slots:
    """The moving numbers of one working, which serves the positions where `here` is true."""

    def __init__(self, here: Array) -> None:
        self.here = here
        self.columns: list[Array] = []
        self._symbols: dict[bytes, Moving] = {}

    def add(self, column: Array) -> Moving:
        if (key := column.tobytes()) not in self._symbols:
            symbol = self._symbols[key] = Moving(f"mov{len(self.columns)}")
            symbol.slots, symbol.slot = self, len(self.columns)
            self.columns.append(column)
        return self._symbols[key]

    def within(self, one: Any, batch: Any) -> Any:
        """A copy of `one`, an exact result at one position, with a slot for each number that
        differs across `batch`, the same result in floats at every position."""
        if one is batch:
            return one
        if isinstance(batch, np.ndarray):
            moves = batch.dtype == float and batch.shape == (len(self.here), *np.shape(one))
            return self._numbers(one, batch) if moves else one
        if isinstance(one, dict):
            return {name: self.within(one[name], batch.get(name)) for name in one}
        if isinstance(one, tuple | list) and type(batch) is type(one) and len(one) == len(batch):
            items = map(self.within, one, batch)
            return getattr(one, "_make", type(one))(items)
        if isinstance(one, Displayed | Table) and type(batch) is type(one):
            twin = copy.copy(one)
            vars(twin).update(self.within(vars(one), vars(batch)))
            return twin
        return one

    def _numbers(self, one: Any, batch: Array) -> Any:
        if isinstance(one, np.ndarray) and one.dtype == float:
            raise TypeError("Slots can stand only among exact numbers.")
        numbers = np.array(one, dtype=object)
        for place in np.ndindex(numbers.shape):
            values = batch[(slice(None), *place)]
            size = np.abs(values[self.here]).max()
            only_noise = numbers[place] == 0 and size < 1e-11
            if np.ptp(values[self.here]) > 1e-14 * size and not only_noise:
                example = abs(float(numbers[place])) or 1
                values = np.where(self.here, values, values[self.here.argmax()])
                numbers[place] = self.add(denoised(values, min(size, example, 1)))
        return numbers[()]

    def template(self, sheet: Sheet) -> tuple[str, list[Array]]:
        """The sheet as HTML with empty slots, and the values of each slot in turn."""
        html = re.sub("<math.*?</math>", _rounded_if_moving, sheet.html())
        values = [self.columns[int(slot)] for slot in SLOT.findall(html)]
        self.columns, self._symbols = [], {}  # sympy's caches keep the symbols, and so us, alive
        return SLOT.sub('<mn class="fl-slot"></mn>', html), values


def _rounded_if_moving(formula: re.Match[str]) -> str:
    return formula[0].replace("&#x0003D;", "≈") if SLOT.search(formula[0]) else formula[0]


def cases_in(batch: Any, count: int) -> Array:
    """A number for each of `count` positions. It is the same where the batch made the same
    choices, such as a tie or a kept column, so that one wording serves them."""
    choices = [
        array.reshape(count, -1)
        for array in _arrays(batch)
        if array.dtype.kind in "biU" and array.shape[:1] == (count,) and (array != array[0]).any()
    ]
    if not choices:
        return np.zeros(count, dtype=int)
    return np.unique(np.hstack(choices), axis=0, return_inverse=True)[1].ravel()


def _arrays(value: Any) -> Iterator[Array]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, Displayed | Table):
        yield from _arrays(vars(value))
    elif isinstance(value, dict | tuple | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _arrays(item)
