"""A budget for the memory that calls' files take. A call waits for its share before they come."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Room:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._taken = 0
        # Calls enter in order, so that small ones cannot keep a large one out.
        self._door = asyncio.Lock()
        self._freed = asyncio.Event()

    def spare_bytes(self) -> int:
        """What idle workspaces may take now. Any thread may ask."""
        return min(self._capacity - self._taken, self._capacity // 2)

    @asynccontextmanager
    async def share(self, size: int) -> AsyncIterator[None]:
        """A call that needs more than there is runs alone."""
        size = min(max(size, 0), self._capacity)
        async with self._door:
            while self._taken + size > self._capacity:
                self._freed.clear()
                await self._freed.wait()
            self._taken += size
        try:
            yield
        finally:
            self._taken -= size
            self._freed.set()
