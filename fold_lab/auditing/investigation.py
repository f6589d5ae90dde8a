"""One audit, from the first call to the report."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from tqdm import tqdm

from .calling import MAX_CALLS, Caller, OutOfCalls, Refused
from .containers import take_rows
from .experiment import ControlRun, Experiment, Findings, Unrepeatable
from .inputs import Sides, read_names, require_a_label_for_each_row
from .outside.borrowing import Surroundings
from .outside.examining import examine_outside
from .probes import Plan
from .reports import Audit
from .rounds import predictors, probe_arguments
from .row_maker import RowMaker
from .second_opinion import reconsider

LONG = 10_000  # rows
RUNS, RUN_LENGTH = 20, 50  # of neighbouring rows on each side, to keep patients and series together
MAX_CATEGORIES = 500
UNREPEATABLE = (
    "The same input gave two different outputs{}, so the function is random or remembers earlier "
    "calls. Make its generators, with seeds, and its scalers inside it; then audit it again."
)
OUT_OF_CALLS = (
    f"The probes were not done after {MAX_CALLS} calls. Hand the function what it needs as "
    "columns of X, or audit its steps one at a time."
)


def audit(
    prepare: Callable[..., Any],
    X_train: Any,
    X_valid: Any,
    y_train: Any = None,
    y_valid: Any = None,
    trust: Iterable[str] = (),
) -> Audit:
    """Change only the held-out rows, and watch the output that must not move.

    `prepare(X_train, X_valid, y_train, y_valid)` returns `(Z_train, Z_valid)`. It is handed copies,
    many times over. What it reads besides its arguments is put to the test too, or else makes the
    verdict "inconclusive"; `trust` names the variables that owe nothing to the held-out rows.

    >>> import numpy as np
    >>> x = np.array([1.0, 2.0, 6.0, 3.0])
    >>> def centre(train, valid):
    ...     return train - x.mean(), valid - x.mean()  # x holds the held-out row too
    >>> report = audit(centre, x[:3], x[3:])
    >>> report.verdict, report.kinds
    ('leak', ('predictors',))
    """
    sides = Sides(X_train, X_valid, y_train, y_valid)
    require_a_label_for_each_row(sides)
    names, findings = read_names(trust), Findings()
    with tqdm(desc="Auditing", unit=" calls", delay=2, leave=False) as progress:
        caller = Caller(prepare, sides.y_train is not None, progress)
        experiment = Experiment(caller, sides, findings)
        try:
            _probe(experiment, names)
        except Unrepeatable as error:
            findings.evidence, findings.doubts = {}, [UNREPEATABLE.format(error)]
        except OutOfCalls:
            findings.doubts.append(OUT_OF_CALLS)
        finally:
            caller.surroundings.put_back()  # once more, in case Ctrl-C cut the last time short
    return _report(experiment)


def assert_no_leak(
    prepare: Callable[..., Any],
    X_train: Any,
    X_valid: Any,
    y_train: Any = None,
    y_valid: Any = None,
    trust: Iterable[str] = (),
) -> None:
    """Fail, with the report, unless the audit finds nothing. An inconclusive audit fails too.

    >>> import numpy as np
    >>> def centre(train, valid):
    ...     return train - train.mean(), valid - train.mean()
    >>> assert_no_leak(centre, np.array([1.0, 2.0, 6.0]), np.array([3.0]))
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    report = audit(prepare, X_train, X_valid, y_train, y_valid, trust)
    if report.verdict != "none found":
        raise AssertionError(repr(report))


def _probe(experiment: Experiment, trust: list[str]) -> None:
    caller, modules = experiment.caller, len(sys.modules)
    first = caller.call(experiment.sides, experiment.x.single_precision)
    if len(sys.modules) > modules:  # it has imported more for itself
        caller.surroundings = Surroundings(caller.surroundings.function)
    untouched = ControlRun(Plan(), first)
    experiment.repeat(untouched)
    shorter = _on_fewer_rows(experiment)
    probe_arguments(shorter)
    reconsider(shorter)
    if shorter is not experiment and not experiment.findings.evidence:
        with suppress(Refused):  # some code acts on long tables alone
            predictors.replace_rows(experiment)
    examine_outside(experiment, untouched, trust)
    experiment.repeat(untouched)


def _on_fewer_rows(experiment: Experiment) -> Experiment:
    """A leak is a property of the code, so most probes of a long table need only a sample."""
    x, y, sides = experiment.x, experiment.y, experiment.sides
    if len(x.train) + len(x.valid) <= LONG or (not y and sides.y_train is not None):
        return experiment
    rows = [_sample([x, y] if y else [x], side) for side in (x.train, x.valid)] * 2
    sample = (s if s is None else take_rows(s, r) for s, r in zip(sides, rows, strict=True))
    remark = ", in a sample of the rows,"
    shorter = Experiment(experiment.caller, Sides(*sample), experiment.findings, remark=remark)
    with suppress(Refused):
        if all(map(len, shorter.run(Plan()))):
            return shorter
    return experiment


def _sample(makers: list[RowMaker], side: np.ndarray) -> np.ndarray:
    """Some runs of rows; and for each column its extremes, a gap, and every category."""
    starts = np.linspace(0, max(len(side) - RUN_LENGTH, 0), RUNS).astype(int)
    rows = [np.add.outer(starts, np.arange(min(RUN_LENGTH, len(side)))).ravel()]
    for column in (column for maker in makers for column in maker.columns):
        ranks = column.ranks[side]
        rows.append(np.array([ranks.argmin(), ranks.argmax()]))
        if ranks.max() < MAX_CATEGORIES:
            rows.append(np.unique(ranks, return_index=True)[1])
    return np.unique(np.concatenate(rows))


def _report(experiment: Experiment) -> Audit:
    findings = experiment.findings
    evidence = findings.evidence
    if "predictors" in evidence:  # a fit on all rows moves the held-out output as well
        evidence.pop("refit", None)
    return Audit(
        evidence=tuple(evidence[kind] for kind in sorted(evidence)),
        doubt="" if evidence or not findings.doubts else findings.doubts[0],
        unexplained=() if evidence else tuple(dict.fromkeys(findings.unexplained)),
        tried=tuple(probe.change for probe in findings.tried),
        refused=tuple(findings.refused),
        had_labels=experiment.y is not None,
        calls=experiment.caller.calls,
        looks_back=findings.looks_back and "labels" in evidence,
        trusted=tuple(dict.fromkeys(findings.trusted)),
    )
