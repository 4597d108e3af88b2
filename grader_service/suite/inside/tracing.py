"""Line coverage of the sources, from coverage.py's tracer without its database."""

from __future__ import annotations

import sys
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from os.path import normpath
from typing import Any

from coverage.tracer import CFileDisposition, CTracer

from .notes import SHARED
from .request import ROOT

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
        self._lines: dict[str, set[int]] = {}
        self._dispositions: dict[str, object] = {}
        self._owner = SHARED
        self._tracer = self._new_tracer()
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
        for path, lines in list(self._lines.items()):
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

    def _new_tracer(self) -> Any:
        tracer: Any = CTracer()
        tracer.data = self._lines
        tracer.trace_arcs = False
        # Left unset, these are null pointers that the C code uses.
        tracer.concur_id_func = tracer.should_start_context = tracer.switch_context = None
        tracer.should_trace = self._disposition
        tracer.should_trace_cache = self._dispositions
        tracer.lock_data = tracer.unlock_data = lambda: None
        tracer.warn = lambda *message, **options: None
        return tracer

    def _trace_thread(self, frame: Any, event: str, argument: object) -> Any:
        return self._new_tracer().start()(frame, event, argument)

    def _disposition(self, filename: str, frame: object) -> Any:
        disposition: Any = CFileDisposition()
        disposition.source_filename = normpath(filename if filename[:1] == "/" else ROOT + filename)
        disposition.trace = disposition.source_filename in self._sources
        disposition.file_tracer = None
        disposition.has_dynamic_filename = False
        return disposition
