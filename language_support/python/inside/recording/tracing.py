"""Follows one call: the paths that it takes through the target, and how much work it does."""

from __future__ import annotations

import dis
import zlib
from collections.abc import Iterator
from types import FrameType
from typing import Any, NamedTuple

from ..calls.stage import Overrun
from .harvesting import Harvest

# Work is counted in Python calls, which unlike time is the same on every machine.
_MOST_WORK = 120_000
_INSTRUCTIONS_IN_A_CALL = 4
_RETURN, _RAISE = dis.opmap["RETURN_VALUE"], dis.opmap["RAISE_VARARGS"]
_DECLINING = {dis.opmap["CHECK_EXC_MATCH"], dis.opmap["RERAISE"]}
_PLAIN = frozenset({type(None), bool, int, float, str, bytes, list, tuple, dict, set})


class Target(NamedTuple):
    path: str
    """Absolute."""
    name: str
    """Empty for a whole file, which is followed only by its lines."""
    first_line: int
    last_line: int


class Tracer:
    def __init__(self, target: Target, sources: frozenset[str]) -> None:
        self.harvest: Harvest | None = None
        self._target = target
        self._sources = sources
        self.reset()

    def reset(self) -> None:
        self.work = 0
        self.source_calls = 0
        self.target_calls = 0
        self.lets_through = False
        """An `except` clause of the target's was offered an exception, and declined it."""
        self.lines: set[int] = set()
        self.paths: set[int] = set()
        """One for each way through the target: its instructions, and roughly how many ran.

        Each sort of value that a variable was left with counts as one too.
        """

    @property
    def overran(self) -> bool:
        return self.work > _MOST_WORK

    def __call__(self, frame: FrameType, event: str, argument: object) -> Any:
        self.work += 1
        if self.work > _MOST_WORK:
            raise Overrun
        code = frame.f_code
        if self.harvest:
            self.harvest.entered(frame)
        if code.co_filename not in self._sources:
            return None
        self.source_calls += 1
        path, _, first, last = self._target
        if code.co_filename != path or not first <= code.co_firstlineno <= last:
            return None
        self.target_calls += 1
        if self.harvest:
            self.harvest.reached(frame)
        frame.f_trace_opcodes = bool(self._target.name)
        return self._follower(code.co_firstlineno)

    def _follower(self, first_line: int) -> Any:
        seen: set[int] = set()
        count = 0

        def follow(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal count
            if event == "opcode":
                seen.add(frame.f_lasti)
                count += 1
                if count > _MOST_WORK * _INSTRUCTIONS_IN_A_CALL:
                    self.work += _MOST_WORK
                    raise Overrun
            elif event == "line":
                self.lines.add(frame.f_lineno)
                seen.add(-frame.f_lineno)
            elif event == "return":
                self.lets_through |= _declined(frame, seen)
                self.work += count // _INSTRUCTIONS_IN_A_CALL
                self.paths.add(hash((first_line, frozenset(seen), count.bit_length())))
                if self._target.name:
                    self.paths.update(_states(first_line, frame))
            return follow

        return follow


def _declined(frame: FrameType, seen: set[int]) -> bool:
    code = frame.f_code.co_code
    is_unwinding = code[frame.f_lasti] != _RETURN
    ran = {code[offset] for offset in seen if offset >= 0}
    return is_unwinding and ran >= _DECLINING and _RAISE not in ran


def _states(first_line: int, frame: FrameType) -> Iterator[int]:
    """None, an empty value and a full one may take one branch here, and two in a rewrite."""
    for name, value in frame.f_locals.items():
        kind = type(value)
        state = f"{name} {kind.__name__} {bool(value)}" if kind in _PLAIN else name
        yield hash((first_line, zlib.crc32(state.encode())))
