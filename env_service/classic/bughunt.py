"""Bughunt pays a fix the share of tests that it gained, and the last step the share that pass."""

from __future__ import annotations

from whetstone.v1.functions_pb2 import BughuntObservation
from whetstone.v1.score_pb2 import Score

_PENALTY = -0.05


def operation_score(
    operation: str, seen: BughuntObservation, tests_gained: int, *, done: bool
) -> Score:
    parts: dict[str, float] = {}
    if operation == "propose_fix":
        parts["fix"] = tests_gained / seen.tests_total if tests_gained > 0 else _PENALTY
    elif operation == "invalid":
        parts["invalid"] = _PENALTY
    if done:
        parts["submit"] = seen.current_score
    return Score(value=sum(parts.values()), components=parts, reason=seen.message)
