"""A client's connection, which opens at its first use in each process that holds the client."""

from __future__ import annotations

import functools
import os
import threading
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol
from weakref import WeakSet

import grpc
from google.protobuf.message import Message

from whetstone import limits, relay
from whetstone.credentials import Metadata
from whetstone.errors import ERROR_TRAILER, InfrastructureError, WhetstoneError, from_rpc_error
from whetstone.v1.env_pb2_grpc import EnvServiceStub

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


class PrivateServer(Protocol):
    """A server that ends with its client."""

    address: str
    ready: bool

    def wait_until_ready(self) -> None: ...

    def stop(self) -> None: ...


class Target(NamedTuple):
    address: str
    tls: bool
    authority: bytes | None


class Attempt(NamedTuple):
    method: str
    request: Message
    seconds: float
    metadata: Metadata


@dataclass(frozen=True)
class Failure:
    error: WhetstoneError
    came_from_server: bool = False

    @staticmethod
    def of(error: grpc.RpcError) -> Failure:
        answered = error.code() != grpc.StatusCode.UNAVAILABLE or any(
            item[0] == ERROR_TRAILER  # type: ignore[index]
            for item in error.trailing_metadata() or ()
        )
        return Failure(from_rpc_error(error), answered)


class Link:
    """Sending returns the reply, a list of them for a streaming method, or a Failure.

    A copy in another process, whether forked or pickled, does not own the private server.
    """

    def __init__(self, target: Target, reached: bool = False, closed: bool = False) -> None:
        self.target = target
        self.reached = reached
        self.closed = closed
        self.server: PrivateServer | None = None
        self.channel: Any = None
        self._stub: Any = None
        _process.links.add(self)

    def __reduce__(self) -> tuple[type[Link], tuple[Target, bool, bool]]:
        if self.server and not self.closed:
            self.server.wait_until_ready()
        return Link, (self.target, self.reached, self.closed)

    def send(self, attempt: Attempt) -> Any:
        try:
            if _process.relay:
                return _process.relay.call((self.target, attempt), attempt.seconds)
            reply = self._start(grpc, attempt)
            return reply if isinstance(reply, Message) else list(reply)
        except grpc.RpcError as error:
            return Failure.of(error)
        except OSError as error:
            return _relay_failure(error)

    async def send_async(self, attempt: Attempt) -> Any:
        try:
            if _process.relay:
                return await _process.relay.call_async((self.target, attempt), attempt.seconds)
            call = self._start(grpc.aio, attempt)
            return [item async for item in call] if hasattr(call, "__aiter__") else await call
        except grpc.RpcError as error:
            return Failure.of(error)
        except OSError as error:
            return _relay_failure(error)

    def _start(self, api: Any, attempt: Attempt) -> Any:
        """`api` is grpc or grpc.aio."""
        with _process.connecting:
            if self._stub is None:
                _process.has_used_grpc = True
                self.channel = _open_channel(api, self.target)
                self._stub = EnvServiceStub(self.channel)
        method = getattr(self._stub, attempt.method)
        return method(attempt.request, timeout=attempt.seconds, metadata=attempt.metadata)


def _open_channel(api: Any, target: Target) -> Any:
    if not target.tls:
        return api.insecure_channel(target.address, CHANNEL_OPTIONS)
    credentials = grpc.ssl_channel_credentials(target.authority)
    return api.secure_channel(target.address, credentials, CHANNEL_OPTIONS)


def _relay_failure(error: OSError) -> Failure:
    return Failure(InfrastructureError(f"the relay of this forked process failed: {error!r}"))


class _Process:
    def __init__(self) -> None:
        self.links: WeakSet[Link] = WeakSet()
        self.connecting = threading.Lock()
        self.has_used_grpc = False
        self.relay: relay.Relay | None = None
        self._inherited: list[object] = []

    def after_fork(self) -> None:
        self.connecting = threading.Lock()
        for link in self.links:
            # Even freeing a parent's channel would call into gRPC.
            self._inherited += link.channel, link._stub, link.server
            link.channel = link._stub = link.server = None
        if self.has_used_grpc or self.relay:
            self.use_relay()

    def use_relay(self) -> None:
        self._inherited.append(self.relay)
        self.relay = relay.Relay(f"import {__name__}; {__name__}.serve_as_relay()")


def serve_as_relay() -> None:
    _process.relay = None
    link_to = functools.cache(Link)
    relay.serve(lambda call: link_to(call[0]).send(call[1]))


_process = _Process()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_process.after_fork)
    # With this set, gRPC waits within the fork itself for calls that the child does not have.
    if os.environ.get("GRPC_ENABLE_FORK_SUPPORT", "").lower() in ("1", "true", "yes"):
        _process.use_relay()
