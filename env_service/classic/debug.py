"""Debug pays each attempt what the `cases` grader gave it."""

from __future__ import annotations

from env_service.classic.components import classic_components
from whetstone.v1.grader_pb2 import GraderResult
from whetstone.v1.score_pb2 import Score


def attempt_score(cases: GraderResult) -> Score:
    reason = " ".join(cases.feedback)
    return Score(value=cases.score, components=classic_components(cases), reason=reason)


def invalid_score() -> Score:
    return Score(reason="An invalid action earns nothing.")


def finish_score() -> Score:
    return Score(reason="Each attempt has been paid already.")
