"""Finds and signals the processes of a service that the test itself started."""

import os
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.commands import descendants


def job_processes(sandbox, name=""):
    """The processes of a sandbox's running jobs, parents first. A job starts in /workspace."""
    found = []
    for pid in descendants(sandbox.process.pid):
        with suppress(OSError):
            is_named = name in Path(f"/proc/{pid}/comm").read_text()
            if is_named and os.readlink(f"/proc/{pid}/cwd") == "/workspace":
                found.append(pid)
    return found


def send(pids, number):
    """Whether any of them was still there."""
    reached = False
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
            reached = True
    return reached


@contextmanager
def paused(pids):
    try:
        send(pids, signal.SIGSTOP)
        yield
    finally:
        send(pids, signal.SIGCONT)
