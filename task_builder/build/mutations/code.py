"""A function to mutate, and the edits that several sorts of mutation make to it."""

from __future__ import annotations

import ast
import functools

from task_builder.source.splicing import Edit, SourceText
from task_builder.source.syntax import Function


class Code(SourceText):
    """One function within its file."""

    def __init__(self, text: str, function: Function) -> None:
        super().__init__(text)
        self.function = function

    @functools.cached_property
    def variables(self) -> dict[str, int]:
        """The line that first binds each parameter and local."""
        lines: dict[str, int] = {}
        for node in ast.walk(self.function):
            match node:
                case ast.arg(name) | ast.Name(name, ast.Store()) if name not in ("self", "cls"):
                    lines[name] = min(node.lineno, lines.get(name, node.lineno))
        return lines

    def between(self, left: ast.expr, right: ast.expr, old: str, new: str) -> list[Edit]:
        """Replaces the operator between two operands, unless a comment could be mistaken for it."""
        start = self.end(left)
        gap = self.text[start : self.start(right)]
        if "#" in gap or old not in gap:
            return []
        at = start + gap.index(old)
        return [Edit(at, at + len(old), new)]

    def swapping(self, first: ast.expr, second: ast.expr) -> Edit:
        gap = self.text[self.end(first) : self.start(second)]
        return Edit(self.start(first), self.end(second), self.of(second) + gap + self.of(first))
