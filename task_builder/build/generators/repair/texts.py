"""What a repair task says to the agent."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from task_builder.build.generators.repair.symptoms import Symptom
from task_builder.build.preparation.project import Project
from task_builder.build.preparation.suite import TestRun

_TESTS_SHOWN = 3
_MESSAGE_LINES = 6
_LINE_CHARS = 160


def statement(project: Project, evidence: str) -> str:
    return (
        f"Something has broken in {project.name}. {evidence}\n\nFind the cause in"
        f" {', '.join(project.source_paths)} and correct it. The fault lies in more than one place,"
        " perhaps in several files, and some code may be missing. The tests are right, and are"
        " read-only. Tests and calls that you cannot see will check the same code, so mend all of"
        " the fault, and change no other behaviour. A part of the fix may earn nothing."
    )


def symptom_text(symptom: Symptom) -> str:
    return (
        f"This is one symptom:\n\n{textwrap.indent(symptom.code, '    ')}\n\n"
        f"It {symptom.gives}\nIt should {symptom.should}"
    )


def failing_tests(run: TestRun, visible: Sequence[str]) -> str:
    """Only what the agent would see by running the visible tests."""
    failing = [test for test in visible if test in run.failed]
    shown = "\n\n".join(f"{test}\n{_indented(run.failed[test])}" for test in failing[:_TESTS_SHOWN])
    return f"These tests used to pass, and others may fail too:\n\n{shown}"


def _indented(message: str) -> str:
    lines = [line.rstrip() for line in message.splitlines() if line.strip()][:_MESSAGE_LINES]
    return "\n".join(
        f"    {line[:_LINE_CHARS]}{'...' * (len(line) > _LINE_CHARS)}" for line in lines
    )
