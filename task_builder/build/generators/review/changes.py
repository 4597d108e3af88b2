"""One function before and after a harmless rewrite, and the bugs that could hide in that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.mutations.sites import Mutation, mutated, mutations_in


class Block(NamedTuple):
    """Lines count from 0, within the function."""

    is_same: bool
    old: range
    new: range


@dataclass(frozen=True, eq=False)
class Change:
    before: Definition
    text: str
    topics: tuple[str, ...]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")[:-1]

    @cached_property
    def blocks(self) -> list[Block]:
        matcher = SequenceMatcher(None, self.before.text.split("\n")[:-1], self.lines, False)
        opcodes = matcher.get_opcodes()
        return [Block(tag == "equal", range(a, b), range(c, d)) for tag, a, b, c, d in opcodes]

    @property
    def added(self) -> int:
        return sum(len(block.new) for block in self.blocks if not block.is_same)

    @property
    def growth(self) -> int:
        return len(self.lines) - self.before.text.count("\n")

    def slips(self) -> Iterator[Slip]:
        """The mutations of lines that the rewrite touches anyway."""
        text = f"\n{self.text}"  # A snippet's tree begins on line 2.
        touched = {row + 2 for block in self.blocks if not block.is_same for row in block.new}
        for mutation in mutations_in(text, Snippet(self.text).function, touched):
            if not mutation.old.endswith("\n"):
                faulty = replace(self, text=mutated(text, [mutation])[1:])
                yield Slip(self, faulty, mutation, mutation.line - 2)


@dataclass(frozen=True)
class Slip:
    clean: Change
    faulty: Change
    mutation: Mutation
    row: int

    @property
    def path(self) -> str:
        return self.clean.before.module.path

    @property
    def key(self) -> str:
        """The same for one bug under any rewrite."""
        return f"{self.path}:{self.origin}:{self.mutation.sort}"

    @cached_property
    def origin(self) -> int:
        """The line of the old file that its line most resembles."""
        found, line = self.clean.before, self.clean.lines[self.row].strip()

        def likeness(row: int) -> tuple[float, int]:
            old = found.module.lines[found.first + row - 1].strip()
            return _resemblance(old, line), -abs(row - self.row)

        rows = [row for block in self.clean.blocks if not block.is_same for row in block.old]
        return found.first + max(rows or [0], key=likeness)

    @property
    def keeps_shape(self) -> bool:
        """Whether the diff adds and removes the same lines with the bug as without."""
        return self.clean.blocks == self.faulty.blocks


@lru_cache(maxsize=1 << 14)
def _resemblance(old: str, new: str) -> float:
    return SequenceMatcher(None, old, new, autojunk=False).quick_ratio()


def first_line(change: Change, changes: Sequence[Change]) -> int:
    """Where a function begins once all of `changes` are made."""
    found = change.before
    same_file = (other for other in changes if other.before.module is found.module)
    return found.first + sum(c.growth for c in same_file if c.before.first < found.first)


def unified_diff(changes: Sequence[Change]) -> str:
    """Each hunk is a whole function, since a reviewer sees nothing but the diff."""
    ordered = sorted(changes, key=lambda change: (change.before.module.path, change.before.first))
    lines = []
    for path, group in groupby(ordered, key=lambda change: change.before.module.path):
        lines += [f"diff --git a/{path} b/{path}", f"--- a/{path}", f"+++ b/{path}"]
        for change in group:
            lines += _hunk(change, first_line(change, changes))
    return "".join(f"{line}\n" for line in lines)


def _hunk(change: Change, start: int) -> list[str]:
    found, old = change.before, change.before.text.split("\n")
    rows = []
    for block in change.blocks:
        rows += [(" " if block.is_same else "-") + old[row] for row in block.old]
        rows += ["+" + change.lines[row] for row in block.new if not block.is_same]
    # To `git apply`, a hunk that ends on a change ends the file.
    rows += [f" {line}" for line in found.module.lines[:-1][found.last : found.last + 1]]
    sizes = [sum(row[0] != mark for row in rows) for mark in "+-"]
    owner = f" class {found.owner}" if found.owner else ""
    return [f"@@ -{found.first},{sizes[0]} +{start},{sizes[1]} @@{owner}", *rows]
