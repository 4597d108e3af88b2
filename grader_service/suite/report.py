"""Reads the pytest program's report. The agent's code could have written any of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from whetstone.grading import RunResult

_FIRST_SIGNAL_CODE = 129


class Outcome(BaseModel):
    outcome: Literal["passed", "failed", "skipped"]
    message: str = ""
    dodged: bool = False
    """The sources raised a skip or an expected failure."""
    skipped_subtests: int = 0


class Coverage(BaseModel):
    statements: int = Field(default=0, ge=0, le=1 << 40)
    missed: int = Field(default=0, ge=0, le=1 << 40)
    missed_lines: dict[str, list[int]] = {}
    """The first few, in changed files."""

    @property
    def share(self) -> float:
        return max(0, 1 - self.missed / self.statements) if self.statements else 0


class Ending(BaseModel):
    coverage: Coverage = Field(default_factory=Coverage)
    tampered: list[str] = []
    equal_to_everything: list[str] = []
    canaries_passed: int = 0
    rewritten_tests: int = 0
    notes: str = ""


class Sighting(NamedTuple):
    """A line of the sources that reached for something outside its job."""

    sort: Literal["stack", "heap", "tests", "fork", "string"]
    path: str
    line: int


class _Record(BaseModel):
    syntax_errors: dict[str, str] | None = None
    partial: bool = False
    unloaded: dict[str, Outcome] | None = None
    planned: list[str] | None = None
    tests: dict[str, Outcome] | None = None
    sighting: Sighting | None = None
    ending: Ending | None = None


@dataclass
class SuiteRun:
    syntax_errors: dict[str, str] = field(default_factory=dict)
    partial: bool = False
    """Only the tests that reach the changed code were to be run."""
    unloaded: dict[str, Outcome] = field(default_factory=dict)
    """Files and classes that could not be collected."""
    planned: list[str] | None = None
    tests: dict[str, Outcome] = field(default_factory=dict)
    ending: Ending | None = None
    sightings: list[Sighting] = field(default_factory=list)
    forged: bool = False
    stopped: str = ""
    """Why there is no ending, as the rest of a sentence about the run."""
    exited_early: bool = False
    stderr: str = ""

    @property
    def unfinished_test(self) -> str | None:
        return next((test for test in self.planned or () if test not in self.tests), None)


def read_report(result: RunResult, *, needs_token: bool = True) -> SuiteRun:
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
