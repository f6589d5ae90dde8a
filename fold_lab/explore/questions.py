"""What an explorer asks before it shows the leak."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._engine.working.maths import decimal
from .drawing import Panel, Target
from .phrases import Reading, at, words

CLOSE = 10  # pixels between a guess and a value
GUESS_STEP = 1.5  # pixels, at least, from one possible guess to the next


@dataclass(frozen=True)
class Pick:
    """A question with a few choices, each with a word for whoever picks it. `why` follows it.

    >>> choices = {"Yes": "It never sees y, but it does see x.", "No": ""}
    >>> Pick("Is PCA safe before the split?", choices, answer="No").reply("Yes")
    'You said “Yes”. It never sees y, but it does see x. The answer is “No”.'
    """

    question: str
    choices: Mapping[str, str]
    answer: str
    why: str = ""
    shows_refit: bool = False  # the answer comes with the side that is refitted on validation
    anywhere: bool = False  # its words hold at every position, and under every setting
    also_right: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.answer not in self.choices:
            raise ValueError(f"The answer {self.answer!r} is not among {list(self.choices)}.")

    def reply(self, choice: str) -> str:
        if choice in (self.answer, *self.also_right):
            return _sentences(f"Right: “{choice}”.", self.choices[choice], self.why)
        return _sentences(f"You said “{choice}”.", self.choices[choice], self.skipped)

    @property
    def skipped(self) -> str:
        return _sentences(f"The answer is “{self.answer}”.", self.why)

    def data(self, panels: Sequence[Panel], index: int) -> dict[str, Any]:
        return {
            "question": self.question,
            "choices": [[choice, self.reply(choice)] for choice in self.choices],
            "skipped": self.skipped,
            "showsRefit": self.shows_refit,
        } | ({"about": []} if self.anywhere else {})


@dataclass(frozen=True)
class Place:
    """A question answered by dragging a line to where a target will be on the leaked side.

    >>> from fold_lab import explore
    >>> stage = explore.imputation().ask(Place("Where will the gap be filled?", target="fill"))
    """

    question: str
    target: str
    why: str = ""

    def data(self, panels: Sequence[Panel], index: int) -> dict[str, Any]:
        found = {p.role: p.targets[self.target] for p in panels if self.target in p.targets}
        if not found:
            offered = sorted({name for panel in panels for name in panel.targets})
            raise ValueError(f"This picture has no target {self.target!r}. It has {offered}.")
        target = found.get("leaked") or next(iter(found.values()))
        scale, truth = target.scale, words([Reading(target.values, 2)], index)
        guesses = scale.round_values(GUESS_STEP)
        local = found.get("local", target)
        # The line starts at the fold-local value, which hints at nothing; or else at one end.
        from_local = np.abs(np.array(guesses) - at(local.values, index))
        return {
            "question": self.question,
            "first": 0 if local is target else int(from_local.argmin()),
            "labels": [decimal(guess, 12) for guess in guesses],
            "pixels": scale(np.array(guesses)).round(2).tolist(),
            "verdicts": [_verdict(guess, target, local, index) for guess in guesses],
            "panels": [k for k, panel in enumerate(panels) if self.target in panel.targets],
            "line": {"start": target.start, "end": target.end, "vertical": target.vertical},
            "skipped": _sentences(f"It is {truth}.", self.why),
        }


Question = Pick | Place


def pick(question: str, choices: Iterable[str], right: Any, why: str = "", **options: Any) -> Pick:
    """A question whose answer is computed, as a place among the choices. A choice's word says
    what is wrong with it, so the right one goes without."""
    notes = dict(choices) if isinstance(choices, Mapping) else dict.fromkeys(choices, "")
    answer = list(notes)[int(right)]
    return Pick(question, notes | {answer: ""}, answer, why, **options)


def _verdict(guess: float, target: Target, local: Target, index: int) -> str:
    truth = at(target.values, index)
    miss = abs(target.scale(guess) - target.scale(truth))
    from_local = abs(target.scale(guess) - target.scale(at(local.values, index)))
    if miss <= min(CLOSE, from_local):
        return "which is close"
    if from_local <= CLOSE and local is not target:
        return "which is about the fold-local value"
    return "which is too high" if guess > truth else "which is too low"


def _sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
