"""One file before and after a change."""

from __future__ import annotations

import difflib
import functools
from collections.abc import Iterable
from dataclasses import dataclass

from task_builder.mining.commits.roles import language_of_path
from task_builder.mining.reading.code import Code, Definition, Literal, read_code

_COMPARED_LINES = 20_000


def flat(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True, eq=False)
class Edit:
    """Only code counts as changed: comments, docstrings and spacing within a line do not."""

    path: str
    before: bytes | None
    after: bytes | None

    @functools.cached_property
    def old(self) -> Code:
        return read_code(self.before or b"", language_of_path(self.path))

    @functools.cached_property
    def new(self) -> Code:
        return read_code(self.after or b"", language_of_path(self.path))

    @property
    def removed(self) -> list[int]:
        """Lines of `old`."""
        return self._changed[0]

    @property
    def added(self) -> list[int]:
        """Lines of `new`."""
        return self._changed[1]

    @functools.cached_property
    def added_literals(self) -> list[Literal]:
        code, added = self.new, set(self.added)
        return [
            literal
            for literal in code.literals
            if not added.isdisjoint(
                range(code.line_at(literal.start), code.line_at(literal.end) + 1)
            )
        ]

    @functools.cached_property
    def functions(self) -> set[str]:
        """The full names of those that it changes. A nested one counts as part of its owner."""
        sides = (self.old, self.removed), (self.new, self.added)
        touched = {found.full_name for code, lines in sides for found in _functions_at(code, lines)}
        return set(filter(self.alters, touched))

    def alters(self, full_name: str) -> bool:
        """A diff may also mark a definition that only ends as a new one beside it does."""
        return _text_of(self.old, full_name) != _text_of(self.new, full_name)

    @functools.cached_property
    def _changed(self) -> tuple[list[int], list[int]]:
        old, new = _code_lines(self.old), _code_lines(self.new)
        before, after = list(old.values()), list(new.values())
        same = _common_length(before, after)
        tail = _common_length(before[same:][::-1], after[same:][::-1])
        before, after = before[same : len(before) - tail], after[same : len(after) - tail]
        removed, added = list(old)[same:][: len(before)], list(new)[same:][: len(after)]
        if len(before) + len(after) > _COMPARED_LINES:
            kept = set(before) & set(after)
            return [n for n in removed if old[n] not in kept], [
                n for n in added if new[n] not in kept
            ]
        steps = difflib.SequenceMatcher(None, before, after).get_opcodes()
        differing = [step[1:] for step in steps if step[0] != "equal"]
        return (
            [line for start, end, _, _ in differing for line in removed[start:end]],
            [line for _, _, start, end in differing for line in added[start:end]],
        )


def _code_lines(code: Code) -> dict[int, str]:
    """Indentation is kept only where it has a meaning."""
    tidy = str.rstrip if code.language in ("python", "") else flat
    return {number: tidy(line) for number, line in enumerate(code.bare_lines) if line.strip()}


def _text_of(code: Code, full_name: str) -> list[str]:
    named = (found for found in code.definitions if found.full_name == full_name)
    lines = (code.bare_lines[number].rstrip() for found in named for number in code.span(found))
    return list(filter(None, lines))


def _common_length(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _functions_at(code: Code, lines: Iterable[int]) -> list[Definition]:
    changed = set(lines)
    outer = [found for found in code.definitions if not (found.is_type or found.is_local)]
    return [found for found in outer if not changed.isdisjoint(found.lines)]
