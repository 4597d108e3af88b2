"""Compares outcomes with what their cases expect."""

from __future__ import annotations

import math

from pydantic import JsonValue

from grader_service.cases.runner import Outcome
from whetstone.tasks import Case
from whetstone.trees import printable
from whetstone.v1.functions_pb2 import CaseResult

TOLERANCE = 1e-9
# Above 1,000 or so, a few roundings are enough to exceed the absolute tolerance.
RELATIVE_TOLERANCE = 1e-12
SHOWN_CHARS = 1200


def passes(case: Case, outcome: Outcome) -> bool:
    if case.raises:
        return case.raises in outcome.raised
    return not outcome.problem and same(case.expected, outcome.value, case.tolerance)


def same(expected: JsonValue, got: JsonValue, tolerance: float = 0) -> bool:
    if isinstance(expected, list) and isinstance(got, list):
        pairs = zip(expected, got, strict=True)
        return len(expected) == len(got) and all(same(*pair, tolerance) for pair in pairs)
    if isinstance(expected, dict) and isinstance(got, dict):
        return expected.keys() == got.keys() and all(
            same(value, got[key], tolerance) for key, value in expected.items()
        )
    if isinstance(expected, bool) or isinstance(got, bool):
        return expected is got
    if isinstance(expected, int | float) and isinstance(got, int | float):
        return _same_number(expected, got, tolerance)
    return expected == got


def _same_number(expected: float, got: float, tolerance: float) -> bool:
    if isinstance(expected, int) and isinstance(got, int):
        return abs(expected - got) <= tolerance
    try:
        # A result at the very edge of a stated tolerance must not fail by a rounding.
        allowed = tolerance * (1 + TOLERANCE) or TOLERANCE
        return math.isclose(expected, got, rel_tol=RELATIVE_TOLERANCE, abs_tol=allowed)
    except OverflowError:
        return False


def case_result(case: Case, outcome: Outcome, function: str) -> CaseResult:
    passed = passes(case, outcome)
    return CaseResult(
        id=case.id,
        passed=passed,
        input=case.call_text(function),
        expected=case.expected_text,
        got=_shown(outcome.problem or repr(outcome.value)),
        errored=bool(outcome.problem) and not passed,
        printed=_shown(outcome.printed),
    )


def _shown(text: str) -> str:
    cut = f"... [{len(text):,} characters in all]" if len(text) > SHOWN_CHARS else ""
    return printable(text[:SHOWN_CHARS]) + cut
