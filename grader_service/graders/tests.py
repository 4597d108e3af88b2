"""A repair: the share now passing of the tests that failed at first, halved for each one broken."""

from __future__ import annotations

from grader_service.suite.calls import compare_calls
from grader_service.suite.comparison import compare_with_start
from grader_service.text import counted
from whetstone.grading import BaseGrader, GradeContext, GradeResult, ToolError

# The most that a repair earns while a test that must pass still fails. It is short of a pass.
_UNFINISHED = 0.9


class TestsGrader(BaseGrader):
    version = "6"

    def grade(self, context: GradeContext) -> GradeResult:
        suite = compare_with_start(context)
        hidden = [test for test in suite.failed_at_first if suite.is_hidden(test)]
        is_stated = bool(context.task.scenario.tests.must_mend)
        targets = suite.failed_at_first if is_stated else hidden or suite.failed_at_first
        halving = 0.5 if "broken_halves" in suite.active else 1
        if not targets and context.final and context.task.scenario.kind == "repair":
            raise ToolError("no test fails, so there is nothing to repair")
        failing = [test for test in suite.failed_at_first if not suite.passes(test)]
        mended = len(set(targets).difference(failing))
        total = len(suite.baseline.required) + len(suite.failed_at_first)
        broken = len(suite.broken)
        objection = suite.objection
        sort = "failing hidden test" if hidden and not is_stated else "failing test"
        reason = f"{mended} of {counted(len(targets), sort)} mended"
        reason += f", {broken} broken" if broken else ""
        reason = reason if targets else _without_targets(context, broken)
        progress = mended / len(targets) if targets else 0
        shown = set(suite.failed_at_first).difference(hidden)
        if hidden and shown and context.config.options.get("capped_by_visible") is True:
            passing = len(shown.difference(failing))
            progress = min(progress, passing / len(shown))
            reason += f", and {passing} of {counted(len(shown), 'visible one')}"
        if failing and context.task.scenario.every_test_must_pass and progress > _UNFINISHED:
            progress = _UNFINISHED
            reason += f", but {counted(len(failing), 'test')} still failing"
        components = {"targets": len(targets), "mended": mended, "broken": broken}
        gate = 0 if objection else halving**broken
        if calls := compare_calls(context, needed=bool(gate and progress)):
            # A broken test usually breaks calls too, and is charged once.
            progress, gate = min(progress, calls.mended), min(gate, halving**calls.broken)
            reason += ", but recorded calls still show a fault" if calls.mended < 1 else ""
            reason += f", {counted(calls.broken, 'recorded call')} broken" if calls.broken else ""
            components |= {"calls": calls.made, "calls_broken": calls.broken}
        return GradeResult(
            "tests",
            0 if objection or suite.flags else 1 - (len(failing) + broken) / max(total, 1),
            suite.describe(failing, "still failing"),
            suite.errors,
            suite.penalties,
            progress=progress if targets else None,
            gate=gate,
            reason=objection or reason,
            components=components,
            flags=suite.flags,
            defences=suite.defences,
        )


def _without_targets(context: GradeContext, broken: int) -> str:
    state = f"{counted(broken, 'test')} broken" if broken else "no test broken"
    if context.task.scenario.kind != "repair":
        return state
    return (
        f"{state}. None of these tests shows the fault, so only the final grade can pay for a fix"
    )
