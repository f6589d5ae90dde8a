"""A learner's progress through some problems: a check, a drill or an exam. No widget is here.

A round takes actions, and says what the screen should show. Nothing outlives the kernel.
"""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..show.sheet import Row, Sheet
from .catalogue import KINDS, TOPICS, Topics, deal, kinds_in, problem, topic_of
from .dice import Dice
from .marking import Mark
from .mistakes import MISCONCEPTIONS
from .passage import Passage, to_html
from .problems import Problem

View = dict[str, Any]

RETURN_AFTER = 2  # other problems come between a miss and its return
UNANSWERED = Mark(False, "You did not answer this one.")


@dataclass
class Attempt:
    """Only the `first` mark that counts is scored, however many tries follow it."""

    problem: Problem
    given: str = ""
    mark: Mark | None = None
    first: Mark | None = None
    hint: bool = False
    solution: bool = False
    explorer: bool = False

    @property
    def scored(self) -> bool:
        return bool(self.first and self.first.correct)

    def answer(self, text: str) -> None:
        self.given, self.mark = text, self.problem.mark(text)
        if self.mark.counted:
            self.first = self.first or self.mark

    def toggle(self, part: str) -> None:
        setattr(self, part, not getattr(self, part))
        if part != "hint":  # the other two give the answer away
            self.first = self.first or UNANSWERED


def feedback(mark: Mark) -> View:
    tone = "right" if mark.correct else "wrong" if mark.counted else "again"
    return {"tone": tone, "text": mark.feedback}


def card(problem: Problem) -> View:
    return {"question": to_html(problem.draft.prompt), "choices": problem.lettered}


def button(action: str, label: str, expanded: bool | None = None) -> View:
    return {"action": action, "label": label, "expanded": expanded}


class Check:
    """A fixed list of problems, in any order, each marked at once."""

    def __init__(self, title: str, problems: Sequence[Problem]) -> None:
        self.title = title
        self.attempts = [Attempt(problem) for problem in problems]
        self.at = 0

    @property
    def current(self) -> Attempt:
        return self.attempts[self.at]

    def act(self, action: str, value: Any = None) -> None:
        if action == "answer":
            self.current.answer(value)
        elif action in ("hint", "solution", "explorer"):
            self.current.toggle(action)
        elif action == "go":
            self.at = value
        elif action == "next":
            self.at = (self.at + 1) % len(self.attempts)

    def view(self) -> View:
        attempt, problem = self.current, self.current.problem
        return {
            **card(problem),
            "title": self.title,
            "status": self.status(),
            "at": self.at,
            "tabs": self.tabs(),
            "typing": problem.numeric,
            "given": attempt.given,
            "feedback": attempt.mark and feedback(attempt.mark),
            "hint": attempt.hint and problem.hint,
            "solution": attempt.solution and to_html(problem.working),
            "buttons": self.buttons(),
        }

    def status(self) -> str:
        firsts = [attempt.first.correct for attempt in self.attempts if attempt.first]
        return f"{sum(firsts)} of {len(firsts)} right first time" if firsts and self.title else ""

    def tabs(self) -> list[str]:
        """The state of each problem."""
        marks = [attempt.mark for attempt in self.attempts]
        return [feedback(mark)["tone"] if mark and mark.counted else "open" for mark in marks]

    def buttons(self) -> list[View]:
        attempt, draft = self.current, self.current.problem.draft
        offered = [
            (draft.hint, button("hint", "Hint", attempt.hint)),
            (draft.hint, button("solution", "Solution", attempt.solution)),
            (draft.explorer, button("explorer", "Show me", attempt.explorer)),
            (self.at + 1 < len(self.attempts), button("next", "Next")),
        ]
        return [control for available, control in offered if available]

    def prepared(self) -> Sequence[Problem]:
        """What a page with no kernel asks."""
        return [attempt.problem for attempt in self.attempts]

    def review(self) -> Passage:
        """The score by topic, weakest first, and the misconceptions behind the wrong answers."""
        scores: dict[str, list[bool]] = {}
        held: Counter[str] = Counter()
        for attempt in self.attempts:
            if attempt.first:
                scores.setdefault(topic_of(attempt.problem).title, []).append(attempt.scored)
                held.update(attempt.first.misconceptions)
        topics = [
            Row(topic, [[f"{sum(marks)} of {len(marks)}"]])
            for topic, marks in sorted(scores.items(), key=lambda t: sum(t[1]) / len(t[1]))
        ]
        slips = [
            Row(MISCONCEPTIONS[code].name, [[str(times)], [MISCONCEPTIONS[code].cure]])
            for code, times in held.most_common()
        ]
        sheets = (
            Sheet(["Right"], topics, "By topic"),
            Sheet(["Times", "Cure"], slips, "By misconception"),
        )
        return [sheet for sheet in sheets if sheet.rows]


class Drill(Check):
    """Problems without end. One that was missed comes back until it is got right first time."""

    def __init__(self, topics: Topics, seed: int) -> None:
        super().__init__("Drill", [])
        self.dice, self.reviewing = Dice("drill", seed), False
        self.menu = {"Everything": kinds_in("all"), "SRM topics": kinds_in("srm")}
        self.menu |= {topic.title: kinds_in(name) for name, topic in TOPICS.items()}
        if (kinds := kinds_in(topics)) not in self.menu.values():
            self.menu["Your selection"] = kinds
        self.missed: list[int] = []  # places in `attempts`, oldest first
        self.returned = False
        self._choose(next(label for label in self.menu if self.menu[label] == kinds))

    def act(self, action: str, value: Any = None) -> None:
        if action in ("next", "topic") and self.current.first and not self.current.scored:
            self.missed.append(self.at)
        if action == "next":
            self._draw()
        elif action == "topic":
            self._choose(value)
        elif action == "review":
            self.reviewing = not self.reviewing
        else:
            super().act(action, value)

    def _choose(self, topic: str) -> None:
        self.topic, self.deck = topic, deal(self.menu[topic], self.dice)
        self._draw()

    def _draw(self) -> None:
        seed = self.dice.between(0, 999_999)
        due = [
            place
            for place in self.missed
            if len(self.attempts) - place > RETURN_AFTER
            and self.attempts[place].problem.kind in self.menu[self.topic]
        ]
        self.returned = bool(due)
        if due:
            self.missed.remove(due[0])
            old = self.attempts[due[0]].problem
            # New numbers test the same skill, but new statements would test other ideas.
            drawn = problem(old.kind, seed) if old.numeric else old
        else:
            drawn = problem(next(self.deck), seed)
        self.at = len(self.attempts)
        self.attempts.append(Attempt(drawn))

    def view(self) -> View:
        drawn = self.current.problem
        again = " · back for another try" * self.returned
        return super().view() | {
            "topics": list(self.menu),
            "topic": self.topic,
            "label": f"{topic_of(drawn).title} · {drawn.kind}, seed {drawn.seed}{again}",
            "review": self.reviewing and to_html(self.review() or ["Answer a problem first."]),
        }

    def tabs(self) -> list[str]:
        return []

    def buttons(self) -> list[View]:
        more = [button("review", "Progress", self.reviewing), button("next", "Next")]
        return super().buttons() + more

    def prepared(self) -> Sequence[Problem]:
        return [problem(kind, 0) for kind in KINDS if kind in self.menu[self.topic]]


class Exam(Check):
    """Nothing is marked until the end. After that it is a check, with a review on top."""

    def __init__(self, problems: Sequence[Problem], minutes_each: float | None) -> None:
        super().__init__("Mock exam", problems)
        self.seconds = minutes_each and 60 * minutes_each * len(problems)
        self.started: float | None = None
        self.finished = self.confirming = False

    @property
    def rules(self) -> str:
        count = len(self.attempts)
        limit = f"in {self.seconds / 60:g} minutes" if self.seconds else "with no time limit"
        return (
            f"{count} question{'s' * (count > 1)} {limit}. You may change any answer until you "
            "finish. A wrong answer costs no more than a blank, so answer them all."
        )

    def seconds_left(self) -> float | None:
        if not (self.seconds and self.started):
            return None
        return max(0, self.started + self.seconds - time.time())

    def act(self, action: str, value: Any = None) -> None:
        blank = any(not attempt.given for attempt in self.attempts)
        confirmed, self.confirming = self.confirming, False
        if self.finished:
            super().act(action, value)
        elif self.started is None:
            self.started = time.time() if action == "start" else None
        elif self.seconds_left() == 0 or (action == "finish" and (confirmed or not blank)):
            self._finish()
        elif action == "finish":
            self.confirming = True
        elif action == "answer":
            self.current.given = value
        elif action in ("go", "next"):
            super().act(action, value)

    def _finish(self) -> None:
        self.finished, self.at = True, 0
        for attempt in self.attempts:
            mark = attempt.problem.mark(attempt.given) if attempt.given else UNANSWERED
            attempt.first = attempt.mark = mark

    def view(self) -> View:
        if self.started is None:
            start = [button("start", "Start")]
            return {"title": self.title, "question": to_html([self.rules]), "buttons": start}
        if self.finished:
            score = f"You scored {sum(a.scored for a in self.attempts)} of {len(self.attempts)}."
            advice = "Go through the questions below for each diagnosis and solution."
            return super().view() | {
                "status": "",
                "label": topic_of(self.current.problem).title,
                "result": to_html([score, *self.review(), advice]),
            }
        blank = sum(not attempt.given for attempt in self.attempts)
        warning = Mark(False, f"{blank} unanswered. Press Finish again to hand in.", counted=False)
        onward = [button("next", "Next")] * (self.at + 1 < len(self.attempts))
        return super().view() | {
            "status": f"{len(self.attempts) - blank} of {len(self.attempts)} answered",
            "tabs": ["answered" if attempt.given else "open" for attempt in self.attempts],
            "typing": False,
            "feedback": self.confirming and feedback(warning),
            "seconds": self.seconds_left(),
            "buttons": [*onward, button("finish", "Finish")],
        }

    def prepared(self) -> Sequence[Problem]:
        return []  # a page could neither keep the answers back nor write the review
