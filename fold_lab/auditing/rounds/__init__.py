"""The rounds of probes on a function's arguments, gentlest first."""

from ..calling import Refused
from ..experiment import Experiment
from ..probes import added_rows
from . import labels, order, predictors


def probe_arguments(experiment: Experiment) -> None:
    findings = experiment.findings
    try:
        _run_rounds(experiment)
    except Refused as error:
        findings.doubts.append(
            f"The function raised an error when held-out rows were merely copied ({error}), "
            "so most probes could not run. Let it accept any number of held-out rows, "
            "repeated ones too, then audit it again."
        )
    if not findings.output_responded:
        findings.doubts.append(
            "No change to the held-out rows reached the output. The function may be reading "
            "variables from outside. Make it work from its arguments, then audit it again."
        )


def _run_rounds(experiment: Experiment) -> None:
    real = predictors.replace_rows(experiment)
    labels.replace_labels(experiment, real)
    if experiment.layout.group is None:
        order.reverse_rows(experiment)
    order.change_later_rows(experiment, real)

    batch = added_rows(experiment.x, experiment.y, times=4, max_cells=500_000)
    more = experiment.control(batch.plan())
    predictors.add_rows(experiment, batch, more, real)
    labels.relabel_added_rows(experiment, batch)
    if experiment.found("labels"):
        experiment.findings.looks_back = labels.only_looks_back(experiment, real)
    predictors.add_many_rows(experiment, real)
    predictors.add_rows_after_unusual_ones(experiment)
    predictors.add_variety_to_equal_rows(experiment)
    predictors.add_rows_to_the_same_groups(experiment)
    order.change_a_row_of_the_same_time(experiment)
    order.require_rows_to_follow(experiment, more, real)
    order.count_rows(experiment, batch, more, real)
    order.move_row_labels(experiment, more, real)
    order.go_back_in_time(experiment, batch, more)
    predictors.give_a_training_row_gaps(experiment)
