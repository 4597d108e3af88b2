"""Counts each run's calls and outages in memory, since the outage may be the database's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from env_service.store.records import now
from env_service.store.timeline import SHORTEST_PERIOD, TimelineStore
from whetstone.errors import CallerError, InfrastructureError


class Activity:
    def __init__(self, store: TimelineStore) -> None:
        self._store = store
        self._unsaved: dict[tuple[str, int, str], list[int]] = defaultdict(lambda: [0, 0])

    @contextmanager
    def counting(self, owner: str, run: str) -> Iterator[None]:
        outage = False
        try:
            yield
        except Exception as error:
            outage = not isinstance(error, CallerError)
            raise
        finally:
            self._add((run, now() // SHORTEST_PERIOD * SHORTEST_PERIOD, owner), 1, outage)

    async def flush(self) -> None:
        """What cannot be stored now waits for the next time."""
        taken = dict(self._unsaved)
        self._unsaved.clear()
        try:
            if taken:
                await self._store.count(taken)
        except InfrastructureError:
            for key, counts in taken.items():
                self._add(key, *counts)

    def _add(self, key: tuple[str, int, str], calls: int, outages: int) -> None:
        self._unsaved[key][0] += calls
        self._unsaved[key][1] += outages
