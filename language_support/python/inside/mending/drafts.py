"""One function's text as it stands, and the way to put another text in its place."""

from __future__ import annotations
import __future__

import ast
import gc
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from types import CodeType, FunctionType
from typing import Any, NamedTuple


class Edit(NamedTuple):
    line: int
    """One that must run for the edit to matter."""
    start: int
    end: int
    new: str


class Draft:
    """Its first line stands for the function's class, or is blank."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    @cached_property
    def function(self) -> Any:
        top: Any = ast.parse(self.text).body[0]
        return top.body[0] if self.lines[0] else top

    @cached_property
    def nodes(self) -> list[Any]:
        return [node for statement in self.function.body for node in ast.walk(statement)]

    @cached_property
    def variables(self) -> list[str]:
        found = (
            node.arg if isinstance(node, ast.arg) else node.id
            for node in ast.walk(self.function)
            if isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store)
            if isinstance(node, ast.arg | ast.Name)
        )
        return [name for name in dict.fromkeys(found) if name not in ("self", "cls")]

    def offset(self, line: int, column: int = 0) -> int:
        return min(self._starts[line - 1] + column, len(self.text))

    def span(self, node: Any) -> tuple[int, int]:
        ends = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        start, end = (
            self.offset(n, len(self.lines[n - 1].encode()[:at].decode())) for n, at in ends
        )
        return start, end

    def of(self, node: Any) -> str:
        return self.text[slice(*self.span(node))]

    def edited(self, edit: Edit) -> str:
        return self.text[: edit.start] + edit.new + self.text[edit.end :]


class Subject:
    """A function of a running program."""

    def __init__(self, path: str, lines: range, text: str, live: list[FunctionType]) -> None:
        self.path, self.lines, self.draft = path, lines, Draft(text)
        self.label = f"<{path}:{lines.start}>"
        """The file name that its code has once it is installed."""
        self._live = live
        self._flags = live[0].__code__.co_flags & __future__.annotations.compiler_flag

    def install(self) -> bool:
        """False if the draft is no function that could stand in this one's place."""
        return self._install(self.draft.text)

    def keep(self, edit: Edit) -> None:
        self.draft = Draft(self.draft.edited(edit))
        self.install()

    @contextmanager
    def trying(self, edit: Edit) -> Iterator[bool]:
        codes = [function.__code__ for function in self._live]
        yield self._install(self.draft.edited(edit))
        for function, code in zip(self._live, codes, strict=True):
            function.__code__ = code

    def _install(self, text: str) -> bool:
        try:
            module = compile(text, self.label, "exec", self._flags, dont_inherit=True)
            codes = {code.co_name: code for code in reversed(list(_within(module)))}
            for function in self._live:
                function.__code__ = codes[function.__code__.co_name]
        except (SyntaxError, ValueError, KeyError):
            return False
        return True


def subjects_in(sources: Mapping[str, str]) -> list[Subject]:
    """The functions and methods of these texts, by file name, that the process has loaded."""
    loaded = defaultdict(list)
    for found in gc.get_objects():
        if type(found) is FunctionType and found.__code__.co_name != "<lambda>":
            loaded[found.__code__.co_filename].append(found)
    subjects = []
    for path in filter(loaded.get, sources):
        lines = sources[path].split("\n")
        for owner, node in _definitions(ast.parse(sources[path]), ""):
            first = min(part.lineno for part in (node, *node.decorator_list))
            span = range(first, node.end_lineno + 1)
            header = (f"class {owner}:" if owner else "if 1:") if node.col_offset else ""
            text = "\n".join([header, *lines[first - 1 : node.end_lineno], ""])
            if live := [f for f in loaded[path] if f.__code__.co_firstlineno in span]:
                subjects.append(Subject(path, span, text, live))
    return subjects


def rewritten(sources: Mapping[str, str], subjects: list[Subject]) -> dict[str, str]:
    """The files of these subjects, with the drafts that they have now."""
    files = {subject.path: sources[subject.path].split("\n") for subject in subjects}
    for subject in sorted(subjects, key=lambda subject: -subject.lines.start):
        place = slice(subject.lines.start - 1, subject.lines.stop - 1)
        files[subject.path][place] = subject.draft.lines[1:-1]
    return {path: "\n".join(lines) for path, lines in files.items()}


def _definitions(node: ast.AST, owner: str) -> Iterator[tuple[str, Any]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield owner, child
        elif not isinstance(child, ast.expr):
            yield from _definitions(child, child.name if isinstance(child, ast.ClassDef) else owner)


def _within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _within(constant)
