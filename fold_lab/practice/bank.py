"""Problems as plain data, each choice with its mark, so that a browser can ask them alone."""

from typing import Any

from ..show.assets import fingerprint
from .catalogue import KINDS, TOPICS
from .marking import Mark
from .mistakes import MISCONCEPTIONS
from .passage import to_html
from .problems import Problem

Data = dict[str, Any]


def mark_data(mark: Mark) -> Data:
    tone = "right" if mark.correct else "wrong" if mark.counted else "again"
    return {"tone": tone, "text": mark.feedback, "misconceptions": list(mark.misconceptions)}


def problem_data(problem: Problem) -> Data:
    """Learners' saved files hold this, so it is part of the format in static/record.js."""
    content = {
        "question": to_html(problem.draft.prompt),
        "choices": [
            {"letter": letter, "text": text, "mark": mark_data(problem.mark(letter))}
            for letter, text in problem.lettered.items()
        ],
        "hint": problem.hint,
        "solution": to_html(problem.working),
    }
    return content | {
        "id": fingerprint(content),
        "kind": problem.kind,
        "seed": str(problem.seed),  # JavaScript would round a large one
        "numeric": problem.numeric,
        "explorer": problem.draft.explorer is not None,
        "sources": [
            {"lesson": one.notebook, "heading": one.heading, "label": one.label}
            for one in problem.sources
        ],
    }


def glossary() -> Data:
    """The words that progress is told in: each kind's topic, and each misconception."""
    return {
        "topics": {name: TOPICS[kind.topic].title for name, kind in KINDS.items()},
        "misconceptions": {code: one._asdict() for code, one in MISCONCEPTIONS.items()},
    }
