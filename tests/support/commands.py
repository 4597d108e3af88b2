"""Runs the command line as a user does, and watches the processes that it starts."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

WHETSTONE = [sys.executable, "-m", "whetstone"]


def whetstone(*arguments, env=None, cwd=None):
    return subprocess.run(
        [*WHETSTONE, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=1200,
    )


def write_files(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def children(pid):
    found = []
    with suppress(OSError):  # The process may have ended.
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError):  # Threads come and go.
                found += map(int, Path(f"/proc/{pid}/task/{thread}/children").read_text().split())
    return found


def descendants(pid):
    return [found for child in children(pid) for found in (child, *descendants(child))]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
