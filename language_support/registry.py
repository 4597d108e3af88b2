"""The languages whose tasks can be run."""

from __future__ import annotations

from language_support.language import Language
from language_support.python.language import Python
from whetstone.tasks import Task

_LANGUAGES: dict[str, Language] = {"python": Python()}


def language_of(task: Task) -> Language:
    """A review may name any language, since none of its code is run."""
    return _LANGUAGES.get(task.scenario.language, _LANGUAGES["python"])
