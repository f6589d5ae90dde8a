"""The kinds of thing that a function can reach."""

import inspect
from contextlib import suppress
from datetime import date, timedelta
from enum import Enum
from functools import cache, cached_property, partial
from logging import Logger
from numbers import Number
from random import Random
from types import BuiltinMethodType, MethodType, ModuleType, NoneType, SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..._engine.inputs.frames import is_other_frame
from .source import is_users, package_of

ARRAYS = np.ndarray, pd.DataFrame, pd.Series, pd.Index, pd.api.extensions.ExtensionArray
ATOMS = Number, str, bytes, date, timedelta, np.generic, NoneType
CONTAINERS = list, tuple, set, frozenset, dict
GENERATORS = np.random.Generator, np.random.RandomState, Random
CACHED = type(cache(len))
WRAPPERS = property, staticmethod, classmethod, cached_property, CACHED
CODE = type, ModuleType, np.ufunc, Enum, Logger, NoneType, *WRAPPERS


def is_array(value: Any) -> bool:
    return isinstance(value, ARRAYS) or sparse.issparse(value) or is_other_frame(value)


def entries(container: Any) -> Any:
    return container.values() if isinstance(container, dict) else container


def is_plain(value: Any, depth: int = 6) -> bool:
    """A number, a word, or containers of nothing else, nested no deeper than this."""
    if depth == 0 or type(value) not in CONTAINERS:
        return isinstance(value, ATOMS)
    return all(isinstance(part, ATOMS) or is_plain(part, depth - 1) for part in entries(value))


def is_code(value: Any) -> bool:
    """It has no room for data. A bound method, such as `rates.get`, has."""
    if isinstance(value, MethodType | BuiltinMethodType):
        return isinstance(value.__self__, ModuleType | NoneType)
    return isinstance(value, CODE) or inspect.isroutine(value) or inspect.isdatadescriptor(value)


def is_estimator(value: Any) -> bool:
    """An object of scikit-learn's kind."""
    return hasattr(type(value), "fit") and hasattr(type(value), "get_params")


def has_parts(value: Any, own_package: str) -> bool:
    """Whether it is no more than its entries or attributes, which a search can then look at."""
    kind = type(value)
    if is_plain(value) or is_array(value) or is_code(value):
        return False
    if kind in (list, tuple, dict, partial, MethodType, SimpleNamespace) or is_estimator(value):
        return True
    is_open = package_of(kind) in ("sklearn", "fold_lab") or is_users(kind, own_package)
    return is_open and not isinstance(value, list | dict | set)


def same(a: Any, b: Any) -> bool:
    if a is b or type(a) is not type(b):
        return a is b
    if isinstance(a, pd.DataFrame | pd.Series | pd.Index):
        return bool(a.equals(b))
    with suppress(ValueError, TypeError):  # such as lists of arrays
        if isinstance(a, np.ndarray | float):
            return np.array_equal(a, b, equal_nan=np.asarray(a).dtype.kind == "f")
        return bool(a == b)
    return False
