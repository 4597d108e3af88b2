"""Notes what some functions of one file take, give and raise, and how they are called."""

from __future__ import annotations

import dis
import inspect
import sys
from collections import Counter, defaultdict
from collections.abc import Generator, Sequence
from types import FrameType
from typing import Any

import pytest

from ..annotations.facts import RESULT
from ..recording.harvesting import Harvest
from ..workspace import ROOT
from .samples import GENERATOR, sample_of

_LOOKS_IN_A_TEST = 40
_MOST_SAMPLES = 12
_ENDINGS = ("RETURN_VALUE", "RETURN_CONST", "YIELD_VALUE")


class Watcher:
    def __init__(self, path: str, scopes: Sequence[str], sources: Sequence[str]) -> None:
        self._path, self._scopes = ROOT + path, scopes
        self._sources = frozenset(ROOT + source for source in sources)
        self._harvest: Harvest | None = None
        self._looks: Counter[str] = Counter()
        self._samples: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._raises: dict[str, set[str]] = defaultdict(set)

    def result(self) -> dict[str, object]:
        functions = {
            scope: {
                "samples": {
                    name: sorted(seen, key=lambda sample: (len(sample), sample))[:_MOST_SAMPLES]
                    for name, seen in self._samples[scope].items()
                },
                "raises": sorted(self._raises[scope]),
            }
            for scope in self._scopes
        }
        return {"functions": functions, "calls": [*getattr(self._harvest, "expressions", ())]}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self) -> Generator[None, Any, Any]:
        self._harvest = self._harvest or Harvest(self._sources)
        self._harvest.begin_test()
        self._looks.clear()
        sys.settrace(self._called)
        try:
            return (yield)
        finally:
            sys.settrace(None)

    def _called(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self._sources or not self._harvest:
            return None
        is_watched = code.co_filename == self._path and code.co_qualname in self._scopes
        if is_watched or code.co_name == "__init__":
            self._harvest.entered(frame)
        if not is_watched:
            return None
        self._harvest.reached(frame)
        self._looks[code.co_qualname] += 1
        resumes = code.co_flags & inspect.CO_GENERATOR and frame.f_lineno != code.co_firstlineno
        if resumes or self._looks[code.co_qualname] > _LOOKS_IN_A_TEST:
            return None
        frame.f_trace_lines = False
        return self._follower(frame)

    def _follower(self, start: FrameType) -> Any:
        """Tests pass wrong types on purpose, so only a call that succeeds gives samples."""
        code, given, error = start.f_code, self._arguments(start), ""

        def follow(frame: FrameType, event: str, value: Any) -> Any:
            nonlocal error
            if event == "exception":
                error = value[0].__name__
            elif event == "return" and dis.opname[code.co_code[frame.f_lasti]] in _ENDINGS:
                is_generator = code.co_flags & inspect.CO_GENERATOR
                result = GENERATOR if is_generator else sample_of(value, self._sources)
                yields = dis.opname[code.co_code[frame.f_lasti]] == "YIELD_VALUE"
                items = [("yield", sample_of(value, self._sources))] if yields else []
                for name, sample in (*given, (RESULT, result), *items):
                    self._samples[code.co_qualname][name].add(sample)
            elif event == "return" and error not in ("", "GeneratorExit"):
                self._raises[code.co_qualname].add(error)
            return follow

        return follow

    def _arguments(self, frame: FrameType) -> list[tuple[str, str]]:
        names, rest, keywords, values = inspect.getargvalues(frame)
        given = [(name, values[name]) for name in names if name in values]
        given += [(rest, value) for value in values.get(rest, ())] if rest else []
        given += [(keywords, v) for v in values.get(keywords, {}).values()] if keywords else []
        return [(name, sample_of(value, self._sources)) for name, value in given]
