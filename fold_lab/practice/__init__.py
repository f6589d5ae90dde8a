"""Endless exam-style problems, marked exactly, with a diagnosis for each wrong answer."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

from ..auditing.api import audit
from . import kinds as kinds  # fills KINDS
from .catalogue import KINDS, TOPICS, Topics, paper, problem
from .checks import CHECKS
from .dice import checked_seed, whole
from .mistakes import MISCONCEPTIONS
from .problems import Problem
from .rounds import Check, Drill, Exam
from .votes import Trial, ballot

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
    "suspect",
    "vote",
]

LIVE = "It starts when this cell runs in a notebook."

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
    return _shown(Check("", [ballot(question, choices, answer)]))


def suspect(prepare: Callable[..., Any], *fold: Any) -> "Quiz":
    """Vote on a function, and hear from `audit`, which takes the same arguments."""
    return _shown(Trial(audit(prepare, *fold)))
