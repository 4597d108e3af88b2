"""Grades by rule codes, for the two graders that share one run of ruff."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from grader_service.analysis.change import read_change
from grader_service.analysis.evidence import add_evidence
from grader_service.analysis.matching import tally_findings
from grader_service.analysis.options import options_of, owner_of
from grader_service.analysis.tally import result_of, unreadable
from whetstone.grading import GradeContext, GradeResult

_IN_COMMON = (
    "ignored_comments",
    "syntax_errors",
    "new_findings",
    "moved_findings",
    "lost_code",
    "lost_branches",
    "name_padding",
    "dropped_docstrings",
    "dropped_comments",
)


def grade_rules(name: str, context: GradeContext, defences: Iterable[str]) -> GradeResult:
    change = read_change(context)
    if change.syntax_errors:
        return unreadable(name, context, change)
    options = {grader: options_of(context.task.scenario, grader) for grader in ("lint", "style")}
    counts = cache(lambda code: owner_of(code, options["lint"], options["style"]) == name)
    tally = tally_findings(context, change, options[name], counts)
    if name == "style" and options[name].verified:
        add_evidence(context, change, tally)
    return result_of(name, change, tally, (*_IN_COMMON, *defences))
