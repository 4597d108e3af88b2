"""Passes pytest's output to the command's filters, which might hide a reason to doubt it."""

from __future__ import annotations

import os
import select
import signal
from contextlib import suppress

TELLTALES = (b"/program/", b"/runner/inside/", b"RecursionError", b"INTERNALERROR")
"""Output that could show the frames under pytest."""
DOUBTFUL_STATUS = 129
"""From here up, as after a signal, the caller runs the command again under bash."""

_OVERLAP = max(map(len, TELLTALES))


def pipe_into(filters: str) -> None:
    """Returns in a child whose output the filters read. The job ends with them, as a pipeline."""
    from_tests, to_us = os.pipe()
    if (tests := os.fork()) == 0:
        os.dup2(to_us, 1)
        os.close(from_tests)
        os.close(to_us)
        return
    os.close(to_us)
    from_us, to_filters = os.pipe()
    last = os.posix_spawnp(
        "bash",
        ["bash", "-c", filters],
        os.environ,
        file_actions=[(os.POSIX_SPAWN_DUP2, from_us, 0)],
        setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
    )
    os.close(from_us)
    is_doubtful = _relay(from_tests, to_filters)
    codes = [os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in (tests, last)]
    os._exit(DOUBTFUL_STATUS if is_doubtful or min(codes) < 0 else codes[1])


def _relay(source: int, target: int) -> bool:
    """Until either side closes, or something telltale comes."""
    poller, recent = select.poll(), b""
    poller.register(source, select.POLLIN)
    poller.register(target, 0)  # It is then reported only once nobody reads it.
    with suppress(BrokenPipeError), open(source, "rb", 0) as reader, open(target, "wb") as writer:
        while target not in dict(poller.poll()) and (data := reader.read(1 << 16)):
            recent = recent[-_OVERLAP:] + data
            if any(sign in recent for sign in TELLTALES):
                return True
            writer.write(data)
            writer.flush()
    return False
