"""Runs every service as a process of its own, and keeps them running."""

from __future__ import annotations

import fcntl
import os
import secrets
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress

from whetstone.errors import InfrastructureError
from whetstone.local_server import READY

ENV, GATEWAY = "env", "gateway"
SUPERVISOR_PID = "_WHETSTONE_SUPERVISOR_PID"
"""Tells a service which other processes belong to the same server."""

_LOOPBACK = "127.0.0.1"
_WILDCARDS = {"0.0.0.0": _LOOPBACK, "::": "::1"}
_START_SECONDS = 300
_STOP_SECONDS = 60
_STEADY_SECONDS = 30
_LONGEST_PAUSE = 10.0


def stop_when_stdin_closes() -> None:
    """Has the kernel send SIGTERM once nothing holds the other end of the pipe on stdin.

    Unlike a watching thread or PR_SET_PDEATHSIG, this lets a service enter new namespaces.
    """
    fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(0, fcntl.F_SETSIG, signal.SIGTERM)
    fcntl.fcntl(0, fcntl.F_SETFL, fcntl.fcntl(0, fcntl.F_GETFL) | os.O_ASYNC)
    if select.select([0], [], [], 0)[0]:
        sys.exit(0)


def _reserve(host: str, port: int) -> socket.socket:
    """Binds without listening: the port is nobody else's to pick, even while a child restarts."""
    reservation = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        reservation.bind((host, port))
    except OSError as error:
        reservation.close()
        raise InfrastructureError(
            f"cannot listen on {host}:{port}: {error.strerror}."
            " Choose another --host, --port or --http-port."
        ) from None
    return reservation


class _Child:
    def __init__(self, name: str, host: str, port: int) -> None:
        self.name = name
        self._listen = [f"--host={host}", f"--port={port}"]
        self._endpoint = near, _ = _WILDCARDS.get(host, host), port
        self.address = f"[{near}]:{port}" if ":" in near else f"{near}:{port}"
        self.environment: dict[str, str] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._started = 0.0
        self._pause = 0.0
        self._restart_at: float | None = None

    def start(self) -> None:
        self._started, self._restart_at = time.monotonic(), None
        self._process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-m",
                "whetstone",
                "serve",
                self.name,
                "--private",
                *self._listen,
            ],
            env=self.environment,
            stdin=subprocess.PIPE,
            # Ctrl-C then reaches the supervisor alone, which stops its children in order.
            start_new_session=True,
        )

    @property
    def ending(self) -> str:
        """How it ended, or nothing while it runs."""
        status = self._process.poll() if self._process else 0
        if status is None:
            return ""
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"

    def is_serving(self) -> bool:
        """A service opens its port only once its own checks have passed."""
        try:
            socket.create_connection(self._endpoint, timeout=1).close()
        except OSError:
            return False
        return True

    def revive(self) -> None:
        """Restarts it if it has ended: at once, or after longer pauses while it keeps failing."""
        if not self.ending:
            return
        now = time.monotonic()
        if self._restart_at is None:
            if now - self._started > _STEADY_SECONDS:
                self._pause = 0
            self._restart_at = now + self._pause
            self._pause = min(2 * self._pause or 0.5, _LONGEST_PAUSE)
            with suppress(OSError):  # A closed log is no reason to stay down.
                print(
                    f"whetstone: the {self.name} service {self.ending}; restarting it",
                    file=sys.stderr,
                )
        if now >= self._restart_at:
            self.kill()
            self.start()

    def terminate(self) -> None:
        if self._process:
            self._process.terminate()

    def kill(self) -> None:
        if self._process and self._process.stdin:
            self._process.kill()
            self._process.wait()
            self._process.stdin.close()


class Supervisor:
    """Each child is told where the others are, in WHETSTONE_<NAME>_ADDRESS.

    Those with `public_ports` listen on `host`. The rest get free ports on loopback.
    """

    def __init__(self, names: Sequence[str], host: str, public_ports: Mapping[str, int]) -> None:
        self._host, self._public = host, public_ports.keys()
        self._endpoints = {
            name: (host, public_ports[name]) if name in public_ports else (_LOOPBACK, 0)
            for name in names
        }
        self._children: dict[str, _Child] = {}
        self._stop_requests = 0

    def run(self) -> None:
        """Serves until a signal. The first one lets calls in flight end, and a second does not."""
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGTERM:
                signal.signal(number, self._request_stop)
        with ExitStack() as cleanup:
            for name, (host, port) in self._endpoints.items():
                reservation = cleanup.enter_context(_reserve(host, port))
                self._children[name] = _Child(name, host, reservation.getsockname()[1])
            self._introduce(cleanup)
            cleanup.callback(self._stop)
            for child in self._children.values():
                child.start()
            self._wait_until_serving()
            while not self._stop_requests:
                for child in self._children.values():
                    child.revive()
                time.sleep(0.1)

    def _introduce(self, cleanup: ExitStack) -> None:
        """Gives each child its settings. They call each other on loopback, without TLS."""
        shared = {
            "WHETSTONE_SERVICE_TOKEN": os.environ.get("WHETSTONE_SERVICE_TOKEN")
            or secrets.token_hex(24),
            "WHETSTONE_METRICS_HOST": os.environ.get("WHETSTONE_METRICS_HOST") or self._host,
            "WHETSTONE_TLS_CA": "",
            SUPERVISOR_PID: str(os.getpid()),
        }
        for name, child in self._children.items():
            shared[f"WHETSTONE_{name.upper()}_ADDRESS"] = child.address
        own: dict[str, dict[str, str]] = {name: {} for name in self._children}
        if os.environ.get("WHETSTONE_TLS_CERT"):
            port = cleanup.enter_context(_reserve(_LOOPBACK, 0)).getsockname()[1]
            own[ENV]["WHETSTONE_PLAIN_PORT"] = str(port)
            shared["WHETSTONE_ENV_ADDRESS"] = f"{_LOOPBACK}:{port}"
        metrics_port = os.environ.get("WHETSTONE_METRICS_PORT", "")
        for offset, (name, child) in enumerate(self._children.items()):
            if name not in self._public:
                own[name].update(WHETSTONE_TLS_CERT="", WHETSTONE_TLS_KEY="")
            if metrics_port.isdecimal():
                own[name]["WHETSTONE_METRICS_PORT"] = str(int(metrics_port) + offset)
            child.environment = {**os.environ, **shared, **own[name]}

    def _request_stop(self, *_: object) -> None:
        self._stop_requests += 1

    def _wait_until_serving(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        waiting = list(self._children.values())
        while not self._stop_requests:
            waiting = [child for child in waiting if not child.is_serving()]
            for child in self._children.values():
                if child.ending:
                    raise InfrastructureError(
                        f"the {child.name} service {child.ending} while starting"
                    )
            if not waiting:
                print(READY, self._children[ENV].address, flush=True)
                if gateway := self._children.get(GATEWAY):
                    print("HTTP, WebSocket, MCP and /web are at", gateway.address, flush=True)
                return
            if time.monotonic() > deadline:
                raise InfrastructureError(
                    f"the {waiting[0].name} service did not start in {_START_SECONDS} s"
                )
            time.sleep(0.05)

    def _stop(self) -> None:
        # A service's last calls still need those behind it.
        fronts = [[self._children[name]] for name in (GATEWAY, ENV) if name in self._children]
        for group in (*fronts, list(self._children.values())):
            deadline = time.monotonic() + _STOP_SECONDS
            for child in group:
                child.terminate()
            while self._stop_requests < 2 and time.monotonic() < deadline:
                if all(child.ending for child in group):
                    break
                time.sleep(0.02)
            for child in group:
                child.kill()
