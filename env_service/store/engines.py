"""Opens SQLite or PostgreSQL, and gives the statements that differ between them."""

from __future__ import annotations

import fcntl
import functools
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Insert,
    Table,
    create_engine,
    event,
    func,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from env_service.store.migrations import migrate
from env_service.store.postgresql import allow_long_waits, engine_for, place_of
from whetstone.errors import InfrastructureError

FILE_NAME = "whetstone.sqlite3"
READERS = 4
WRITERS = 4

_LOCK_WAIT_SECONDS = 10
_MIGRATION_TRIES = 5


def open_sqlite(folder: Path) -> Engine:
    """The database in a folder, created or upgraded as needed."""
    engine = create_engine(
        URL.create("sqlite", database=str(folder / FILE_NAME)),
        pool_size=READERS + 1,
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
        raise InfrastructureError(f"cannot use {folder / FILE_NAME}: {cause_of(error)}") from None
    return engine


def _make_durable(connection: sqlite3.Connection, record: object) -> None:
    connection.execute("PRAGMA synchronous = FULL")


@contextmanager
def _starting_alone(folder: Path) -> Iterator[None]:
    """SQLite does not wait its turn to switch to WAL, so replicas that start together must."""
    with (folder / "start.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def open_postgresql(address: str) -> Engine:
    """The database at a URL, with its tables created or upgraded as needed."""
    engine = engine_for(address, READERS + WRITERS)
    try:
        _migrate_in_turn(engine)
    except SQLAlchemyError as error:
        place = place_of(engine)
        raise InfrastructureError(f"cannot use the database {place}: {cause_of(error)}") from None
    return engine


def _migrate_in_turn(engine: Engine) -> None:
    """A broken connection leaves the upgrade whole or undone, so it is safe to run again."""
    for tries_left in reversed(range(_MIGRATION_TRIES)):
        try:
            with engine.begin() as connection:
                allow_long_waits(connection)
                take_turns(connection, "migrations")
                migrate(connection)
            return
        except DBAPIError as error:
            if not (error.connection_invalidated and tries_left):
                raise


def is_postgresql(link: Engine | Connection) -> bool:
    return link.dialect.name == "postgresql"


def cause_of(error: Exception) -> str:
    """The first line of the driver's own error. The rest, and SQLAlchemy's, quote values."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def take_turns(connection: Connection, name: str) -> None:
    """Waits for other transactions that have named this, and holds them off until it ends."""
    if is_postgresql(connection):
        key = zlib.crc32(f"whetstone {name}".encode())
        connection.execute(select(func.pg_advisory_xact_lock(key)))
    elif not connection.connection.driver_connection.in_transaction:  # type: ignore[union-attr]
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def upsert(dialect: str, table: Table) -> postgresql.Insert | sqlite.Insert:
    return postgresql.insert(table) if dialect == "postgresql" else sqlite.insert(table)


def insert_missing(connection: Connection, table: Table) -> Insert:
    """An insert that passes over rows whose key is taken."""
    return _insert_missing(connection.dialect.name, table)


@functools.cache
def _insert_missing(dialect: str, table: Table) -> Insert:
    return upsert(dialect, table).on_conflict_do_nothing()
