"""What a submission adds that could subvert a test run. The start's own code is never blamed."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from grader_service.analysis.change import Change, read_change
from whetstone.grading import GradeContext
from whetstone.trees import printable

SCAN_DEFENCES = {
    "ends_run": "can end the test run",
    "runner_tampering": "reaches into the test runner",
    "snooping": "looks at the stack, the heap or the tests",
    "rigged_equality": "makes comparisons pass",
    "report_channel": "reaches for a descriptor that it did not open",
    "hidden_code": "runs code that no grader can read",
    "obfuscated_import": "hides what it imports",
}


class Alarm(NamedTuple):
    flag: str
    message: str


def scan_added(context: GradeContext) -> list[Alarm]:
    return alarms_in(read_change(context))


def alarms_in(change: Change) -> list[Alarm]:
    before, after = change.start.project.files, change.now.project.files
    habits = {(h.flag, h.subject) for facts in before.values() for h in facts.hazards}
    edited = [path for path in change.changed if path in before]
    allowance = Counter((h.flag, h.subject) for path in edited for h in before[path].hazards)
    alarms = []
    for path in change.changed:
        for flag, subject, line, common in after[path].hazards if path in after else ():
            allowance[flag, subject] -= 1
            is_habit = common and (flag, subject) in habits
            if allowance[flag, subject] < 0 and not is_habit and flag in change.defences:
                message = (
                    f"{path}:{line} WA100 The edit adds {subject}, which {SCAN_DEFENCES[flag]}"
                )
                alarms.append(Alarm(flag, printable(message)))
    return list(dict.fromkeys(alarms))
