"""gRPC health checks: of a service itself, and of it together with the services behind it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

WITH_BACKENDS = "whetstone.WithBackends"
"""The name to check for a service and all that it calls. Restart nothing on its account."""

SERVING = health_pb2.HealthCheckResponse.SERVING
NOT_SERVING = health_pb2.HealthCheckResponse.NOT_SERVING
_ANSWER_SECONDS = 4


@dataclass(frozen=True)
class Vitals:
    """What a service's health rests on."""

    backends: Sequence[grpc.aio.Channel] = ()
    verdicts: AsyncIterator[bool] | None = None
    """Whether the service can do its work. If this raises, the service drains and exits."""


class Health(health.aio.HealthServicer):
    def __init__(self, backends: Sequence[grpc.aio.Channel]) -> None:
        super().__init__()
        self._backends = backends

    async def Check(self, request: health_pb2.HealthCheckRequest, context: Any) -> Any:  # noqa: N802
        if request.service != WITH_BACKENDS:
            return await super().Check(request, context)
        own = await super().Check(health_pb2.HealthCheckRequest(), context)
        if all(await asyncio.gather(*map(is_healthy, self._backends))):
            return own
        return health_pb2.HealthCheckResponse(status=NOT_SERVING)


async def is_healthy(channel: grpc.aio.Channel) -> bool:
    """Whether one replica there, and one of each service behind it, can do its work."""
    stub: Any = health_pb2_grpc.HealthStub(channel)
    request = health_pb2.HealthCheckRequest(service=WITH_BACKENDS)
    try:
        reply = await stub.Check(request, timeout=_ANSWER_SECONDS, wait_for_ready=True)
    except grpc.aio.AioRpcError as error:
        # An earlier release does not know the name, but it has answered.
        return error.code() is grpc.StatusCode.NOT_FOUND
    return bool(reply.status == SERVING)
