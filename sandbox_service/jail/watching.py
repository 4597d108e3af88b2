"""Tells whether a job changed a workspace, and which entries it provably left alone."""

from __future__ import annotations

import os
import struct
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from sandbox_service.inside import linux
from whetstone.trees import decode_path, encode_path

# inotify's modify, attrib, close-after-write, move, create and delete. Times alone would not do:
# tmpfs does not update them for a write through mmap. Nor would events: a write through a new
# hard link is reported under that name only.
_ANY_CHANGE = 0x2 | 0x4 | 0x8 | 0xC0 | 0x100 | 0x200
_OVERFLOW = 0x4000
_EVENT = struct.Struct("iIII")
_CLOCK_OF_FILE_TIMES = 5  # CLOCK_REALTIME_COARSE


class Watcher:
    """Folders are named by their path from the root, with a slash at the end unless it is empty."""

    def __init__(self, root: Path) -> None:
        self.is_whole = True
        """False once some change may have gone unreported."""
        self.since_ns = 0
        self._root = root
        self._events: int | None = None
        self._folders: dict[str, tuple[int, int]] = {}
        self._named: dict[int, set[str]] = defaultdict(set)

    def watch(self, folders: Iterable[str]) -> None:
        try:
            if self._events is None:
                self._events = linux.call("inotify_init1", os.O_NONBLOCK | os.O_CLOEXEC)
            for folder in folders:
                path = encode_path(f"{self._root}/{folder}")
                number = linux.call("inotify_add_watch", self._events, path, _ANY_CHANGE)
                self._folders[folder] = number, os.stat(path).st_ino
        except OSError:  # Past the host's quota, or too long a path.
            self.is_whole = False

    def forget(self, folders: Iterable[str]) -> None:
        for folder in folders:
            self._folders.pop(folder, None)

    def restart(self, *, exactly: bool) -> None:
        """Passes over the service's own writes. Change times count only if this was `exactly`."""
        self.since_ns = time.time_ns()
        for _ in self._batches():
            pass
        self._named.clear()
        while exactly and time.clock_gettime_ns(_CLOCK_OF_FILE_TIMES) <= self.since_ns:
            time.sleep(0.001)

    def has_news(self) -> bool:
        """Whether anything has happened since it was last asked."""
        news = False
        for batch in self._batches():
            news, offset = True, 0
            while offset < len(batch):
                number, kinds, _, length = _EVENT.unpack_from(batch, offset)
                offset += _EVENT.size + length
                self._named[number].add(decode_path(batch[offset - length : offset].rstrip(b"\0")))
                self.is_whole = self.is_whole and not kinds & _OVERFLOW
        return news or not self.is_whole

    def is_same_folder(self, folder: str, inode: int) -> bool:
        return folder in self._folders and self._folders[folder][1] == inode

    def named_in(self, folder: str) -> set[str]:
        return self._named.get(self._folders[folder][0], set())

    def close(self) -> None:
        if self._events is not None:
            os.close(self._events)

    def _batches(self) -> Iterator[bytes]:
        with suppress(BlockingIOError):
            while self._events is not None:
                yield os.read(self._events, 1 << 16)
