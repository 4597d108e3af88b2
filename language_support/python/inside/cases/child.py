"""Runs a function in a fork, within a time that a busy machine does not use up."""

from __future__ import annotations

import contextlib
import os
import resource
import select
import signal
import sys
import time
from collections.abc import Callable
from typing import NamedTuple, NoReturn

REPORT = 3
PRINTED_BYTES = 1000
# Below the jail's own limit, so that one greedy call meets MemoryError and the others still run.
MEMORY_BYTES = 512 << 20
_TICK = 0.02


class Ending(NamedTuple):
    answer: bytes
    printed: bytes
    timed_out: bool
    exit_code: int
    seconds: float


def run_forked(work: Callable[[], bytes], seconds: float, max_bytes: int) -> Ending:
    """`work` returns one line. `seconds` counts computing and sleeping, not waiting for a CPU."""
    answers, answer_end = os.pipe()
    prints, print_end = os.pipe()
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
    pid = os.fork()
    if not pid:
        _be_child(work, answer_end, print_end)
    os.close(answer_end)
    os.close(print_end)
    received = {answers: b"", prints: b""}
    keep = {answers: max_bytes, prints: PRINTED_BYTES + 1}
    poller = select.poll()
    poller.register(prints, select.POLLIN)
    poller.register(answers, select.POLLIN)
    clock = _Clock(pid, lambda: poller.poll(0))
    answered = False
    while not answered and clock.read() < seconds:
        for pipe, _ in poller.poll(_TICK * 1000):
            chunk = os.read(pipe, 1 << 16)
            received[pipe] += chunk[: keep[pipe] - len(received[pipe])]
            answered |= pipe == answers and (not chunk or b"\n" in chunk)
            if not chunk:
                poller.unregister(pipe)
    # The jail's warden looks at every process for each SIGKILL, so one is sent only if needed.
    if not (answered and _has_ended_alone(pid)):
        for kill in (os.killpg, os.kill):
            with contextlib.suppress(ProcessLookupError):
                kill(pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    os.close(answers)
    os.close(prints)
    return Ending(
        received[answers].partition(b"\n")[0],
        received[prints],
        not answered,
        os.waitstatus_to_exitcode(status),
        max(usage.ru_utime + usage.ru_stime, clock.computing) + clock.asleep,
    )


def _has_ended_alone(pid: int) -> bool:
    """Whether it ends within a tick, and was the last process or thread to be started."""
    for _ in range(2):  # The first signal may be from an earlier call.
        signal.sigtimedwait([signal.SIGCHLD], _TICK)
        if os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            with open("/proc/loadavg", "rb", buffering=0) as figures:
                return int(figures.read().split()[-1]) == pid
    return False


def _be_child(work: Callable[[], bytes], answer_end: int, print_end: int) -> NoReturn:
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
        os.setpgid(0, 0)
        os.close(REPORT)
        os.dup2(print_end, 1)
        os.dup2(print_end, 2)
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        output = sys.stdout
        answer = work() + b"\n"
        try:
            output.flush()
        finally:
            while answer:
                answer = answer[os.write(answer_end, answer) :]
    finally:
        os._exit(1)


class _Clock:
    """A call's CPU time, plus a tick for each tick at which it was idle by its own choice.

    It is not idle while a thread or process of its own is ready to run, or while it has written
    something that this process, short of a CPU, has yet to read. Nor is it idle while the jail's
    warden is at work, since a process waits for the warden at each fork and signal.
    """

    def __init__(self, pid: int, has_output: Callable[[], object]) -> None:
        self._pid = pid
        self._has_output = has_output
        self._next_look = time.monotonic() + _TICK
        self.computing = 0.0
        self.asleep = 0.0

    def read(self) -> float:
        if time.monotonic() >= self._next_look:
            self._look()
            self._next_look = time.monotonic() + _TICK
        return self.computing + self.asleep

    def _look(self) -> None:
        ticks, busy = 0, _warden_is_busy()
        # The job has process ids of its own, so later ones are the call's.
        for pid in (name for name in os.listdir("/proc") if name.isdigit()):
            with contextlib.suppress(OSError, IndexError):  # It has just ended.
                if int(pid) >= self._pid:
                    ticks += sum(map(int, _status(pid)[11:15]))
                    threads = os.listdir(f"/proc/{pid}/task")
                    busy |= any(_status(f"{pid}/task/{t}")[0] in (b"R", b"D") for t in threads)
        self.computing = max(self.computing, ticks / os.sysconf("SC_CLK_TCK"))
        if not (busy or _warden_is_busy() or self._has_output()):
            self.asleep += _TICK


def _warden_is_busy() -> bool:
    return _status("1")[0] != b"S"


def _status(process: str) -> list[bytes]:
    with open(f"/proc/{process}/stat", "rb") as file:
        return file.read().rpartition(b")")[2].split()
