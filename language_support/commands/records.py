"""Reads the JSON lines that Whetstone's own reporters write."""

from __future__ import annotations

import re
from typing import Literal

from pydantic import BaseModel, ValidationError

from language_support.reports import Ending, Outcome, SuiteRun

_MESSAGE_CHARS = 600
_TRACE_CHARS = 4000
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_FRAME = re.compile(r"^\s+at ", re.MULTILINE)

Verdict = Literal["passed", "failed", "skipped"]


class _Record(BaseModel):
    test: str = ""
    unloaded: str = ""
    outcome: Verdict = "failed"
    message: str = ""
    trace: str = ""
    skipped_subtests: int = 0
    end: bool = False


def outcome_of(verdict: Verdict, message: str = "", trace: str = "") -> Outcome:
    """A message may end in a JavaScript stack, which goes to the trace."""
    text = _COLOUR.sub("", message[: 4 * _TRACE_CHARS]).strip()
    return Outcome(
        outcome=verdict,
        message=_FRAME.split(text, 1)[0].strip()[:_MESSAGE_CHARS],
        trace=(trace or text)[-_TRACE_CHARS:],
    )


def read_records(report: str) -> SuiteRun:
    run = SuiteRun()
    # What follows the last line break was cut off when the runner ended.
    for line in report.split("\n")[:-1]:
        try:
            record = _Record.model_validate_json(line)
        except ValidationError:
            run.forged = True
            break
        outcome = outcome_of(record.outcome, record.message, record.trace)
        outcome.skipped_subtests = record.skipped_subtests
        if record.test:
            run.add(record.test, outcome)
        elif record.unloaded:
            run.unloaded[record.unloaded] = outcome
        # A command may start its runner more than once.
        run.ending = Ending() if record.end else None
    return run
