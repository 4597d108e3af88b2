"""Starts the gateway, and drains it on SIGTERM."""

from __future__ import annotations

import logging
import math
import signal
import socket
import sys
import time

import uvicorn
import uvloop
from fastapi import FastAPI

from gateway.app import create_app
from gateway.settings import GatewaySettings
from gateway.sockets import Draining
from gateway.upstream import Upstream
from service_base.access import Access
from service_base.channels import open_channel
from service_base.telemetry import observed
from service_base.telemetry.probes import Probes
from whetstone import limits
from whetstone.async_client import DEFAULT_TIMEOUT
from whetstone.errors import InfrastructureError, InvalidRequestError, WhetstoneError

# Above the 60 s after which common proxies drop an idle connection, so that they close it first.
_KEEP_ALIVE_SECONDS = 75

_log = logging.getLogger(__name__)


def main() -> None:
    try:
        uvloop.run(_serve(GatewaySettings()))
    except WhetstoneError as error:
        sys.exit(f"whetstone: {error}")


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, draining: Draining, probes: Probes) -> None:
        super().__init__(config)
        self._draining = draining
        self._probes = probes

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._probes.ready = False
        # uvicorn waits for HTTP replies, but would close WebSockets in the middle of their steps.
        for listener in self.servers:
            listener.close()
        began, allowed = time.monotonic(), self.config.timeout_graceful_shutdown or 0
        await self._draining.wait(allowed)
        self.config.timeout_graceful_shutdown = max(0, allowed - int(time.monotonic() - began))
        await super().shutdown(sockets)


async def _serve(settings: GatewaySettings) -> None:
    access = Access.for_trainers(settings)
    with observed("gateway", settings) as probes:
        # It would log every connection, and at DEBUG the headers that hold its token.
        logging.getLogger("uvicorn").setLevel(max(logging.WARNING, logging.root.level))
        async with open_channel(settings.env_address, settings.tls_ca) as channel:
            app = create_app(settings, Upstream(channel, settings.retry_seconds), access)
            server = _Server(_config(app, settings), app.state.draining, probes)
            # uvicorn raises the signal again once it has drained, which must not read as a crash.
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, server.handle_exit)
            with _listen(settings.host, settings.port) as listener:
                probes.ready = True
                _log.info("listening on %s:%d", *listener.getsockname()[:2])
                await server.serve([listener])


def _config(app: FastAPI, settings: GatewaySettings) -> uvicorn.Config:
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        access_log=False,
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=math.ceil(settings.drain_seconds),
        ws_max_size=limits.MESSAGE_BYTES,
        # Compressing replies costs a good part of a fast step.
        ws_per_message_deflate=False,
        # A trainer's event loop may be blocked for minutes, and a dead socket holds no slot.
        ws_ping_timeout=DEFAULT_TIMEOUT,
    )
    try:
        config.load()
    except OSError as error:
        raise InvalidRequestError(
            f"{settings.tls_cert} and {settings.tls_key} are not a readable PEM certificate and"
            f" its key: {error}"
        ) from None
    return config


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise InfrastructureError(
            f"cannot listen on {host}:{port}: {error.strerror}. Choose another --http-port."
        ) from None


if __name__ == "__main__":
    main()
