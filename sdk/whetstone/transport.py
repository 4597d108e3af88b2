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
from dataclasses import dataclass
from typing import Any, Protocol, Self

import grpc
from google.protobuf.message import Message

from whetstone import limits
from whetstone.credentials import Tls, bearer, channel_credentials
from whetstone.errors import ERROR_TRAILER, InfrastructureError, InvalidRequestError, from_rpc_error
from whetstone.v1.env_pb2_grpc import EnvServiceStub

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0
CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.enable_http_proxy", 0),
    ("grpc.use_local_subchannel_pool", 1),
    # Servers end each connection after a while, and then the name is looked up again.
    ("grpc.dns_min_time_between_resolutions_ms", 2000),
    # The default backs off to two minutes, long after a restarted service is ready.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Pings notice a server that vanished in the middle of a long step.
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
]


def new_request_id() -> str:
    return uuid.uuid4().hex


def _pauses() -> Iterator[float]:
    # The shared generator is the trainer's: drawing from it would disturb a seeded run.
    jitter = random.SystemRandom()
    pause = _FIRST_PAUSE
    while True:
        yield jitter.uniform(pause / 2, pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


class PrivateServer(Protocol):
    """A server that ends with its client."""

    address: str
    ready: bool

    def wait_until_ready(self) -> None: ...

    def stop(self) -> None: ...


@dataclass
class _Link:
    """What a transport shares with its views under other tokens."""

    channel: Any = None
    stub: Any = None
    reached: bool = False
    closed: bool = False


class Transport(ABC):
    def __init__(
        self, address: str, timeout: float, connect_timeout: float, token: str, tls: Tls
    ) -> None:
        if not (timeout > 0 and connect_timeout >= 0):
            raise InvalidRequestError("timeout must be above 0, and connect_timeout at least 0")
        self.address = address
        self.server: PrivateServer | None = None
        self._timeout = timeout
        self._connect_timeout = connect_timeout
        self._metadata = bearer(token)
        self._credentials = channel_credentials(tls)
        self._link = _Link()

    def with_token(self, token: str) -> Self:
        view = copy.copy(self)
        view._metadata = bearer(token)
        return view

    def _connect(self, api: Any) -> None:
        """`api` is grpc or grpc.aio."""
        self._link.channel = (
            api.secure_channel(self.address, self._credentials, CHANNEL_OPTIONS)
            if self._credentials
            else api.insecure_channel(self.address, CHANNEL_OPTIONS)
        )
        self._link.stub = EnvServiceStub(self._link.channel)

    def _start(self, method: str, request: Message, seconds: float) -> Any:
        return getattr(self._link.stub, method)(request, timeout=seconds, metadata=self._metadata)

    async def call(self, method: str, request: Message) -> Any:
        """The reply, or for a streaming method a list of them."""
        await self.wait_for_server()
        deadline = time.monotonic() + self._timeout
        connect_deadline = None
        pauses = _pauses()
        while not self._link.closed:
            try:
                # gRPC reads a timeout too large for its clock as one already past.
                reply = await self._send(method, request, min(deadline - time.monotonic(), 1e8))
            except grpc.RpcError as error:
                failure = from_rpc_error(error)
                self._link.reached |= _came_from_server(error)
            else:
                self._link.reached = True
                return reply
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
    async def _send(self, method: str, request: Message, seconds: float) -> Any: ...

    @abstractmethod
    async def _sleep(self, seconds: float) -> None: ...


def _came_from_server(error: grpc.RpcError) -> bool:
    return error.code() != grpc.StatusCode.UNAVAILABLE or any(
        item[0] == ERROR_TRAILER  # type: ignore[index]
        for item in error.trailing_metadata() or ()
    )


class BlockingTransport(Transport):
    def __init__(
        self, address: str, timeout: float, connect_timeout: float, token: str, tls: Tls
    ) -> None:
        super().__init__(address, timeout, connect_timeout, token, tls)
        self._connect(grpc)

    async def wait_for_server(self) -> None:
        if self.server:
            self.server.wait_until_ready()

    async def close(self) -> None:
        self._link.closed = True
        self._link.channel.close()
        if self.server:
            self.server.stop()

    async def _send(self, method: str, request: Message, seconds: float) -> Any:
        reply = self._start(method, request, seconds)
        return reply if isinstance(reply, Message) else list(reply)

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

    async def _send(self, method: str, request: Message, seconds: float) -> Any:
        if self._link.channel is None:
            self._connect(grpc.aio)
        call = self._start(method, request, seconds)
        return [item async for item in call] if hasattr(call, "__aiter__") else await call

    async def _sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
