"""The gate of a refactoring: tests that passed still pass, and calls do what they did."""

from __future__ import annotations

from grader_service.suite.calls import compare_calls, has_outside_evidence
from grader_service.suite.comparison import compare_with_start
from grader_service.text import counted
from language_support.reports import Coverage
from whetstone.grading import BaseGrader, GradeContext, GradeResult

# In a small project, a line or two of honest error handling must not cost much.
_SMALLEST_PROJECT = 100


class CoverageGrader(BaseGrader):
    version = "5"

    def grade(self, context: GradeContext) -> GradeResult:
        suite = compare_with_start(context)
        before = suite.baseline.ending.coverage
        now = suite.run.ending.coverage if suite.run.ending and not suite.flags else Coverage()
        required = len(suite.baseline.required)
        # Counting lines, and not their share, means that padding with covered code buys nothing.
        lost = 0 if has_outside_evidence(context) else max(0, now.missed - before.missed)
        size = max(before.statements - before.missed, _SMALLEST_PROJECT)
        is_passing = not (suite.syntax_errors or suite.objection or suite.broken)
        calls = compare_calls(context, needed=is_passing)
        gate = 0.0
        if suite.syntax_errors:
            reason = "a source file does not compile"
        elif suite.objection:
            reason = suite.objection
        elif suite.broken:
            reason = f"{len(suite.broken)} of {counted(required, 'required test')} broken"
        elif calls and calls.broken:
            reason = f"{calls.broken} of {counted(calls.made, 'recorded call')} changed"
        else:
            gate = size / (size + lost)
            reason = f"{required} of {counted(required, 'required test')} passing"
            reason += f", and {counted(calls.made, 'recorded call')} unchanged" if calls else ""
            reason += f", with {counted(lost, 'more line')} that no test runs" if lost else ""
        feedback = [f"Line coverage is {now.share:.0%} ({before.share:.0%} at the start)."]
        score = now.share
        if suite.baseline.by_command:  # Nothing measures a command's coverage.
            score, feedback = float(is_passing), []
        if lost and gate and not context.final:
            feedback += [
                f"{path}: no test runs line {', '.join(map(str, lines))}"
                for path, lines in now.missed_lines.items()
            ]
        components = {"required": required, "broken": len(suite.broken), "lines_lost": lost}
        components |= {"calls": calls.made, "calls_broken": calls.broken} if calls else {}
        return GradeResult(
            "coverage",
            score,
            feedback,
            suite.errors,
            suite.penalties,
            gate=gate,
            reason=reason,
            components=components,
            flags=suite.flags,
            defences=suite.defences,
        )
