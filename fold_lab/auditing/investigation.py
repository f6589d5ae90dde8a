"""One audit, from the first call to the report."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from tqdm import tqdm

from .calling import MAX_CALLS, Caller, OutOfCalls, Refused
from .experiment import ControlRun, Experiment, Findings, Unrepeatable
from .inputs import Sides, read_names, require_a_label_for_each_row
from .outside.examining import examine_outside
from .probes import Plan
from .reports import Audit
from .rounds import predictors
from .rounds.schedule import probe_arguments
from .sampling import sample_of
from .second_opinion import reconsider

UNREPEATABLE = (
    "The same input gave two different outputs{}, so the function is random or remembers earlier "
    "calls. Fix its seed and create its scalers and encoders inside it, then audit it again."
)
OUT_OF_CALLS = (
    f"The probes were not done after {MAX_CALLS} calls. Hand the function what it needs as "
    "columns of X, or audit its steps one at a time."
)


def investigate(prepare: Callable[..., Any], sides: Sides, trust: Iterable[str]) -> Audit:
    require_a_label_for_each_row(sides)
    names, findings = read_names(trust), Findings()
    with tqdm(desc="Auditing", unit=" calls", delay=2, leave=False) as progress:
        caller = Caller(prepare, sides.y_train is not None, progress.update)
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


def _probe(experiment: Experiment, trust: list[str]) -> None:
    first = experiment.caller.call(experiment.sides, experiment.x.single_precision)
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
    """The same experiment on a sample, if the table is long and the function accepts one."""
    if sample := sample_of(experiment):
        remark = ", in a sample of the rows,"
        shorter = Experiment(experiment.caller, sample, experiment.findings, remark=remark)
        with suppress(Refused):
            if all(map(len, shorter.run(Plan()))):
                return shorter
    return experiment


def _report(experiment: Experiment) -> Audit:
    findings = experiment.findings
    evidence = findings.evidence
    if "predictors" in evidence:  # a fit on all rows moves the held-out output as well
        evidence.pop("refit", None)
    return Audit(
        evidence=tuple(evidence[kind] for kind in sorted(evidence)),
        reason="" if evidence or not findings.doubts else findings.doubts[0],
        tried=tuple(probe.change for probe in findings.tried),
        refused=tuple(findings.refused),
        had_labels=experiment.y is not None,
        calls=experiment.caller.calls,
        looks_back=findings.looks_back and "labels" in evidence,
        trusted=tuple(findings.trusted),
    )
