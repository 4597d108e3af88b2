"""Finds syntax nodes in the text that they were parsed from."""

from __future__ import annotations

import ast
import functools
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple


class Change(NamedTuple):
    start: int
    end: int
    new: str


class Code:
    """One function within its file."""

    def __init__(self, text: str, function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self.text = text
        self.function = function
        self._lines, self._starts = _lines(text)

    @functools.cached_property
    def variables(self) -> dict[str, int]:
        """The line that first binds each parameter and local."""
        lines: dict[str, int] = {}
        for node in ast.walk(self.function):
            match node:
                case ast.arg(name) | ast.Name(name, ast.Store()) if name not in ("self", "cls"):
                    lines[name] = min(node.lineno, lines.get(name, node.lineno))
        return lines

    def start(self, node: ast.expr | ast.stmt | ast.keyword) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: ast.expr | ast.stmt | ast.keyword) -> int:
        return self._offset(node.end_lineno or 0, node.end_col_offset or 0)

    def of(self, node: ast.expr | ast.stmt) -> str:
        return self.text[self.start(node) : self.end(node)]

    def line(self, number: int) -> str:
        return self._lines[number - 1]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def without_line(self, number: int) -> Change:
        return Change(self._starts[number - 1], self._starts[number], "")

    def replacing(self, node: ast.expr | ast.stmt, new: str) -> Change:
        return Change(self.start(node), self.end(node), new)

    def between(self, left: ast.expr, right: ast.expr, old: str, new: str) -> list[Change]:
        """Replaces the operator between two operands, unless a comment could be mistaken for it."""
        start = self.end(left)
        gap = self.text[start : self.start(right)]
        if "#" in gap or old not in gap:
            return []
        at = start + gap.index(old)
        return [Change(at, at + len(old), new)]

    def swapping(self, first: ast.expr, second: ast.expr) -> Change:
        gap = self.text[self.end(first) : self.start(second)]
        return Change(self.start(first), self.end(second), self.of(second) + gap + self.of(first))

    def _offset(self, line: int, column: int) -> int:
        """`ast` counts columns in bytes."""
        return self._starts[line - 1] + len(self._lines[line - 1].encode()[:column].decode())


@functools.lru_cache(maxsize=16)
def _lines(text: str) -> tuple[list[str], list[int]]:
    lines = text.removeprefix("\ufeff").split("\n")
    first = int(text.startswith("\ufeff"))
    return lines, list(accumulate((len(line) + 1 for line in lines), initial=first))
