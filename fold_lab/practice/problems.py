"""A kind drafts a question, with more wrong answers than it needs. A problem is the draft, set."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import sympy as sp

from ..fold import Fold
from .calculator import result, shown
from .choices import (
    COUNT,
    Choices,
    Domain,
    Unsuitable,
    as_ranges,
    as_values,
    in_any_order,
    in_order,
    stand_apart,
)
from .dice import Dice
from .marking import Mark, Wrong, agrees, diagnosis, mark_number, plain
from .passage import Passage, to_markdown, to_text
from .sources import Source

LETTERS = "ABCDE"


class Explorer(NamedTuple):
    """A call of `fold_lab.explore`, kept for when the learner asks to be shown."""

    name: str
    fold: Fold
    options: dict[str, Any]

    def open(self) -> Any:
        from .. import explore

        return getattr(explore, self.name)(self.fold, **self.options)


class Draft(NamedTuple):
    """`wrong` begins with the trap that the question is about, and goes on to less likely slips.

    `explain` is called only if the solution is wanted. `because` follows "Right."
    """

    prompt: Passage
    answer: sp.Expr | Fraction | str
    wrong: Iterable[Wrong]
    hint: str
    explain: Callable[[], Passage]
    explorer: Explorer | None = None
    because: str = ""
    sources: tuple[Source, ...] = ()
    domain: Domain = Domain()  # of a numeric answer
    order: Sequence[str] = ()  # the five choices, if they are texts with an order of their own
    points: tuple[str, ...] = ()  # what is to be judged, by name, so that no paper asks it twice


@dataclass(frozen=True, repr=False, eq=False)
class Problem:
    """A question with its choices, hint and solution. It marks its own answers.

    >>> from fold_lab import practice
    >>> p = practice.problem("z_score", seed=7)
    >>> p.answer
    2*sqrt(7)
    >>> p.mark("5.29").correct, p.mark(p.letter).correct
    (True, True)
    """

    draft: Draft
    choices: tuple[str, ...]
    wrong: dict[str, Wrong]  # every choice but the right one
    kind: str = ""
    seed: int | None = None

    @property
    def question(self) -> str:
        return to_text(self.draft.prompt)

    @property
    def answer(self) -> sp.Expr | str:
        answer = self.draft.answer
        return sp.Rational(answer) if isinstance(answer, Fraction) else answer

    @property
    def numeric(self) -> bool:
        return not isinstance(self.draft.answer, str)

    @property
    def letter(self) -> str:
        """The letter of the right choice."""
        return next(letter for letter, text in self.lettered.items() if text not in self.wrong)

    @property
    def lettered(self) -> dict[str, str]:
        return dict(zip(LETTERS, self.choices, strict=False))

    @property
    def hint(self) -> str:
        return self.draft.hint

    @property
    def sources(self) -> tuple[Source, ...]:
        """The lessons and sections of ISL that teach it, the chief one first."""
        return self.draft.sources

    @cached_property
    def working(self) -> Passage:
        answer = result(self.answer).removeprefix("= ") if self.numeric else self.answer
        steps = [*self.draft.explain(), f"Answer: ({self.letter}) {answer}"]
        if self.sources and self.sources[0].label not in to_text(steps):
            steps.append(f"See {self.sources[0].label}.")
        return steps

    @property
    def solution(self) -> str:
        return to_text(self.working)

    def mark(self, text: str) -> Mark:
        """Mark a choice's letter, a choice's text, or a number as people type it.

        >>> from fold_lab import practice
        >>> practice.problem("z_score", seed=7).mark("5.3").feedback
        'Right, but give more digits: at least 3 significant ones.'
        """
        text = str(text).strip()
        right = Mark(True, f"Right. {self.draft.because}".strip())
        if (choice := self._chosen(text)) is not None:
            return diagnosis(self.wrong[choice]) if choice in self.wrong else right
        if self.numeric:
            is_count = self.draft.domain.step is not None
            return mark_number(text, self.answer, right, list(self.draft.wrong), is_count)
        last = LETTERS[len(self.choices) - 1]
        return Mark(False, f"Answer with a letter, from A to {last}.", counted=False)

    def _chosen(self, text: str) -> str | None:
        """The choice that the text names: by its letter, by its words, or by both."""
        letter = re.fullmatch(r"\(? ?([A-E]) ?[).]?", text.upper())
        if letter and letter[1] in self.lettered:
            return self.lettered[letter[1]]
        if text in self.choices:
            return text
        words = " ".join(text.split())
        for one, choice in self.lettered.items():
            spelt = re.escape(" ".join(choice.split()))
            if re.fullmatch(rf"(\(?{one}[).]? )?{spelt}", words, re.IGNORECASE):
                return choice
        return None

    def __repr__(self) -> str:
        choices = "\n".join(f"({letter}) {text}" for letter, text in self.lettered.items())
        return f"{self.question}\n\n{choices}"

    def _repr_markdown_(self) -> str:
        choices = [to_markdown([f"({letter}) {text}"]) for letter, text in self.lettered.items()]
        folded = {"Hint": [self.hint]} if self.hint else {}
        short = max(map(len, self.choices)) <= 12
        return "\n\n".join(
            [
                to_markdown(self.draft.prompt),
                (" &emsp; " if short else "\n\n").join(choices),
                *(
                    f"<details><summary>{title}</summary>\n\n{to_markdown(passage)}\n\n</details>"
                    for title, passage in (folded | {"Solution": self.working}).items()
                ),
            ]
        )


def set_problem(
    draft: Draft, dice: Dice, kind: str = "", seed: int | None = None, place: int | None = None
) -> Problem:
    """Offer the answer among four wrong ones: at this `place`, or at any that has room."""
    draft = draft._replace(wrong=_sifted(draft))
    for tried in dice.shuffled(range(COUNT)) if place is None else [place]:
        with suppress(Unsuitable):
            choices = _choices(draft, dice, tried)
            wrong = {text: slip for text, slip in choices.items() if slip}
            return Problem(draft, tuple(choices), wrong, kind, seed)
    raise Unsuitable("No fair choices go with this answer. Choose other numbers.")


def _choices(draft: Draft, dice: Dice, place: int) -> Choices:
    wrong = list(draft.wrong)
    if isinstance(draft.answer, str):
        if draft.order:
            return in_order(draft.answer, wrong, draft.order, place)
        return in_any_order(draft.answer, wrong, dice, place)
    layout = as_values if draft.domain.step else dice.pick([as_values, as_values, as_ranges])
    return layout(plain(draft.answer), wrong, draft.domain, dice, place)


def _sifted(draft: Draft) -> tuple[Wrong, ...]:
    """The slips that marking can tell from the answer, with one diagnosis for each number."""
    if isinstance(draft.answer, str):
        return tuple(draft.wrong)
    answer = plain(draft.answer)
    slips = [slip._replace(value=plain(slip.value)) for slip in draft.wrong]
    if not slips or not stand_apart(float(slips[0].value), float(answer)):
        raise Unsuitable("Falling into the trap gives the right answer. Choose other numbers.")
    known: dict[str, Wrong] = {}
    for slip in slips:
        if not agrees(slip.value, answer):
            text = shown(slip.value)
            known[text] = _either(known[text], slip) if text in known else slip
    return tuple(known.values())


def _either(first: Wrong, second: Wrong) -> Wrong:
    """Two misconceptions can lead to one number. Name both, as we cannot tell which it was."""
    if len(second.misconceptions) != 1 or second.misconceptions[0] in first.misconceptions:
        return first
    why = f"{first.why} Or else {second.why[0].lower()}{second.why[1:]}"
    return Wrong(first.value, why, first.misconceptions + second.misconceptions)
