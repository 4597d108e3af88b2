"""Review pays each action as the `review` grader says, and grades the whole review at its end."""

from __future__ import annotations

from env_service.classic.components import classic_components
from whetstone.v1.grader_pb2 import GraderResult
from whetstone.v1.score_pb2 import Score

_EFFICIENCY_WEIGHT = 0.1


def action_score(review: GraderResult) -> Score:
    return review.last_action


def finish_score() -> Score:
    return Score(reason="Each action has been paid already.")


def final_score(review: GraderResult, step: int, max_steps: int) -> Score:
    bonus = _EFFICIENCY_WEIGHT * (max_steps - step) / max_steps
    return Score(
        value=min(1.0, review.score + bonus),
        components={**classic_components(review), "efficiency_bonus": bonus},
        reason=f"{review.score:.3f} from the weighted shares, and {bonus:.3f} for the steps left.",
    )
