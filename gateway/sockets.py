"""OpenEnv's WebSocket protocol. A connection holds nothing but the id of its episode."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from typing import Any, cast

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from gateway import mcp, playing
from gateway.dialect import NO_STATE, Dialect
from gateway.errors import described, invalid_fields
from gateway.mcp_sessions import Session, Sessions
from gateway.mcp_tools import Tools, action_of
from gateway.plain import Json
from gateway.playing import ResetOptions
from gateway.upstream import Caller
from whetstone.async_episode import AsyncEpisode
from whetstone.errors import InvalidRequestError, WhetstoneError
from whetstone.transport import Transport
from whetstone.trees import printable

_SERVICE_RESTART = 1012
_TYPES = 'A message is an object whose "type" is reset, step, state, mcp or close.'
# OpenEnv's typed clients add `metadata` to every action.
_FINISH = ({"finish": True}, {"finish": True, "metadata": {}})
_NO_EPISODE = (
    "This connection has no episode. If it replaces one that dropped, go on with"
    " reset(episode_id=...), using the id in the first reset's metadata."
)


class Draining:
    """Lets the messages in hand be answered before a stopping server closes their sockets."""

    def __init__(self) -> None:
        self.begun = False
        self.in_hand = 0

    async def wait(self, seconds: float) -> None:
        self.begun = True
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.in_hand:  # noqa: ASYNC110
                    await asyncio.sleep(0.02)


class Conversation:
    def __init__(self, dialect: Dialect, caller: Caller, sessions: Sessions) -> None:
        self._dialect = dialect
        self._caller = caller
        self._sessions = sessions
        self._session = Session(caller)

    async def run(self, socket: WebSocket) -> None:
        """However it ends, the episode stays open, to be resumed or to expire."""
        draining: Draining = socket.app.state.draining
        session_id = socket.query_params.get("session_id")
        await socket.accept()
        with suppress(WebSocketDisconnect), self._sessions.offering(self._session, session_id):
            while not draining.begun:
                frame = await socket.receive()
                if socket.client_state is WebSocketState.DISCONNECTED:
                    return
                draining.in_hand += 1
                try:
                    reply = await self._answer(frame.get("text") or frame.get("bytes") or "")
                    if reply is None:
                        await socket.close()
                        return
                    await socket.send_text(to_json(reply).decode())
                finally:
                    draining.in_hand -= 1
            await socket.close(_SERVICE_RESTART)

    async def _answer(self, frame: str | bytes) -> Json | None:
        try:
            message = json.loads(frame)
        except (ValueError, RecursionError) as error:
            return _error("INVALID_JSON", f"The message is not valid JSON: {error}")
        if not isinstance(message, dict):
            return _error("VALIDATION_ERROR", _TYPES)
        try:
            return await self._dispatch(message.get("type"), message.get("data"))
        except WhetstoneError as error:
            code = "VALIDATION_ERROR" if type(error) is InvalidRequestError else "EXECUTION_ERROR"
            facts = described(error)
            # OpenEnv's client shows only the message and the code.
            text = f"{facts['type']}: {facts['message']}"
            return _error(code, text, status=facts["code"], error_type=facts["type"])

    async def _dispatch(self, kind: object, data: Any) -> Json | None:
        episode, dialect = self._session.episode, self._dialect
        # OpenEnv's MCP client sends these two as steps.
        of_tools = data.get("type") if isinstance(data, dict) else None
        match kind:
            case "step" if of_tools == "list_tools":
                listed = {"tools": await self._session.listed()}
                return {"type": "observation", "data": {"observation": listed}}
            case "step" if episode and of_tools == "call_tool":
                return {"type": "observation", "data": await self._call_tool(episode, data)}
            case "step" if episode:
                finishing = data in _FINISH
                result = await (episode.finish() if finishing else episode.step(data))
                return {"type": "observation", "data": dialect.stepped(episode.id, result.message)}
            case "step":
                return _error("EXECUTION_ERROR", _NO_EPISODE)
            case "reset":
                return {"type": "observation", "data": await self._reset(data)}
            case "state":
                state = dialect.state(await episode.state()) if episode else NO_STATE
                return {"type": "state", "data": state}
            case "mcp":
                tools = Tools(self._caller, episode.id if episode else None, episode)
                return {"type": "mcp", "data": await mcp.answer(tools, self._sessions, data)}
            case "close":
                return None
        return _error("UNKNOWN_TYPE", _TYPES)

    async def _call_tool(self, episode: AsyncEpisode, call: Json) -> Json:
        name = str(call.get("tool_name"))
        action = action_of(name, call.get("arguments"))
        result = await (episode.step(action) if action else episode.finish())
        reply = self._dialect.stepped(episode.id, result.message)
        return {**reply, "observation": {"tool_name": printable(name[:100]), "result": result.text}}

    async def _reset(self, data: object) -> Json:
        # If this fails, a step must not fall to the episode before.
        self._session.episode = None
        try:
            options = ResetOptions.model_validate({} if data is None else data)
        except ValidationError as error:
            raise invalid_fields(error.errors()) from None
        handle = await playing.reset(self._caller, self._dialect.with_defaults(options))
        self._session.episode = AsyncEpisode(cast(Transport, self._caller), handle)
        return self._dialect.started(handle)


def _error(code: str, message: str, **more: str) -> Json:
    return {"type": "error", "data": {"message": message, "code": code, **more}}
