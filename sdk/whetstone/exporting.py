"""A finished episode as a conversation, for fine-tuning or study."""

from __future__ import annotations

import json
from typing import Any

from whetstone.actions import action_to_json
from whetstone.client import Episode
from whetstone.enums import short_names
from whetstone.errors import InvalidRequestError
from whetstone.results import Step
from whetstone.tools import tool_schemas
from whetstone.transcripts import chat_message
from whetstone.v1.episode_pb2 import RewardMode
from whetstone.v1.transcript_pb2 import Transcript

FORMAT = "whetstone.trajectory/1"


def trajectory(episode: Episode, *, object_arguments: bool = False) -> dict[str, Any]:
    """A call's arguments are JSON text, as in OpenAI's API; chat templates want them as objects."""
    state = episode.state()
    if not state.HasField("final_score"):
        raise InvalidRequestError(f"episode {episode.id} was not finished, so it has no score")
    reset, *log = episode.steps()
    steps = [step for step in log if step.action]
    finish_reward = sum((step.result.reward for step in log if not step.action), 0.0)
    transcript = episode.transcript() or Transcript()
    if said := transcript.messages:
        messages = [chat_message(message, object_arguments=object_arguments) for message in said]
        tools = transcript.tools or "[]"
    else:
        messages = _rebuilt(episode.system_prompt, reset, steps, object_arguments)
        tools = json.dumps(tool_schemas(state.kind, tool_set=state.tool_set))
    # `datasets` types a file by its first megabytes, which may hold no step. So no list is ever
    # empty, and `name` makes the messages' keys differ, which has it keep them as free-form JSON.
    next((m for m in messages if m["role"] == "user"), {})["name"] = "environment"
    return {
        "format": FORMAT,
        "episode_id": state.episode_id,
        "task_id": state.task_id,
        "task_digest": state.task_digest,
        "kind": state.kind,
        "difficulty": state.difficulty,
        "run": state.run,
        "reward_mode": short_names(RewardMode.DESCRIPTOR).get(state.reward_mode, "progress"),
        "score": state.final_score,
        "total_reward": state.total_reward,
        "rewards": [*(step.result.reward for step in steps), finish_reward],
        "truncated": episode.last.truncated,
        "invalid_steps": sum(step.action.HasField("invalid") for step in steps if step.action),
        "flags": ",".join(state.flags),
        "messages": messages,
        "tools": tools,
        "has_transcript": bool(said),
        "model": transcript.model,
        "prompt_tokens": sum(message.prompt_tokens for message in said),
        "completion_tokens": sum(message.completion_tokens for message in said),
    }


def _rebuilt(
    system_prompt: str, reset: Step, steps: list[Step], object_arguments: bool
) -> list[dict[str, Any]]:
    """The conversation as far as the log shows it."""
    messages = [{"role": "system", "content": system_prompt}] if system_prompt else []
    messages.append({"role": "user", "content": reset.result.text})
    return messages + [message for step in steps for message in _exchange(step, object_arguments)]


def _exchange(step: Step, object_arguments: bool) -> list[dict[str, Any]]:
    assert step.action
    if step.action.HasField("invalid"):
        return [
            {"role": "assistant", "content": step.action.invalid.excerpt},
            {"role": "user", "content": step.result.text},
        ]
    name, params = action_to_json(step.action).values()
    arguments = params if object_arguments else json.dumps(params, ensure_ascii=False)
    call_id = f"call{step.result.step:05}"  # Some chat templates insist on nine letters or digits.
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return [
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": step.result.text},
    ]
