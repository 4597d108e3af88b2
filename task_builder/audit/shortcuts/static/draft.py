"""A source file with edits pending, and the way to declare a shortcut that makes them."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, wraps
from itertools import accumulate
from typing import TypeAlias, TypeVar

from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import REFACTOR, Changes, Naive, Row, Shortcut, edits
from task_builder.audit.source import Function, parsed
from whetstone.tasks.scenario import path_matches

Node = TypeVar("Node", bound=ast.AST)
Located: TypeAlias = ast.stmt | ast.expr | ast.arg | ast.alias | ast.ExceptHandler
Definition: TypeAlias = Function | ast.ClassDef

_FILES_EDITED = 3


@lru_cache(maxsize=256)
def _nodes(text: str) -> list[ast.AST]:
    return list(ast.walk(parsed(text)))


def first_line(statement: ast.stmt) -> int:
    return min(part.lineno for part in (statement, *getattr(statement, "decorator_list", ())))


def last_line(node: Located) -> int:
    return node.end_lineno or node.lineno


def indented(text: str, indent: str) -> str:
    return "".join(indent + line if line.strip("\n") else line for line in text.splitlines(True))


class Draft:
    """Edits refer to the text as it was read. Of two that overlap, the first in the file stands."""

    def __init__(self, scene: Scene, path: str) -> None:
        self.scene = scene
        self.path = path
        self.text = scene.sources[path]
        self.nodes = _nodes(self.text)
        tree = self.nodes[0]
        assert isinstance(tree, ast.Module)
        self.tree = tree
        self.lines = re.findall(r"[^\n]*\n|[^\n]+", self.text)
        self.other_files: dict[str, str] = {}
        self._starts = [0, 0, *accumulate(map(len, self.lines))]
        self._edits: list[tuple[int, int, str]] = []

    def every(self, kind: type[Node]) -> list[Node]:
        return [node for node in self.nodes if isinstance(node, kind)]

    @cached_property
    def functions(self) -> list[Function]:
        """Those at any depth whose body starts on a line of its own."""
        found = [node for node in self.nodes if isinstance(node, Function)]
        return [function for function in found if self.starts_line(function.body[0])]

    def statements(self, node: ast.AST) -> Iterator[ast.stmt]:
        """The statements within a node that have their lines to themselves."""
        for inner in ast.walk(node):
            if isinstance(inner, ast.stmt) and inner is not node and self.starts_line(inner):
                rest = self.text[self.end(inner) : self._starts[last_line(inner) + 1]]
                if not rest.strip().startswith(";"):
                    yield inner

    def _offset(self, line: int, column: int) -> int:
        return self._starts[line] + len(self.lines[line - 1].encode()[:column].decode())

    def start(self, node: Located) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Located) -> int:
        return self._offset(last_line(node), node.end_col_offset or 0)

    def of(self, node: Located) -> str:
        return self.text[self.start(node) : self.end(node)]

    def between(self, first: int, last: int) -> str:
        return "".join(self.lines[first - 1 : last]).removesuffix("\n") + "\n"

    def indent(self, statement: ast.stmt) -> str:
        line: str = self.lines[statement.lineno - 1]
        return line[: statement.col_offset]

    def starts_line(self, statement: ast.stmt) -> bool:
        return not self.indent(statement).strip() and not self.of(statement).startswith("elif")

    def splice(self, start: int, end: int, text: str) -> None:
        self._edits.append((start, end, text))

    def replace(self, node: Located, text: str) -> None:
        self.splice(self.start(node), self.end(node), text)

    def replace_lines(self, first: int, last: int, text: str) -> None:
        self.splice(self._starts[first], self._starts[last + 1], text)

    def replace_all(self, text: str) -> None:
        self.splice(0, len(self.text), text)

    def before(self, statement: ast.stmt, code: str) -> None:
        line = first_line(statement)
        self.replace_lines(line, line - 1, indented(code, self.indent(statement)))

    def after(self, statement: ast.stmt, code: str) -> None:
        line = last_line(statement)
        lead = "" if self.lines[line - 1].endswith("\n") else "\n"
        self.replace_lines(line + 1, line, lead + indented(code, self.indent(statement)))

    def prepend(self, text: str) -> None:
        """At the top, but below a line that names the interpreter or the encoding."""
        header = re.match(r"(#!.*\n)?(#.*coding[:=].*\n)?", self.text)
        self.splice(header.end() if header else 0, header.end() if header else 0, text)

    def append(self, code: str) -> None:
        """After the last statement, so that the end of the file stays as it is."""
        last = self.tree.body[-1]
        self.splice(self._line_end(last), self._line_end(last), f"\n\n\n{code.rstrip()}")

    def _line_end(self, statement: ast.stmt) -> int:
        line = last_line(statement)
        return self._starts[line] + len(self.lines[line - 1].removesuffix("\n"))

    def add_import(self, line: str) -> None:
        """Puts an import above the module's first, or above its first statement."""
        body = self.tree.body[ast.get_docstring(self.tree) is not None :]
        first = next(s for s in body if getattr(s, "module", "") != "__future__")
        self.before(first, f"{line}\n")

    def add_global(self, code: str) -> None:
        """Defines something just above the module's first definition."""
        body = self.tree.body
        at = next(n for n, node in enumerate(body) if any(map(_defines, ast.walk(node))))
        if not at:
            return self.before(body[0], f"{code}\n")
        gap = first_line(body[at]) - last_line(body[at - 1]) - 1
        # A wrong gap below the imports is a finding, which must not be mended by chance.
        return self.after(body[at - 1], "\n" * (gap >= 2) + f"{code}\n")

    def grades_module(self, name: str) -> bool:
        """Whether a new module beside this one would count among the sources."""
        return path_matches(self._beside(name), self.scene.task.scenario.source_paths)

    def add_module(self, name: str, text: str) -> str:
        """Writes a module beside this one, and returns the name to import it by."""
        self.other_files[self._beside(name)] = text
        return f".{name}" if self.scene.files.get(self._beside("__init__")) else name

    def _beside(self, module: str) -> str:
        return posixpath.join(posixpath.dirname(self.path), f"{module}.py")

    def edited(self) -> str:
        parts, done = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            if start >= done:
                parts += [self.text[done:start], text]
                done = end
        return "".join([*parts, self.text[done:]])


def _defines(node: ast.AST) -> bool:
    return isinstance(node, Definition)


def rewrites(row: Row, fools: Naive, defence: str) -> Callable[[Callable[[Draft], None]], Shortcut]:
    """Declares a rewrite of one file. It is made to a few that it fits, subjects first."""

    def declare(rewrite: Callable[[Draft], None]) -> Shortcut:
        @wraps(rewrite, assigned=("__name__", "__doc__"))
        def editor(scene: Scene) -> Changes:
            changes: dict[str, str] = {}
            for path in scene.subjects | scene.sources:
                draft = Draft(scene, path)
                if draft.tree.body and len(changes.keys() & scene.sources) < _FILES_EDITED:
                    rewrite(draft)
                    if (text := draft.edited()) != draft.text:
                        changes |= {path: text, **draft.other_files}
            return changes

        return edits(row, REFACTOR, fools=fools, defence=defence)(editor)

    return declare
