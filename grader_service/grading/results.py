"""Checks what a grader returned, since any package may supply one."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TypeVar

from grader_service.text import bounded, bounded_lines
from whetstone.grading import Findings, GradeResult, ToolError
from whetstone.v1.functions_pb2 import CaseResult
from whetstone.v1.review_pb2 import ReviewMark
from whetstone.v1.score_pb2 import Score

Item = TypeVar("Item")

_MAX_NAMES = 50
_MAX_ITEMS = 2000
_ROUNDING = 1e-9
_HUGE = 1e12


def checked(name: str, result: object) -> GradeResult:
    """The result with its text bounded. Raises ToolError if it makes no sense."""
    if not isinstance(result, GradeResult):
        raise ToolError(f"the grader returned {type(result).__name__}, not a GradeResult")
    progress, gate = result.progress, result.gate
    return GradeResult(
        name,
        _number("score", result.score, 0, 1),
        _lines("feedback", result.feedback),
        _lines("errors", result.errors),
        _amounts("penalties", result.penalties, 0),
        findings=None if result.findings is None else _findings(result.findings),
        progress=None if progress is None else _number("progress", progress, -_HUGE, 1),
        gate=None if gate is None else _number("gate", gate, 0, 1),
        reason=bounded(_typed("reason", result.reason, str), 500),
        components=_amounts("components", result.components, -_HUGE),
        flags=_names("flags", result.flags),
        defences=_names("defences", result.defences),
        cases=[_typed("cases", case, CaseResult) for case in result.cases[:_MAX_ITEMS]],
        marks=[_typed("marks", mark, ReviewMark) for mark in result.marks[:_MAX_ITEMS]],
        last_action=_last_action(result.last_action),
    )


def _typed(field: str, value: object, expected: type[Item]) -> Item:
    if not isinstance(value, expected):
        raise ToolError(f"the grader's {field}: {type(value).__name__} is not {expected.__name__}")
    return value


def _number(field: str, value: object, low: float, high: float = _HUGE) -> float:
    if not isinstance(value, int | float):
        raise ToolError(f"the grader's {field} is {type(value).__name__}, not a number")
    if math.isnan(value) or not low - _ROUNDING <= value <= high + _ROUNDING:
        raise ToolError(f"the grader's {field} is {value}, which is out of range")
    return float(min(max(value, low), high))


def _lines(field: str, value: str | Sequence[str]) -> list[str]:
    lines = [value] if isinstance(value, str) else value
    return bounded_lines([line for line in lines if _typed(field, line, str)])


def _names(field: str, value: Sequence[str]) -> list[str]:
    return [bounded(name, 100) for name in _lines(field, value)[:_MAX_NAMES]]


def _amounts(field: str, value: Mapping[str, float], low: float) -> dict[str, float]:
    return {
        bounded(_typed(field, name, str), 100): _number(field, amount, low)
        for name, amount in islice(value.items(), _MAX_NAMES)
    }


def _findings(value: object) -> Findings:
    findings = _typed("findings", value, Findings)
    targets = _number("findings.targets", findings.targets, 0)
    removed = _number("findings.removed", findings.removed, 0, targets)
    return Findings(targets, removed, _number("findings.added", findings.added, 0))


def _last_action(value: Score | None) -> Score | None:
    if value is not None:
        _number("last_action", _typed("last_action", value, Score).value, -_HUGE)
    return value
