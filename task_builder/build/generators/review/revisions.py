"""One Python file before and after a commit, and its diff with each changed function in full."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from task_builder.build.mutations.sites import Mutation, mutated, mutations_in
from task_builder.build.preparation.project import Function, functions_in
from task_builder.source.syntax import parsed_or_empty

_CONTEXT_LINES = 2
# The right form of these rests on the signature of a function that the diff may not show.
_UNDECIDABLE = frozenset({"swapped arguments", "dropped keyword", "dropped statement"})


class Row(NamedTuple):
    mark: str
    old: int
    new: int
    """Its line in each version. In one that lacks it, the line that follows."""
    text: str


@dataclass(frozen=True, eq=False)
class Revision:
    path: str
    old: str
    new: str
    """Both have Unix line ends."""

    @cached_property
    def rows(self) -> list[Row]:
        old, new = (
            text.removesuffix("\n").split("\n") if text else [] for text in (self.old, self.new)
        )
        rows = []
        for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
            if tag == "equal":
                rows += [Row(" ", a + n + 1, c + n + 1, old[a + n]) for n in range(b - a)]
            else:
                rows += [Row("-", n + 1, c + 1, old[n]) for n in range(a, b)]
                rows += [Row("+", b + 1, n + 1, new[n]) for n in range(c, d)]
        return rows

    @cached_property
    def added(self) -> set[int]:
        return {row.new for row in self.rows if row.mark == "+"}

    @cached_property
    def functions(self) -> list[Function]:
        """Those of the new version that the commit adds or changes."""
        changed = [row for row in self.rows if row.mark != " "]
        return [
            function
            for function in functions_in(self.path, parsed_or_empty(self.new))
            if any(
                function.first_line + (r.mark == "-") <= r.new <= function.last_line
                for r in changed
            )
        ]

    @cached_property
    def hunks(self) -> list[list[Row]]:
        shown = {n for f in self.functions for n in range(f.first_line, f.last_line + 1)}
        for row in self.rows:
            if row.mark != " " and row.new not in shown:
                shown |= set(range(row.new - _CONTEXT_LINES, row.new + _CONTEXT_LINES + 1))
        # To `git apply`, a hunk that ends on a change ends the file.
        shown |= {row.new + 1 for row in self.rows if row.mark == "+"}
        groups = groupby(self.rows, key=lambda row: row.new in shown)
        return [list(rows) for is_shown, rows in groups if is_shown]

    def slips(self) -> Iterator[Mutation]:
        """The mutations of added lines that leave the diff's shape as it is."""
        removed = {row.text for row in self.rows if row.mark == "-"}
        for function in self.functions:
            for slip in mutations_in(self.new, function.node, self.added):
                if slip.sort not in _UNDECIDABLE and self.line_with(slip) not in removed:
                    yield slip

    def line_with(self, slip: Mutation) -> str:
        return mutated(self.new, [slip]).split("\n")[slip.line - 1]

    def diff(self, slip: Mutation | None = None) -> str:
        before = f"a/{self.path}" if self.old else "/dev/null"
        lines = [
            f"diff --git a/{self.path} b/{self.path}",
            *["new file mode 100644"] * (not self.old),
        ]
        lines += [f"--- {before}", f"+++ b/{self.path}"]
        for rows in self.hunks:
            sizes = [sum(row.mark != mark for row in rows) for mark in "+-"]
            lines.append(
                f"@@ -{rows[0].old - (not sizes[0])},{sizes[0]}"
                f" +{rows[0].new - (not sizes[1])},{sizes[1]} @@{self._owner(rows)}"
            )
            for mark, _, number, text in rows:
                is_planted = slip and mark == "+" and number == slip.line
                lines.append(mark + (self.line_with(slip) if slip and is_planted else text))
        return "".join(f"{line}\n" for line in lines)

    def _owner(self, rows: list[Row]) -> str:
        first = next((f for f in self.functions if f.first_line == rows[0].new), None)
        return f" class {first.name.rpartition('.')[0]}" if first and "." in first.name else ""
