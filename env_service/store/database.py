"""Runs queries off the event loop: reads on a few threads, writes on one that commits in groups."""

from __future__ import annotations

import asyncio
import fcntl
import functools
import queue
import sqlite3
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Insert, Table, create_engine, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from env_service.store.migrations import migrate
from whetstone.errors import InfrastructureError

FILE_NAME = "whetstone.sqlite3"

_READERS = 4
_GROUP_SIZE = 256
_LOCK_WAIT_SECONDS = 10

Value = TypeVar("Value")


@dataclass
class _Write:
    work: Callable[[Connection], Any]
    future: asyncio.Future[Any]
    value: Any = None
    error: Exception | None = None


class Database:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._loop = asyncio.get_running_loop()
        self._readers = ThreadPoolExecutor(_READERS, "store-reader")
        self._waiting: queue.SimpleQueue[_Write | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write_forever, name="store-writer")
        self._writer.start()

    async def read(self, work: Callable[[Connection], Value]) -> Value:
        return await self._loop.run_in_executor(self._readers, self._read, work)

    async def write(self, work: Callable[[Connection], Value]) -> Value:
        """Returns once `work` is durable. If it raises, nothing of it is kept.

        It may be run again after a rollback, so it must change nothing but the database.
        """
        future: asyncio.Future[Value] = self._loop.create_future()
        self._waiting.put(_Write(work, future))
        return await future

    def close(self) -> None:
        self._waiting.put(None)
        self._writer.join()
        self._readers.shutdown()
        self._engine.dispose()

    def _read(self, work: Callable[[Connection], Value]) -> Value:
        try:
            with self._engine.connect() as connection:
                return work(connection)
        except SQLAlchemyError as error:
            raise _as_outage(error) from None

    def _write_forever(self) -> None:
        while True:
            taken = [self._waiting.get()]
            while len(taken) < _GROUP_SIZE and not self._waiting.empty():
                taken.append(self._waiting.get())
            self._commit([write for write in taken if write])
            if not all(taken):
                return

    def _commit(self, group: list[_Write]) -> None:
        if not group:
            return
        reached = 0
        try:
            with self._engine.begin() as connection:
                for reached, write in enumerate(group):  # noqa: B007
                    write.value = write.work(connection)
        except Exception as error:
            if len(group) > 1 and not isinstance(error, OperationalError):
                # One write was refused. Judging it alone spares the rest, without savepoints.
                for part in (group[:reached], [group[reached]], group[reached + 1 :]):
                    self._commit(part)
                return
            for write in group:
                write.error = _as_outage(error) if isinstance(error, SQLAlchemyError) else error
        self._loop.call_soon_threadsafe(_announce, group)


def _announce(group: list[_Write]) -> None:
    for write in group:
        if write.future.cancelled():
            continue
        if write.error:
            write.future.set_exception(write.error)
        else:
            write.future.set_result(write.value)


def _as_outage(error: SQLAlchemyError) -> InfrastructureError:
    # The driver's own error, since SQLAlchemy's quotes the statement's values.
    return InfrastructureError(f"the database failed: {getattr(error, 'orig', error)}")


def insert_missing(connection: Connection, table: Table) -> Insert:
    """An insert that passes over rows whose key is taken."""
    return _insert_missing(connection.dialect.name, table)


@functools.cache
def _insert_missing(dialect: str, table: Table) -> Insert:
    if dialect == "postgresql":
        return postgresql.insert(table).on_conflict_do_nothing()
    return sqlite.insert(table).on_conflict_do_nothing()


def open_sqlite(folder: Path) -> Engine:
    """The database in a folder, created or upgraded as needed."""
    engine = create_engine(
        URL.create("sqlite", database=str(folder / FILE_NAME)),
        pool_size=_READERS + 1,
        pool_use_lifo=True,
        # The driver then takes the write lock at a transaction's first change, and none to read.
        connect_args={"isolation_level": "IMMEDIATE", "timeout": _LOCK_WAIT_SECONDS},
    )
    event.listen(engine, "connect", _make_durable)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _starting_alone(folder), engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            migrate(connection)
    except (OSError, SQLAlchemyError) as error:
        cause = getattr(error, "orig", error)
        raise InfrastructureError(f"cannot use {folder / FILE_NAME}: {cause}") from None
    return engine


def _make_durable(connection: sqlite3.Connection, record: object) -> None:
    connection.execute("PRAGMA synchronous = FULL")


@contextmanager
def _starting_alone(folder: Path) -> Iterator[None]:
    """SQLite does not wait its turn to switch to WAL, so replicas that start together must."""
    with (folder / "start.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
