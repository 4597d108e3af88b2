"""Carries requests to the env service, and retries the failures that are the infrastructure's.

Client logic is written once, as coroutines. Over a BlockingTransport they never suspend, so the
sync client runs them without an event loop.
"""

from __future__ import annotations

import asyncio
import copy
import random
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Self

from google.protobuf.message import Message

from whetstone.credentials import Tls, bearer, read_authority
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.links import CHANNEL_OPTIONS as CHANNEL_OPTIONS
from whetstone.links import Attempt, Failure, Link, Target
from whetstone.links import PrivateServer as PrivateServer

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0


def new_request_id() -> str:
    return uuid.uuid4().hex


def _pauses() -> Iterator[float]:
    # The shared generator is the trainer's: drawing from it would disturb a seeded run.
    jitter = random.SystemRandom()
    pause = _FIRST_PAUSE
    while True:
        yield jitter.uniform(pause / 2, pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


class Transport(ABC):
    def __init__(
        self, address: str, timeout: float, connect_timeout: float, token: str, tls: Tls
    ) -> None:
        if not (timeout > 0 and connect_timeout >= 0):
            raise InvalidRequestError("timeout must be above 0, and connect_timeout at least 0")
        self.address = address
        self._timeout = timeout
        self._connect_timeout = connect_timeout
        self._metadata = bearer(token)
        # Views under other tokens share it.
        self._link = Link(Target(address, bool(tls), read_authority(tls)))

    @property
    def server(self) -> PrivateServer | None:
        return self._link.server

    @server.setter
    def server(self, server: PrivateServer | None) -> None:
        self._link.server = server

    def with_token(self, token: str) -> Self:
        view = copy.copy(self)
        view._metadata = bearer(token)
        return view

    async def call(self, method: str, request: Message) -> Any:
        """The reply, or for a streaming method a list of them."""
        await self.wait_for_server()
        deadline = time.monotonic() + self._timeout
        connect_deadline = None
        pauses = _pauses()
        while not self._link.closed:
            # gRPC reads a timeout too large for its clock as one already past.
            seconds = min(deadline - time.monotonic(), 1e8)
            reply = await self._send(Attempt(method, request, seconds, self._metadata))
            if not isinstance(reply, Failure):
                self._link.reached = True
                return reply
            failure = reply.error
            self._link.reached |= reply.came_from_server
            if not isinstance(failure, InfrastructureError):
                raise failure
            now, pause = time.monotonic(), next(pauses)
            connect_deadline = connect_deadline or min(deadline, now + self._connect_timeout)
            if not self._link.reached and now + pause >= connect_deadline:
                raise InfrastructureError(
                    f"no Whetstone server answers at {self.address}. Start one with"
                    " `whetstone serve`, or use Client.local(). If one is running, check that"
                    f" both ends agree about TLS. ({failure})"
                )
            if now + pause >= deadline:
                raise type(failure)(
                    f"{method} at {self.address} did not succeed in {self._timeout:g} s: {failure}"
                )
            await self._sleep(pause)
        raise InvalidRequestError("this client is closed")

    @abstractmethod
    async def wait_for_server(self) -> None:
        """Returns once the private server, if there is one, has started."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _send(self, attempt: Attempt) -> Any: ...

    @abstractmethod
    async def _sleep(self, seconds: float) -> None: ...


class BlockingTransport(Transport):
    async def wait_for_server(self) -> None:
        if self.server:
            self.server.wait_until_ready()

    async def close(self) -> None:
        self._link.closed = True
        if self._link.channel:
            self._link.channel.close()
        if self.server:
            self.server.stop()

    async def _send(self, attempt: Attempt) -> Any:
        return self._link.send(attempt)

    async def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251


class AsyncTransport(Transport):
    """Its channel belongs to the event loop of the first call."""

    async def wait_for_server(self) -> None:
        if self.server and not self.server.ready:
            await asyncio.to_thread(self.server.wait_until_ready)

    async def close(self) -> None:
        self._link.closed = True
        if self._link.channel:
            await self._link.channel.close()
        if self.server:
            await asyncio.to_thread(self.server.stop)

    async def _send(self, attempt: Attempt) -> Any:
        return await self._link.send_async(attempt)

    async def _sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
