"""Which of a task's paths are the agent's to change."""

from __future__ import annotations

import posixpath

from language_support.language import Exclusion
from language_support.registry import language_of
from whetstone.tasks import Task
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Tree


class Layout:
    def __init__(self, task: Task) -> None:
        scenario = task.scenario
        self.language = language_of(task)
        self._source_paths = scenario.source_paths
        # Where tests are collected from among the sources, only their names tell them apart.
        self._test_paths = tuple(
            path
            for path in (entry.partition("::")[0] for entry in scenario.test_paths)
            if not any(path_matches(source, (path,)) for source in scenario.source_paths)
        )
        code = [path for path, _ in task.repo.files() if self.language.is_code(path)]
        self.sources = frozenset(path for path in code if not self.exclusion(path))
        # Where a source path is one file, a module that is split from it goes beside it.
        self._homes = tuple(
            posixpath.dirname(path) or "." for path in self.sources.intersection(self._source_paths)
        )
        self._names = self.language.module_names(task, frozenset(code) - self.sources)

    def exclusion(self, path: str) -> Exclusion | None:
        """Why a file at this path is not a source, whoever wrote it."""
        if self.language.is_build_script(path) or self.language.is_configuration(path):
            return Exclusion.SET_UP
        if not self.language.is_code(path):
            return Exclusion.NOT_CODE
        if self._is_test(path):
            return Exclusion.TEST
        return None if path_matches(path, self._source_paths) else Exclusion.OUTSIDE

    def exclusion_of_new(self, path: str, kept: Tree) -> Exclusion | None:
        """Why a file that the task lacks cannot join `kept`, the task less deleted sources."""
        reason = self.exclusion(path)
        if reason and not (reason is Exclusion.OUTSIDE and path_matches(path, self._homes)):
            return reason
        return self._names.objection(path, kept)

    def _is_test(self, path: str) -> bool:
        if path in self._source_paths:
            return False
        # A source path that itself has `test` in it, such as django/test, is taken at its word.
        inside = [root for root in self._source_paths if path.startswith(f"{root}/")]
        rest = path[max((len(root) + 1 for root in inside), default=0) :]
        return self.language.is_test(rest) or path_matches(path, self._test_paths)
