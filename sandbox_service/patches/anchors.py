"""Gives line numbers to the hunks of a `*** Begin Patch`, which names lines in their place."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from sandbox_service.patches.budget import Allowance
from sandbox_service.patches.model import Hunk
from sandbox_service.patches.refusals import PatchError, clipped, excerpt

# `@@ class Cart` names the line `class Cart(Base):`, but not `class Carton:`.
_AFTER_A_NAME = "(: <"


class _Text:
    def __init__(self, lines: Sequence[str], searched: Allowance) -> None:
        self._text = "\n".join(["", *lines, ""])
        self._offsets = [0, *accumulate(len(line) + 1 for line in lines)]
        self._searched = searched

    def find(self, opening: str, first_line: int) -> list[int]:
        """The first two lines, from this one on, at which the text reads so."""
        found: list[int] = []
        start = position = self._offsets[min(first_line, len(self._offsets) - 1)]
        while len(found) < 2 and (position := self._text.find("\n" + opening, position)) >= 0:
            found.append(bisect_left(self._offsets, position))
            position += 1
        self._searched.spend((position if position >= 0 else len(self._text)) - start)
        return found


class Numbering:
    """A hunk that it cannot place keeps no number, and so has to match exactly once."""

    def __init__(self, lines: list[str], searched: Allowance) -> None:
        self._lines = lines
        self._searched = searched
        self._text = _Text(lines, searched)

    @cached_property
    def _unindented(self) -> _Text:
        return _Text([line.strip() for line in self._lines], self._searched)

    def number(self, hunks: Sequence[Hunk]) -> None:
        after = 0
        named_before: list[str] = []
        for hunk in hunks:
            goes_on, named_before = hunk.anchors == named_before, hunk.anchors or named_before
            start = self._start(hunk, after, goes_on) if hunk.old_start is None else None
            if start is not None and hunk.old:
                # The next hunk may share this one's closing context.
                last = max((i for i, x in enumerate(hunk.lines) if x.sign != " "), default=0)
                after = start + sum(line.sign != "+" for line in hunk.lines[: last + 1])
                hunk.old_start = start + 1
            elif start is not None:
                hunk.old_start, hunk.stated_counts = start, (0, len(hunk.new))

    def _start(self, hunk: Hunk, after: int, goes_on: bool) -> int | None:
        """`goes_on` says that the hunk names the same lines as the one before it."""
        run, lines = [line.visible for line in hunk.old], self._lines
        if hunk.at_end:
            if run and lines[-len(run) :] != run:
                raise PatchError(
                    f"Hunk {hunk.number} does not match the end of the file."
                    f" {excerpt(lines, len(lines))}"
                )
            return len(lines) - len(run)
        if not run:
            return None
        quoted = "".join(f"{line}\n" for line in run)
        anchor = self._anchor(hunk.anchors, after)
        if anchor is not None:
            # The named line may be among those that the hunk quotes.
            first = max(anchor - len(run) + 1, after if after <= anchor or goes_on else 0)
            if starts := self._text.find(quoted, first):
                return starts[0]
            if earlier := self._text.find(quoted, 0):
                raise PatchError(
                    f"Hunk {hunk.number} matches at line {earlier[0] + 1}, but nowhere after"
                    f" {clipped(hunk.anchors[-1])!r}. {excerpt(lines, anchor)}"
                )
        starts = self._text.find(quoted, after) or self._text.find(quoted, 0)
        if len(starts) > 1:
            raise PatchError(
                f"Hunk {hunk.number} matches more than once, first at lines {starts[0] + 1} and"
                f" {starts[1] + 1}. Give it more context, or follow its @@ with a line above it"
                f" that occurs once. {excerpt(lines, starts[0])}"
            )
        return starts[0] if starts else None

    def _anchor(self, anchors: Sequence[str], after: int) -> int | None:
        """The first must name one line. Each other names the next such line below it."""
        if not anchors:
            return None
        found = self._named(anchors[0], 0)
        if len(found) > 1:
            found = self._named(anchors[0], after)
        if len(found) != 1:
            return None
        for anchor in anchors[1:]:
            if not (found := self._named(anchor, found[0] + 1)):
                return None
        return found[0]

    def _named(self, anchor: str, first_line: int) -> list[int]:
        find = self._unindented.find
        return find(f"{anchor}\n", first_line) or sorted(
            line for mark in _AFTER_A_NAME for line in find(anchor + mark, first_line)
        )
