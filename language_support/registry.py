"""The languages whose tasks can be run."""

from __future__ import annotations

from language_support.go.language import Go
from language_support.javascript.language import JavaScript
from language_support.language import Language
from language_support.python.language import Python
from whetstone.tasks import Task

LANGUAGES: dict[str, Language] = {
    "python": Python(),
    "javascript": JavaScript("JavaScript"),
    "typescript": JavaScript("TypeScript"),
    "go": Go(),
}


def language_of(task: Task) -> Language:
    """A review may name any language, since none of its code is run."""
    scenario = task.scenario
    return LANGUAGES["python" if scenario.kind == "review" else scenario.language]
