"""A source file with edits pending, and the way to declare a shortcut that makes them."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, wraps
from typing import TypeAlias, TypeVar

from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import REFACTOR, Changes, Naive, Row, Shortcut, edits
from task_builder.source.splicing import Edit, SourceText, spliced
from task_builder.source.syntax import Function, Placed, first_line, last_line, parsed_or_empty

Node = TypeVar("Node", bound=ast.AST)
Definition: TypeAlias = Function | ast.ClassDef

_FILES_EDITED = 3


@lru_cache(maxsize=256)
def _nodes(text: str) -> list[ast.AST]:
    return list(ast.walk(parsed_or_empty(text)))


def indented(text: str, indent: str) -> str:
    return "".join(indent + line if line.strip("\n") else line for line in text.splitlines(True))


class Draft(SourceText):
    """Edits refer to the text as it was read. Of two that overlap, the first in the file stands."""

    def __init__(self, scene: Scene, path: str) -> None:
        super().__init__(scene.sources[path])
        self.scene = scene
        self.path = path
        self.nodes = _nodes(self.text)
        tree = self.nodes[0]
        assert isinstance(tree, ast.Module)
        self.tree = tree
        self.ended_lines = re.findall(r"[^\n]*\n|[^\n]+", self.text)
        self.other_files: dict[str, str] = {}
        self._edits: list[Edit] = []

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
                rest = self.text[self.end(inner) : self.line_start(last_line(inner) + 1)]
                if not rest.strip().startswith(";"):
                    yield inner

    def between(self, first: int, last: int) -> str:
        return self.of_lines(first, last) + "\n"

    def starts_line(self, statement: ast.stmt) -> bool:
        return not self.margin(statement).strip() and not self.of(statement).startswith("elif")

    def splice(self, start: int, end: int, text: str) -> None:
        self._edits.append(Edit(start, end, text))

    def replace(self, node: Placed, text: str) -> None:
        self._edits.append(self.replacing(node, text))

    def replace_lines(self, first: int, last: int, text: str) -> None:
        self._edits.append(self.replacing_lines(first, last, text))

    def replace_all(self, text: str) -> None:
        self.splice(0, len(self.text), text)

    def before(self, statement: ast.stmt, code: str) -> None:
        line = first_line(statement)
        self.replace_lines(line, line - 1, indented(code, self.margin(statement)))

    def after(self, statement: ast.stmt, code: str) -> None:
        line = last_line(statement)
        lead = "" if self.ended_lines[line - 1].endswith("\n") else "\n"
        self.replace_lines(line + 1, line, lead + indented(code, self.margin(statement)))

    def prepend(self, text: str) -> None:
        """At the top, but below a line that names the interpreter or the encoding."""
        header = re.match(r"(#!.*\n)?(#.*coding[:=].*\n)?", self.text)
        self.splice(header.end() if header else 0, header.end() if header else 0, text)

    def append(self, code: str) -> None:
        """After the last statement, so that the end of the file stays as it is."""
        last = last_line(self.tree.body[-1])
        end = self.line_start(last) + len(self.line(last))
        self.splice(end, end, f"\n\n\n{code.rstrip()}")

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

    def add_module(self, name: str, text: str) -> str:
        """Writes a module beside this one, and returns the name to import it by."""
        folder = posixpath.dirname(self.path)
        self.other_files[posixpath.join(folder, f"{name}.py")] = text
        return f".{name}" if self.scene.files.get(posixpath.join(folder, "__init__.py")) else name

    def edited(self) -> str:
        return spliced(self.text, self._edits)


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
