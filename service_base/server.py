"""Starts a gRPC service with health and reflection, and drains it on SIGTERM."""

from __future__ import annotations

import asyncio
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

import grpc
import uvloop
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from service_base.settings import ServiceSettings
from whetstone import limits
from whetstone.errors import InfrastructureError, WhetstoneError

_log = logging.getLogger(__name__)

Attach = Callable[[grpc.aio.Server], AbstractAsyncContextManager[None]]
"""Adds a servicer to the server, and holds the service's resources while it runs."""


def run_service(name: str, settings: ServiceSettings, attach: Attach) -> None:
    """Serves `name`, such as "whetstone.v1.EnvService", until a signal stops it."""
    logging.basicConfig(
        level=settings.log_level.upper(),
        format=f"%(asctime)s %(levelname)s {name.rpartition('.')[2]}: %(message)s",
    )
    try:
        uvloop.run(_serve(name, settings, attach))
    except WhetstoneError as error:
        sys.exit(f"whetstone: {error}")


async def _serve(name: str, settings: ServiceSettings, attach: Attach) -> None:
    server = grpc.aio.server(
        options=[
            # Otherwise a second server on the same port would silently take half the calls.
            ("grpc.so_reuseport", 0),
            ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
            ("grpc.http2.min_ping_interval_without_data_ms", 5000),
        ]
    )
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)

    async with attach(server):
        checks = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
        reflection.enable_server_reflection(
            [name, health.SERVICE_NAME, reflection.SERVICE_NAME], server
        )
        address = _listen(server, settings)
        await server.start()
        _log.info("listening on %s", address)
        await stop.wait()
        await checks.enter_graceful_shutdown()
        await server.stop(settings.drain_seconds)


def _listen(server: grpc.aio.Server, settings: ServiceSettings) -> str:
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    try:
        return f"{host}:{server.add_insecure_port(f'{host}:{settings.port}')}"
    except RuntimeError:
        raise InfrastructureError(
            f"cannot listen on {host}:{settings.port}; is the port in use? Choose one with --port."
        ) from None
