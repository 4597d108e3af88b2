"""A cache in which equal requests in flight share one computation."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

from service_base.caching import put
from service_base.telemetry import metrics

Value = TypeVar("Value")


class SharedResults(Generic[Value]):
    """Keeps the most recently used values up to a total `weigh`. Errors are never kept.

    One with a `name` reports metrics, and weighs in bytes.
    """

    def __init__(
        self,
        capacity: int,
        *,
        name: str = "",
        weigh: Callable[[Value], int] = lambda value: 1,
        worth_keeping: Callable[[Value], bool] = lambda value: True,
    ) -> None:
        self._worth_keeping = worth_keeping
        self._kept = LRUCache[Hashable, Value](capacity, weigh)
        self._era = 0
        self._running: dict[Hashable, asyncio.Task[Value]] = {}
        self._name = name
        if name:
            metrics.CACHE_BYTES.labels(name).set_function(lambda: self._kept.currsize)

    async def get(
        self, key: Hashable, compute: Callable[[], Awaitable[Value]], era: int = 0
    ) -> Value:
        """A new `era` drops all that earlier ones kept."""
        if era != self._era:
            self._era = era
            self._kept.clear()
        key = era, key
        if self._name:
            result = "hit" if key in self._kept else "shared" if key in self._running else "miss"
            metrics.CACHE_REQUESTS.labels(self._name, result).inc()
        if key in self._kept:
            return self._kept[key]
        if key not in self._running:
            task = self._running[key] = asyncio.create_task(self._compute(key, compute))
            # Reading the error keeps asyncio from logging it when every waiter has left.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
        # One caller giving up must not cancel the work for the rest, or for its own retry.
        return await asyncio.shield(self._running[key])

    async def _compute(self, key: Hashable, compute: Callable[[], Awaitable[Value]]) -> Value:
        try:
            value = await compute()
        finally:
            del self._running[key]
        if self._worth_keeping(value):
            put(self._kept, key, value)
        return value
