"""Moves test functions out of a project's test files and into hidden ones."""

from __future__ import annotations

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeGuard

from task_builder.build.preparation.project import Project
from task_builder.source.splicing import SourceText, spliced
from task_builder.source.syntax import Function, first_line, last_line, parsed_or_empty
from whetstone.trees import Tree

_WORD = re.compile(rb"\w+")
_BASES = re.compile(rb"^\s*class \w+\(([^)]*)\)", re.MULTILINE)
_BORROWED = re.compile(rb"\.test\w+|\bimport +(?:\([^)]*\)|.*)")


@dataclass(frozen=True)
class _Place:
    lines: range
    """Counted from 0, with the comments and blank lines before it."""
    owner: ast.ClassDef | None


@dataclass(frozen=True)
class SplitTests:
    visible: dict[str, bytes]
    """The test files that have lost functions."""
    hidden: Tree
    renamed: dict[str, str]
    """Each hidden test's new id."""


class Hider:
    """A test can move if it is a plain definition, and nothing else refers to it or inherits it."""

    def __init__(self, project: Project) -> None:
        self._files = project.files
        python = [entry.node.data for path, entry in self._files.files() if path.endswith(".py")]
        bases = b" ".join(found for text in python for found in _BASES.findall(text))
        borrowed = b" ".join(found for text in python for found in _BORROWED.findall(text))
        self._borrowed = {name.decode() for name in _WORD.findall(borrowed)}
        self._inherited = frozenset(_WORD.findall(bases))
        paths = dict.fromkeys(test.partition("::")[0] for test in project.tests)
        self._places = {path: dict(self._movable_in(path)) for path in paths}

    def can_hide(self, test: str) -> bool:
        path, _, name = test.partition("::")
        return name in self._places[path]

    def movable_among(self, tests: Sequence[str]) -> list[str]:
        """A namesake that cannot move may be the same function, imported or inherited."""
        fixed = {test.rpartition("::")[2] for test in tests if not self.can_hide(test)}
        return [test for test in tests if test.rpartition("::")[2] not in fixed]

    def split(self, hidden: Sequence[str]) -> SplitTests:
        names: dict[str, list[str]] = defaultdict(list)
        for test in hidden:
            names[test.partition("::")[0]].append(test.partition("::")[2])
        copies = {path: self._free_name(path) for path in names}
        others = {path: self._places[path].keys() - names[path] for path in names}
        return SplitTests(
            {path: self._without(path, names[path]) for path in names},
            Tree.from_files({copies[path]: self._without(path, others[path]) for path in names}),
            {f"{p}::{name}": f"{copies[p]}::{name}" for p in names for name in names[p]},
        )

    def source(self, test: str) -> str:
        """A test's own text, or all of its file's if it has none of its own."""
        path, _, name = test.partition("::")
        lines = (self._files.read(path) or b"").splitlines(keepends=True)
        span = self._places[path][name].lines if self.can_hide(test) else range(len(lines))
        return b"".join(lines[span.start : span.stop]).decode(errors="replace")

    def _free_name(self, path: str) -> str:
        """It lies beside the original, so that imports, fixtures and data files work as before."""
        while self._files.get(path):
            path = f"{path.removesuffix('.py')}_more.py"
        return path

    def _without(self, path: str, names: Collection[str]) -> bytes:
        # Latin-1 gives each byte back as it was, whatever the file's own encoding.
        file = SourceText((self._files.read(path) or b"").decode("latin-1"))
        places = [self._places[path][name] for name in names]
        edits = [file.replacing_lines(p.lines.start + 1, p.lines.stop, "") for p in places]
        for owner, count in Counter(place.owner for place in places).items():
            if owner and count == len(owner.body):
                above = min(place.lines.start for place in places if place.owner is owner)
                header = file.text[file.line_start(above) : file.line_start(above + 1)]
                filler = file.margin(owner.body[0]) + "pass" + header[len(header.rstrip("\r\n")) :]
                edits.append(file.replacing_lines(above + 1, above, filler))
        return spliced(file.text, edits).encode("latin-1")

    def _movable_in(self, path: str) -> Iterator[tuple[str, _Place]]:
        source = self._files.read(path) or b""
        module = parsed_or_empty(source)
        lines, own_name = source.splitlines(), path.rpartition("/")[2].encode(errors="replace")
        used = {getattr(node, "id", getattr(node, "attr", "")) for node in ast.walk(module)}
        used |= self._borrowed
        classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
        for owner in (None, *(c for c in classes if c.name.encode() not in self._inherited)):
            body = (owner or module).body
            defined = Counter(getattr(node, "name", "") for node in body)
            for index, node in enumerate(body):
                if _is_test(node) and defined[node.name] == 1 and node.name not in used:
                    floor = last_line(body[index - 1]) if index else 0
                    name = f"{owner.name}::{node.name}" if owner else node.name
                    span = _extent(node, lines, floor)
                    # One that expects its file's name, as in a traceback, would fail in another.
                    if not any(own_name in line for line in lines[span.start : span.stop]):
                        yield name, _Place(span, owner)


def _is_test(node: ast.stmt) -> TypeGuard[Function]:
    return isinstance(node, Function) and node.name.startswith("test")


def _extent(node: Function, lines: list[bytes], floor: int) -> range:
    first = first_line(node) - 1
    while first > floor and lines[first - 1].lstrip().startswith(b"#"):
        first -= 1
    while first > floor and not lines[first - 1].strip():
        first -= 1
    return range(first, last_line(node))
