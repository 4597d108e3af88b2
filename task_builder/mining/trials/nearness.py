"""Tells from their text which tests lie near a change, and which depend on timing."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from language_support.reports import file_of
from task_builder.mining.commits.parts import Parts
from task_builder.mining.commits.roles import language_of_path
from task_builder.mining.reading.code import Definition, read_code
from task_builder.mining.reading.tests import ids_of, is_test
from whetstone.trees import Tree, encode_path

_WAITS = re.compile(r"\b([Ss]leep|setTimeout|setInterval|time\.After(Func)?)\(")


def by_nearness(parts: Parts, files: Sequence[str]) -> list[str]:
    """First the change's own test files, then those that speak most of what it changes."""
    names = {part for edit in parts.code for name in edit.functions for part in name.split(".")}
    stems = {posixpath.splitext(edit.path)[0].removesuffix("/index") for edit in parts.code}
    wanted = [word.encode() for word in names | set(map(posixpath.basename, stems))]
    folders = {posixpath.dirname(edit.path) for edit in (*parts.code, *parts.tests)}
    solved = parts.solved

    def distance(path: str) -> tuple[bool, int, bool, str]:
        text = encode_path(path) + (solved.read(path) or b"")
        mentions = sum(word in text for word in wanted)
        return not parts.hidden.get(path), -mentions, posixpath.dirname(path) not in folders, path

    return sorted(files, key=distance)


def waiting_tests(files: Tree, tests: Iterable[str]) -> Iterator[str]:
    """Those that wait for a time, which a busy machine could fail."""
    by_file = defaultdict(list)
    for test in tests:
        by_file[file_of(test)].append(test)
    for path, ids in by_file.items():
        for definition, waits in _tests_in(files, path):
            yield from ids_of(path, definition, ids) if waits else ()


def mostly_waits(files: Tree, path: str) -> bool:
    waits = [waits for _, waits in _tests_in(files, path)]
    return 2 * sum(waits) > len(waits)


def _tests_in(files: Tree, path: str) -> Iterator[tuple[Definition, bool]]:
    """Each with whether it waits, or nothing if none does."""
    data = files.read(path) or b""
    if _WAITS.search(data.decode(errors="replace")):
        code = read_code(data, language_of_path(path))
        for test in filter(is_test, code.definitions):
            yield test, any(_WAITS.search(code.masked_lines[number]) for number in test.lines)
