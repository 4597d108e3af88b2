"""Finds and signals the processes of a service that the test itself started."""

import os
import re
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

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


def counted_runs(sandbox, outcome=r"\w+"):
    """From the metrics of a sandbox that has a `metrics_port`."""
    text = requests.get(f"http://127.0.0.1:{sandbox.env['WHETSTONE_METRICS_PORT']}/metrics").text
    counts = re.findall(rf'^whetstone_jail_runs_total{{outcome="{outcome}"}} (\S+)', text, re.M)
    return int(sum(map(float, counts)))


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
