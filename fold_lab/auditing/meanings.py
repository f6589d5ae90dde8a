"""Dates and numbers that are held as text or as Python objects, read for what they mean."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")  # 007 is a code, and not a number
DATE_LIKE = re.compile(r"(?=.*\d{4}).*\w[-/. ]\w|\d\d?(-?[A-Za-z]{3}-?|/\d\d?/)\d\d")
UNGUESSED_FORMS = "%d%b%Y", "%d-%b-%y", "%m/%d/%y", "%d/%m/%y"
SAYS_DATE = re.compile("year|month|date", re.IGNORECASE)
NOT_WHEN_IT_HAPPENED = re.compile("birth|born|dob|built", re.IGNORECASE)
TIME_NAMES = re.compile(
    r"(^|[^a-z])(t|time|timestamp|date|day|week|month|quarter|year|period)($|[^a-z])"
)


class Meaning(NamedTuple):
    """A column's values as dates or numbers, and how to `write` another as the column would."""

    values: Any
    write: Callable[[Any], Any] = lambda value: value


def meaning_of(column: Any) -> Meaning:
    if isinstance(column.dtype, pd.PeriodDtype):
        start = pd.PeriodIndex(column).to_timestamp().array
        return Meaning(start, lambda time: pd.Period(time, column.dtype.freq))
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return Meaning(column)
    entries = pd.Series(np.asarray(column, dtype=object), dtype=object)
    holds = pd.api.types.infer_dtype(entries)
    with suppress(ValueError, TypeError):
        if holds == "string" and entries.notna().any():
            return _meaning_of_text(entries) or Meaning(column)
        if holds == "date" and type(entries.dropna().iloc[0]) is date:
            return Meaning(pd.to_datetime(entries).array, pd.Timestamp.date)
        if holds == "decimal":
            return Meaning(entries.astype(float).to_numpy(), lambda x: Decimal(str(x)))
    return Meaning(column)


def _meaning_of_text(entries: pd.Series) -> Meaning | None:
    written = entries.dropna()
    if all(map(NUMBER.fullmatch, written)):
        numbers = pd.to_numeric(entries).to_numpy(dtype=float)
        return Meaning(numbers, lambda number: str(number).removesuffix(".0"))
    if len(written.iloc[0]) > 40 or not DATE_LIKE.match(written.iloc[0]):
        return None
    with warnings.catch_warnings(action="ignore"):
        guesses = [guess_datetime_format(written.iloc[0], dayfirst=d) or "" for d in (False, True)]
    # "May" is taken for a month's full name, though "Jun" may follow.
    for form in filter(None, [*guesses, guesses[0].replace("%B", "%b"), *UNGUESSED_FORMS]):
        with suppress(ValueError):
            return Meaning(
                pd.to_datetime(entries, format=form).array, methodcaller("strftime", form)
            )
    return None


def dates_in(train: pd.DataFrame, valid: pd.DataFrame) -> Iterator[tuple[Any, pd.Series]]:
    """Each column or index that says when the rows happened, with the sides stacked."""
    named = {name for name in (*train, *train.index.names) if SAYS_DATE.search(str(name))}
    names = [n for n, dtype in train.dtypes.items() if dtype.kind not in "biuf" or n in named]
    columns = [(name, pd.concat([train[name], valid[name]])) for name in names]
    index = train.index.append(valid.index)
    columns += [(n or "the index", index.get_level_values(k)) for k, n in enumerate(index.names)]
    for name, column in columns:
        times = pd.Series(meaning_of(pd.Series(column.to_numpy()).array).values)  # no categories
        is_number = times.dtype.kind in "iuf" and name in named  # 2020, 202001 or 20200101
        spans = (times.dropna().between(1900 * k, 2101 * k).all() for k in (1, 100, 10_000))
        is_date = times.dtype.kind == "M" or (is_number and any(spans))
        if is_date and not NOT_WHEN_IT_HAPPENED.search(str(name)):
            yield name, times


def is_named_as_time(name: Any) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return bool(TIME_NAMES.search(words.lower()))
