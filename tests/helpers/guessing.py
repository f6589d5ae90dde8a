"""Ways to pick a choice without working the problem, and how often each one is right."""

import re
from collections import defaultdict
from functools import cache, partial
from itertools import combinations, permutations
from math import isclose
from statistics import fmean, median

from fold_lab.practice.kinds.statements import EVERY_CLAIM, NUMERALS

ABSOLUTE = r"\b(always|never|must|cannot|only|all|every|any|exactly|no|none)\b"
HEDGED = r"\b(can|may|tends?|usually|generally|typically)\b"
NEGATED = r"\b(not|no|never|cannot|without)\b"
WORDS = ["always", "never", "must", "can", "only", "all", "once", "each", "before", "training"]
TYPICAL_LENGTH = median(len(text) for c in EVERY_CLAIM.values() for text in (c.true, c.false))

RELATIONS = {
    "square": lambda a, b: isclose(a * a, b, rel_tol=0.01),
    "double": lambda a, b: isclose(2 * a, b, rel_tol=0.005),
    "multiple": lambda a, b: any(isclose(k * a, b, rel_tol=0.003) for k in range(3, 11)),
    "complement": lambda a, b: a < b and isclose(a + b, 1, rel_tol=0.002),
    "negative": lambda a, b: a < b and isclose(-a, b, rel_tol=0.002),
}


def extremes(name, scores):
    """The two rules that pick the lowest score and the highest."""
    for end, pick in (("least", min), ("most", max)):
        yield f"{end} {name}", [i for i, score in enumerate(scores) if score == pick(scores)]


def by_form(choices):
    for i in range(5):
        yield f"position {i + 1}", [i]
    yield from extremes("long", [len(choice) for choice in choices])
    words = [set(choice.lower().split()) for choice in choices]
    shared = [sum(len(own & other) / len(own | other) for other in words) for own in words]
    yield from extremes("like the others", [round(share, 9) for share in shared])


def by_number(choices):
    values = [float(choice.replace("−", "-")) for choice in choices]
    for name, related in RELATIONS.items():
        pairs = [(i, j) for i, j in permutations(range(5), 2) if related(values[i], values[j])]
        yield f"its {name} is offered", [i for i, _ in pairs]
        yield f"it is the {name} of another", [j for _, j in pairs]
    digits = [len(re.sub(r"\D", "", choice).strip("0")) for choice in choices]
    yield from extremes("digits", digits)
    yield from extremes("size", [abs(value) for value in values])
    yield from extremes("far from the mean", [abs(value - fmean(values)) for value in values])
    lower, upper = min(combinations(range(5), 2), key=lambda p: values[p[1]] - values[p[0]])
    yield "lower of the closest pair", [lower]
    yield "upper of the closest pair", [upper]


@cache
def has(pattern, text):
    return bool(re.search(pattern, text, re.I))


def cues():
    for pattern in (ABSOLUTE, HEDGED, NEGATED, *(rf"\b{word}\b" for word in WORDS)):
        yield pattern, partial(has, pattern)
    yield "long", lambda text: len(text) > TYPICAL_LENGTH


def by_wording(problem):
    """A cue is taken to mark truth, or falsehood; in a line-up, the one asked for, or the rest."""
    stated = [text for _, text in re.findall(r"^(I+)\. (.*)", problem.question, re.M)]
    negative = bool(re.search("NOT|WITHOUT", problem.question))
    for name, cue in cues():
        for marks in (True, False):
            if problem.question.startswith("Determine which of these statements"):
                guess = {n for n, text in zip(NUMERALS, stated, strict=True) if cue(text) == marks}
                gaps = [len(guess ^ set(re.findall(r"\bI+\b", c))) for c in problem.choices]
                picked = [i for i, gap in enumerate(gaps) if gap == min(gaps)]
            else:
                picked = [i for i, c in enumerate(problem.choices) if (cue(c) != negative) == marks]
            yield f"{name} means {marks}", picked


def guesses(problem):
    yield from by_form(problem.choices)
    if not problem.numeric:
        yield from by_wording(problem)
    elif not problem.choices[0].startswith("Less than"):
        yield from by_number(problem.choices)


def success_rates(problems):
    """Each rule's chance on the problems that it applies to. It guesses where it cannot decide."""
    chances = defaultdict(list)
    for problem in problems:
        right = "ABCDE".index(problem.letter)
        for rule, picked in guesses(problem):
            chances[rule].append(picked.count(right) / len(picked) if picked else 1 / 5)
    return {rule: fmean(each) for rule, each in chances.items()}
