"""A submission beside its task's start, worked out once and shared by the static graders."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from grader_service.analysis.api import Names, Promise, public_api
from grader_service.analysis.growth import Growth, find_growth
from grader_service.analysis.lineage import Lineage, Outline, Place
from grader_service.analysis.project import Project, read_project
from whetstone.grading import GradeContext
from whetstone.tasks.scenario import path_matches

_IDENTIFIER = re.compile(rb"[A-Za-z_]\w*")


@dataclass(frozen=True, eq=False)
class Version:
    """A project, with what is derived from it on first use."""

    project: Project
    defences: frozenset[str]

    @cached_property
    def names(self) -> Names:
        return Names(self.project)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.names)

    @cached_property
    def promises(self) -> list[Promise]:
        return public_api(self.names)

    @cached_property
    def growth(self) -> list[Growth]:
        return find_growth(self.project, follow_calls="followed_calls" in self.defences)


@dataclass(frozen=True, eq=False)
class Change:
    start: Version
    now: Version
    tested: set[Place]
    """The start's units that its visible tests mention, at any remove."""

    @property
    def defences(self) -> frozenset[str]:
        return self.now.defences

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.start.outline, self.now.outline, self.tested)

    @cached_property
    def left_out(self) -> frozenset[str]:
        """The files that did not parse at the start, and still do not."""
        before, after = self.start.project.files, self.now.project.files
        return frozenset(p for p, old in before.items() if old.error and after.get(p, old).error)

    @cached_property
    def changed(self) -> list[str]:
        """The files added, edited or deleted."""
        before, after = self.start.project.files, self.now.project.files
        paths = sorted((before.keys() | after.keys()) - self.left_out)
        return [p for p in paths if before.get(p) is not after.get(p) != before.get(p)]

    @cached_property
    def syntax_errors(self) -> list[str]:
        return [
            f"{path}:{facts.error_line} E999 {facts.error}"
            for path, facts in self.now.project.files.items()
            if facts.error and path not in self.left_out and "syntax_errors" in self.defences
        ]


def read_change(context: GradeContext) -> Change:
    defences = context.defences
    before, after = read_project(context.start), read_project(context)
    start = context.cached((Version, before, defences), lambda: Version(before, defences))
    task = context.task
    tested = context.cached((Place, start, task.tree.digest), lambda: _tested(context, start))
    now = start if after is before else Version(after, defences)
    return Change(start, now, tested)


def _tested(context: GradeContext, start: Version) -> set[Place]:
    """Found by the words in the tests, which are only searched here, never parsed."""
    words = {
        word.decode()
        for path, entry in context.task.repo.files()
        if path.endswith(".py") and path not in start.project.files
        if path_matches(path, context.task.scenario.test_paths) or "test" in path
        for word in set(_IDENTIFIER.findall(entry.node.data))
    }
    return start.outline.reach(start.outline.named(words))
