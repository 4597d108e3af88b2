"""What graders' threads share: results that are kept, and work that is under way."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar, cast

from cachetools import LRUCache

from service_base.caching import put
from whetstone.errors import InfrastructureError
from whetstone.grading import ToolError

Value = TypeVar("Value")

_ENTRY_BYTES = 500
_SAMPLES = 6


@dataclass(eq=False)
class Activity:
    """What one grader is doing in one grade, and what has happened to it."""

    outage: InfrastructureError | None = None
    doubts: int = 0
    """Counts timeouts, deaths and the like. What was computed while it rose is never kept."""
    runs: int = 0
    jobs: list[object] = field(default_factory=list)
    awaited: list[Activity] = field(default_factory=list)
    saw_workspace: bool = False
    abandoned: bool = False

    def waits_for_jail(self, depth: int = 0) -> bool:
        return bool(self.jobs) or (
            depth < 8 and any(other.waits_for_jail(depth + 1) for other in self.awaited[:])
        )


@dataclass
class _Flight:
    owner: Activity
    future: Future[object] = field(default_factory=Future)
    doubtful: bool = False


class Memo:
    """Keeps the most recently used values, up to about `max_bytes`. Errors are never kept."""

    def __init__(self, max_bytes: int) -> None:
        self._lock = threading.Lock()
        self._kept = LRUCache[Hashable, tuple[object, int]](max_bytes, lambda sized: sized[1])
        self._flights: dict[Hashable, _Flight] = {}

    def get(self, key: Hashable, compute: Callable[[], Value], activity: Activity) -> Value:
        with self._lock:
            if key in self._kept:
                return cast(Value, self._kept[key][0])
            mine = _Flight(activity)
            flight = self._flights.setdefault(key, mine)
        if flight is mine:
            self._fly(key, compute, flight)
            return cast(Value, flight.future.result())
        activity.awaited.append(flight.owner)
        try:
            return cast(Value, flight.future.result())
        finally:
            activity.awaited.remove(flight.owner)
            if flight.doubtful:
                activity.doubts += 1
                activity.outage = activity.outage or flight.owner.outage

    def recall(self, key: Hashable) -> object | None:
        with self._lock:
            return self._kept[key][0] if key in self._kept else None

    def remember(self, key: Hashable, value: object) -> None:
        size = _ENTRY_BYTES + _estimated_bytes(key) + _estimated_bytes(value)
        with self._lock:
            put(self._kept, key, (value, size))

    def abandon(self, activity: Activity) -> None:
        """Frees whoever waits for a grader that has hung."""
        activity.abandoned = True
        activity.doubts += 1
        with self._lock:
            held = [item for item in self._flights.items() if item[1].owner is activity]
        for key, flight in held:
            if self._land(key, flight):
                flight.doubtful = True
                flight.future.set_exception(ToolError("the grader did not finish"))

    def _fly(self, key: Hashable, compute: Callable[[], object], flight: _Flight) -> None:
        owner = flight.owner
        doubts = owner.doubts
        try:
            try:
                value = compute()
            finally:
                flight.doubtful = owner.doubts > doubts or owner.outage is not None
            if not flight.doubtful:
                self.remember(key, value)
        except BaseException as error:
            if self._land(key, flight):
                flight.future.set_exception(error)
        else:
            if self._land(key, flight):
                flight.future.set_result(value)

    def _land(self, key: Hashable, flight: _Flight) -> bool:
        """Whether the caller is the one to settle this flight."""
        with self._lock:
            return self._flights.get(key) is flight and bool(self._flights.pop(key))


def _estimated_bytes(value: object, depth: int = 5) -> int:
    """Samples each container, so that weighing costs little however large the value."""
    size = sys.getsizeof(value)
    if not depth or isinstance(value, str | bytes | int | float):
        return size
    if isinstance(value, dict):
        parts, count = [*islice(value.items(), _SAMPLES)], len(value)
        return size + _scaled(parts, count, depth)
    if isinstance(value, list | tuple | set | frozenset):
        return size + _scaled([*islice(value, _SAMPLES)], len(value), depth)
    fields = getattr(value, "__dict__", {})
    return size + sum(_estimated_bytes(part, depth - 1) for part in list(fields.values()))


def _scaled(sample: list[Value], count: int, depth: int) -> int:
    return sum(_estimated_bytes(part, depth - 1) for part in sample) * count // (len(sample) or 1)
