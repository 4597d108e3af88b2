"""MCP's messages, over Streamable HTTP."""

from __future__ import annotations

import json
import secrets
from importlib.metadata import version
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, StrictInt, TypeAdapter, ValidationError

from gateway.callers import Calling
from gateway.errors import described, invalid_fields
from gateway.mcp_sessions import Session, Sessions
from gateway.mcp_tools import Tools
from gateway.plain import Json
from whetstone.errors import CallerError, InvalidRequestError, WhetstoneError
from whetstone.extras import DISTRIBUTION

# The only revision with batches, and the one to assume of a request that names none.
_WITH_BATCHES = "2025-03-26"
PROTOCOL_VERSIONS = ("2025-11-25", "2025-06-18", _WITH_BATCHES)

_BATCH_SIZE = 256
_PARSE_ERROR = -32700
_BAD_REQUEST = -32600
_NO_METHOD = -32601
_BAD_PARAMS = -32602
_FAILED = -32603
_SERVER = {"name": "whetstone", "version": version(DISTRIBUTION)}

router = APIRouter(tags=["MCP"])

# Measuring an id also refuses one that could not be written back as UTF-8.
_Id = StrictInt | Annotated[str, Field(max_length=1000)]
_ID: TypeAdapter[int | str] = TypeAdapter(_Id)


class Call(BaseModel):
    jsonrpc: Literal["2.0"]
    method: str
    id: _Id | None = Field(None, description="A notification has none.")
    params: Json | None = None


async def answer(tools: Tools, sessions: Sessions, message: object) -> Json:
    try:
        call = Call.model_validate(message)
    except ValidationError as error:
        return _error(_id_of(message), _BAD_REQUEST, invalid_fields(error.errors()))
    try:
        result = await _carry_out(tools, sessions, call.method, call.params or {})
    except WhetstoneError as error:
        return _error(call.id, _BAD_PARAMS if isinstance(error, CallerError) else _FAILED, error)
    if result is None:
        return _error(call.id, _NO_METHOD, InvalidRequestError("there is no such method"))
    return {"jsonrpc": "2.0", "id": call.id, "result": result}


async def _carry_out(tools: Tools, sessions: Sessions, method: str, params: Json) -> Json | None:
    offered: Tools | Session = tools
    if not tools.episode_id and isinstance(session_id := params.get("session_id"), str):
        offered = sessions.find(tools.caller, session_id)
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
            if params.get("cursor"):
                raise InvalidRequestError("there is no such cursor: the tools come in one page")
            return {"tools": await offered.listed()}
        case "tools/call":
            if not isinstance(name := params.get("name"), str):
                raise InvalidRequestError("params.name must be the name of a tool")
            return await offered.call(name, params.get("arguments"))
        case "openenv/session/create":
            return {"session_id": secrets.token_hex(16)}
        case "openenv/session/close":
            return {"closed": True}
    return None


@router.post(
    "/mcp",
    openapi_extra={
        "requestBody": {"content": {"application/json": {"schema": Call.model_json_schema()}}}
    },
)
async def mcp(request: Request, caller: Calling, episode_id: str | None = None) -> Response:
    """A JSON-RPC message or batch. With `episode_id`, the tools are that episode's alone."""
    try:
        body = json.loads(await request.body())
    except (ValueError, RecursionError) as error:
        return _json(_error(None, _PARSE_ERROR, InvalidRequestError(str(error))), 400)
    try:
        requests = _requests_in(body, request.headers.get("mcp-protocol-version", _WITH_BATCHES))
    except InvalidRequestError as error:
        return _json(_error(_id_of(body), _BAD_REQUEST, error), 400)
    if not requests:
        return Response(status_code=202)
    replies = await _answer_in_order(
        Tools(caller, episode_id), request.app.state.sessions, requests
    )
    return _json(replies if isinstance(body, list) else replies[0])


def _requests_in(body: object, revision: str) -> list[object]:
    """The messages that are owed a reply. A body that must be refused whole is an error."""
    # `initialize` is where the two sides agree on a revision.
    if revision not in PROTOCOL_VERSIONS and not _initializes(body):
        raise InvalidRequestError(
            f"MCP-Protocol-Version must be one of {', '.join(PROTOCOL_VERSIONS)}"
        )
    if not isinstance(body, list):
        return [body] if _is_owed_a_reply(body) else []
    if revision != _WITH_BATCHES:
        raise InvalidRequestError(f"protocol revision {revision} has no batches")
    if not 0 < len(body) <= _BATCH_SIZE or any(map(_initializes, body)):
        raise InvalidRequestError(f"a batch holds 1 to {_BATCH_SIZE} messages, and no initialize")
    return [message for message in body if _is_owed_a_reply(message)]


def _initializes(message: object) -> bool:
    return isinstance(message, dict) and message.get("method") == "initialize"


def _is_owed_a_reply(message: object) -> bool:
    if not isinstance(message, dict):
        return True
    if "method" not in message:
        return not ("result" in message or "error" in message)
    if "id" in message:
        if message["id"] is None:
            raise InvalidRequestError("a request's id must not be null")
        return True
    try:
        Call.model_validate(message)
    except ValidationError as error:
        raise invalid_fields(error.errors()) from None
    return False


async def _answer_in_order(tools: Tools, sessions: Sessions, requests: list[object]) -> list[Json]:
    replies: list[Json] = []
    for message in requests:
        if replies and replies[-1].get("error", {}).get("code") == _FAILED:
            # Going on could grade the episode without the edit that the outage stopped.
            replies.append({**replies[-1], "id": _id_of(message)})
        else:
            replies.append(await answer(tools, sessions, message))
    return replies


def _id_of(message: Any) -> int | str | None:
    try:
        return _ID.validate_python(message["id"])
    except (TypeError, KeyError, ValidationError):
        return None


def _json(reply: object, status: int = 200) -> Response:
    return Response(json.dumps(reply), status, media_type="application/json")


def _error(call_id: int | str | None, code: int, error: WhetstoneError) -> Json:
    facts = described(error)
    failure = {"code": code, "message": facts["message"], "data": facts}
    return {"jsonrpc": "2.0", "id": call_id, "error": failure}
