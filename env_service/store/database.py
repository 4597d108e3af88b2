"""Runs queries off the event loop: reads on a few threads, and writes on others.

SQLite has one writer, which commits in groups. PostgreSQL has several, each with one write to a
transaction: it groups their flushes itself, and groups from two replicas could deadlock. A write
that meets a held row gives up its writer and tries again later, so that it holds up no other.
"""

from __future__ import annotations

import asyncio
import itertools
import queue
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from env_service.store.engines import READERS, WRITERS, cause_of, is_postgresql
from env_service.store.postgresql import met_a_lock
from whetstone.errors import InfrastructureError

_GROUP_SIZE = 256
# One write has the row, and the next gets ready for it.
_LANE_WIDTH = 2
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2.0
# Longer than the server lets a silent replica keep its locks.
_HELD_SECONDS = 60

Value = TypeVar("Value")
Item = TypeVar("Item")


_Work = Callable[[Connection, Sequence[Any]], Sequence[Any] | None]


class _RowHeldError(Exception):
    pass


@dataclass
class _Write:
    work: _Work
    item: Any
    future: asyncio.Future[Any]
    value: Any = None
    error: Exception | None = None


class Database:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._loop = asyncio.get_running_loop()
        self._readers = ThreadPoolExecutor(READERS, "store-reader")
        self._waiting: queue.SimpleQueue[_Write | None] = queue.SimpleQueue()
        self._lanes: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._shared = shared = is_postgresql(engine)
        self._reading = engine.execution_options(isolation_level="AUTOCOMMIT") if shared else engine
        self._group_size = 1 if shared else _GROUP_SIZE
        self._writers = [
            threading.Thread(target=self._write_forever, name="store-writer")
            for _ in range(WRITERS if shared else 1)
        ]
        for writer in self._writers:
            writer.start()

    async def read(self, work: Callable[[Connection], Value]) -> Value:
        return await self._loop.run_in_executor(self._readers, self._read, work)

    async def write(self, work: Callable[[Connection], Value], lane: Hashable = None) -> Value:
        """Returns once `work` is durable. If it raises, nothing of it is kept.

        It may be run again after a rollback, so it must change nothing but the database.
        Writes that all need one lock name the same `lane`, and then cannot take all the writers.
        """
        value: Value = await self._write_in_lane(_run_each, work, lane)
        return value

    async def write_with_others(
        self, work: Callable[[Connection, Sequence[Item]], None], item: Item, lane: Hashable = None
    ) -> None:
        """As `write`, but one call of `work` may take several callers' items, to save statements.

        Its error reaches a caller only when it is raised for that caller's item alone.
        """
        await self._write_in_lane(work, item, lane)

    async def _write_in_lane(self, work: _Work, item: Any, lane: Hashable) -> Any:
        deadline = time.monotonic() + _HELD_SECONDS
        if lane is None or not self._shared:
            return await self._write_by(deadline, work, item)
        async with self._lanes.setdefault(lane, asyncio.Semaphore(_LANE_WIDTH)):
            return await self._write_by(deadline, work, item)

    async def _write_by(self, deadline: float, work: _Work, item: Any) -> Any:
        pause = _FIRST_PAUSE
        while time.monotonic() < deadline:
            future: asyncio.Future[Any] = self._loop.create_future()
            self._waiting.put(_Write(work, item, future))
            try:
                return await future
            except _RowHeldError:
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
        raise InfrastructureError(f"the database failed: a write was held up for {_HELD_SECONDS} s")

    def close(self) -> None:
        for _ in self._writers:
            self._waiting.put(None)
        for writer in self._writers:
            writer.join()
        self._readers.shutdown()
        self._engine.dispose()

    def _read(self, work: Callable[[Connection], Value]) -> Value:
        try:
            with self._reading.connect() as connection:
                return work(connection)
        except SQLAlchemyError as error:
            raise _as_outage(error) from None

    def _write_forever(self) -> None:
        while True:
            taken = [self._waiting.get()]
            while len(taken) < self._group_size and not self._waiting.empty():
                taken.append(self._waiting.get())
            self._commit([write for write in taken if write])
            if not all(taken):
                return

    def _commit(self, group: list[_Write]) -> None:
        if not group:
            return
        try:
            with self._engine.begin() as connection:
                _run(connection, group)
        except Exception as error:
            if len(group) > 1 and not isinstance(error, OperationalError):
                # One write was refused. Halving until it is alone spares the rest.
                self._commit(group[: len(group) // 2])
                self._commit(group[len(group) // 2 :])
                return
            for write in group:
                write.error = _for_caller(error)
        self._loop.call_soon_threadsafe(_announce, group)


def _run(connection: Connection, group: list[_Write]) -> None:
    for work, neighbours in itertools.groupby(group, lambda write: write.work):
        alike = list(neighbours)
        values = work(connection, [write.item for write in alike])
        for write, value in zip(alike, values or (), strict=False):
            write.value = value


def _run_each(connection: Connection, works: Sequence[Callable[[Connection], Any]]) -> list[Any]:
    return [work(connection) for work in works]


def _announce(group: list[_Write]) -> None:
    for write in group:
        if write.future.cancelled():
            continue
        if write.error:
            write.future.set_exception(write.error)
        else:
            write.future.set_result(write.value)


def _for_caller(error: Exception) -> Exception:
    if met_a_lock(error):
        return _RowHeldError()
    return _as_outage(error) if isinstance(error, SQLAlchemyError) else error


def _as_outage(error: SQLAlchemyError) -> InfrastructureError:
    return InfrastructureError(f"the database failed: {cause_of(error)}")
