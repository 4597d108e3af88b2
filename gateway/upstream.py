"""Calls the env service with a caller's token, and rides out short outages."""

from __future__ import annotations

import asyncio
import logging
import random
import time
from dataclasses import dataclass
from typing import Any

import grpc
from google.protobuf.message import Message

from gateway.batches import StepBatches
from service_base.calls import EPISODE_ID, durations
from service_base.health import is_healthy
from service_base.telemetry import logs, metrics
from whetstone import limits
from whetstone.async_client import DEFAULT_TIMEOUT
from whetstone.credentials import Metadata
from whetstone.errors import (
    InfrastructureError,
    InvalidRequestError,
    WhetstoneError,
    from_rpc_error,
)
from whetstone.v1.env_pb2 import StepRequest
from whetstone.v1.env_pb2_grpc import EnvServiceStub

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0

_log = logging.getLogger(__name__)


def _report(method: str, request: Message, outage: InfrastructureError) -> None:
    metrics.INFRASTRUCTURE_ERRORS.labels(method).inc()
    named = getattr(request, "episode_id", "")
    logs.EPISODE.set(named if EPISODE_ID.fullmatch(named) else "")
    _log.warning("%s: %s", method, outage)


class Upstream:
    """Unlike the SDK, it gives up on an outage long before the longest step would end.

    The caller is holding a connection, and has a timeout and retries of its own.
    """

    def __init__(self, channel: grpc.aio.Channel, retry_seconds: float) -> None:
        self._stub = EnvServiceStub(channel)
        self._steps = StepBatches(self._start_call)
        self._channel = channel
        self._retry_seconds = retry_seconds
        self.started = self.last_outage = time.time()

    async def call(self, metadata: Metadata, method: str, request: Message) -> Any:
        """The reply, or for a streaming method a list of them."""
        if request.ByteSize() > limits.MESSAGE_BYTES:
            raise InvalidRequestError(f"the request is over {limits.MESSAGE_BYTES:,} bytes")
        began, code = time.perf_counter(), grpc.StatusCode.CANCELLED
        try:
            reply = await self._retrying(metadata, method, request)
            code = grpc.StatusCode.OK
            return reply
        except WhetstoneError as error:
            code = error.code
            raise
        finally:
            durations(method, code).observe(time.perf_counter() - began)

    async def _retrying(self, metadata: Metadata, method: str, request: Message) -> Any:
        pause, give_up = _FIRST_PAUSE, None
        while True:
            try:
                return await self._send(metadata, method, request)
            except InfrastructureError as error:
                failure = error
            self.last_outage = time.time()
            give_up = give_up or time.monotonic() + self._retry_seconds
            if time.monotonic() + pause > give_up:
                _report(method, request, failure)
                raise failure
            await asyncio.sleep(random.uniform(pause / 2, pause))
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def _send(self, metadata: Metadata, method: str, request: Message) -> Any:
        try:
            if isinstance(request, StepRequest):
                return await self._steps.take(metadata, request)
            call = self._start_call(metadata, method, request)
            return [item async for item in call] if hasattr(call, "__aiter__") else await call
        except grpc.RpcError as error:
            raise from_rpc_error(error) from None

    def _start_call(self, metadata: Metadata, method: str, request: Message) -> Any:
        return getattr(self._stub, method)(request, timeout=DEFAULT_TIMEOUT, metadata=metadata)

    async def is_healthy(self) -> bool:
        return await is_healthy(self._channel)


@dataclass(frozen=True)
class Caller:
    """The env service as one token sees it. It serves as the transport of an `AsyncEpisode`."""

    upstream: Upstream
    metadata: Metadata
    identity: bytes
    """A digest of its token, and of the session that tells apart clients who share one."""

    async def call(self, method: str, request: Message) -> Any:
        return await self.upstream.call(self.metadata, method, request)
