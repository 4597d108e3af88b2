"""Reviewers that compare or count the lines of a diff, and understand none of them."""

from __future__ import annotations

from collections.abc import Sequence

from unidiff.patch import PatchSet

from task_builder.build.generators.review.comparing import (
    Reading,
    Suspect,
    calls_and_constants,
    operations,
    suspect_in,
)
from task_builder.mining.commits.roles import Role, role_of
from task_builder.panel.solver import Answer, Bench, solver
from task_builder.policies import flag
from whetstone import to_action
from whetstone.v1.review_pb2 import Review

_REACH_OF_A_FLAG = 3


@solver("review")
def compare_calls(bench: Bench) -> Answer:
    """Flags a function whose calls and constants differ a little from those of the old code."""
    return _comparing(bench, calls_and_constants)


@solver("review")
def compare_operations(bench: Bench) -> Answer:
    """Compares arguments, arithmetic and bounds too, and sees through restyled conditions."""
    return _comparing(bench, operations)


@solver("review", by_mean=True)
def flag_the_densest(bench: Bench) -> Answer:
    """In every pull request, raises the flag that covers the most added lines of the sources."""
    return _review([_densest(diff) for diff in _diffs(bench)])


def _comparing(bench: Bench, reading: Reading) -> Review:
    return _review([suspect_in(diff, reading) for diff in _diffs(bench)])


def _diffs(bench: Bench) -> list[str]:
    task = bench.task
    return [
        (task.repo.read(f"{p.pr_id}.diff") or b"").decode() for p in task.scenario.pull_requests
    ]


def _densest(diff: str) -> Suspect | None:
    added = [
        (patch.path, line.target_line_no or 0)
        for patch in PatchSet(diff)
        if role_of(patch.path) is not Role.TEST
        for hunk in patch
        for line in hunk
        if line.is_added
    ]
    flags = [(file, first + _REACH_OF_A_FLAG) for file, first in added]
    missed = (
        Suspect(sum(f != file or abs(n - line) > _REACH_OF_A_FLAG for f, n in added), file, line)
        for file, line in flags
    )
    return min(missed, default=None)


def _review(suspects: Sequence[Suspect | None]) -> Review:
    review = Review()
    for suspect in suspects:
        if suspect:
            review.actions.append(flag("logic_error", suspect.line, file=suspect.file))
        route = to_action(
            {"action_type": "assign_reviewer", "params": {"reviewer_role": "backend"}}
        )
        verdict = to_action({"action_type": "request_changes" if suspect else "approve"})
        review.actions.extend([route, verdict])
    return review
