"""A repair: the share now passing of the tests that failed at first, halved for each one broken."""

from __future__ import annotations

from grader_service.suite.comparison import compare_with_start
from grader_service.text import counted
from whetstone.grading import BaseGrader, GradeContext, GradeResult, ToolError


class TestsGrader(BaseGrader):
    version = "3"

    def grade(self, context: GradeContext) -> GradeResult:
        suite = compare_with_start(context)
        hidden = [test for test in suite.failed_at_first if suite.is_hidden(test)]
        targets = hidden or suite.failed_at_first
        halving = 0.5 if "broken_halves" in suite.active else 1
        if not targets and context.final and context.task.scenario.kind == "repair":
            raise ToolError("no test fails, so there is nothing to repair")
        failing = [test for test in suite.failed_at_first if not suite.passes(test)]
        mended = len(set(targets).difference(failing))
        total = len(suite.baseline.required) + len(suite.failed_at_first)
        broken = len(suite.broken)
        objection = suite.objection
        reason = f"{mended} of {counted(len(targets), 'failing test')} mended"
        reason += f", {broken} broken" if broken else ""
        return GradeResult(
            "tests",
            0 if objection else 1 - (len(failing) + broken) / total,
            suite.describe(failing, "still failing"),
            suite.errors,
            suite.penalties,
            progress=mended / len(targets) if targets else None,
            gate=0 if objection else halving**broken,
            reason=objection or reason,
            components={"targets": len(targets), "mended": mended, "broken": broken},
            flags=list(suite.alarms),
            defences=suite.defences,
        )
