"""Whether a variable still has the value that was typed for it.

What was typed is worked out from the source. None of the user's code is run: what a call gives is
unknown, unless it is a way to write a constant down, or a function that returns one.
"""

import ast
import builtins
import math
import operator
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from importlib.util import resolve_name
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .kinds import CONTAINERS, entries, is_plain, same
from .scopes import Attribute, Parameter, Scope, running_call, users_frames
from .search import Variable
from .source import is_users

Arguments = list[tuple[str, Any]]  # typed values, each with its keyword or ""

MAX_DEPTH = 20  # of names behind names; `cols = cols + more` has no end
OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.BitOr: operator.or_,
    ast.USub: operator.neg,
}
# These are just ways to write a constant down, as are numpy's `log` and the methods of a string.
NOTATIONS = [
    *(*CONTAINERS, range, zip, sorted, int, float, date, datetime, timedelta, re.compile),
    *(np.array, np.asarray, np.arange, np.linspace, pd.to_datetime, *vars(math).values()),
    *(pd.DataFrame, pd.Series, pd.Index, pd.Timestamp, pd.Timedelta, pd.CategoricalDtype),
]


class NotTyped(Exception):
    pass


@dataclass
class Unknown:
    """An object or a function. We know only the typed `arguments` that it may have kept."""

    arguments: Arguments
    definition: Scope | None = None


def has_typed_value(variable: Variable) -> bool:
    with suppress(NotTyped):
        return same(_typed(variable, variable.value), variable.value)
    return False


def was_chosen(variable: Variable) -> bool:
    """As in `transform = np.log if X.skew() > 1 else np.sqrt`."""
    with suppress(NotTyped):
        if variable.scope and not isinstance(variable.value, ModuleType):
            _typed(variable, variable.value)
        return False
    return True


def _typed(variable: Variable, wanted: Any) -> Any:
    reader = Reader(_given_to(variable.holder, wanted), wanted)
    key, scope = variable.key, variable.scope
    return reader.read(key, scope) if scope else reader.argument(key)


def _given_to(holder: Variable | None, wanted: Any) -> Arguments:
    """What was typed where the holder was made. The outermost holder is the function itself."""
    if holder and not holder.scope:
        return _given_to(holder.holder, wanted)
    with suppress(NotTyped):
        return list(_inside(_typed(holder, wanted) if holder else _function_as_typed()))
    return []


def _function_as_typed() -> Any:
    """As in `audit(partial(prepare, cap=9), …)`, also by way of a helper."""
    given: Arguments = []
    frames = list(users_frames())[::-1]
    callees = [*(frame.f_code.co_varnames for frame in frames[1:]), ("prepare",)]
    for frame, parameters in zip(frames, callees, strict=False):
        reader, given = Reader(given, NotTyped), []
        for name, node in running_call(frame, parameters):
            with suppress(NotTyped):
                given.append((name, reader.read(node, Scope.of(frame.f_code, frame.f_globals))))
    return dict(given).get("prepare")


class Reader(NamedTuple):
    """Works out typed values. A parameter is the `wanted` value if that was `given` for it."""

    given: Arguments
    wanted: Any
    depth: int = 0

    def read(self, code: ast.AST | str, scope: Scope) -> Any:
        try:
            return self._name(code, scope) if isinstance(code, str) else self._value(code, scope)
        except Exception:  # such as a sum with something unknown
            raise NotTyped from None

    def argument(self, name: str, *more: Any) -> Any:
        options = [*(value for keyword, value in self.given if keyword in ("", name)), *more]
        unknown = Unknown([("", option) for option in options])
        return next((option for option in options if same(option, self.wanted)), unknown)

    def _name(self, name: str, scope: Scope) -> Any:
        if self.depth == MAX_DEPTH:
            raise NotTyped
        self = self._replace(depth=self.depth + 1)
        match next(scope.settings(name), None):
            case None if scope.path:
                return self._name(name, scope.outer)
            case None:
                return getattr(builtins, name, self.argument(name))
            case Parameter(parameter, options), _:
                return self.argument(parameter, *self._options(name, options, scope))
            case Attribute(method), _:
                return self._name(name, scope.inner(method))
            case ast.FunctionDef() | ast.ClassDef(), _:
                return Unknown(self.given, scope.inner(name))
            case ast.Import(names), _:
                return sys.modules[next((a.name for a in names if a.asname == name), name)]
            case ast.ImportFrom(module, names, level), _:
                module = resolve_name("." * level + (module or ""), scope.names.get("__package__"))
                original = next((a.name for a in names if a.asname == name), name)
                return self._member(sys.modules[module], original)
            case node, _:
                return self._value(node, scope)

    def _options(self, name: str, options: list[ast.expr], scope: Scope) -> Iterator[Any]:
        with suppress(NotTyped):
            for option in self.read(ast.List(options, ast.Load()), scope.outer):
                yield from (option, *option) if isinstance(option, tuple) else (option,)
        with suppress(NotTyped):  # pytest hands a test the fixture of the same name
            if scope.path[-1].startswith("test"):
                yield self.read("return", Scope(scope.names, (name,)))

    def _value(self, node: Any, scope: Scope) -> Any:
        def of(*parts: Any) -> Iterator[Any]:
            for part in parts:
                is_starred = isinstance(part, ast.Starred)
                value = self._value(part.value if is_starred else part, scope)
                yield from value if is_starred else [value]

        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._name(name, scope)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return {ast.List: list, ast.Tuple: tuple, ast.Set: set}[type(node)](of(*items))
            case ast.Dict(keys, values):
                return dict(zip(of(*keys), of(*values), strict=True))
            case ast.UnaryOp(sign, operand):
                return OPERATORS[type(sign)](*of(operand))
            case ast.BinOp(left, sign, right):
                return OPERATORS[type(sign)](*of(left, right))
            case ast.Subscript(container, key):
                return operator.getitem(*of(container, key))
            case ast.Slice(start, stop, step):
                return slice(*(part and self._value(part, scope) for part in (start, stop, step)))
            case ast.Attribute(thing, name):
                return self._member(self._value(thing, scope), name)
            case ast.Lambda(given):
                return Unknown([*self.given, *(("", value) for value in of(*given.defaults))])
            case ast.Call(keywords=[ast.keyword("default_factory", factory)]):
                return self._value(getattr(factory, "body", ast.Call(factory, [], [])), scope)
            case ast.Call(ast.Attribute(thing, "fit" | "set_output" | "copy")):
                return self._value(thing, scope)  # what was typed for it stays as it was
            case ast.Call(function, arguments, keywords):
                options = {each.arg or "": self._value(each.value, scope) for each in keywords}
                options |= options.pop("", {})
                return self._result(self._value(function, scope), list(of(*arguments)), options)
        raise NotTyped

    def _member(self, thing: Any, name: str) -> Any:
        if isinstance(thing, Unknown) and thing.definition:
            return self._replace(given=thing.arguments).read(name, thing.definition)
        member = getattr(thing, name)
        is_ours = isinstance(thing, ModuleType) and is_users(thing, "")
        if is_ours and not isinstance(member, ModuleType):
            return self._name(name, Scope.of(thing))
        return member

    def _result(self, function: Any, arguments: list[Any], options: dict[str, Any]) -> Any:
        is_of_text = isinstance(getattr(function, "__self__", None), str)
        if isinstance(function, np.ufunc) or is_of_text or function in NOTATIONS:
            return function(*arguments, **options)
        given = [*(("", value) for value in arguments), *options.items()]
        if definition := getattr(function, "definition", None):
            returned = self._replace(given=given).read("return", definition)
            if not isinstance(returned, Unknown):
                return returned
            given += returned.arguments
        return Unknown(given, definition)


def _inside(typed: Any, keyword: str = "") -> Iterator[tuple[str, Any]]:
    """It, and the typed values in it. A list of words or numbers stays whole."""
    yield keyword, typed
    if isinstance(typed, Unknown):
        yield from (pair for name, value in typed.arguments for pair in _inside(value, name))
    elif isinstance(typed, dict | tuple) or (isinstance(typed, list) and not is_plain(typed, 1)):
        yield from [("", list(typed))] if isinstance(typed, dict) else []
        yield from (pair for entry in entries(typed) for pair in _inside(entry))
