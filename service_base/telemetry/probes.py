"""The plain HTTP port for Prometheus and the kubelet: /metrics, /healthz and /readyz."""

from __future__ import annotations

import asyncio
import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client.exposition import ThreadingWSGIServer, make_wsgi_app

from whetstone.errors import InfrastructureError

_STUCK_SECONDS = 10


class _Handler(WSGIRequestHandler):
    timeout = 30

    def log_message(self, *_: object) -> None:
        """A line for every probe would drown the log."""


class Probes:
    """Neither depends on another service: a database restart must not take replicas out of DNS."""

    def __init__(self) -> None:
        self.ready = False
        self.able = True
        """False while the service finds that it cannot do its own work."""
        self._loop = asyncio.get_running_loop()
        self._metrics = make_wsgi_app()

    @contextmanager
    def serving(self, host: str, port: int) -> Iterator[None]:
        class Server(ThreadingWSGIServer):
            address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

        try:
            server = make_server(host, port, self._answer, Server, _Handler)
        except OSError as error:
            raise InfrastructureError(
                f"cannot serve metrics on {host}:{port}: {error.strerror}"
            ) from None
        with server:
            threading.Thread(target=server.serve_forever, name="probes", daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()

    def _answer(self, request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        match request["PATH_INFO"]:
            case "/metrics":
                return list(self._metrics(request, respond))
            case "/healthz" | "/readyz" if not self.able:
                status = "503 Unhealthy"
            case "/healthz":
                status = "200 OK" if self._loop_turns() else "503 Stuck"
            case "/readyz":
                status = "200 OK" if self.ready else "503 Not Ready"
            case _:
                status = "404 Not Found"
        respond(status, [("Content-Type", "text/plain")])
        return [f"{status}\n".encode()]

    def _loop_turns(self) -> bool:
        turned = threading.Event()
        self._loop.call_soon_threadsafe(turned.set)
        return turned.wait(_STUCK_SECONDS)
