"""Reads a job's output in constant memory."""

from __future__ import annotations

import os
from contextlib import ExitStack

_READ_BYTES = 1 << 16
_CUT = b"\n[... %d bytes cut ...]\n"
_ROOM_FOR_CUT = len(_CUT % 10**12)


class Output:
    """A pipe that keeps the head and tail of what is written to it."""

    def __init__(self, limit: int, cleanup: ExitStack, writer_cleanup: ExitStack) -> None:
        self.reader, self.writer = os.pipe()
        cleanup.callback(os.close, self.reader)
        writer_cleanup.callback(os.close, self.writer)
        os.set_blocking(self.reader, False)
        os.fchmod(self.writer, 0o622)  # So that `> /dev/stderr` works for the jail's user.
        self._limit = limit
        self._head = bytearray()
        self._tail = bytearray()
        self._total = 0

    def read(self) -> bool:
        """Takes what is waiting. False if nothing was."""
        try:
            data = os.read(self.reader, _READ_BYTES)
        except BlockingIOError:
            return False
        self._total += len(data)
        room = self._limit - len(self._head)
        self._head += data[:room]
        self._tail += data
        del self._tail[: -self._limit // 2]
        return bool(data)

    def finish(self) -> bytes:
        """Call it once nothing of the job is alive."""
        while self.read():
            pass
        if self._total <= self._limit:
            return bytes(self._head)
        half = max(1, (self._limit - _ROOM_FOR_CUT) // 2)
        return bytes(self._head[:half] + _CUT % (self._total - 2 * half) + self._tail[-half:])
