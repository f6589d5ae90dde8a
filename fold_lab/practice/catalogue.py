"""The topics, the kinds of question under them, and how a kind and a seed become a problem."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Literal, NamedTuple

from .choices import COUNT
from .dice import Dice, checked_seed
from .problems import Draft, Problem, Unsuitable, set_problem

MAX_DRAWS = 1000
GROUPS = ("course", "srm", "all")

Draw = Callable[[Dice], Draft]
Topics = str | Iterable[str]
Style = Literal["calculation", "concept", "output", "worked example"]


class Topic(NamedTuple):
    """`enrichment` marks what Exam SRM does not ask."""

    name: str
    enrichment: bool = False

    @property
    def title(self) -> str:
        return f"{self.name} (enrichment)" if self.enrichment else self.name


class Kind(NamedTuple):
    """`leakage` marks a kind that turns on keeping held-out data out of the fit, and `course` one
    that asks only what the lessons teach on the one-evening route."""

    topic: str
    draw: Draw
    style: Style
    leakage: bool
    course: bool


TOPICS = {
    "assessment": Topic("Assessing a model"),
    "cross-validation": Topic("Cross-validation"),
    "choosing": Topic("Choosing λ, K or M"),
    "scaling": Topic("Standardising"),
    "ridge": Topic("Ridge and the lasso"),
    "pca": Topic("PCA, PCR and PLS"),
    "neighbours": Topic("Nearest neighbours"),
    "out-of-bag": Topic("Out-of-bag error"),
    "concepts": Topic("Leakage"),
    "eigenvectors": Topic("PCA by hand", enrichment=True),
    "leaked-sums": Topic("Leaks worked out", enrichment=True),
    "imputation": Topic("Imputation", enrichment=True),
    "min-max": Topic("Min-max scaling", enrichment=True),
    "blocks": Topic("Block weights", enrichment=True),
    "more-concepts": Topic("More on leakage", enrichment=True),
}
KINDS: dict[str, Kind] = {}


def kind(
    topic: str, style: Style = "calculation", leakage: bool = False, course: bool = False
) -> Callable[[Draw], Draw]:
    """Register a function from dice to a draft, under the function's name."""

    def register(draw: Draw) -> Draw:
        KINDS[draw.__name__] = Kind(topic, draw, style, leakage, course)
        return draw

    return register


def problem(kind: str, seed: int | None = None) -> Problem:
    """The same kind and seed always give the same problem. Without a seed it is a fresh one.

    >>> p = problem("lasso_slope", seed=1)
    >>> len(p.choices), p.mark(p.letter).correct, p.sources[0].label
    (5, True, 'ISL 6.2.2')
    """
    if not isinstance(kind, str) or kind not in KINDS:
        raise ValueError(f"There is no kind {kind!r}. Use one of {', '.join(KINDS)}.")
    seed = checked_seed(seed)
    dice = Dice(kind, seed)
    # Each run of five seeds uses every letter once, so even a small bank favours none.
    place = Dice("place", kind, seed // COUNT).shuffled(range(COUNT))[seed % COUNT]
    for _ in range(MAX_DRAWS):
        with suppress(Unsuitable):
            return set_problem(KINDS[kind].draw(dice), dice, kind, seed, place)
    raise RuntimeError(f"{kind} drew no usable numbers in {MAX_DRAWS} tries. Widen its ranges.")


def topic_of(problem: Problem) -> Topic:
    return TOPICS[KINDS[problem.kind].topic]


def kinds_in(topics: Topics) -> list[str]:
    """The kinds that these names cover. A name is a topic, a kind, "course", "srm" or "all"."""
    many = isinstance(topics, Iterable) and not isinstance(topics, str)
    names = [str(name).lower() for name in (topics if many else [topics])]
    choices = f"Use course, srm, all, or any of {', '.join(TOPICS)}."
    if unknown := [name for name in names if name not in {*GROUPS, *TOPICS, *KINDS}]:
        raise ValueError(f"There is no topic {unknown[0]!r}. {choices}")
    if not names:
        raise ValueError(f"The list of topics is empty. {choices}")
    if "srm" in names:
        names += [name for name, topic in TOPICS.items() if not topic.enrichment]
    if "course" in names:
        names += [name for name, kind in KINDS.items() if kind.course]
    return sorted(name for name in KINDS if {"all", name, KINDS[name].topic} & set(names))
