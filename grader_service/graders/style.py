"""Google style: ruff's rules, and the checks of docstrings and annotations that it lacks."""

from __future__ import annotations

from grader_service.analysis.rules import grade_rules
from whetstone.grading import BaseGrader, GradeContext, GradeResult

_DEFENCES = (
    "split_imports",
    "hidden_definitions",
    "filler_docstrings",
    "docstring_signatures",
    "vague_annotations",
    "false_annotations",
    "pasted_annotations",
    "respelled_branches",
)


class StyleGrader(BaseGrader):
    version = "5"

    def grade(self, context: GradeContext) -> GradeResult:
        return grade_rules("style", context, _DEFENCES)
