"""Everything that a function can reach: globals, closures, defaults, helpers and attributes."""

import dataclasses
import inspect
import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from .kinds import WRAPPERS, has_parts, is_estimator, is_plain, same
from .scopes import Scope
from .source import READS_DATA, is_users, names_used, package_of

MAX_VARIABLES = 20_000
MISSING: Any = dataclasses.MISSING  # the value of a variable that is not set
CALLED_BY_LIBRARIES = {"fit", "transform", "fit_transform", "fit_resample", "predict"}
LISTS_OF_STEPS = {"steps", "transformers", "transformer_list"}  # of a name, a step, and its columns


class Variable(NamedTuple):
    """A value under the `name` that the user knows it by. In its `scope` it is set as `key`."""

    name: str
    value: Any
    key: str = ""
    scope: Scope | None = None
    holder: "Variable | None" = None  # through which it was reached


class Globals:
    """A function's global variables as attributes, as those of a module or a class are."""

    def __init__(self, function: FunctionType) -> None:
        self.__dict__ = function.__globals__


def value_at(holder: Any, key: str) -> Any:
    if isinstance(holder, Globals | ModuleType | type):
        return vars(holder).get(key, MISSING)
    try:
        return getattr(holder, key)
    except ValueError:  # a closure's variable that is yet to be set
        return MISSING


class Search:
    """Follows names outwards from a function, nearest first."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.own_package = package_of(function)
        self.variables: list[Variable] = []
        self.places: list[tuple[Any, str, Any]] = []  # holder, key, value: all else is in these
        self.names: set[str] = set()  # used anywhere in the user's code that was reached
        self.readers: list[str] = []  # names such as read_csv
        self._members: list[tuple[Variable, set[str]]] = []  # followed so far, of a class or module
        waiting, seen = deque([Variable("self", function)]), {id(MISSING)}
        while waiting and len(self.variables) < MAX_VARIABLES:
            variable = waiting.popleft()
            self.variables += [variable] if variable.value is not MISSING else []
            if id(variable.value) not in seen:
                seen.add(id(variable.value))
                waiting += (part._replace(holder=variable) for part in self._inside(variable))
            if not waiting:
                waiting += self._named_members()

    def _at(self, holder: Any, key: str) -> Any:
        self.places.append((holder, key, value := value_at(holder, key)))
        return value

    def _inside(self, variable: Variable) -> Iterator[Variable]:
        name, value = variable.name, variable.value
        if isinstance(value, FunctionType):
            yield from self._read_by(value)
        elif isinstance(value, type | ModuleType) and is_users(value, self.own_package):
            self._members.append((variable, set()))
            if "__dataclass_fields__" in vars(value) and "__init__" in vars(value):
                self._at(value_at(value, "__init__"), "__defaults__")
            yield from (Variable(base.__name__, base) for base in getattr(value, "__bases__", ()))
        elif isinstance(value, WRAPPERS):
            parts = "fget", "__wrapped__", "func"
            yield from (Variable(name, getattr(value, part, MISSING)) for part in parts)
        elif has_parts(value, self.own_package):
            yield from _parts(name, value, self.own_package)

    def _read_by(self, function: FunctionType) -> Iterator[Variable]:
        code, title = function.__code__, function.__name__
        scope, is_ours = Scope.of(code, function.__globals__), is_users(function, self.own_package)
        if not is_ours and (READS_DATA.fullmatch(title) or ".datasets" in str(function.__module__)):
            self.readers.append(title)
        if not is_ours and hasattr(function, "__wrapped__"):  # a library's decorator
            yield Variable(title, function.__wrapped__)
            return
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            yield Variable(name, self._at(cell, "cell_contents"), name, scope.outer)
        if not is_ours:
            return
        names = names_used(code)
        self.names.update(names.every)
        self.readers += names.readers
        for name in names.variables:
            yield Variable(name, self._at(Globals(function), name), name, Scope(scope.names))
        yield from (Variable(name, sys.modules[name]) for name in names.modules)
        last_first = code.co_varnames[: code.co_argcount][::-1]
        defaults = zip(last_first, (self._at(function, "__defaults__") or ())[::-1], strict=False)
        for name, value in *defaults, *(self._at(function, "__kwdefaults__") or {}).items():
            yield Variable(name, value, name, scope)
        yield from (Variable(f"{title}.{k}", v) for k, v in self._at(function, "__dict__").items())

    def _named_members(self) -> Iterator[Variable]:
        takes_any = self.names & {"getattr", "vars", "asdict", "__dict__"}
        for space, followed in self._members:
            holder = space.value
            keys = {k for k in (*self.names, *(vars(holder) if takes_any else ())) if k[:2] != "__"}
            keys |= {key for key in vars(holder) if _is_called_unnamed(holder, key)}
            for key in sorted(keys - followed):
                value = _field_default(holder, key, self._at(holder, key))
                yield Variable(f"{space.name}.{key}", value, key, Scope.of(holder), space)
            followed |= keys


def _parts(name: str, value: Any, own_package: str) -> Iterator[Variable]:
    if isinstance(value, MethodType):
        yield from (Variable(name, part) for part in (value.__self__, value.__func__))
    elif isinstance(value, partial):
        names = getattr(getattr(value.func, "__code__", None), "co_varnames", ())
        given = zip((*names, *[name] * len(value.args)), value.args, strict=False)
        yield Variable(name, value.func)
        yield from (Variable(key, part, key) for key, part in (*given, *value.keywords.items()))
    elif type(value) is dict:
        yield Variable(name, list(value))  # the keys may be a choice of columns
        yield from (Variable(f"{name}[{key!r}]", part) for key, part in value.items())
    elif type(value) in (list, tuple):
        yield from (Variable(f"{name}[{k}]", part) for k, part in enumerate(value))
    else:
        yield Variable(type(value).__name__, type(value))
        scopes = [Scope.of(kind) for kind in type(value).__mro__ if is_users(kind, own_package)]
        is_library_object = package_of(type(value)) in ("sklearn", "fold_lab")
        if is_library_object or is_estimator(value):
            yield from _settings(name, value)
            return
        for key, part in _attributes(value).items():
            scope = next((scope for scope in scopes if any(scope.settings(f"self.{key}"))), None)
            yield Variable(f"{name}.{key}", part, f"self.{key}" if scope else key, scope)


def _attributes(thing: Any) -> dict[str, Any]:
    state: Any = thing._asdict() if hasattr(type(thing), "_asdict") else object.__getstate__(thing)
    return (state[0] or {}) | state[1] if isinstance(state, tuple) else state or {}  # with slots


def _settings(name: str, thing: Any) -> Iterator[Variable]:
    """What it was given, other than defaults. What an estimator has learned is judged with it."""
    defaults = {k: each.default for k, each in inspect.signature(type(thing)).parameters.items()}
    settings = thing.get_params(deep=False) if is_estimator(thing) else _attributes(thing)
    for key, value in settings.items():
        if key in LISTS_OF_STEPS:
            yield from (Variable(name, part) for _, *parts in value for part in parts)
        elif not (is_plain(value) and same(value, defaults.get(key))):
            yield Variable(name, value, key)


def _field_default(kind: Any, key: str, otherwise: Any) -> Any:
    """Dataclasses and named tuples keep their defaults out of sight."""
    if field := vars(kind).get("__dataclass_fields__", {}).get(key):
        return field.default_factory if field.default is MISSING else field.default
    return vars(kind).get("_field_defaults", {}).get(key, otherwise)


def _is_called_unnamed(kind: Any, key: str) -> bool:
    """By a library, or by Python itself. The methods that `dataclass` writes do not count."""
    method = vars(kind)[key]
    if not (isinstance(kind, type) and isinstance(method, FunctionType)):
        return False
    is_written_out = inspect.unwrap(method).__code__.co_qualname.endswith(f"{kind.__name__}.{key}")
    return key in CALLED_BY_LIBRARIES or (key.startswith("__") and is_written_out)
