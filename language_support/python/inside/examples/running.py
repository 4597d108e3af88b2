"""Runs a docstring's examples in a fork, which can leave nothing behind for the next."""

from __future__ import annotations

import doctest
import os
import random
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from types import CodeType
from typing import Any

from .swapping import Original

_CPU_SECONDS = 1
_WALL_SECONDS = 20
_REPORT = 3
_STOPPED = 255
_WRITES = os.O_WRONLY | os.O_RDWR
_REFUSED = ("os.", "subprocess.", "ctypes.", "gc.", "socket.", "sys.setprofile", "mmap.")
_WHILE_IMPORTING = ("os.listdir", "os.scandir")


def _refuse(original: Original, event: str, details: tuple[Any, ...]) -> None:
    writes = event == "open" and details[2] & _WRITES
    pries = event == "object.__getattr__" and details[1] == "__code__" and details[0] in original
    if writes or pries or (event.startswith(_REFUSED) and event not in _WHILE_IMPORTING):
        raise PermissionError(f"an example may not cause {event}")


def first_failure(
    examples: Sequence[doctest.Example], original: Original, code: CodeType | None = None
) -> int:
    """The number of the first example that fails, from 1. It is 0 if all pass."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return status if status >= 0 else _STOPPED
    status = _STOPPED
    try:
        os.close(_REPORT)
        signal.alarm(_WALL_SECONDS)
        signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS)
        original.become(code)
        status = _run(list(examples), original)
    finally:
        os._exit(status)


def _run(examples: list[doctest.Example], original: Original) -> int:
    names = dict(original.names)
    random.seed(0)
    sys.dont_write_bytecode = True
    runner = doctest.DebugRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    sys.addaudithook(partial(_refuse, original))
    with suppress(BaseException):
        try:
            runner.run(doctest.DocTest(examples, names, "examples", None, 0, None))
        except (doctest.DocTestFailure, doctest.UnexpectedException) as failure:
            return next(n for n, one in enumerate(examples, 1) if one is failure.example)
        return 0
    return _STOPPED
