"""A private `whetstone serve` that lives no longer than the process that started it."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable
from typing import TypeAlias

from whetstone.errors import InfrastructureError

Folder: TypeAlias = str | os.PathLike[str]

READY = "Whetstone is ready at"
_STOP_SECONDS = 30
# Settings meant for a shared server must not reach a private one through the environment.
_SHARED_ONLY = tuple(
    f"WHETSTONE_{name}"
    for name in ("DATABASE_URL", "METRICS_PORT", "RETENTION", "SERVICE_TOKEN", "TLS_", "TOKEN")
)


def _reserve_port() -> socket.socket:
    """Binds without listening. Linux then gives the port only to a server that asks for it."""
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    return reservation


class LocalServer:
    def __init__(self, tasks: Folder | Iterable[Folder], data: Folder | None) -> None:
        reservation = _reserve_port()
        port = reservation.getsockname()[1]
        self.address = f"127.0.0.1:{port}"
        self.ready = False
        folders = [tasks] if isinstance(tasks, str | os.PathLike) else tasks
        options = ["--private", "--host=127.0.0.1", f"--port={port}"]
        options += [f"--tasks={os.fspath(folder)}" for folder in folders]
        if data is not None:
            options.append(f"--data={os.fspath(data)}")
        inherited = {k: v for k, v in os.environ.items() if not k.upper().startswith(_SHARED_ONLY)}
        # -P keeps modules in the current folder from standing in for the server's own.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "whetstone", "serve", *options],
            env={"WHETSTONE_LOG_LEVEL": "WARNING", "WHETSTONE_DRAIN_SECONDS": "1", **inherited},
            stdin=subprocess.PIPE,  # The server stops when this closes, however that comes about.
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,  # Interrupting a notebook's cell must not stop it.
        )
        self._early_output: deque[str] = deque(maxlen=20)
        self._settled = threading.Event()
        threading.Thread(target=self._attend, args=[reservation], daemon=True).start()

    def _attend(self, reservation: socket.socket) -> None:
        with reservation:
            self._relay_output()

    def _relay_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                if self.ready:
                    sys.stderr.write(line)
                elif line.startswith(READY):
                    sys.stderr.writelines(self._early_output)
                    self.ready = True
                    self._settled.set()
                else:
                    self._early_output.append(line)
        self._settled.set()

    def wait_until_ready(self) -> None:
        try:
            self._settled.wait()
        finally:
            if not self.ready:
                self.stop()
        if not self.ready:
            said = "".join(line.removeprefix("whetstone: ") for line in self._early_output)
            raise InfrastructureError(f"the local server did not start: {said.strip()}")

    def stop(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        assert self._process.stdin
        self._process.stdin.close()
