"""Finds syntax nodes in their text, and replaces pieces of it. Every other character stays."""

# This is not built on libcst, because version 1.10 fails at both halves of the job:
# - Finding. It refuses `(x): int = 1`. Its positions make marshmallow's rewrites six times slower.
# - Replacing. It prints `except A :` as `except A:`, and drops a form feed before `def`. It also
#   rebuilds the whole file for each mutation, which takes 137 ms on marshmallow against 0.05 ms.

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from task_builder.source.syntax import Placed, last_line

_LINE_END = re.compile(r"\n|\r(?!\n)")


class Edit(NamedTuple):
    """Replaces `text[start:end]`."""

    start: int
    end: int
    new: str


def spliced(text: str, edits: Iterable[Edit]) -> str:
    """Each edit refers to `text` as given. Of two that overlap, the first in the text stands."""
    parts, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        if start >= done:
            parts += [text[done:start], new]
            done = end
    return "".join([*parts, text[done:]])


class SourceText:
    """The text that some nodes were parsed from. Offsets count characters."""

    def __init__(self, text: str, first_number: int = 1) -> None:
        """`first_number` is the number that the nodes give to the first line."""
        self.text = text
        self._first = first_number
        self.lines, self._starts = _split(text)

    def line(self, number: int) -> str:
        return self.lines[number - self._first] if number >= self._first else ""

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) + self._first - 1

    def line_start(self, number: int) -> int:
        return min(self._starts[max(number - self._first, 0)], len(self.text))

    def start(self, node: Placed) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Placed) -> int:
        return self._offset(last_line(node), node.end_col_offset or 0)

    def span(self, node: Placed) -> tuple[int, int]:
        return self.start(node), self.end(node)

    def of(self, node: Placed) -> str:
        return self.text[self.start(node) : self.end(node)]

    def of_lines(self, first: int, last: int) -> str:
        """Without the last one's newline."""
        return self.text[self.line_start(first) : self.line_start(last + 1)].removesuffix("\n")

    def margin(self, node: Placed) -> str:
        """What stands before it on its line."""
        return self.text[self.line_start(node.lineno) : self.start(node)]

    def replacing(self, node: Placed, new: str) -> Edit:
        return Edit(*self.span(node), new)

    def replacing_lines(self, first: int, last: int, new: str) -> Edit:
        """Their line ends go too. If `last` is `first - 1`, this inserts above `first`."""
        return Edit(self.line_start(first), self.line_start(last + 1), new)

    def _offset(self, number: int, column: int) -> int:
        """`ast` counts columns in bytes."""
        line = self.line(number)
        if not line.isascii():
            column = len(line.encode()[:column].decode(errors="ignore"))
        return self._starts[number - self._first] + column


@lru_cache(maxsize=64)
def _split(text: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The lines as Python counts them, and where each starts. A CRLF line keeps its CR."""
    first = int(text.startswith("\ufeff"))
    lines = tuple(_LINE_END.split(text[first:]))
    return lines, tuple(accumulate((len(line) + 1 for line in lines), initial=first))
