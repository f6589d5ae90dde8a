"""The widget that shows a round. The browser runs the sitting, and asks us only what it cannot do:
mark typed text, open an explorer, and make more problems."""

from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

from ..show.widget import Bundle, Request, Widget
from .bank import Data, mark_data, problem_data
from .catalogue import KINDS, problem
from .passage import to_html
from .problems import Problem
from .rounds import Drill, Exam, Round

OUTDATED = "Another version of fold_lab made this problem. Answer it by pressing a choice."


class Quiz(Widget):
    entry = Path(__file__).with_name("static") / "quiz.js"

    def __init__(self, round: Round) -> None:
        self.round = round
        self.explorer: Any = None  # the latest that was asked for, which speaks over our line
        super().__init__()

    @cached_property
    def bank(self) -> Data:
        return self.round.bank()

    def text(self) -> Bundle:
        if self.round.summary:
            return {"text/plain": self.round.summary}
        plain = [repr(problem) for problem in self.round.problems]
        marked_up = [problem._repr_markdown_() for problem in self.round.problems]
        if len(plain) > 1:
            plain = [f"Question {i}. {text}" for i, text in enumerate(plain, 1)]
            marked_up = [f"**Question {i}.** {text}" for i, text in enumerate(marked_up, 1)]
        return {"text/plain": "\n\n".join(plain), "text/markdown": "\n\n---\n\n".join(marked_up)}

    def still(self) -> str:
        """Every question, with its choices. It is also what a browser prints."""
        return "".join(map(_printed, self.round.problems)).replace("\n", "&#10;")

    def data(self) -> Data:
        return self.bank

    def page_data(self) -> Data:
        return self.round.page_bank()

    def answer(self, request: Request) -> Any:
        match request["want"], self.round:
            case "mark", _:
                return mark_data(self._find(**request["problem"]).mark(request["text"]))
            case "explorer", _:
                return self._explore(self._find(**request["problem"]), request["line"])
            case "problems", Drill() as drill:
                return [drill.more(kind, number) for kind, number in request["numbers"]]
            case "paper", Exam() as exam:
                return exam.more(request["number"])
            case "shown" | "view" | "working" | "ahead", _:
                return self.explorer.answer(request)
        return super().answer(request)

    def _find(self, id: str, kind: str, seed: str) -> Problem:
        """The browser may have kept the problem from another kernel, so it is made again."""
        candidates = self.round.problems
        if not candidates and kind in KINDS and seed.isdecimal():
            candidates = [problem(kind, int(seed))]
        for candidate in candidates:
            if problem_data(candidate)["id"] == id:
                return candidate
        raise ValueError(OUTDATED)

    def _explore(self, shown: Problem, line: str) -> str:
        if shown.draft.explorer is None:
            raise ValueError("This problem has no picture.")
        self.explorer = shown.draft.explorer.open()
        return self.explorer.output(line)


def _printed(problem: Problem) -> str:
    choices = "".join(f"<li>{escape(text)}</li>" for text in problem.choices)
    return f"<hr>{to_html(problem.draft.prompt)}<ol type='A'>{choices}</ol>"
