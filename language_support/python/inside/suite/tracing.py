"""Which test runs which line of the sources."""

from __future__ import annotations

import sys
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from ..tracer import LineTracers
from ..workspace import ROOT
from .notes import SHARED

_NEW_PROCESS = frozenset(
    {"subprocess.Popen", "os.fork", "os.forkpty", "os.system", "os.posix_spawn", "os.exec"}
)


class Tracing:
    def __init__(self, sources: Collection[str], *, enabled: bool) -> None:
        self.reach: dict[str, dict[int, int]] = defaultdict(dict)
        """By path and line, the set of tests that ran it."""
        self.untraceable = 0
        self._sources = {ROOT + path for path in sources}
        self._enabled = enabled
        self._tracers = LineTracers(sources)
        self._owner = SHARED
        self._tracer = self._tracers.new()
        if enabled:
            threading.settrace(self._trace_thread)

    def resume(self) -> None:
        if self._enabled:
            self._tracer.start()

    def pause(self) -> None:
        """pytest's own work takes twice as long while any tracer is set."""
        if sys.gettrace() is self._tracer:
            sys.settrace(None)

    def is_replaced(self) -> bool:
        return sys.gettrace() not in (None, self._tracer)

    def credit(self, owner: int) -> None:
        """Lines that run from now on belong to this test."""
        for path, lines in list(self._tracers.lines.items()):
            if lines:
                reach = self.reach[path.removeprefix(ROOT)]
                while lines:
                    line = lines.pop()
                    reach[line] = reach.get(line, 0) | self._owner
        self._owner = owner

    @contextmanager
    def shared(self) -> Iterator[None]:
        owner = self._owner
        self.credit(SHARED)
        try:
            yield
        finally:
            self.credit(owner)

    def watch_for_escapes(self) -> None:
        """Notes the tests that use the sources in ways that a tracer cannot see."""

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _NEW_PROCESS and self._in_use:
                self.untraceable |= self._owner
            elif event == "open" and self._in_use and str(arguments[0]) in self._sources:
                is_import = "importlib" in sys._getframe(1).f_code.co_filename
                self.untraceable |= 0 if is_import else self._owner

        sys.addaudithook(audit)

    @property
    def _in_use(self) -> bool:
        return sys.gettrace() is not None

    def _trace_thread(self, frame: Any, event: str, argument: object) -> Any:
        return self._tracers.new().start()(frame, event, argument)
