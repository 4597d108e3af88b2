"""Makes the calls of a forked process, from a new process.

Once gRPC has started, a fork leaves it with locks held and threads gone. Even a new channel may
then hang past its deadline, or crash. So such a process never calls into gRPC again.
"""

from __future__ import annotations

import asyncio
import os
import pickle
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

# The relay keeps each call's deadline. This is for a relay that has stopped answering.
_GRACE_SECONDS = 5
_CHUNK_BYTES = 1 << 20


class Relay:
    """Each call hands the relay a socket of its own, so threads and tasks may share it.

    Calls raise OSError if the relay has died, and the next one starts another.
    """

    def __init__(self, entry_point: str) -> None:
        """`entry_point` is Python that calls `serve`."""
        self._entry_point = entry_point
        self._lock = threading.Lock()
        self._control: socket.socket | None = None

    def call(self, request: object, seconds: float) -> Any:
        with self._connect() as line:
            line.settimeout(max(seconds, 0) + _GRACE_SECONDS)
            _send(line, request)
            return _receive(line)

    async def call_async(self, request: object, seconds: float) -> Any:
        loop, reply = asyncio.get_running_loop(), bytearray()
        with self._connect() as line:
            line.setblocking(False)
            async with asyncio.timeout(max(seconds, 0) + _GRACE_SECONDS):
                await loop.sock_sendall(line, pickle.dumps(request))
                line.shutdown(socket.SHUT_WR)
                while chunk := await loop.sock_recv(line, _CHUNK_BYTES):
                    reply += chunk
        return _unpickled(bytes(reply))

    def _connect(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        with self._lock, theirs:
            try:
                self._control = self._control or self._start()
                socket.send_fds(self._control, [b"."], [theirs.fileno()])
            except OSError:
                self._control = None
                ours.close()
                raise
        return ours

    def _start(self) -> socket.socket:
        control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", self._entry_point],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                stdin=theirs.fileno(),  # It ends when this closes, however that comes about.
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
        return control


def serve(answer: Callable[[Any], object]) -> None:
    """The relay's side."""

    def attend(descriptor: int) -> None:
        with socket.socket(fileno=descriptor) as line, suppress(OSError):  # The caller gave up.
            _send(line, answer(_receive(line)))

    control = socket.socket(fileno=0)
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        threading.Thread(target=attend, args=descriptors, daemon=True).start()
    os._exit(0)  # Calls may still be in flight, and nobody waits for them.


def _send(line: socket.socket, value: object) -> None:
    line.sendall(pickle.dumps(value))
    line.shutdown(socket.SHUT_WR)


def _receive(line: socket.socket) -> Any:
    with line.makefile("rb") as stream:
        return _unpickled(stream.read())


def _unpickled(data: bytes) -> Any:
    try:
        return pickle.loads(data)
    except (EOFError, pickle.UnpicklingError):
        raise ConnectionResetError("the other end has gone") from None
