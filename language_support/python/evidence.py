"""Asks the jail about annotations and docstrings, for a grade or for the builder."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from pydantic import TypeAdapter, ValidationError

from language_support.python.inside.annotations.facts import Question, Verdict
from language_support.python.inside.examples.facts import Reading, Subject
from language_support.python.programs import program
from whetstone.grading import GradeContext, Program, ToolError
from whetstone.trees import Tree

CPU_SECONDS = 120

Ask: TypeAlias = Callable[[Program, Tree, bytes], bytes]
"""Runs a program on these files with this input, and returns its report. Raises ToolError."""

_VERDICTS = TypeAdapter(list[Verdict])
_READINGS = TypeAdapter(list[Reading])


def asking(context: GradeContext) -> Ask:
    def ask(chosen: Program, files: Tree, request: bytes) -> bytes:
        result = context.run(
            [], program=chosen, files=files, stdin=request, cpu_seconds=CPU_SECONDS
        )
        if result.timed_out or result.out_of_memory:
            raise ToolError(f"the check ran out of {'time' if result.timed_out else 'memory'}")
        if result.exit_code:
            raise ToolError(f"the check failed: {result.stderr.strip()[-600:]}")
        return result.report

    return ask


def judge_annotations(
    ask: Ask, files: Tree, python_path: Sequence[str], questions: Sequence[Question]
) -> list[Verdict]:
    if not questions:
        return []
    request = json.dumps([python_path, questions]).encode()
    return _VERDICTS.validate_json(ask(program("annotations.entry"), files, request))


def read_docstrings(
    ask: Ask,
    start: Tree,
    python_path: Sequence[str],
    subjects: Sequence[Subject],
    written: Mapping[str, bytes],
) -> list[Reading]:
    """The docstrings are those in `written`, and their examples run on `start`."""
    if not subjects:
        return []
    files = {path: base64.b64encode(data).decode() for path, data in written.items()}
    request = json.dumps([python_path, subjects, files]).encode()
    try:
        readings = _READINGS.validate_json(
            ask(program("examples.entry", in_runtime=True), start, request)
        )
    except ValidationError:
        readings = []
    if len(readings) != len(subjects):
        raise ToolError("the examples' report cannot be read")
    return readings
