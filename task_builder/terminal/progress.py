"""Shows how a build is going: as bars on a terminal, and as a line now and then in a log."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

_LOG_SECONDS = 30


@contextmanager
def progress(title: str, total: int, already: int = 0) -> Iterator[Callable[[], None]]:
    """Gives a function to call, from any thread, as each item is done."""
    on_terminal = sys.stderr.isatty()
    columns = "{task.description:<12}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bars = Progress(*columns, console=Console(stderr=True), disable=not on_terminal)
    bar = bars.add_task(title, total=total, completed=already)
    lock, logged = threading.Lock(), time.monotonic()

    def log() -> None:
        print(f"{title}: {bars.tasks[0].completed:.0f} of {total}", file=sys.stderr, flush=True)

    def advance() -> None:
        nonlocal logged
        with lock:
            bars.advance(bar)
            if not on_terminal and time.monotonic() - logged > _LOG_SECONDS:
                logged = time.monotonic()
                log()

    if on_terminal:
        with bars:
            yield advance
    else:
        yield advance
        log()
