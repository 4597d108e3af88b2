"""Asks the jail to make recorded calls, and reads its report, which the agent's code can write."""

from __future__ import annotations

import json
import uuid
from collections.abc import Sequence

from pydantic import BaseModel, ValidationError

from language_support.python.programs import program
from language_support.reports import Outcomes
from whetstone.grading import GradeContext
from whetstone.tasks.calls import DRIVERS, Recording
from whetstone.trees import Entry, Tree

BYTECODE_FILE = ".whetstone-bytecode"
_SECONDS_TO_START = 30
_SECONDS_FOR_A_CALL = 0.05
_MOST_SECONDS = 600


class _Line(BaseModel):
    call: int = -1
    exact: str = ""
    wordless: str = ""
    bytecode: dict[str, str] = {}


def make_calls(
    context: GradeContext, files: Tree, compiled: bytes, *, fresh: bool = False
) -> Outcomes:
    task = context.task
    assert task.calls
    asked = request(
        task.calls.recordings,
        task.calls.test_files,
        task.scenario.python_path,
        task.scenario.pytest_args,
        has_bytecode=bool(compiled),
        repeat=uuid.uuid4().hex if fresh else "",
    )
    bytecode = {BYTECODE_FILE: Entry.file(compiled)} if compiled else {}
    result = context.run(
        ["calls"],
        program=program("calls.entry", in_runtime=True),
        files=files.overlaid(task.tree.subtree(DRIVERS)).changed(bytecode),
        stdin=asked,
        cpu_seconds=cpu_seconds(task.calls.recordings),
        output_bytes=4096,
    )
    return read_outcomes(result.report)


def cpu_seconds(recordings: Sequence[Recording]) -> float:
    count = sum(len(recording.calls) for recording in recordings)
    return min(_SECONDS_TO_START + _SECONDS_FOR_A_CALL * count, _MOST_SECONDS)


def request(
    recordings: Sequence[Recording],
    test_files: Sequence[str],
    python_path: Sequence[str],
    pytest_args: Sequence[str],
    *,
    has_bytecode: bool,
    backwards: bool = False,
    repeat: str = "",
) -> bytes:
    """A `repeat` mark gets past a cache of jobs."""
    # Which calls a bug changes is part of the answer.
    hidden = {"function": True, "calls": {"__all__": {"bugs", "wording"}}}
    return json.dumps(
        {
            "recordings": [recording.model_dump(exclude=hidden) for recording in recordings],  # type: ignore[arg-type]
            "files": test_files,
            "python_path": python_path,
            "args": pytest_args,
            "bytecode": BYTECODE_FILE if has_bytecode else "",
            "backwards": backwards,
            "repeat": repeat,
        }
    ).encode()


def read_outcomes(report: bytes) -> Outcomes:
    """Reading stops at a call's second outcome, so that a call cannot be given two tries."""
    outcomes = Outcomes()
    for text in report.split(b"\n")[:-1]:
        try:
            line = _Line.model_validate_json(text)
        except ValidationError:
            break
        if line.call in outcomes.digests:
            break
        outcomes.compiled = line.bytecode
        outcomes.digests[line.call] = line.exact, line.wordless
    return outcomes
