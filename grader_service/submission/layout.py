"""Which of a task's paths are the agent's to change."""

from __future__ import annotations

import posixpath
from collections.abc import Collection

from grader_service.submission import judges
from language_support.language import Exclusion
from language_support.registry import language_of
from whetstone.tasks import Task
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Tree, encode_path

_MAX_PATH_BYTES = 1000


class Layout:
    def __init__(self, task: Task) -> None:
        scenario = task.scenario
        self.language = language_of(task)
        self._task = task
        self._source_paths = scenario.source_paths
        # Where tests are collected from among the sources, only their names tell them apart.
        self._test_paths = tuple(
            path
            for path in (entry.partition("::")[0] for entry in scenario.test_paths)
            if not any(path_matches(source, (path,)) for source in scenario.source_paths)
        )
        self._set_up = judges.named_by_the_set_up(task, self.language)
        code = [path for path, _ in task.repo.files() if self.language.is_code(path)]
        self.sources = frozenset(path for path in code if not self.exclusion(path))
        """The code among the graded files."""
        # Where a source path is one file, a module that is split from it goes beside it.
        self._homes = tuple(
            posixpath.dirname(path) or "." for path in self.sources.intersection(self._source_paths)
        )
        self._names = self.language.module_names(task, frozenset(code) - self.sources)
        self._code_folders = {posixpath.dirname(path) for path in self.sources}
        self._in_sources = judges.Mentions(task.repo, self.sources)
        self._in_tests = judges.Mentions(task.repo, filter(self._is_test, code))

    def exclusion(self, path: str) -> Exclusion | None:
        """Why a file at this path is not graded, whoever wrote it."""
        language = self.language
        if language.is_build_script(path) or language.is_configuration(path):
            return Exclusion.SET_UP
        if path in self._source_paths:
            return None
        if path in self._set_up or language.is_manifest(path) or judges.is_set_up(path):
            return Exclusion.SET_UP
        if judges.is_compiled(path):
            return Exclusion.COMPILED
        if self._is_test(path):
            return Exclusion.TEST
        if not path_matches(path, self._source_paths):
            return Exclusion.OUTSIDE
        return Exclusion.TEST if not language.is_code(path) and self._is_test_data(path) else None

    def exclusion_of_new(self, path: str, kept: Tree) -> Exclusion | None:
        """Why a file that the task lacks cannot join `kept`, the task less deleted sources."""
        reason = self.exclusion(path)
        if reason and not (reason is Exclusion.OUTSIDE and path_matches(path, self._homes)):
            return reason
        is_code = self.language.is_code(path)
        if is_code and (objection := self._names.objection(path, kept)):
            return objection
        if len(encode_path(path)) > _MAX_PATH_BYTES:
            return Exclusion.NOT_MODULE
        if _displaces(path, kept):
            return Exclusion.SHADOW
        # A refactoring is paid for findings in code, so it must not move them out of sight.
        return Exclusion.NOT_CODE if not is_code and self._task.scenario.kind != "repair" else None

    def unused_among(
        self, added: Collection[str], changed: Collection[str], files: Tree
    ) -> list[str]:
        """The added files that nothing else may load, such as a log or a leftover script."""
        added = [path for path in added if path not in self._source_paths]
        code = [path for path in added if self.language.is_code(path)]
        unused = self.language.unused_among(code, files) if code else []
        in_changes = judges.Mentions(files, set(changed).difference(unused, set(added) - set(code)))
        return unused + [
            path
            for path in added
            if not self.language.is_code(path)
            and not ("/" in path and self._task.repo.get(path.partition("/")[0]))
            and not in_changes.may_lead_to(path, self._code_folders)
            and not self._in_sources.may_lead_to(path, self._code_folders)
        ]

    def _is_test(self, path: str) -> bool:
        if path in self._source_paths:
            return False
        rest = self._within_its_root(path)
        return self.language.is_test(rest) or path_matches(path, self._test_paths)

    def _is_test_data(self, path: str) -> bool:
        if judges.is_named_as_test_data(self._within_its_root(path)):
            return True
        if (data := self._task.repo.read(path)) is None:
            return False
        holds_doctests = path.endswith((".rst", ".md", ".txt")) and b">>> " in data
        return holds_doctests or (
            self._in_tests.has_name_of(path)
            and not self._in_sources.may_lead_to(path, self._code_folders)
        )

    def _within_its_root(self, path: str) -> str:
        """A source path that itself has `test` in it, such as django/test, is taken at its word."""
        inside = [root for root in self._source_paths if path.startswith(f"{root}/")]
        return path[max((len(root) + 1 for root in inside), default=0) :]


def _displaces(path: str, kept: Tree) -> bool:
    """Whether a file here would take the place of a folder, or its folders that of a file."""
    if kept.subtree(path).entries:
        return True
    while path := posixpath.dirname(path):
        if (entry := kept.get(path)) is not None:
            return not isinstance(entry.node, Tree)
    return False
