"""Reads the `cases` grader's part of a report."""

from __future__ import annotations

import textwrap

from whetstone.tasks import Scenario
from whetstone.v1.functions_pb2 import CaseResult
from whetstone.v1.grader_pb2 import GradeReport, GraderResult


def cases_result(report: GradeReport) -> GraderResult:
    return next((result for result in report.results if result.name == "cases"), GraderResult())


def visible_results(scenario: Scenario, report: GradeReport) -> list[CaseResult]:
    """One for each visible case, even if the grader failed on this program."""
    return list(cases_result(report).cases) or [
        CaseResult(
            id=case.id,
            input=case.call_text(scenario.function),
            expected=case.expected_text,
            got="no result: the program could not be run",
            errored=True,
        )
        for case in scenario.cases
    ]


def describe(result: CaseResult) -> str:
    text = f"Input: {result.input}\nExpected: {result.expected}\nGot: {result.got}"
    if result.printed:
        text += "\nPrinted:\n" + textwrap.indent(result.printed.rstrip("\n"), "  ")
    return text


def fenced(code: str) -> str:
    fence = "````" if "```" in code else "```"
    return f"{fence}python\n{code.rstrip()}\n{fence}"
