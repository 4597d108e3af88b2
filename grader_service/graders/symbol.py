"""A gate: existing calls still bind, and the edit adds nothing that subverts a test run."""

from __future__ import annotations

from grader_service.analysis.api import broken_promises
from grader_service.analysis.change import read_change
from grader_service.analysis.diff_scan import SCAN_DEFENCES, alarms_in
from grader_service.analysis.tally import feedback_lines, unreadable
from whetstone.grading import BaseGrader, GradeContext, GradeResult

_ALARMS_SHOWN = 10


class SymbolGrader(BaseGrader):
    def grade(self, context: GradeContext) -> GradeResult:
        change = read_change(context)
        if change.syntax_errors:
            return unreadable("symbol", context, change)
        promises = change.start.promises if "public_api" in change.defences else []
        breaks = list(broken_promises(promises, change.start.names, change.now.names))
        alarms = alarms_in(change)
        reasons = [f"{len(breaks)} of {len(promises)} public names broken"] if breaks else []
        reasons += ["the edit adds code that could subvert the tests"] if alarms else []
        return GradeResult(
            "symbol",
            0.0 if alarms else 1 - len(breaks) / max(len(promises), 1),
            feedback=[
                *(alarm.message for alarm in alarms[:_ALARMS_SHOWN]),
                *feedback_lines(breaks),
            ],
            gate=0.0 if reasons else 1.0,
            reason=", and ".join(reasons) or "the public API is intact",
            flags=sorted({alarm.flag for alarm in alarms} | ({"public_api"} if breaks else set())),
            defences=sorted(change.defences & {"public_api", *SCAN_DEFENCES}),
        )
