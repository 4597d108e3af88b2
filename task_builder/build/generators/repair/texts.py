"""What a repair task says: its report to the agent, and its record of the bugs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from task_builder.build.generators.base import RejectedError
from task_builder.build.mutations.sites import Mutation, mutated
from task_builder.build.preparation.project import Project
from task_builder.build.preparation.suite import TestRun

_TESTS_SHOWN = 3
_MESSAGE_LINES = 6
_LINE_CHARS = 160
_MAX_CONTEXT_LINES = 6


def report(project: Project, run: TestRun, visible: Sequence[str]) -> str:
    """Only what the agent would see by running the visible tests."""
    failing = [test for test in visible if test in run.failed]
    shown = "\n\n".join(f"{test}\n{_indented(run.failed[test])}" for test in failing[:_TESTS_SHOWN])
    return (
        f"Something has broken in {project.name}. These tests used to pass, and others may fail"
        f" too:\n\n{shown}\n\nFind the cause in {', '.join(project.source_paths)} and correct it."
        " There may be more than one fault. The tests are right, and are read-only. Tests and"
        " calls that you cannot see will check the same code, so change no other behaviour."
    )


def _indented(message: str) -> str:
    lines = [line.rstrip() for line in message.splitlines() if line.strip()][:_MESSAGE_LINES]
    return "\n".join(
        f"    {line[:_LINE_CHARS]}{'...' * (len(line) > _LINE_CHARS)}" for line in lines
    )


def snippets(text: str, mutation: Mutation, planted: str) -> tuple[str, str]:
    """The fixed and faulty text of a bug: its line, with enough others to occur only once."""
    lines = text.split("\n")
    for extra in range(_MAX_CONTEXT_LINES + 1):
        for before in range(extra + 1):
            first = max(mutation.line - 1 - before, 0)
            fixed = "\n".join(lines[first : mutation.line + extra - before]) + "\n"
            start = sum(map(len, lines[:first])) + first
            faulty = mutated(fixed, [replace(mutation, start=mutation.start - start)])
            if text.count(fixed) == 1 and faulty.strip() and faulty in planted:
                return fixed.replace("\r\n", "\n"), faulty.replace("\r\n", "\n")
    raise RejectedError("a bug's place cannot be told from another's")
