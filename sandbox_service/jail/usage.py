"""Measures a running job through its cell's /proc."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_TICKS = os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_WARDEN = "1"
_INODE_BYTES = 1024


def used_bytes(place: Path | int) -> int:
    """The memory that a tmpfs takes."""
    status = os.statvfs(place)
    pages, inodes = status.f_blocks - status.f_bfree, status.f_files - status.f_ffree
    return pages * status.f_frsize + inodes * _INODE_BYTES


class Usage:
    def __init__(self, proc: int) -> None:
        self._proc = proc
        self._own_ticks: dict[str, int] = {}
        self._queued_ns: dict[str, int] = {}
        self._memory_sources: list[str] = []
        self._resident_bytes = 0
        self.cpu_seconds = 0.0
        self.waited_seconds = 0.0
        """How long the job has been ready to run but kept off the CPU."""
        self.held_seconds = 0.0
        """How long the warden, for which the job may be waiting, has been stopped from outside."""
        self.processes_started = 0

    def sample(self, seconds_since_last: float) -> None:
        family_ticks = queued_ns = self._resident_bytes = 0
        self._memory_sources.clear()
        for pid in filter(str.isdigit, self._list(".")):
            with suppress(OSError, IndexError):  # It has just ended.
                fields = self._read(f"{pid}/stat").rpartition(b")")[2].split()
                family_ticks += int(fields[13]) + int(fields[14])
                # The warden works only on the job's behalf, so its time counts as the job's.
                if pid == _WARDEN and fields[0] == b"T":
                    self.held_seconds += seconds_since_last
                self._own_ticks[pid] = int(fields[11]) + int(fields[12])
                family_ticks += self._own_ticks[pid]
                self.processes_started = max(self.processes_started, int(pid))
                threads = self._list(f"{pid}/task") if int(fields[17]) > 1 else [pid]
                # A process whose first thread has ended shows its memory only through another.
                if pid != _WARDEN:
                    self._note_memory(f"{pid}/task/{threads[-1]}")
                queued_ns += sum(self._newly_queued(pid, thread) for thread in threads)
        # Neither count is whole: one misses brief processes, the other those reaped by nobody.
        ticks = max(family_ticks, sum(self._own_ticks.values()))
        self.cpu_seconds = max(self.cpu_seconds, ticks / _TICKS)
        self.waited_seconds += min(seconds_since_last, queued_ns / 1e9)

    def bytes_in(self, places: Iterable[str]) -> int:
        """What these file systems of the cell hold. A runtime's root reports its writable layer."""
        total = 0
        for place in places:
            with suppress(OSError):  # The cell has just ended.
                descriptor = os.open(f"{_WARDEN}/root{place}", os.O_PATH, dir_fd=self._proc)
                try:
                    total += used_bytes(descriptor)
                finally:
                    os.close(descriptor)
        return total

    def memory_exceeds(self, limit: int) -> bool:
        """Resident sizes count shared pages many times, so they only decide whether to look."""
        if self._resident_bytes <= limit:
            return False
        proportional_kb = 0
        for source in self._memory_sources:
            with suppress(OSError):
                sizes = re.findall(
                    rb"^(?:Pss|Swap): +(\d+)", self._read(f"{source}/smaps_rollup"), re.M
                )
                proportional_kb += sum(map(int, sizes))
        return proportional_kb * 1024 > limit

    def _note_memory(self, source: str) -> None:
        self._resident_bytes += int(self._read(f"{source}/statm").split()[1]) * _PAGE
        self._memory_sources.append(source)

    def _newly_queued(self, pid: str, thread: str) -> int:
        total = int(self._read(f"{pid}/task/{thread}/schedstat").split()[1])
        before, self._queued_ns[thread] = self._queued_ns.get(thread, 0), total
        return max(0, total - before)

    def _read(self, path: str) -> bytes:
        descriptor = os.open(path, os.O_RDONLY, dir_fd=self._proc)
        try:
            return os.read(descriptor, 4096)
        finally:
            os.close(descriptor)

    def _list(self, path: str) -> list[str]:
        descriptor = os.open(path, os.O_RDONLY, dir_fd=self._proc)
        try:
            return os.listdir(descriptor)
        finally:
            os.close(descriptor)
