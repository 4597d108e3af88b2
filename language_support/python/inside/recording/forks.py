"""Does work in a fork, so that whatever it does to the project's state is undone."""

from __future__ import annotations

import os
import pickle
import signal
import traceback
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

_CPU_SECONDS = 20
_WALL_SECONDS = 90


def in_fork(work: Callable[[], Value], fallback: Value) -> Value:
    """`fallback` stands for work that crashes, or hangs where no handler can end it."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(_WALL_SECONDS)
            signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS)
            child, answer = os.getpid(), pickle.dumps(work())
            if os.getpid() == child:  # A test may have forked in its turn.
                with open(writing, "wb") as pipe:
                    pipe.write(answer)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        try:
            value: Value = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            value = fallback
    os.waitpid(child, 0)
    return value
