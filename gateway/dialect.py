"""The root's defaults and the shapes of its replies, which a compatible prefix may override."""

from __future__ import annotations

from gateway import playing
from gateway.plain import Json, plain, schema
from gateway.playing import ResetOptions
from gateway.upstream import Caller
from whetstone.actions import field_option
from whetstone.errors import InvalidRequestError
from whetstone.tool_sets import TOOL_SETS
from whetstone.tools import tool_schemas
from whetstone.v1 import options_pb2
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.episode_pb2 import (
    EPISODE_STATUS_OPEN,
    EpisodeHandle,
    EpisodeState,
    Observation,
    StepResult,
)

KINDS: tuple[str, ...] = tuple(
    dict.fromkeys(
        kind
        for field in Action.DESCRIPTOR.fields
        for kind in field_option(field, options_pb2.kinds)
    )
)
NO_STATE: Json = {"episode_id": None, "step_count": 0}


def tools_of(kinds: tuple[str, ...], tool_sets: tuple[str, ...] = TOOL_SETS) -> list[Json]:
    """The kinds' actions, each once, with `name`, `description` and `input_schema`."""
    named = {
        tool["name"]: tool
        for kind in kinds
        for tool_set in tool_sets
        for tool in tool_schemas(kind, "anthropic", tool_set=tool_set)
    }
    return list(named.values())


class Dialect:
    """OpenEnv's protocol at the root, for any task."""

    prefix = ""
    description = "Episodes in which a coding agent refactors, repairs, debugs or reviews code."
    kinds: tuple[str, ...] = KINDS
    observations: tuple[str, ...] = tuple(Observation.DESCRIPTOR.fields_by_name)

    def with_defaults(self, options: ResetOptions) -> ResetOptions:
        # A misspelt task_id would otherwise start some other task.
        if unknown := options.model_extra:
            known = ", ".join(ResetOptions.model_fields)
            raise InvalidRequestError(
                f"reset has no option {min(unknown)[:60]!r}. It has: {known}."
            )
        return options

    async def reset(self, caller: Caller, options: ResetOptions) -> EpisodeHandle:
        return await playing.reset(caller, self.with_defaults(options))

    def latest(self, caller: Caller) -> str | None:
        """At the root, rollouts that share a token can never step each other's episodes."""
        return None

    def episode_id(self, caller: Caller, given: str | None) -> str:
        if found := given or self.latest(caller):
            return found
        raise InvalidRequestError(
            f"there is no episode to continue: send the episode_id that {self.prefix}/reset gave"
        )

    def observation(self, result: StepResult) -> Json:
        return {**kinds_own(result), "text": result.text}

    def metadata(self, episode_id: str, result: StepResult) -> Json:
        """For the trainer. The score may reflect hidden truth, so a model should not see it."""
        facts = {
            "episode_id": episode_id,
            "step": result.step,
            "score": result.score.value,
            "truncated": result.truncated,
        }
        return {**facts, "breakdown": plain(result.score)} if result.done else facts

    def stepped(self, episode_id: str, result: StepResult) -> Json:
        return {
            "observation": self.observation(result),
            "reward": result.reward,
            "done": result.done,
            "metadata": self.metadata(episode_id, result),
        }

    def started(self, episode: EpisodeHandle) -> Json:
        reply = self.stepped(episode.state.episode_id, episode.last)
        reply["metadata"] |= {
            "task_id": episode.state.task_id,
            "kind": episode.state.kind,
            "seed": episode.state.seed,
            "max_steps": episode.state.max_steps,
            "total_reward": episode.state.total_reward,
            "system_prompt": episode.system_prompt,
        }
        return reply

    def state(self, state: EpisodeState) -> Json:
        return {**plain(state), "done": state.status != EPISODE_STATUS_OPEN}

    def schemas(self) -> Json:
        fields = Observation.DESCRIPTOR.fields_by_name
        seen = [schema(fields[name].message_type) for name in self.observations]
        return {
            "action": {"anyOf": [_action_schema(tool) for tool in tools_of(self.kinds)]},
            "observation": {"anyOf": seen} if len(seen) > 1 else seen[0],
            "state": schema(EpisodeState.DESCRIPTOR),
        }


def kinds_own(result: StepResult) -> Json:
    return plain(getattr(result.observation, str(result.observation.WhichOneof("kind"))))


def _action_schema(tool: Json) -> Json:
    return {
        "title": tool["name"],
        "description": tool["description"],
        "type": "object",
        "properties": {"action_type": {"const": tool["name"]}, "params": tool["input_schema"]},
        "required": ["action_type"],
    }
