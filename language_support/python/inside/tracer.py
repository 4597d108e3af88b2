"""coverage.py's line tracer without its database, which costs more than most tests do."""

from __future__ import annotations

from collections.abc import Collection
from os.path import normpath
from typing import Any

from coverage.tracer import CFileDisposition, CTracer

from .workspace import ROOT


class LineTracers:
    """Makes a tracer for each thread. They all add to `lines`, by absolute path."""

    def __init__(self, sources: Collection[str]) -> None:
        self.lines: dict[str, set[int]] = {}
        self._sources = {ROOT + path for path in sources}
        self._dispositions: dict[str, object] = {}

    def new(self) -> Any:
        tracer: Any = CTracer()
        tracer.data = self.lines
        tracer.trace_arcs = False
        # Left unset, these are null pointers that the C code uses.
        tracer.concur_id_func = tracer.should_start_context = tracer.switch_context = None
        tracer.should_trace = self._disposition
        tracer.should_trace_cache = self._dispositions
        if hasattr(CTracer, "lock_data"):  # Since coverage 7.5.
            tracer.lock_data = tracer.unlock_data = lambda: None
        tracer.warn = lambda *message, **options: None
        return tracer

    def _disposition(self, filename: str, frame: object) -> Any:
        disposition: Any = CFileDisposition()
        disposition.source_filename = normpath(filename if filename[:1] == "/" else ROOT + filename)
        disposition.trace = disposition.source_filename in self._sources
        disposition.file_tracer = None
        disposition.has_dynamic_filename = False
        return disposition
