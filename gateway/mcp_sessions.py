"""OpenEnv's MCP sessions, in which a socket resets and `/mcp` calls tools on that episode."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from gateway.dialect import KINDS
from gateway.mcp_tools import Tools, tools_for
from gateway.plain import Json
from gateway.upstream import Caller
from whetstone.async_episode import AsyncEpisode
from whetstone.errors import InvalidRequestError

_NO_EPISODE = (
    "this session has no episode at this gateway. Call reset() first, or reset(episode_id=...) if"
    " the connection dropped. A load balancer must send all of a client's requests to one gateway."
)


@dataclass
class Session:
    """What a socket holds."""

    caller: Caller
    episode: AsyncEpisode | None = None
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def listed(self) -> list[Json]:
        """Never with `reset`, since the client keeps the list that it got before its own reset."""
        if episode := self.episode:
            return tools_for((episode.kind,), (episode.tool_set,))
        return tools_for(KINDS)

    async def call(self, name: str, arguments: Any) -> Json:
        if not (episode := self.episode):
            raise InvalidRequestError(_NO_EPISODE)
        async with self._turn:  # A model's calls may come together.
            result = await Tools(self.caller, episode.id, episode).call(name, arguments)
        # The client returns `data` alone, which keeps the score in `_meta` from the model.
        return {**result, "data": result["content"][0]["text"]}


class Sessions:
    """A session is known only while its socket is open, so none can be left behind."""

    def __init__(self) -> None:
        self._open: dict[tuple[bytes, str], Session] = {}

    @contextmanager
    def offering(self, session: Session, session_id: str | None) -> Iterator[None]:
        key = session.caller.identity, session_id or ""
        if session_id:
            self._open[key] = session
        try:
            yield
        finally:
            # A client that reconnects may be back before its old socket is seen to close.
            if self._open.get(key) is session:
                del self._open[key]

    def find(self, caller: Caller, session_id: str) -> Session:
        return self._open.get((caller.identity, session_id)) or Session(caller)
