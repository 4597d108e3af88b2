"""Refactor and repair pay every step a blend of quality, coverage and the steps left."""

from __future__ import annotations

from collections.abc import Mapping

from whetstone.tasks import Scenario
from whetstone.v1.score_pb2 import Score

_DIGITS = 10


def step_score(
    scenario: Scenario,
    scores: Mapping[str, float],
    penalties: Mapping[str, float],
    step: int,
    max_steps: int,
) -> Score:
    """`scores` holds each grader's classic measure by name."""
    configs = scenario.grader_configs
    quality = sum(config.weight * scores.get(name, 0) for name, config in configs.items())
    coverage = scores.get("coverage", scores.get("tests", 0))
    efficiency = max(0, 1 - scenario.eff_config.decay_rate * step / max_steps)
    penalty = sum(sorted(penalties.values()))
    value = 0.3 * quality + 0.5 * coverage + 0.2 * efficiency - penalty
    return Score(
        value=round(min(max(value, 0), 1), _DIGITS),
        components={
            "quality": round(quality, _DIGITS),
            "coverage": coverage,
            "efficiency": round(efficiency, _DIGITS),
            "penalties": round(penalty, _DIGITS),
        },
        reason=(
            f"0.3 x quality {quality:.2f} + 0.5 x coverage {coverage:.2f}"
            f" + 0.2 x efficiency {efficiency:.2f} - penalties {penalty:.2f}"
        ),
    )
