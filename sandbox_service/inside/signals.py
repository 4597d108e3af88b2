"""Tells the signals that a job brings on itself from those that reach it from outside.

A death by SIGKILL names no sender. So the warden traces the job's processes, and seccomp stops them
at each call that could lead to a signal. Whatever those calls could explain is the job's own: were
it ever taken for an outsider's, a job could get a second run by killing itself.
"""

from __future__ import annotations

import ctypes
import os
import signal
import struct
from contextlib import suppress

from . import linux
from .linux import by_machine

# The calls that send a signal, each with the place of the signal among its arguments.
_KILL = by_machine(62, 129)
SENDING_CALLS = {
    _KILL: 1,
    by_machine(200, 130): 1,  # tkill
    by_machine(234, 131): 2,  # tgkill
    by_machine(129, 138): 1,  # rt_sigqueueinfo
    by_machine(297, 240): 2,  # rt_tgsigqueueinfo
    linux.SYS_PIDFD_SEND_SIGNAL: 1,
}

# The kernel raises none of these unasked, except SIGHUP for an orphaned group that was stopped.
_STOPS = {signal.SIGSTOP, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU}
_SENT_BY_PROCESSES = {
    *(signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGABRT, signal.SIGTERM),
    *(signal.SIGUSR1, signal.SIGUSR2, signal.SIGSTOP, signal.SIGTSTP),
}

_CONTINUE, _TO_END_OF_CALL, _GET_SIGNAL, _SEIZE = 7, 24, 0x4202, 0x4206
_LISTEN, _GET_CALL = 0x4208, 0x420E
_FOLLOW_CHILDREN_AND_SECCOMP = 0x8F
_SECCOMP_EVENT, _STOP_EVENT, _END_OF_CALL = 7, 128, signal.SIGTRAP | 0x80
_ANY_THREAD = 0x40000000


class Tracer:
    """Make it in the warden, before the job's first process does anything of the job's."""

    def __init__(self, job: int) -> None:
        linux.call("ptrace", _SEIZE, job, 0, _FOLLOW_CHILDREN_AND_SECCOMP)
        self.outside_signal = 0
        self._job = job
        self._sent: set[int] = set()
        self._arranged = False
        """The job has asked for some later signal, as with a timer. It could be any."""
        self._killers: dict[int, bool] = {}
        """Threads in the midst of sending SIGKILL, and whether it must miss the first process."""
        self._maybe_killed: set[int] = set()

    def wait(self) -> int:
        """The job's exit code. It returns early once there is an `outside_signal`."""
        while not self.outside_signal:
            thread, status = os.waitpid(-1, _ANY_THREAD)
            code = 0 if os.WIFSTOPPED(status) else os.waitstatus_to_exitcode(status)
            if code == -signal.SIGKILL:
                self._note_killed(thread)
            if thread in self._killers:
                spared = {self._job} if self._killers.pop(thread) else set()
                self._maybe_killed |= _threads() - spared
            if os.WIFSTOPPED(status):
                with suppress(ProcessLookupError):  # It was killed while it was stopped.
                    self._resume(thread, os.WSTOPSIG(status), status >> 16)
            elif thread == self._job:
                return code if code >= 0 else 128 - code
        return 128 + self.outside_signal

    def _resume(self, thread: int, number: int, event: int) -> None:
        request, delivered = _CONTINUE, 0
        if event == _SECCOMP_EVENT:
            request = self._note_call(thread)
        elif event == _STOP_EVENT and number in _STOPS:
            request = _LISTEN
        elif not event and number != _END_OF_CALL:
            delivered = number
            self._note_signal(thread, number)
        linux.call("ptrace", request, thread, 0, delivered)
        # That fails for a thread with SIGKILL pending, so no earlier one has reached this thread.
        self._maybe_killed.discard(thread)

    def _note_call(self, thread: int) -> int:
        details = ctypes.create_string_buffer(88)
        linux.call("ptrace", _GET_CALL, thread, len(details), details)
        call, *arguments = struct.unpack_from("=24xQ" + "i4x" * 3, details)
        if call not in SENDING_CALLS:
            self._arranged = True
            return _CONTINUE
        number = arguments[SENDING_CALLS[call]]
        if number != signal.SIGKILL:
            if 0 < number < signal.NSIG:
                self._sent |= {number, signal.SIGHUP} if number in _STOPS else {number}
            return _CONTINUE
        # A parent that sees its child's pipe close may kill it before the death is reported here.
        for process in set(_numbered("/proc")) - self._maybe_killed - {1, thread}:
            if _is_dying_of_sigkill(process):
                self._note_killed(process)
        self._killers[thread] = call == _KILL and self._misses_first_process(arguments[0])
        return _TO_END_OF_CALL

    def _misses_first_process(self, target: int) -> bool:
        if target < 0:  # It leads a session, so it cannot leave its own group.
            return -target > self._job
        is_its_thread = os.path.exists(f"/proc/{self._job}/task/{target}")
        return not is_its_thread and target in _numbered("/proc")

    def _note_killed(self, thread: int) -> None:
        under_fire = any(not (misses and thread == self._job) for misses in self._killers.values())
        if not (self._arranged or under_fire or thread in self._maybe_killed):
            self.outside_signal = signal.SIGKILL

    def _note_signal(self, thread: int, number: int) -> None:
        # A job can blank or forge the sender of its own signals, so the sender alone is no proof.
        if number in _SENT_BY_PROCESSES and number not in self._sent and not self._arranged:
            details = ctypes.create_string_buffer(128)
            linux.call("ptrace", _GET_SIGNAL, thread, 0, details)
            cause, sender = struct.unpack_from("=8xi4xi", details)
            if cause <= 0 and sender == 0:  # A process, and none that this namespace can see.
                self.outside_signal = number


def _numbered(folder: str) -> list[int]:
    try:
        return [int(name) for name in os.listdir(folder) if name.isdigit()]
    except OSError:
        return []


def _threads() -> set[int]:
    return {each for pid in _numbered("/proc") for each in (pid, *_numbered(f"/proc/{pid}/task"))}


def _is_dying_of_sigkill(process: int) -> bool:
    try:
        with open(f"/proc/{process}/stat", "rb", buffering=0) as file:
            return int(file.read().rpartition(b")")[2].split()[49]) == signal.SIGKILL
    except (OSError, IndexError):
        return False
