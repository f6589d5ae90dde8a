"""Single questions that are not generated: a teacher's own, and a vote on a piece of code."""

import inspect
import traceback
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .._engine.inputs.describing import describe
from ..auditing.reports import Audit
from .marking import Wrong
from .problems import LETTERS, Draft, Problem

VERDICTS = {  # worst first
    "labels": "Labels leak",
    "predictors": "Predictors leak",
    "refit": "It refits on held-out rows",
    "none found": "Nothing leaks",
}


def ballot(question: str, choices: Mapping[str, str], answer: str, **more: Any) -> Problem:
    """The choices in the order given, each with its feedback."""
    if not isinstance(choices, Mapping) or not 2 <= len(choices) <= len(LETTERS):
        raise ValueError('Give 2 to 5 choices, each with its feedback: {"Yes": "…", "No": "…"}.')
    if not all(isinstance(text, str) for text in (question, answer, *choices, *choices.values())):
        raise ValueError("The question, choices, feedback and answer must be text. Add quotes.")
    if answer not in choices:
        raise ValueError(f"The answer {answer!r} is not a choice. Use one of {list(choices)}.")
    wrong = {text: Wrong(text, why) for text, why in choices.items() if text != answer}
    why = choices[answer]
    draft = Draft([question], answer, wrong.values(), "", lambda: [why], because=why)
    return Problem(draft._replace(**more), tuple(choices), wrong)


def trial(prepare: Callable[..., Any], report: Audit) -> Problem:
    """A vote on a function, in which the audit is the judge."""
    note = describe(report)
    lines = [f"{note.verdict}. {note.summary}", *(": ".join(point) for point in note.points)]
    answer = VERDICTS[report.kinds[0] if report.kinds else report.verdict]
    evidence = lines[1] if report.kinds else f"The audit tried {note.points[0][1]}"
    choices = dict.fromkeys(VERDICTS.values(), evidence)
    for kind in report.kinds[1:]:
        choices[VERDICTS[kind]] = f"That is true, but there is worse. {evidence}"
    question = "What is your verdict? If there is more than one fault, pick the worst."
    return replace(ballot(question, choices, answer, explain=lambda: lines), seed=_seal(prepare))


def _seal(prepare: Callable[..., Any]) -> int:
    """The browser files a vote under its content, and two sound functions get the same words.
    So the code goes in too: that of the function, and the line that asked for the vote."""
    code = str(traceback.extract_stack(limit=4)[0].line)
    with suppress(OSError, TypeError):  # no source is at hand
        code += inspect.getsource(prepare)
    return zlib.crc32(code.encode())
