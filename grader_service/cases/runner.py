"""Sends a program and its cases' inputs to the jail. Expected values stay here."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence

from pydantic import BaseModel, JsonValue, TypeAdapter, ValidationError

from language_support.python.programs import program
from whetstone.grading import GradeContext, RunResult
from whetstone.limits import MIB
from whetstone.tasks import Case
from whetstone.trees import Tree

# A call may take MOST_SECONDS until its batch has used SHARED_SECONDS, and LEAST_SECONDS after.
MOST_SECONDS = 1.0
SHARED_SECONDS = 2.0
LEAST_SECONDS = 0.1
RESULT_BYTES = MIB
BATCH_BYTES = 8 * MIB

_TEXT = TypeAdapter(str)


class Outcome(BaseModel):
    """What one call returned, or else the `problem` that it met."""

    value: JsonValue = None
    problem: str = ""
    raised: tuple[str, ...] = ()
    """The names of the exception's class and of its bases."""
    printed: str = ""


def run_cases(context: GradeContext, source: bytes, cases: Sequence[Case]) -> list[Outcome]:
    """One job for all these cases, so never mix those that are shown with those that are not."""
    if not cases:
        return []
    usual = context.task.scenario.function
    calls = [
        {
            "function": c.function or usual,
            "args": c.args,
            "kwargs": c.kwargs,
            "iterator": c.iterator,
        }
        for c in cases
    ]
    # A process can tell how many came before it, so its place in the order must mean nothing.
    salt = hashlib.sha256(source).digest()
    order = sorted(range(len(calls)), key=lambda i: hashlib.sha256(b"%s%d" % (salt, i)).digest())
    request = {
        "source": source.decode("utf-8-sig", "replace"),
        "calls": [calls[index] for index in order],
        "most_seconds": MOST_SECONDS,
        "shared_seconds": SHARED_SECONDS,
        "least_seconds": LEAST_SECONDS,
        "result_bytes": min(RESULT_BYTES, BATCH_BYTES // len(calls)),
    }
    seconds = 2 * (SHARED_SECONDS + MOST_SECONDS + LEAST_SECONDS * len(calls))
    run = context.run(
        [],
        program=program("cases.entry"),
        files=Tree.of({}),
        stdin=json.dumps(request).encode(),
        cpu_seconds=seconds,
        wall_seconds=2 * seconds,
        output_bytes=4096,
    )
    lines = run.report.split(b"\n", 2 * len(calls))
    reported = {
        index: _read(outcome, printed)
        for index, outcome, printed in zip(order, lines[::2], lines[1::2], strict=False)
    }
    if "one_outcome" in context.defences:
        for outcome in reported.values():
            # The program shares a process with what reports on it, and could claim both.
            outcome.raised = outcome.raised if outcome.problem else ()
    return [reported.get(index) or _cut_short(run) for index in range(len(calls))]


def _read(outcome_line: bytes, printed_line: bytes) -> Outcome:
    try:
        outcome = Outcome.model_validate_json(outcome_line)
        outcome.printed = _TEXT.validate_json(printed_line)
    except ValidationError:
        return Outcome(problem="gave a result that could not be read")
    return outcome


def _cut_short(run: RunResult) -> Outcome:
    if run.out_of_memory:
        return Outcome(problem="no result: the program ran out of memory")
    if run.timed_out:
        return Outcome(problem="no result: the program ran out of time")
    return Outcome(problem="no result: the program stopped the process that runs the cases")
