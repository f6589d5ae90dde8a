"""Ways to pick a choice without working the problem, and how often each one is right."""

import re
from collections import Counter, defaultdict
from functools import cache, partial
from itertools import chain, combinations, permutations
from math import isclose, log
from statistics import fmean, median

from fold_lab.practice.kinds.statements import EVERY_CLAIM, NOT_GIVEN, NUMERALS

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


def choice_for(numerals, choices):
    return next((c for c in choices if re.findall(r"\bI+\b", c) == numerals), NOT_GIVEN)


def by_wording(problem):
    """A cue is taken to mark truth, or falsehood; in a line-up, the one asked for, or the rest."""
    stated = [text for _, text in re.findall(r"^(I+)\. (.*)", problem.question, re.M)]
    negative = bool(re.search("NOT|WITHOUT", problem.question))
    for name, cue in cues():
        for marks in (True, False):
            if "which of these statements are true" in problem.question:
                guess = [n for n, text in zip(NUMERALS, stated, strict=True) if cue(text) == marks]
                picked = [problem.choices.index(choice_for(guess, problem.choices))]
            else:
                picked = [i for i, c in enumerate(problem.choices) if (cue(c) != negative) == marks]
            yield f"{name} means {marks}", picked


def guesses(problem):
    yield from by_form(problem.choices)
    if not problem.numeric:
        yield from by_wording(problem)
    elif not problem.choices[0].startswith("Less than"):
        yield from by_number(problem.choices)


def sentences(problem):
    """The question's own words: not its table, plot or printout, nor statements to be judged."""
    prose = [p for p in problem.draft.prompt if isinstance(p, str) and not re.match(r"I+\. ", p)]
    return re.split(r"(?<=\.) (?=[A-Z])", " ".join(prose))


def words_in(text):
    return set(re.findall(r"[\w%]+", text.lower()))


# What a rule may notice in a question, before it learns which letter goes with that.
NOTICED = {
    "the last sentence": lambda said: {said[-1]},
    "the last sentence, less its numbers": lambda said: {re.sub(r"[\d.]+", "", said[-1])},
    "the first sentence": lambda said: {said[0]},
    "every word": lambda said: words_in(" ".join(said)),
}


def learner(examples, labels):
    """Naive Bayes on pairs of (features, label). With one feature, it is the commonest label."""
    counts = Counter((feature, label) for features, label in examples for feature in features)
    sizes = Counter(label for _, label in examples)

    def likeliest(features):
        known = sorted(f for f in features if any(counts[f, label] for label in labels))
        scores = [
            round(sum(log((counts[f, label] + 1) / (sizes[label] + 2)) for f in known), 9)
            for label in labels
        ]
        return [i for i, score in enumerate(scores) if score == max(scores)]

    return likeliest


def learned_guesses(problems):
    """Each half of the questions is guessed by rules that have learned from the other half."""
    halves = problems[: len(problems) // 2], problems[len(problems) // 2 :]
    for name, notice in NOTICED.items():
        for seen, unseen in permutations(halves):
            guess = learner([(notice(sentences(p)), p.letter) for p in seen], "ABCDE")
            for problem in unseen:
                yield f"learned from {name}", problem, guess(notice(sentences(problem)))


def success_rates(problems):
    """Each rule's chance on the problems that it applies to. It guesses where it cannot decide."""
    fixed = ((rule, p, picked) for p in problems for rule, picked in guesses(p))
    chances = defaultdict(list)
    for rule, problem, picked in chain(fixed, learned_guesses(problems)):
        right = "ABCDE".index(problem.letter)
        chances[rule].append(picked.count(right) / len(picked) if picked else 1 / 5)
    return {rule: fmean(each) for rule, each in chances.items()}


def truth_learned_from_words(claims):
    """The share of statements judged rightly by a rule that learned from the other claims."""
    forms = [[(words_in(claim.true), 0), (words_in(claim.false), 1)] for claim in claims]
    marks = []
    for part in range(10):
        others = [form for i, both in enumerate(forms) if i % 10 != part for form in both]
        guess = learner(others, (0, 1))
        marks += [guess(words) == [truth] for both in forms[part::10] for words, truth in both]
    return fmean(marks)
