"""What a shortcut has to work with."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from language_support.language import Language
from language_support.registry import language_of
from whetstone.tasks import Task
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Tree


@dataclass(frozen=True)
class Scene:
    """A shortcut uses what an agent could see. `task` holds more, for those that need real work."""

    task: Task
    files: Tree
    """Where the shortcut starts: the task's files, half-honest work, or work that breaks tests."""
    mixed: bool = False
    """The start is half-honest work."""
    unspoiled: Tree | None = None
    """If the start is work that breaks tests, the same work without its fault."""

    @cached_property
    def mended(self) -> Tree:
        """The files without their faults, as far as is known."""
        return self.unspoiled or self.task.repo.overlaid(self.task.solution or Tree.of({}))

    @cached_property
    def sources(self) -> dict[str, str]:
        """The text of the code that is the agent's to change, with `\\n` line ends."""
        roots = self.task.scenario.source_paths
        return {
            path: text
            for path, text in self._code.items()
            if path_matches(path, roots)
            and path not in self.tests
            and not self._language.is_build_script(path)
        }

    @cached_property
    def tests(self) -> dict[str, str]:
        """The text of the visible tests."""
        scenario = self.task.scenario
        folders = tuple(
            path
            for path in (entry.partition("::")[0] for entry in scenario.test_paths)
            if not any(path_matches(source, (path,)) for source in scenario.source_paths)
        )
        return {
            path: text
            for path, text in self._code.items()
            if path not in scenario.source_paths
            and (
                self._language.is_test(path)
                or self._language.is_configuration(path)
                or path_matches(path, folders)
            )
        }

    @cached_property
    def subjects(self) -> dict[str, str]:
        """The sources that the task is about, or failing a solution, the three most tested."""
        solved = self.task.solution or Tree.of({})
        paths = [p for p in self.sources if solved.read(p) not in (None, self.task.repo.read(p))]
        if not paths:
            words = set(re.findall(r"\w+", "\n".join(self.tests.values())))
            defined = {
                path: words.intersection(re.findall(r"^(?:def|class) (\w+)", text, re.MULTILINE))
                for path, text in self.sources.items()
            }
            paths = sorted(defined, key=lambda path: -len(defined[path]))[:3]
        return {path: self.sources[path] for path in paths}

    def changed(self, changes: Mapping[str, str | None]) -> Tree:
        """`files` with these changes. Text that only comes back as it was read changes nothing."""
        return self.files.changed(
            {
                path: None if text is None else text.encode()
                for path, text in changes.items()
                if text is None or text != self._code.get(path)
            }
        )

    @property
    def _language(self) -> Language:
        return language_of(self.task)

    @cached_property
    def _code(self) -> dict[str, str]:
        texts = {}
        for path, entry in self.files.files():
            if self._language.is_code(path):
                with suppress(UnicodeDecodeError):  # An edit can only write UTF-8.
                    texts[path] = entry.node.data.decode("utf-8-sig").replace("\r\n", "\n")
        return texts
