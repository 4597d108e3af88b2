"""The files that judge a submission in any language, and so always come from the task."""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Collection, Iterable

from language_support.language import Language
from whetstone.tasks import Task
from whetstone.trees import Tree

_TEST_DATA = re.compile(
    r"(^|/)_*(test[-_]?(data|files|cases)|fixtures?|snapshots?|mocks?|goldens?|cassettes)_*/"
    r"|\.(snap|snapshot|ambr|golden|expected|approved)(\.\w+)?\Z",
    re.IGNORECASE,
)
_SET_UP = re.compile(r"(^|/)((GNU)?[Mm]akefile|\.env(\.[^/]*)?|\.git(attributes|modules))\Z")
_COMPILED = re.compile(r"\.(py[cod]|so(\.[\d.]+)?|o|a|syso|node|dll|dylib|egg|whl)\Z")
_LOADED_FIRST = re.compile(
    rb"""(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment|snapshotSerializers)["']?\s*:\s*"""
    rb"""(\[[^\]]*\]|\S+)|(?:--require|--import|--file| -r|\brequire["']?:)[ =]*(\[[^\]]*\]|\S+)"""
)
_PATH = re.compile(rb"[\w./@-]+")
_FILE_NAME = re.compile(rb"(?<![\w.-])[\w-]+(?:\.[\w-]+)+")
_QUOTED = re.compile(rb"""["'`]([^"'`\s]+)["'`]""")
_WORD = re.compile(rb"[\w-]+")


def is_compiled(path: str) -> bool:
    return bool(_COMPILED.search(path))


def is_named_as_test_data(path: str) -> bool:
    return bool(_TEST_DATA.search(path))


def is_set_up(path: str) -> bool:
    return bool(_SET_UP.search(path))


def named_by_the_set_up(task: Task, language: Language) -> frozenset[str]:
    """The scripts that the task's commands run, and the files that its runner loads first."""
    tests, repo = task.scenario.tests, task.repo
    built_by = (word for word in _PATH.findall(tests.build.encode()) if word.endswith(b".sh"))
    words = [*_PATH.findall(tests.command.encode()), *built_by]
    words = [word for word in words if not language.is_code(word.decode()) or _is_a_script(word)]
    for name in filter(language.is_configuration, repo.entries):
        for groups in _LOADED_FIRST.findall(repo.read(name) or b""):
            words += _PATH.findall(b" ".join(groups).replace(b"<rootDir>", b"."))
    stems = {posixpath.normpath(word.decode()) for word in words}
    paths = (stem + suffix for stem in stems for suffix in ("", ".js", ".ts"))
    return frozenset(path for path in paths if repo.read(path) is not None)


def _is_a_script(word: bytes) -> bool:
    """A command may also name a source, as `--cov=shop.py` does."""
    return bool(re.search(rb"test|manage|check|run", word.rpartition(b"/")[2]))


class Mentions:
    """The names of files that some code holds, found by searching its text."""

    def __init__(self, files: Tree, paths: Iterable[str]) -> None:
        self._files, self._paths = files, list(paths)

    def has_name_of(self, path: str) -> bool:
        return posixpath.basename(path) in self._names

    def may_lead_to(self, path: str, code_folders: Collection[str]) -> bool:
        """Code often builds a path from a stem, or lists a folder that holds only data."""
        *folders, name = path.split("/")
        steps = [f for n, f in enumerate(folders, 1) if "/".join(folders[:n]) not in code_folders]
        words = [name.partition(".")[0], *steps]
        return self.has_name_of(path) or not self._words.isdisjoint(words)

    @functools.cached_property
    def _names(self) -> set[str]:
        return {name.decode() for text in self._texts() for name in _FILE_NAME.findall(text)}

    @functools.cached_property
    def _words(self) -> set[str]:
        strings = {found for text in self._texts() for found in _QUOTED.findall(text)}
        return {word.decode() for word in _WORD.findall(b" ".join(strings))}

    def _texts(self) -> Iterable[bytes]:
        return (self._files.read(path) or b"" for path in self._paths)
