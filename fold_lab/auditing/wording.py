"""Audits and checks of the split, in a learner's words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .._engine.inputs.describing import describe
from .._engine.working.maths import DIGITS, counted, decimal
from .._engine.working.sheet import escape_markdown
from .._engine.working.tables import row_ranges
from .reports import Audit, Evidence, SplitCheck, some

MISTAKES = {
    "labels": (
        "Leak of labels",
        "Nothing but the score may read y_valid. Fit encodings and choose features on the "
        "training rows and y_train alone.",
    ),
    "predictors": (
        "Leak of predictors",
        "Learn every mean, range, category and choice of columns from the training rows alone, "
        "then apply it to both sides.",
    ),
    "refit": (
        "Refit on the held-out rows",
        "A held-out row's output must not depend on the other held-out rows. Fit once, on the "
        "training rows alone, and only transform the held-out ones. If the rows are in order of "
        "time, a row may read earlier ones, but no later ones.",
    ),
}
LOOK_BACK = (
    "Look-back at earlier labels",
    "No row reads its own label, only those of earlier held-out rows. That is sound if you "
    "predict one step ahead, and will know each label before the next prediction. It is a leak if "
    "the held-out rows are predicted at once, as a year is priced: then use training labels only.",
)
QUESTION = [
    ("Ask", "Which rows helped to decide it?"),
    ("If held-out rows did", "Compute it inside the function, from the training rows."),
]
NEXT_STEPS = (
    "To test earlier steps, move everything after reading the file into the function. To find a "
    "wrong split, such as one patient on both sides, use fl.check_split."
)


class Note(NamedTuple):
    """A verdict, a sentence, and a list of titled points. Unlike a table, it wraps as prose."""

    verdict: str
    summary: str
    points: Sequence[tuple[str, str]]

    def text(self) -> str:
        lines = [f"{self.verdict}. {self.summary}"]
        return "\n".join(lines + [f"- {title}: {words}" for title, words in self.points])

    def markdown(self) -> str:
        lines = [f"**{self.verdict}.** {escape_markdown(self.summary)}", ""]
        lines += [f"- **{title}:** {escape_markdown(words)}" for title, words in self.points]
        return "\n".join(lines).rstrip()


def _written(value: Any, digits: int) -> str:
    if isinstance(value, str):
        return value if value in ("present", "absent") else repr(value[:60])
    if value != value:
        return "a gap"
    if abs(value) == float("inf"):
        return "∞" if value > 0 else "−∞"
    return decimal(value, digits)


def _sentence(found: Evidence) -> str:
    # A small move on a large offset needs more digits to be seen.
    for digits in range(DIGITS, 18):
        before, after = _written(found.before, digits), _written(found.after, digits)
        if before != after:
            break
    change = found.change[0].upper() + found.change[1:]
    return f"{change} changed {found.place} from {before} to {after}."


def _accusation(report: Audit) -> Note:
    points = []
    for found in report.evidence:
        if found.kind == "labels" and report.looks_back:
            points += [(LOOK_BACK[0], _sentence(found)), ("When it leaks", LOOK_BACK[1])]
        else:
            title, cure = MISTAKES[found.kind]
            points += [(title, _sentence(found)), ("Cure", cure)]
    if "predictors" in report.kinds or ("labels" in report.kinds and not report.looks_back):
        return Note("Leak", "Changing held-out rows moved output that must not move.", points)
    if "refit" in report.kinds:
        summary = (
            "This is a different mistake from a leak: the training output is sound, but the "
            "held-out rows help to decide their own transformation."
        )
        return Note("Refit", summary, points)
    return Note("Look-back", "Held-out labels reach the output of later held-out rows.", points)


@describe.register
def _audit_note(report: Audit) -> Note:
    if report.verdict == "inconclusive":
        cure = ("If none did", f"Say so in the call, with trust={list(report.unexplained)!r}.")
        return Note("Inconclusive", report.reason, [*QUESTION, cure] if report.unexplained else [])
    if report.verdict == "leak":
        return _accusation(report)
    labels = "" if report.had_labels else " Labels were not tried, as no y_valid was given."
    changes = f"{counted(len(report.tried), 'change')} to the held-out rows."
    points = [("Tried", f"{changes} None moved output that must not move.{labels}")]
    if report.refused:
        (change, error), count = report.refused[0], counted(len(report.refused), "other change")
        points.append(("Refused", f"{count} raised an error, the first being {change} ({error})."))
    if report.trusted:
        points.append(("Taken on trust", f"{some(report.trusted)}, from outside the function."))
    summary = "That is about this function alone: what was done to its arguments is not covered."
    return Note("None found", summary, [*points, ("Next", NEXT_STEPS)])


def _equal_rows(rows: Sequence[int], total: int) -> str:
    verb, places = ("equals", "position") if len(rows) == 1 else ("equal", "positions")
    return (
        f"{len(rows):,} of {counted(total, 'held-out row')} {verb} a training row "
        f"({places} {row_ranges(rows)})."
    )


@describe.register
def _split_note(check: SplitCheck) -> Note:
    points = []
    if check.shared_groups:
        shared = f"{counted(len(check.shared_groups), 'group')}: {some(check.shared_groups)}."
        points.append(("On both sides", f"{shared} Split by group, as GroupKFold does."))
    if check.copied_rows:
        cure = "Remove duplicates before the split, and oversample after it, on training rows only."
        copied = _equal_rows(check.copied_rows, check.row_count)
        if check.ignored_columns:
            copied = f"{copied.removesuffix('.')}, apart from {some(check.ignored_columns)}."
        points.append(("Copied rows", f"{copied} {cure}"))
    if check.interleaved_dates:
        words = (
            f"In {some(check.interleaved_dates)}, some training rows come after held-out rows. "
            "That is a leak if the model is to predict the future: hold out the latest rows, as "
            "TimeSeriesSplit does. If it is not, leave the dates out of this check."
        )
        points.append(("Dates interleave", words))
    if check.shared_index is not None:
        words = (
            f"Some labels of the index {check.shared_index!r} are on both sides. That is a leak if "
            "the model is to predict for new ones. If it is not, reset the index for this check."
        )
        points.append(("Shared labels", words))
    if check.mismatches:
        cure = "Give both sides the same columns, in the same order and of the same types."
        points.append(("Columns", " ".join([*check.mismatches, cure])))
    if check.equal_rows:
        caution = (
            "With values as coarse as these, that can happen by chance. It is a leak only if they "
            "are the same records."
        )
        points.append(("Equal rows", f"{_equal_rows(check.equal_rows, check.row_count)} {caution}"))
    if check.shared_groups is None:
        advice = "Groups. If a patient or site can give several rows, pass them for both sides."
        points.append(("Not checked", advice))
    groups = "" if check.shared_groups is None else "no group is on both sides, "
    summary = {
        "leak": "The held-out rows are not independent of the training rows.",
        "mismatch": "The columns of the two sides do not line up.",
        "inconclusive": "Whether the split is sound depends on what the model is to predict.",
        "none found": f"The columns line up, {groups}and no row is clearly a copy.",
    }
    return Note(check.verdict.capitalize(), summary[check.verdict], points)
