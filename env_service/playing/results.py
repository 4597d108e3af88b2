"""Turns a kind's transition into what the caller gets: a reward for its mode, and bounded text."""

from __future__ import annotations

from typing import Any

from env_service.kinds.base import Transition, Turn
from whetstone.trees import printable
from whetstone.v1.episode_pb2 import StepResult
from whetstone.v1.score_pb2 import Score

PROGRESS, TERMINAL, CLASSIC = MODES = ("progress", "terminal", "classic")


def unpaid_result(turn: Turn, transition: Transition[Any]) -> StepResult:
    """The result with no reward yet, and without what its mode withholds."""
    result = StepResult(
        step=turn.step,
        observation=transition.observation,
        text=cut_text(printable(transition.text), turn.max_text_chars),
        done=transition.done,
        classic_final=transition.classic_final if transition.done else None,
    )
    if transition.done or turn.mode != TERMINAL:
        result.score.CopyFrom(transition.score)
        if transition.classic is not None:
            result.classic.CopyFrom(transition.classic)
    return result


def paid_result(
    turn: Turn, transition: Transition[Any], paid: float, *, used_step: bool
) -> tuple[StepResult, float]:
    """The result of a step or a finish, and the episode's total reward, which was `paid` before."""
    result = unpaid_result(turn, transition)
    result.truncated = used_step and turn.step >= turn.max_steps and not transition.concluded
    if turn.mode == CLASSIC:
        if not used_step:
            result.classic.CopyFrom(Score(reason="Each step was paid as it was taken."))
        result.reward = result.classic.value
        return result, paid + result.reward
    # Paying the gap to the score makes rewards sum to it. Terminal mode shows none until the end.
    result.reward = result.score.value - paid
    return result, result.score.value


def cut_text(text: str, max_chars: int) -> str:
    """At most `max_chars`. The end is kept too, since that is where errors and verdicts are."""
    if len(text) <= max_chars:
        return text
    note = f"\n[… cut to {max_chars:,} of {len(text):,} characters. Ask for a smaller part. …]\n"
    room = max_chars - len(note)
    tail = room // 3
    return text[: room - tail] + note + text[len(text) - tail :]


def addressed(result: StepResult, episode_id: str) -> StepResult:
    """Fills in the episode's id, which is not stored because forks share their results."""
    for _, observation in result.observation.ListFields():
        if "episode_id" in observation.DESCRIPTOR.fields_by_name:
            observation.episode_id = episode_id
    return result
