"""Starts a gRPC service with health and reflection, and drains it on SIGTERM."""

from __future__ import annotations

import asyncio
import gc
import logging
import signal
import ssl
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress

import grpc
import uvloop
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from service_base.health import NOT_SERVING, SERVING, Health, Vitals
from service_base.settings import ServiceSettings
from service_base.telemetry import observed
from service_base.telemetry.probes import Probes
from whetstone import limits
from whetstone.errors import InfrastructureError, InvalidRequestError, WhetstoneError

_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000

_log = logging.getLogger(__name__)

Attach = Callable[[grpc.aio.Server], AbstractAsyncContextManager[Vitals]]
"""Adds a servicer to the server, and holds the service's resources while it runs."""


def run_service(name: str, settings: ServiceSettings, attach: Attach) -> None:
    """Serves `name`, such as "whetstone.v1.EnvService", until a signal or its health stops it."""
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
            # Calls in flight run to their end.
            ("grpc.max_connection_age_ms", int(settings.connection_seconds * 1000)),
        ]
    )
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)

    with observed(name.rpartition(".")[2].removesuffix("Service").lower(), settings) as probes:
        async with attach(server) as vitals:
            checks = Health(vitals.backends)
            health_pb2_grpc.add_HealthServicer_to_server(checks, server)
            await checks.set(name, SERVING)
            reflection.enable_server_reflection(
                [name, health.SERVICE_NAME, reflection.SERVICE_NAME], server
            )
            address = _listen(server, settings.host, settings.port, _credentials(settings))
            if settings.plain_port:
                _listen(server, "127.0.0.1", settings.plain_port, None)
            # What is loaded by now stays for good, and every full collection would go through it.
            gc.freeze()
            gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
            await server.start()
            probes.ready = True
            _log.info("listening on %s", address)
            watch = asyncio.create_task(_publish(vitals, name, checks, probes, stop))
            await stop.wait()
            watch.cancel()
            probes.ready = False
            await checks.enter_graceful_shutdown()
            await server.stop(settings.drain_seconds)
            with suppress(asyncio.CancelledError):
                await watch


async def _publish(
    vitals: Vitals, name: str, checks: Health, probes: Probes, stop: asyncio.Event
) -> None:
    if not vitals.verdicts:
        return
    try:
        async for able in vitals.verdicts:
            probes.able = able
            for service in ("", name):
                await checks.set(service, SERVING if able else NOT_SERVING)
    finally:
        stop.set()


def _credentials(settings: ServiceSettings) -> grpc.ServerCredentials | None:
    if not (settings.tls_cert and settings.tls_key):
        return None
    try:
        # gRPC would report a bad pair only as a port that cannot be bound.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError as error:
        raise InvalidRequestError(
            f"{settings.tls_cert} and {settings.tls_key} are not a readable PEM certificate and"
            f" its key: {error}"
        ) from None
    return grpc.ssl_server_credentials(
        [(settings.tls_key.read_bytes(), settings.tls_cert.read_bytes())]
    )


def _listen(
    server: grpc.aio.Server, host: str, port: int, credentials: grpc.ServerCredentials | None
) -> str:
    host = f"[{host}]" if ":" in host else host
    try:
        if credentials:
            return f"{host}:{server.add_secure_port(f'{host}:{port}', credentials)}"
        return f"{host}:{server.add_insecure_port(f'{host}:{port}')}"
    except RuntimeError:
        raise InfrastructureError(
            f"cannot listen on {host}:{port}; is the port in use? Choose one with --port."
        ) from None
