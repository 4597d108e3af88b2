"""An episode's actions as MCP tools."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from gateway import playing
from gateway.dialect import KINDS, Dialect, tools_of
from gateway.errors import described, invalid_fields
from gateway.plain import Json
from gateway.playing import ResetOptions
from gateway.upstream import Caller
from whetstone.async_episode import AsyncEpisode
from whetstone.errors import AccessDeniedError, CallerError, InvalidRequestError
from whetstone.tool_sets import TOOL_SETS
from whetstone.tools import action_from_call
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.episode_pb2 import StepResult

_UNBOUND = "Call reset to start an episode, and give its episode_id to every other tool."
_FINISH: Json = {
    "name": "finish",
    "description": "End the episode and have the work graded as it stands.",
    "input_schema": {"type": "object", "properties": {}, "required": []},
}
_RESET: Json = {
    "name": "reset",
    "description": "Start an episode of the named task, or of one that the seed picks.",
    "inputSchema": ResetOptions.model_json_schema(),
}


@dataclass(frozen=True)
class Tools:
    """Bound to an episode, these are its actions alone. Otherwise each call names its episode."""

    caller: Caller
    episode_id: str | None
    held: AsyncEpisode | None = None
    """A WebSocket's episode, which must learn of each step."""

    async def instructions(self) -> str:
        if not self.episode_id:
            return _UNBOUND
        episode = await playing.resume(self.caller, self.episode_id)
        return f"{episode.system_prompt}\n{episode.last.text}"

    async def listed(self) -> list[Json]:
        if not self.episode_id:
            return [_RESET, *(_tool(_taking_id(tool)) for tool in (*tools_of(KINDS), _FINISH))]
        state = await playing.state(self.caller, self.episode_id)
        return tools_for((state.kind,), (state.tool_set,))

    async def call(self, name: str, arguments: Any) -> Json:
        try:
            if self.episode_id:
                return await self._act(self.episode_id, name, arguments)
            if name == "reset":
                return await self._reset(arguments)
            episode_id = arguments.pop("episode_id", None) if isinstance(arguments, dict) else None
            if not isinstance(episode_id, str):
                raise InvalidRequestError(_UNBOUND)
            return await self._act(episode_id, name, arguments)
        except AccessDeniedError:
            raise
        except CallerError as error:
            # A model can act on these. An outage stays a protocol error, for its host.
            return {"content": [_text(described(error)["message"])], "isError": True}

    async def _act(self, episode_id: str, name: str, arguments: Any) -> Json:
        action = action_of(name, arguments)
        if self.held:
            result = (await (self.held.step(action) if action else self.held.finish())).message
        elif action:
            result = await playing.step(self.caller, episode_id, action)
        else:
            result = await playing.finish(self.caller, episode_id)
        malformed = action is not None and action.HasField("invalid")
        return _result(episode_id, result) | {"isError": malformed}

    async def _reset(self, arguments: object) -> Json:
        try:
            options = ResetOptions.model_validate(arguments or {})
        except ValidationError as error:
            raise invalid_fields(error.errors()) from None
        episode = await Dialect().reset(self.caller, options)
        episode_id = episode.state.episode_id
        reply = _result(episode_id, episode.last)
        reply["content"].insert(0, _text(f"episode_id: {episode_id}\n\n{episode.system_prompt}"))
        return reply


def tools_for(kinds: tuple[str, ...], tool_sets: tuple[str, ...] = TOOL_SETS) -> list[Json]:
    return [_tool(tool) for tool in (*tools_of(kinds, tool_sets), _FINISH)]


def action_of(name: str, arguments: Any) -> Action | None:
    """None for `finish`, which is not an action."""
    return None if name == "finish" else action_from_call(name, arguments)


def _tool(tool: Json) -> Json:
    return {
        "name": tool["name"],
        "description": tool["description"],
        "inputSchema": tool["input_schema"],
    }


def _taking_id(tool: Json) -> Json:
    taken = tool["input_schema"]
    named = {"episode_id": {"type": "string", "description": "The id that reset gave."}}
    wider = {
        "properties": named | taken["properties"],
        "required": ["episode_id", *taken["required"]],
    }
    return {**tool, "input_schema": taken | wider}


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _result(episode_id: str, result: StepResult) -> Json:
    """Hosts show a model `content` and keep `_meta` from it, so that is where rewards go."""
    facts = {"reward": result.reward, "done": result.done} | Dialect().metadata(episode_id, result)
    return {"content": [_text(result.text)], "isError": False, "_meta": {"whetstone": facts}}
