"""The store's records as the contract's messages."""

from __future__ import annotations

from google.protobuf.timestamp_pb2 import Timestamp

from env_service.playing.results import CLASSIC, PROGRESS, TERMINAL, addressed
from env_service.store.records import CLOSED, EXPIRED, FINISHED, OPEN, Episode, Step
from whetstone.v1 import episode_pb2
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.episode_pb2 import EpisodeState, StepRecord, StepResult

REWARD_MODES = {
    PROGRESS: episode_pb2.REWARD_MODE_PROGRESS,
    TERMINAL: episode_pb2.REWARD_MODE_TERMINAL,
    CLASSIC: episode_pb2.REWARD_MODE_CLASSIC,
}
STATUSES = {
    OPEN: episode_pb2.EPISODE_STATUS_OPEN,
    FINISHED: episode_pb2.EPISODE_STATUS_FINISHED,
    CLOSED: episode_pb2.EPISODE_STATUS_CLOSED,
    EXPIRED: episode_pb2.EPISODE_STATUS_EXPIRED,
}


def timestamp(microseconds: int) -> Timestamp:
    return Timestamp(seconds=microseconds // 10**6, nanos=microseconds % 10**6 * 1000)


def episode_state(episode: Episode) -> EpisodeState:
    return EpisodeState(
        episode_id=episode.id,
        task_id=episode.task_id,
        kind=episode.kind,
        task_digest=episode.task_digest.hex(),
        run=episode.run,
        seed=episode.seed,
        reward_mode=REWARD_MODES[episode.mode],
        max_steps=episode.max_steps,
        step_count=episode.step_count,
        status=STATUSES[episode.status],
        final_score=episode.final_score,
        total_reward=episode.total_reward,
        flags=episode.flags,
        step_flags=dict(episode.step_flags),
        parent_id=episode.parent_id,
        parent_step=episode.parent_step,
        created=timestamp(episode.created),
        updated=timestamp(episode.updated),
        difficulty=episode.difficulty,
        system_prompt_version=episode.prompt_version,
        tool_set=episode.tool_set,
    )


def step_result(step: Step, episode_id: str) -> StepResult:
    return addressed(StepResult.FromString(step.result), episode_id)


def step_action(step: Step) -> Action | None:
    return None if step.action is None else Action.FromString(step.action)


def step_record(step: Step, episode_id: str) -> StepRecord:
    return StepRecord(
        action=step_action(step), result=step_result(step, episode_id), files=step.files.hex()
    )
