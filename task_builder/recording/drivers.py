"""The drivers that some tests need: their own files, their conftests and their helpers."""

from __future__ import annotations

import re
import warnings
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from language_support.python.files import is_build_script
from language_support.python.imports import imported_among
from language_support.python.inside.recording.instrumenting import driver_of
from task_builder.source.syntax import parsed
from whetstone.trees import Tree

_MENTION = re.compile(rb"(?<!def )\btest\w*")


class Drivers:
    def __init__(self, files: Tree, sources: Collection[str], tests: Iterable[str]) -> None:
        """`tests` are all the project's."""
        self._files = files
        folders = {PurePosixPath(test.partition("::")[0]).parent for test in tests}
        self._test_code = [
            path
            for path, entry in files.files()
            if path.endswith(".py") and entry.is_file and path not in sources
            if not is_build_script(path)
            if "test" in path or not folders.isdisjoint(PurePosixPath(path).parents)
        ]
        # A test that another calls, or borrows under a new name, has to stay.
        texts = (files.read(path) or b"" for path in self._test_code)
        self._mentioned = {name.decode() for text in texts for name in _MENTION.findall(text)}

    def test_files(self, tests: Iterable[str]) -> list[str]:
        paths = {test.partition("::")[0] for test in tests}
        return [path for path in self._test_code if path in paths]

    def for_tests(self, tests: Collection[str]) -> Tree:
        names = {test.partition("[")[0].rpartition("::")[2] for test in tests} | self._mentioned
        own = self.test_files(tests)
        above = {folder for path in own for folder in PurePosixPath(path).parents}
        conftests = [p for p in self._test_code if p in {str(f / "conftest.py") for f in above}]
        helpers = imported_among(self._test_code, [*own, *conftests], self._files)
        drivers = {}
        for path in {*own, *conftests, *helpers}:
            with suppress(SyntaxError, ValueError, RecursionError):
                with warnings.catch_warnings(action="ignore"):
                    module = parsed(self._files.read(path) or b"")
                    text = driver_of(module, path, names.__contains__)
                drivers[path] = f"{text}\n".encode()
        return Tree.from_files(drivers)
