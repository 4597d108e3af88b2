"""Notes what the tests lead one function to be given, and what it returns, as expressions."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType
from typing import Any

from .expressions import Writer
from .harvesting import Harvest
from .seeding import cases_of
from .tracing import Target
from .trials import Bench

_MOST_LOOKS = 400


class _Watcher(Harvest):
    def __init__(self, target: Target, sources: frozenset[str]) -> None:
        super().__init__(sources)
        self.examples: list[dict[str, Any]] = []
        self._target = target
        self._given: dict[int, dict[str, str | None]] = {}
        self._calls = 0

    def __call__(self, frame: FrameType, event: str, result: object) -> None:
        code, target = frame.f_code, self._target
        if event == "call" and code.co_name == "__init__":
            with suppress(Exception):
                self._construction(frame)
        if (code.co_filename, code.co_qualname) != (target.path, target.name):
            return
        if event == "call" and self._calls < _MOST_LOOKS:
            self._calls += 1
            names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            self._given[id(frame)] = {n: self._writer.expression(frame.f_locals[n]) for n in names}
        elif event == "return" and (given := self._given.pop(id(frame), None)):
            returned = Writer().expression(result)
            if returned and all(given.values()):
                self.examples.append({"given": given, "returned": returned})


def examples_of(bench: Bench, target: Target, tests: Sequence[str]) -> list[dict[str, Any]]:
    """An object is written as it was constructed, so an example may not hold. Run it to see."""
    watcher = _Watcher(target, bench.sources)
    for case in cases_of(bench, tests):
        sys.setprofile(watcher)
        try:
            bench.stage.run(bench.scout, case, ())
        finally:
            sys.setprofile(None)
    return watcher.examples
