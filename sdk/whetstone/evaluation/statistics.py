"""The figures of an evaluation. Every task weighs the same, and only graded rollouts count."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import Any

from whetstone.evaluation.records import Record

FORMAT = "whetstone.eval-summary/1"
PASSING_SCORE = 0.95
_Z = NormalDist().inv_cdf(0.975)


def confidence_interval(scores: Sequence[float]) -> tuple[float, float]:
    """A 95% interval for the mean of scores from 0 to 1: Agresti and Coull's, for any such score.

    Two imagined zeros and two imagined ones keep a few equal scores from looking certain.
    """
    padded = [*scores, 0, 0, 1, 1]
    centre = fmean(padded)
    margin = _Z * math.sqrt(fmean((score - centre) ** 2 for score in padded) / len(padded))
    mean = fmean(scores)
    return max(min(centre - margin, mean), 0), min(max(centre + margin, mean), 1)


def pass_at(k: int, scores: Sequence[float]) -> float:
    """The chance that k of these samples, drawn without replacement, include a pass."""
    failed = sum(score < PASSING_SCORE for score in scores)
    return 1 - math.comb(failed, k) / math.comb(len(scores), k)


def summarise(records: Sequence[Record], task_ids: Sequence[str], samples: int) -> dict[str, Any]:
    """`records` are in the order of their attempts; those outside the selection are left out."""
    chosen = set(task_ids)
    attempts = [r for r in records if r.task_id in chosen and r.sample < samples]
    latest = {(r.task_id, r.sample): r for r in attempts}
    latest |= {(r.task_id, r.sample): r for r in attempts if r.score is not None}
    graded: dict[str, list[Record]] = {task_id: [] for task_id in task_ids}
    for record in latest.values():
        if record.score is not None:
            graded[record.task_id].append(record)
    ks = sorted({samples, *(2**power for power in range(samples.bit_length()))})
    tasks = [_task(task_id, rollouts, ks) for task_id, rollouts in graded.items()]
    means = [task["mean_score"] for task in tasks if task["scored"]]
    rollouts, scored = len(task_ids) * samples, sum(task["scored"] for task in tasks)
    earned = math.fsum(record.score or 0 for record in latest.values())
    return {
        "format": FORMAT,
        "rollouts": rollouts,
        "scored": scored,
        "mean_score": _mean(means),
        # Rollouts do not go missing at random: the mean if all of those scored 0, and if all 1.
        "mean_bounds": (earned / rollouts, (earned + rollouts - scored) / rollouts),
        "confidence_interval": confidence_interval(means) if means else None,
        "pass_at": {str(k): _mean([task["pass_at"][str(k)] for task in tasks]) for k in ks},
        **{name: _mean([task[name] for task in tasks]) for name in _AVERAGED},
        "endings": Counter(r.ending for r in latest.values() if r.score is not None),
        "unscored": Counter(r.ending for r in latest.values() if r.score is None),
        "errors": {r.ending: r.error for r in latest.values() if r.score is None},
        "rate_limits": sum(record.rate_limits for record in attempts),
        "endpoint_failures": sum(record.endpoint_failures for record in attempts),
        "tasks": tasks,
    }


_AVERAGED = ("steps", "prompt_tokens", "completion_tokens")


def _task(task_id: str, rollouts: list[Record], ks: list[int]) -> dict[str, Any]:
    scores = [record.score for record in rollouts if record.score is not None]
    return {
        "task_id": task_id,
        "scored": len(scores),
        "mean_score": _mean(scores),
        "pass_at": {str(k): pass_at(k, scores) if k <= len(scores) else None for k in ks},
        **{name: _mean([getattr(record, name) for record in rollouts]) for name in _AVERAGED},
    }


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
