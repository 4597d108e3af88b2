"""MCP over Streamable HTTP, without sessions: an episode's actions are tools."""

from __future__ import annotations

import json
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, StrictInt, ValidationError

from gateway import playing
from gateway.callers import Calling
from gateway.dialect import KINDS, Dialect, tools_of
from gateway.errors import described, invalid_fields
from gateway.plain import Json
from gateway.playing import ResetOptions
from gateway.upstream import Caller
from whetstone.async_episode import AsyncEpisode
from whetstone.errors import AccessDeniedError, CallerError, InvalidRequestError, WhetstoneError
from whetstone.extras import DISTRIBUTION
from whetstone.tools import action_from_call
from whetstone.v1.episode_pb2 import StepResult

PROTOCOL_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26")

_PARSE_ERROR = -32700
_BAD_REQUEST = -32600
_NO_METHOD = -32601
_BAD_PARAMS = -32602
_FAILED = -32603
_SERVER = {"name": "whetstone", "version": version(DISTRIBUTION)}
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

router = APIRouter(tags=["MCP"])


class Call(BaseModel):
    jsonrpc: Literal["2.0"]
    method: str
    # Measuring the id also refuses one that could not be written back as UTF-8.
    id: StrictInt | Annotated[str, Field(max_length=1000)] | None = Field(
        None, description="A notification has none."
    )
    params: Json | None = None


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
        return [_tool(tool) for tool in (*tools_of((state.kind,)), _FINISH)]

    async def call(self, name: str, arguments: Any) -> Json:
        try:
            if self.episode_id:
                return _result(self.episode_id, await self._act(self.episode_id, name, arguments))
            if name == "reset":
                return await self._reset(arguments)
            episode_id = arguments.pop("episode_id", None) if isinstance(arguments, dict) else None
            if not isinstance(episode_id, str):
                raise InvalidRequestError(_UNBOUND)
            return _result(episode_id, await self._act(episode_id, name, arguments))
        except AccessDeniedError:
            raise
        except CallerError as error:
            # A model can act on these. An outage stays a protocol error, for its host.
            return {"content": [_text(described(error)["message"])], "isError": True}

    async def _act(self, episode_id: str, name: str, arguments: Any) -> StepResult:
        action = None if name == "finish" else action_from_call(name, arguments)
        if self.held:
            return (await (self.held.step(action) if action else self.held.finish())).message
        if action:
            return await playing.step(self.caller, episode_id, action)
        return await playing.finish(self.caller, episode_id)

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


async def answer(tools: Tools, message: object) -> Json:
    try:
        call = Call.model_validate(message)
    except ValidationError as error:
        return _error(None, _BAD_REQUEST, invalid_fields(error.errors()))
    try:
        result = await _carry_out(tools, call.method, call.params or {})
    except WhetstoneError as error:
        return _error(call.id, _BAD_PARAMS if isinstance(error, CallerError) else _FAILED, error)
    if result is None:
        return _error(call.id, _NO_METHOD, InvalidRequestError("there is no such method"))
    return {"jsonrpc": "2.0", "id": call.id, "result": result}


async def _carry_out(tools: Tools, method: str, params: Json) -> Json | None:
    match method:
        case "initialize":
            asked = params.get("protocolVersion")
            return {
                "protocolVersion": asked if asked in PROTOCOL_VERSIONS else PROTOCOL_VERSIONS[0],
                "capabilities": {"tools": {}},
                "serverInfo": _SERVER,
                "instructions": await tools.instructions(),
            }
        case "ping":
            return {}
        case "tools/list":
            return {"tools": await tools.listed()}
        case "tools/call":
            if not isinstance(name := params.get("name"), str):
                raise InvalidRequestError("params.name must be the name of a tool")
            return await tools.call(name, params.get("arguments"))
    return None


@router.post(
    "/mcp",
    openapi_extra={
        "requestBody": {"content": {"application/json": {"schema": Call.model_json_schema()}}}
    },
)
async def mcp(request: Request, caller: Calling, episode_id: str | None = None) -> Response:
    """One JSON-RPC message. With `episode_id`, the tools are that episode's actions alone."""
    try:
        message = json.loads(await request.body())
    except (ValueError, RecursionError) as error:
        return JSONResponse(_error(None, _PARSE_ERROR, InvalidRequestError(str(error))), 400)
    if isinstance(message, dict) and "method" in message and "id" not in message:
        return Response(status_code=202)
    reply = await answer(Tools(caller, episode_id), message)
    return Response(json.dumps(reply), media_type="application/json")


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


def _error(call_id: int | str | None, code: int, error: WhetstoneError) -> Json:
    facts = described(error)
    failure = {"code": code, "message": facts["message"], "data": facts}
    return {"jsonrpc": "2.0", "id": call_id, "error": failure}
