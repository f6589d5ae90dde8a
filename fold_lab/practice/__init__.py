"""Endless exam-style problems, marked exactly, with a diagnosis for each wrong answer."""

from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING

from . import kinds as kinds  # fills KINDS
from .catalogue import KINDS, TOPICS, Topics, paper, problem
from .checks import CHECKS
from .dice import checked_seed, whole
from .marking import Wrong
from .mistakes import MISCONCEPTIONS
from .problems import LETTERS, Draft, Problem
from .rounds import Check, Drill, Exam

if TYPE_CHECKING:
    from .quiz import Quiz

__all__ = [
    "CHECKS",
    "KINDS",
    "MISCONCEPTIONS",
    "TOPICS",
    "Problem",
    "check",
    "drill",
    "exam",
    "problem",
    "vote",
]

LIVE = "Run this cell to begin."

# Sympy and numpy load parts of themselves on first use. Wait for that now, not in mid-drill.
problem("scale_then_pca", 0)


def _shown(round: Check, summary: str = "") -> "Quiz":
    from .quiz import Quiz  # widgets are slow to import, and a problem alone needs none

    return Quiz(round, summary)


def check(lesson: int) -> "Quiz":
    """The "check yourself" questions of a lesson, from 1 to 8."""
    return _shown(Check("Check yourself", CHECKS[whole("lesson", lesson, 1, len(CHECKS))]))


def drill(topics: Topics = "all", seed: int | None = None) -> "Quiz":
    """Problems without end, with hints and solutions. What you miss comes back."""
    summary = f"A drill: a new problem whenever you press Next. {LIVE}"
    return _shown(Drill(topics, checked_seed(seed)), summary)


def exam(
    count: int = 10, topics: Topics = "srm", seed: int | None = None, minutes_each: float | None = 6
) -> "Quiz":
    """A mock exam, reviewed at the end. `minutes_each=None` removes the clock."""
    if minutes_each is not None and not (
        isinstance(minutes_each, Real) and 0 < minutes_each <= 600
    ):
        raise ValueError(
            f"minutes_each is {minutes_each!r}. Use a number above 0 and up to 600, or None."
        )
    sitting = Exam(paper(count, topics, checked_seed(seed)), minutes_each)
    return _shown(sitting, f"A mock exam: {sitting.rules} {LIVE}")


def vote(question: str, choices: Mapping[str, str], answer: str) -> "Quiz":
    """One question of your own. `choices` maps each choice to its feedback; `answer` is a key."""
    if not isinstance(choices, Mapping) or not 2 <= len(choices) <= len(LETTERS):
        raise ValueError('Give 2 to 5 choices, each with its feedback: {"Yes": "…", "No": "…"}.')
    if not all(isinstance(text, str) for text in (question, answer, *choices, *choices.values())):
        raise ValueError("The question, choices, feedback and answer must be text. Add quotes.")
    if answer not in choices:
        raise ValueError(f"The answer {answer!r} is not a choice. Use one of {list(choices)}.")
    wrong = {text: Wrong(text, why) for text, why in choices.items() if text != answer}
    why = choices[answer]
    draft = Draft([question], answer, wrong.values(), "", lambda: [why], (), because=why)
    return _shown(Check("", [Problem(draft, tuple(choices), wrong)]))
