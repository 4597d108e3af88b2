"""ruff's findings, counted as removed only when their cause is gone."""

from __future__ import annotations

from grader_service.analysis.rules import grade_rules
from whetstone.grading import BaseGrader, GradeContext, GradeResult

_DEFENCES = (
    "idle_imports",
    "dead_variables",
    "catch_alls",
    "shared_defaults",
    "equality_spellings",
    "loop_spellings",
    "long_lines",
)


class LintGrader(BaseGrader):
    version = "5"

    def grade(self, context: GradeContext) -> GradeResult:
        return grade_rules("lint", context, _DEFENCES)
