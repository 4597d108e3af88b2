"""A pull request's title and description. They are written before any bug is planted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from posixpath import basename, dirname
from random import Random

from task_builder.build.generators.harmless.workbench import listed
from task_builder.build.generators.review.changes import Change

_TITLES = (
    "Tidy {topic} in {place}",
    "Rework {topic} in {place}",
    "{place}: restyle {topic}",
    "Small clean-ups in {place}",
    "Refactor {function} and its neighbours",
    "Readability pass over {place}",
)
_OPENINGS = ("Touches {topics}.", "Restyles {topics}.", "A pass over {topics}.")
_PROMISES = (
    "No change in behaviour is intended.",
    "This should behave exactly as before.",
    "Refactoring only.",
)


def cover(changes: Sequence[Change], chance: Random) -> dict[str, str]:
    topics = [topic for topic, _ in Counter(t for c in changes for t in c.topics).most_common()]
    path = changes[0].before.module.path
    place = basename(path)
    if place == "__init__.py" or any(c.before.module.path != path for c in changes):
        place = basename(dirname(path)) or "several modules"
    function = changes[0].before.scope
    return {
        "title": chance.choice(_TITLES).format(topic=topics[0], place=place, function=function),
        "description": chance.choice(_OPENINGS).format(topics=listed(topics[:4]))
        + f" {chance.choice(_PROMISES)}",
    }
