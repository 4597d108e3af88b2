"""The calls that play an episode, whichever protocol asks for them."""

from __future__ import annotations

import hashlib
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator

from gateway.upstream import Caller
from service_base.calls import EPISODE_ID
from whetstone.requests import build
from whetstone.transport import new_request_id
from whetstone.trees import printable
from whetstone.v1 import env_pb2
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.episode_pb2 import EpisodeHandle, EpisodeState, StepResult

_TASK_KEYS = ("task_id", "task_name", "scenario", "task")


class ResetOptions(BaseModel):
    """Starts an episode, or with `episode_id` resumes one as it stands."""

    model_config = ConfigDict(
        extra="allow", json_schema_extra={"examples": [{"task_id": "lint-cleanup"}]}
    )

    task_id: str | None = Field(None, validation_alias=AliasChoices(*_TASK_KEYS))
    episode_id: str | None = None
    seed: int | None = None
    kind: str | None = None
    difficulty: str | None = None
    split: str | None = None
    curriculum: bool | None = None
    reward_mode: str | None = None
    run: str | None = None
    max_steps: int | None = None
    max_text_chars: int | None = None
    measured_in: str | None = None
    min_pass_rate: float | None = None
    max_pass_rate: float | None = None
    tool_set: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """A null `task_name` would otherwise hide the `scenario` beside it."""
        if not isinstance(given, dict):
            return given
        blank = {key for key, value in given.items() if value is None}
        blank |= {key for key in _TASK_KEYS if given.get(key) == ""}
        return {key: value for key, value in given.items() if key not in blank}

    @property
    def resumes(self) -> bool:
        """OpenEnv lets a caller label a new episode with `episode_id`. Ours keep their own ids."""
        if not self.episode_id:
            return False
        picks_task = self.seed is not None or self.task_id or self.kind or self.difficulty
        return not picks_task or bool(EPISODE_ID.fullmatch(self.episode_id))


async def reset(caller: Caller, options: ResetOptions) -> EpisodeHandle:
    if options.resumes:
        return await resume(caller, options.episode_id or "")
    fields = {name: getattr(options, name) for name in ResetOptions.model_fields}
    del fields["episode_id"]
    matching = {key: fields.pop(key) for key in ("kind", "difficulty", "split")}
    request = build(
        env_pb2.ResetRequest,
        request_id=new_request_id(),
        filter=build(env_pb2.TaskFilter, **matching),
        **fields,
    )
    reply: env_pb2.ResetResponse = await caller.call("Reset", request)
    return reply.episode


async def resume(caller: Caller, episode_id: str) -> EpisodeHandle:
    request = build(env_pb2.ResumeRequest, episode_id=episode_id)
    reply: env_pb2.ResumeResponse = await caller.call("Resume", request)
    return reply.episode


async def step(
    caller: Caller,
    episode_id: str,
    action: Action,
    request_id: str | None = None,
    after_step: int | None = None,
) -> StepResult:
    """A caller's `request_id` need only be unique within its episode."""
    scoped = printable(f"{episode_id} {request_id}").encode()
    request = build(
        env_pb2.StepRequest,
        request_id=hashlib.sha256(scoped).hexdigest() if request_id else new_request_id(),
        episode_id=episode_id,
        after_step=after_step,
        action=action,
    )
    reply: env_pb2.StepResponse = await caller.call("Step", request)
    return reply.result


async def finish(caller: Caller, episode_id: str) -> StepResult:
    request = build(env_pb2.FinishRequest, episode_id=episode_id)
    reply: env_pb2.FinishResponse = await caller.call("Finish", request)
    return reply.result


async def state(caller: Caller, episode_id: str) -> EpisodeState:
    request = build(env_pb2.GetStateRequest, episode_id=episode_id)
    reply: env_pb2.GetStateResponse = await caller.call("GetState", request)
    return reply.state
