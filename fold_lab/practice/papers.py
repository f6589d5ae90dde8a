"""A paper: which kinds it asks, and how it avoids asking anything twice."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from typing import Any

from .catalogue import KINDS, TOPICS, Style, Topics, kinds_in, problem
from .dice import Dice, whole
from .kinds.statements import SUBJECTS
from .problems import Problem

MAX_COUNT = 100
MAX_REDRAWS = 60  # to avoid a repeat
NOT_THE_EXAM = (
    "Most of Exam SRM lies elsewhere: inference for linear models, subset selection, AIC and BIC, "
    "generalised linear models, time series, trees, forests, boosting and clustering. It seldom "
    "asks about leakage. So a score here does not predict a score there."
)
COVERS = {
    "course": "This paper tests what lessons 01 to 07 teach, in the style of the exam.",
    "srm": "This paper goes beyond the lessons, to bias and variance, the lasso by hand, partial "
    "least squares, nearest neighbours and out-of-bag error.",
}
ALWAYS = "prcomp_output"  # takes the first place that it fits
# A "course" or "srm" paper goes round this list of (style, leakage).
MAKE_UP: list[tuple[Style, bool]] = [
    ("worked example", True),
    ("concept", False),
    ("output", False),
    ("calculation", False),
    ("concept", True),
    ("calculation", True),
    ("concept", False),
    ("calculation", False),
    ("output", False),
    ("concept", False),
]


def _group(kinds: list[str]) -> str:
    return next((group for group in COVERS if kinds == kinds_in(group)), "")


def syllabus_note(topics: Topics) -> str:
    """What a paper on these topics covers, to stand above it."""
    kinds = kinds_in(topics)
    covered = {KINDS[name].topic for name in kinds}
    titles = "; ".join(topic.title for name, topic in TOPICS.items() if name in covered)
    return f"{COVERS.get(_group(kinds), f'This paper covers: {titles}.')} {NOT_THE_EXAM}"


def paper(count: int, topics: Topics, seed: int) -> list[Problem]:
    """Different problems on these topics.

    >>> [KINDS[p.kind].topic for p in paper(2, "ridge", seed=1)]
    ['ridge', 'ridge']
    """
    return papers(count, topics, seed, versions=1)[0]


def papers(count: int, topics: Topics, seed: int, versions: int) -> list[list[Problem]]:
    """Versions of a paper. They have the same kinds, so they are equally hard, and share no
    question or statement. A kind that has too few left gives way to the next."""
    count, kinds, dice = whole("count", count, 1, MAX_COUNT), kinds_in(topics), Dice("paper", seed)
    dealt = _made_up(kinds, dice) if _group(kinds) else cycle(dice.shuffled(kinds))
    slots, asked, spent = list[Any](), set[str](), set[str]()
    while len(slots) < count:
        if len(spent) == len(kinds):
            if versions > 1:
                raise ValueError(
                    f"These topics have too few different questions for {versions} versions of "
                    f"{count}. Ask for fewer, or add topics."
                )
            asked, spent = set(), set()  # a single paper may go round again
        if (kind := next(dealt)) not in spent:
            opening = kind in SUBJECTS and not any(slot[0].kind in SUBJECTS for slot in slots)
            form = "NOT true" if opening and versions == 1 else ""  # versions would run out of them
            slot = [_fresh(kind, asked, Dice(seed, len(slots), v), form) for v in range(versions)]
            if all(slot):
                slots.append(slot)
            else:
                spent.add(kind)
    return [list(version) for version in zip(*dice.shuffled(slots), strict=True)]


def _made_up(kinds: list[str], dice: Dice) -> Iterator[str]:
    """Kinds in the proportions of MAKE_UP, spread over the kinds and then over the topics."""
    by_kind, by_topic = Counter[str](), Counter[str]()
    for wanted in cycle(MAKE_UP):
        fitting = [k for k in dice.shuffled(kinds) if (KINDS[k].style, KINDS[k].leakage) == wanted]
        name = min(fitting, key=lambda k: (by_kind[k], k != ALWAYS, by_topic[KINDS[k].topic]))
        by_kind[name] += 1
        by_topic[KINDS[name].topic] += 1
        yield name


def _fresh(kind: str, asked: set[str], dice: Dice, form: str) -> Problem | None:
    """A problem in this form that repeats nothing in `asked`, to which it is then added."""
    for _ in range(MAX_REDRAWS):
        drawn = problem(kind, dice.between(0, 999_999))
        if form in drawn.question and asked.isdisjoint(_content(drawn)):
            asked.update(_content(drawn))
            return drawn
    return None


def _content(problem: Problem) -> set[str]:
    whole_question = f"{problem.kind} {problem.answer}" if problem.numeric else problem.question
    return set(problem.draft.points or [whole_question])
