"""Endless exam-style problems, marked exactly, with a diagnosis for each wrong answer."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

from . import kinds as kinds  # fills KINDS
from .catalogue import KINDS, TOPICS, Topics, problem
from .checks import CHECKS
from .mistakes import MISCONCEPTIONS
from .problems import Problem
from .rounds import Check, Drill, Exam, Round
from .votes import ballot, trial

if TYPE_CHECKING:
    from ..auditing.reports import Audit
    from .quiz import Quiz

__all__ = [
    "CHECKS",
    "KINDS",
    "MISCONCEPTIONS",
    "TOPICS",
    "Problem",
    "ask",
    "check",
    "drill",
    "exam",
    "problem",
    "suspect",
    "vote",
]


def _shown(round: Round) -> "Quiz":
    from .quiz import Quiz  # widgets are slow to import, and a problem alone needs none

    return Quiz(round)


def ask(problem: Problem) -> "Quiz":
    """One problem, with choices to press and a box to type in.

    >>> warm_up = ask(problem("z_score", seed=7))
    """
    if not isinstance(problem, Problem):
        raise ValueError(f'{problem!r} is not a problem. Try ask(problem("z_score")).')
    return _shown(Check([problem]))


def check(lesson: str) -> "Quiz":
    """The "check yourself" questions of a lesson. Its name is its file's, less the number.

    >>> quiz = check("ridge")
    """
    if lesson not in list(CHECKS):
        raise ValueError(f"There is no lesson {lesson!r}. Use one of {', '.join(CHECKS)}.")
    return _shown(Check(CHECKS[lesson], title="Check yourself"))


def drill(topics: Topics = "all", seed: int | None = None) -> "Quiz":
    """Problems without end, with hints and solutions. What you miss comes back.

    `topics` is "course", "srm", "all", or any names from `TOPICS` and `KINDS`. The browser
    keeps your progress, so running the cell again carries on from where you were.

    >>> quiz = drill(["ridge", "pca"])
    """
    return _shown(Drill(topics, seed))


def exam(
    count: int = 10,
    topics: Topics = "course",
    seed: int | None = None,
    minutes_each: float | None = 6,
) -> "Quiz":
    """A mock exam, reviewed at the end. "course" asks what the lessons teach, and "srm" more.
    `minutes_each=None` removes the clock.

    The browser keeps the sitting, so running the cell again carries on from where you were.

    >>> full_length = exam(count=35)
    >>> full_length.round.length
    '35 questions in 210 minutes.'
    """
    if minutes_each is not None and not (
        isinstance(minutes_each, Real) and 0 < minutes_each <= 600
    ):
        raise ValueError(
            f"minutes_each is {minutes_each!r}. Use a number above 0 and up to 600, or None."
        )
    return _shown(Exam(count, topics, seed, minutes_each))


def vote(question: str, choices: Mapping[str, str], answer: str) -> "Quiz":
    """One question of your own. `choices` maps each choice to its feedback; `answer` is a key.

    >>> quiz = vote(
    ...     "PCA never sees y. Is it safe to fit on all rows?",
    ...     {"Yes": "Held-out rows turn its directions.", "No": "Predictors leak too."},
    ...     answer="No",
    ... )
    """
    return _shown(Check([ballot(question, choices, answer)]))


def suspect(prepare: Callable[..., Any], *fold: Any, trust: Iterable[str] = ()) -> "Quiz | Audit":
    """Vote on a function, and hear from `audit`, which takes the same arguments.

    If the audit is inconclusive there is nothing to vote on, and you get its report.

    >>> import numpy as np
    >>> def centre(train, valid):
    ...     mean = np.vstack([train, valid]).mean(axis=0)
    ...     return train - mean, valid - mean
    >>> X = np.random.default_rng(0).normal(size=(30, 2))
    >>> quiz = suspect(centre, X[:20], X[20:])
    >>> quiz.round.problems[0].answer
    'Predictors leak'
    """
    from ..auditing.api import audit  # pandas is slow to import, and no other quiz needs it

    report = audit(prepare, *fold, trust=trust)  # type: ignore[misc]
    if report.verdict == "inconclusive":
        return report
    return _shown(Check([trial(prepare, report)], reveal="Show the audit"))
