"""The rule for whatever the function reads from outside: experiment, or else ask.

A table with held-out rows has them changed, and a fitted object is fitted again. A table of other
cases passes, and so does a constant that still has the value typed in the code. Anything else is
named in the report, for no value shows which rows helped to decide it.
"""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..containers import as_frame
from ..experiment import ControlRun, Experiment
from .kinds import GENERATORS, has_parts, is_array, is_code, is_estimator, is_plain
from .locating import holds_other_cases, locate
from .search import MAX_VARIABLES, Variable
from .tables import gives_training_rows_alone
from .typed import has_typed_value, was_chosen
from .watching import Watch

MAX_SPARSE_CELLS = 20_000_000
TOO_MANY = "The function reaches too many variables to look at. Let it work from its arguments."


def examine_outside(experiment: Experiment, untouched: ControlRun, trust: list[str]) -> None:
    """A variable named in `trust` raises no doubt. Evidence against it still counts."""
    search, findings = experiment.caller.surroundings.search, experiment.findings
    watch, tested = Watch(experiment, untouched), dict[int, bool | None]()
    doubted = [each.name for each in search.variables if not _passes(watch, each, tested)]
    roots = {name: re.split(r"[.\[]", name)[0] for name in (*doubted, *search.readers)}
    counts = Counter(roots.values())
    for name, root in roots.items():  # many parts of one variable go under its own name
        names = findings.trusted if name in trust or root in trust else findings.unexplained
        names.append(root if root in roots or counts[root] > 2 else name)
    if len(search.variables) >= MAX_VARIABLES:
        findings.doubts.append(TOO_MANY)


def _passes(watch: Watch, variable: Variable, tested: dict[int, bool | None]) -> bool:
    value, surroundings = variable.value, watch.experiment.caller.surroundings
    if isinstance(value, GENERATORS):  # if it is not seeded anew, no call can be repeated
        return True
    if id(value) not in tested:
        tested[id(value)] = id(value) not in surroundings.uncopied and _test(watch, variable)
    verdict = tested[id(value)]
    if is_code(value) or has_parts(value, surroundings.search.own_package):
        return verdict is not False and not was_chosen(variable)
    return has_typed_value(variable) if verdict is None else verdict


def _test(watch: Watch, variable: Variable) -> bool | None:
    """Whether an experiment clears it. None if no experiment is possible."""
    name, value, known = variable.name, variable.value, watch.known
    if is_estimator(value) and not _is_fitted_by_its_holder(variable):
        from .estimators import owes_nothing_to_held_out_rows  # scikit-learn is slow to import

        return owes_nothing_to_held_out_rows(watch, name, value)
    if (table := _table_of(value)) is None:
        return None
    if location := locate(table, known):
        return gives_training_rows_alone(watch, name, value, location)
    if isinstance(value, pd.DataFrame) and holds_other_cases(table, known):
        shuffled = value.sample(frac=1, random_state=0).set_axis(value.index)
        if watch.serves_as_well(value, shuffled):  # so no row of it is looked up
            watch.experiment.findings.trusted.append(name)
            return True
    return False if len(table) == len(known.index) else None  # data can be typed in too


def _is_fitted_by_its_holder(variable: Variable) -> bool:
    """As the steps of a pipeline are."""
    holder = variable.holder and variable.holder.value
    return is_estimator(holder) and type(holder).__name__ != "FrozenEstimator"


def _table_of(value: Any) -> pd.DataFrame | None:
    if sparse.issparse(value) and np.prod(value.shape) > MAX_SPARSE_CELLS:
        return None
    if is_array(value) or (isinstance(value, list | tuple | dict) and is_plain(value)):
        with suppress(TypeError, ValueError):  # such as a list of rows of different lengths
            table = as_frame(value)
            return table if table.size and table.columns.is_unique else None
    return None
