"""Calls the env service with a caller's token, and rides out short outages."""

from __future__ import annotations

import asyncio
import random
import time
from typing import Any

import grpc
from google.protobuf.message import Message

from whetstone import limits
from whetstone.async_client import DEFAULT_TIMEOUT
from whetstone.errors import InfrastructureError, InvalidRequestError, from_rpc_error
from whetstone.v1.env_pb2_grpc import EnvServiceStub

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0


class Upstream:
    """Unlike the SDK, it gives up on an outage long before the longest step would end.

    The caller is holding a connection, and has a timeout and retries of its own.
    """

    def __init__(self, channel: grpc.aio.Channel, retry_seconds: float) -> None:
        self._stub = EnvServiceStub(channel)
        self._retry_seconds = retry_seconds

    async def call(self, token: str, method: str, request: Message) -> Any:
        """The reply, or for a streaming method a list of them."""
        if request.ByteSize() > limits.MESSAGE_BYTES:
            raise InvalidRequestError(f"the request is over {limits.MESSAGE_BYTES} bytes")
        send = getattr(self._stub, method)
        metadata = (("authorization", f"Bearer {token}"),) if token else None
        pause, give_up = _FIRST_PAUSE, None
        while True:
            try:
                call = send(request, timeout=DEFAULT_TIMEOUT, metadata=metadata)
                return [item async for item in call] if hasattr(call, "__aiter__") else await call
            except grpc.RpcError as error:
                failure = from_rpc_error(error)
            give_up = give_up or time.monotonic() + self._retry_seconds
            if not isinstance(failure, InfrastructureError) or time.monotonic() + pause > give_up:
                raise failure
            await asyncio.sleep(random.uniform(pause / 2, pause))
            pause = min(2 * pause, _LONGEST_PAUSE)
