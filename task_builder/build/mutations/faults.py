"""A fault of several edits, and how a task's truth records it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, TypeVar

from task_builder.build.generators.base import RejectedError
from task_builder.build.mutations.omissions import is_large
from task_builder.build.mutations.sites import Mutation, mutated
from task_builder.source.splicing import SourceText

Edit = TypeVar("Edit")

_MAX_CONTEXT_LINES = 6


def subsets(edits: Sequence[Edit]) -> Iterator[tuple[Edit, ...]]:
    """Every state of a partial fix, and last the whole fault."""
    for size in range(1, len(edits) + 1):
        yield from combinations(edits, size)


def are_apart(one: Mutation, other: Mutation, text: str) -> bool:
    """Whether no line of the file has a part of both."""
    file = SourceText(text)
    return not set(lines_of(one, file)).intersection(lines_of(other, file))


def bug_record(number: int, mutation: Mutation, text: str, planted: str) -> dict[str, Any]:
    """The first edit of a fault is an omission. What a search could mend is paid only with it."""
    fixed, faulty = snippets(text, mutation, planted)
    return {
        "id": f"bug{number}",
        "description": mutation.description,
        "fixed": fixed,
        "faulty": faulty,
        **({} if number == 1 or is_large(mutation) else {"part_of": "bug1"}),
    }


def snippets(text: str, mutation: Mutation, planted: str) -> tuple[str, str]:
    """The fixed and faulty text of a bug: its lines, with enough others to occur only once."""
    file = SourceText(text)
    lines = lines_of(mutation, file)
    for extra in range(_MAX_CONTEXT_LINES + 1):
        for before in range(extra + 1):
            start = file.line_start(lines.start - before)
            end = file.line_start(min(lines.stop + extra - before, len(file.lines) + 1))
            fixed = text[start:end]
            faulty = mutated(fixed, [replace(mutation, start=mutation.start - start)])
            if text.count(fixed) == 1 and faulty.strip() and faulty in planted:
                return fixed.replace("\r\n", "\n"), faulty.replace("\r\n", "\n")
    raise RejectedError("a bug's place cannot be told from another's")


def lines_of(mutation: Mutation, file: SourceText) -> range:
    start, end, _ = mutation.edit
    return range(file.line_at(start), file.line_at(max(end - 1, start)) + 1)
