"""The widget that shows a round. It passes actions to the round, and the round's view back."""

from pathlib import Path
from typing import Any

import traitlets

from ..show.widget import Bundle, Widget
from .passage import to_html
from .rounds import Check, card, feedback


class Quiz(Widget):
    """With a `summary`, a saved notebook shows that in place of the questions."""

    entry = Path(__file__).with_name("static") / "quiz.js"
    view = traitlets.Dict().tag(sync=True)

    def __init__(self, round: Check, summary: str = "") -> None:
        super().__init__(view=round.view() | {"turn": 0})
        self.round, self.summary = round, summary
        self.explorer: Any = None
        self._explored: object = None
        self.on_msg(lambda _, message, __: self.act(**message))

    def act(self, action: str, value: Any = None, at: int | None = None) -> None:
        """`at` is the problem that the learner saw: with a slow kernel, it may be an old one."""
        if at in (None, self.round.at) or action in ("go", "topic", "tick"):
            self.round.act(action, value)
        self._follow_explorer()
        self.view = self.round.view() | {
            "turn": self.view["turn"] + 1,  # so that every action gets a reply
            "explorer": self.explorer and self.explorer.model_id,
        }

    def _follow_explorer(self) -> None:
        attempt = self.round.current
        wanted = attempt.problem.draft.explorer if attempt.explorer else None
        if wanted is not self._explored:
            if self.explorer:
                self.explorer.close()
            self.explorer, self._explored = wanted and wanted.open(), wanted

    def text(self) -> Bundle:
        if self.summary:
            return {"text/plain": self.summary}
        problems = self.round.prepared()
        plain = [repr(problem) for problem in problems]
        marked_up = [problem._repr_markdown_() for problem in problems]
        if len(problems) > 1:
            plain = [f"Question {i}. {text}" for i, text in enumerate(plain, 1)]
            marked_up = [f"**Question {i}.** {text}" for i, text in enumerate(marked_up, 1)]
        return {"text/plain": "\n\n".join(plain), "text/markdown": "\n\n---\n\n".join(marked_up)}

    def page_data(self) -> Any:
        problems = [
            card(problem)
            | {
                "marks": {letter: feedback(problem.mark(letter)) for letter in problem.lettered},
                "hint": problem.hint,
                "solution": problem.hint and to_html(problem.working),
            }
            for problem in self.round.prepared()
        ]
        return {"title": self.round.title, "problems": problems} if problems else None
