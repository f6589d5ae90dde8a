"""What a quiz asks: fixed questions, a drill or an exam. Each hands the browser a bank.

What the learner does with the problems is kept in the browser alone: see static/.
"""

from collections.abc import Sequence

from ..show.assets import fingerprint
from .bank import Data, glossary, problem_data
from .catalogue import KINDS, TOPICS, Topics, kinds_in, problem
from .dice import Dice, checked_seed
from .papers import paper, syllabus_note
from .problems import Problem

# A notebook opens with a few problems, and fetches more ahead of need. A page must have them all.
OPENING_PROBLEMS = 3
PAGE_PROBLEMS = 20
PAGE_PAPERS = 10
LIVE = "It starts when this cell runs in a notebook."

# A stored drill is named after its kinds. One from format 1 was named without these.
LATER_KINDS = {
    "more_pca_statements",
    "more_shrinkage_statements",
    "pca_rotation",
    "prcomp_output",
    "split_statements",
}


class Round:
    """A saved notebook shows the `summary`, or else the fixed `problems`."""

    summary = ""
    problems: Sequence[Problem] = ()

    def bank(self) -> Data:
        raise NotImplementedError

    def page_bank(self) -> Data:
        return self.bank()


class Check(Round):
    """Fixed problems, each marked at once. Without a title they are a vote."""

    def __init__(self, problems: Sequence[Problem], title: str = "", reveal: str = "") -> None:
        """`reveal` names the button that shows the solution of a problem with no hint."""
        self.problems, self.title, self.reveal = problems, title, reveal

    def bank(self) -> Data:
        problems = [problem_data(one) for one in self.problems]
        return {
            "mode": "check",
            "name": fingerprint(problems),
            "title": self.title,
            "reveal": self.reveal,
            "problems": problems,
        }


class Drill(Round):
    """Problems without end. The menu offers every topic, and opens at the chosen ones."""

    summary = f"A drill: a new problem whenever you press Next. {LIVE}"

    def __init__(self, topics: Topics, seed: int | None) -> None:
        self.kinds, self.seed = kinds_in(topics), checked_seed(seed)
        self.chosen_seed = None if seed is None else self.seed

    def more(self, kind: str, number: int) -> Data:
        """This drill's problem of that kind and number."""
        return problem_data(problem(kind, Dice(self.seed, kind, number).between(0, 999_999)))

    def bank(self) -> Data:
        counts = dict.fromkeys(KINDS, 1) | dict.fromkeys(self.kinds, OPENING_PROBLEMS)
        stock = {kind: [self.more(kind, n) for n in range(counts[kind])] for kind in KINDS}
        return self._bank(stock, Dice("drill", self.seed))

    def page_bank(self) -> Data:
        dice = Dice("drill", self.chosen_seed)
        seeds = {kind: dice.shuffled(range(PAGE_PROBLEMS)) for kind in KINDS}
        return self._bank({k: [problem_data(problem(k, n)) for n in seeds[k]] for k in KINDS}, dice)

    def _bank(self, stock: dict[str, list[Data]], dice: Dice) -> Data:
        menu = {"Everything": kinds_in("all"), "SRM topics": kinds_in("srm")}
        menu["What the lessons teach"] = kinds_in("course")
        menu |= {topic.title: kinds_in(name) for name, topic in TOPICS.items()}
        if self.kinds not in menu.values():
            menu["Your selection"] = self.kinds
        return {
            "mode": "drill",
            "name": fingerprint(self.kinds, self.chosen_seed),
            "former": fingerprint(sorted(set(self.kinds) - LATER_KINDS), self.chosen_seed),
            "menu": [{"label": label, "kinds": dice.shuffled(menu[label])} for label in menu],
            "topic": next(label for label in menu if menu[label] == self.kinds),
            "stock": stock,
            "glossary": glossary(),
        }


class Exam(Round):
    """Timed papers. The first has the seed, and each later one the next number."""

    def __init__(
        self, count: int, topics: Topics, seed: int | None, minutes_each: float | None
    ) -> None:
        self.kinds, self.seed = kinds_in(topics), checked_seed(seed)
        self.chosen_seed = None if seed is None else self.seed
        self.first = paper(count, self.kinds, self.seed)
        self.count = len(self.first)
        self.minutes = None if minutes_each is None else float(minutes_each) * self.count
        self.length = f"{self.count} {'question' if self.count == 1 else 'questions'} " + (
            f"in {self.minutes:g} minutes." if self.minutes else "with no time limit."
        )
        self.summary = f"{syllabus_note(self.kinds)}\n\nA mock exam: {self.length} {LIVE}"

    def more(self, number: int) -> Data:
        return _paper_data(paper(self.count, self.kinds, self.seed + number))

    def bank(self) -> Data:
        return self._bank([_paper_data(self.first)])

    def page_bank(self) -> Data:
        return self._bank([self.more(number) for number in range(PAGE_PAPERS)])

    def _bank(self, papers: list[Data]) -> Data:
        return {
            "mode": "exam",
            "name": fingerprint(self.kinds, self.chosen_seed, self.count, self.minutes),
            "syllabus": syllabus_note(self.kinds),
            "length": self.length,
            "minutes": self.minutes,
            "papers": papers,
            "glossary": glossary(),
        }


def _paper_data(problems: list[Problem]) -> Data:
    drawn = [(one.kind, one.seed) for one in problems]  # a change of wording keeps the id
    return {"id": fingerprint(drawn), "problems": [problem_data(one) for one in problems]}
