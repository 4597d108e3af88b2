"""Asks the jail to run pytest for a grade, and reads its report."""

from __future__ import annotations

import json

from pydantic import BaseModel, ValidationError

from language_support.language import TestRequest
from language_support.python.programs import program
from language_support.reports import Ending, Outcome, Sighting, SuiteRun
from whetstone.grading import GradeContext, RunResult

_NOTES_FILE = ".whetstone-notes"
_FIRST_SIGNAL_CODE = 129


class _Record(BaseModel):
    syntax_errors: dict[str, str] | None = None
    partial: bool = False
    unloaded: dict[str, Outcome] | None = None
    planned: list[str] | None = None
    tests: dict[str, Outcome] | None = None
    sighting: Sighting | None = None
    ending: Ending | None = None


def run_tests(context: GradeContext, request: TestRequest) -> SuiteRun:
    scenario = context.task.scenario
    asked = {
        "args": [*request.tests, *scenario.pytest_args],
        "ignored": scenario.ignored_tests,
        "python_path": scenario.python_path,
        "sources": context.sources,
        "changed": request.changed,
        "notes": _NOTES_FILE if request.notes else "",
        "trace": request.trace,
        "select": request.select,
        "final": context.final,
        "explains": not (context.final and request.notes) or bool(request.spoiled.entries),
        "conceal": request.conceal,
        "is_refactoring": scenario.kind == "refactor",
        "seed": int.from_bytes(context.files.digest[:4]),
        "defences": sorted(context.defences),
    }
    result = context.run(
        ["pytest"],
        program=program("suite.entry", in_runtime=True),
        # The notes travel as a file, which the sandbox keeps from one job to the next.
        files=context.files.overlaid(request.spoiled).changed(
            {_NOTES_FILE: request.notes} if request.notes else {}
        ),
        stdin=json.dumps(asked).encode(),
        env={"WHETSTONE_RUN": request.nonce} if request.nonce else None,
        cpu_seconds=request.cpu_seconds,
        output_bytes=4096,
    )
    return _read_report(result, needs_token="report_token" in context.defences)


def _read_report(result: RunResult, *, needs_token: bool) -> SuiteRun:
    run = SuiteRun(stderr=result.stderr)
    token, _, rest = result.report.partition(b"\n")
    # What follows the last line break was cut off when the job ended.
    for line in rest.split(b"\n")[:-1]:
        if (needs_token and not line.startswith(token)) or not _take(run, line.removeprefix(token)):
            run.forged = True
            break
    if run.ending and run.unfinished_test:
        run.forged = True
    if result.timed_out:
        run.ending, run.stopped = None, "ran out of time"
    elif result.out_of_memory:
        run.ending, run.stopped = None, "ran out of memory"
    elif not run.ending and result.exit_code >= _FIRST_SIGNAL_CODE:
        run.stopped = "crashed"
    elif not run.ending and run.planned is None and run.unloaded and result.exit_code:
        run.stopped = "could not start"
    elif not run.ending:
        run.stopped, run.exited_early = "ended early", not run.forged
    return run


def _take(run: SuiteRun, line: bytes) -> bool:
    """Whether this is a record that the program could have sent next."""
    try:
        record = _Record.model_validate_json(line)
    except ValidationError:
        return False
    if run.ending or any(test in run.tests for test in record.tests or ()):
        return False
    run.syntax_errors |= record.syntax_errors or {}
    run.sightings += [record.sighting] if record.sighting else []
    run.partial |= record.partial
    run.unloaded |= record.unloaded or {}
    run.tests |= record.tests or {}
    run.planned = record.planned if run.planned is None else run.planned
    run.ending = record.ending
    return True
