"""The database's versions, its group commit, and the trees in it."""

import asyncio
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import create_engine, event, select

from env_service.store import content, schema
from env_service.store.database import FILE_NAME, Database, open_sqlite
from whetstone.errors import InfrastructureError, StaleStepError
from whetstone.trees import EXECUTABLE, LINK, Entry, Tree


def indexes(engine):
    with engine.connect() as connection:
        return set(connection.exec_driver_sql("SELECT sql FROM sqlite_master WHERE type = 'index'"))


def test_migrations_arrive_at_the_schema_that_the_code_uses(tmp_path):
    migrated, declared = open_sqlite(tmp_path), create_engine("sqlite://")
    with migrated.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, schema.metadata) == []
    schema.metadata.create_all(declared)
    assert indexes(migrated) == indexes(declared)


def test_commits_are_durable(tmp_path):
    with open_sqlite(tmp_path).connect() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2


def test_replicas_may_start_together(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        engines = list(pool.map(open_sqlite, [tmp_path / "new ?%folder"] * 4))
    with engines[0].connect() as connection:
        assert len(connection.exec_driver_sql("SELECT * FROM alembic_version").all()) == 1


def test_a_newer_database_is_refused(tmp_path):
    open_sqlite(tmp_path).dispose()
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(InfrastructureError, match=r"has version 999.*Upgrade Whetstone"):
        open_sqlite(tmp_path)


def test_an_unusable_data_folder_is_named_and_left_alone(tmp_path):
    (tmp_path / FILE_NAME).write_text("someone's notes\n" * 100)
    for folder in (tmp_path, tmp_path / FILE_NAME):
        with pytest.raises(InfrastructureError, match=f"cannot use {tmp_path}"):
            open_sqlite(folder)
    assert (tmp_path / FILE_NAME).read_text() == "someone's notes\n" * 100


def test_waiting_writes_share_commits_and_a_refused_one_spoils_no_other(tmp_path):
    engine, commits, all_queued = open_sqlite(tmp_path), [], threading.Event()
    event.listen(engine, "commit", commits.append)

    def insert(number):
        def work(connection):
            all_queued.wait()
            connection.execute(schema.content.insert(), {"digest": bytes([number]), "data": b""})
            if number == 50:
                raise StaleStepError("refused")

        return work

    async def write_all():
        with closing(Database(engine)) as database:
            writes = [asyncio.create_task(database.write(insert(n))) for n in range(100)]
            await asyncio.sleep(0)
            all_queued.set()
            errors = await asyncio.gather(*writes, return_exceptions=True)
            digests = select(schema.content.c.digest)
            return errors, await database.read(lambda c: c.scalars(digests).all())

    errors, digests = asyncio.run(write_all())
    assert [number for number, error in enumerate(errors) if error] == [50]
    assert sorted(digests) == [bytes([n]) for n in range(100) if n != 50]
    assert len(commits) <= 3


def test_a_tree_comes_back_whole_or_not_at_all(tmp_path):
    def make():
        files = {f"many/{n}": b"stored %d" % n for n in range(1200)}
        odd = {"a/\udcff": Entry.file(b"\0run", EXECUTABLE), "link": Entry.file(b"a", LINK)}
        return Tree.from_files({**files, **odd, "empty": Tree.of({})})

    digest = make().digest
    with open_sqlite(tmp_path).begin() as connection:
        content.save_tree(connection, make(), None)
        assert Tree.in_memory(digest) is None
        assert content.load_tree(connection, digest).digest == digest
        connection.execute(schema.content.delete().where(schema.content.c.data == b"stored 7"))
        with pytest.raises(InfrastructureError, match="lost part of the tree"):
            content.load_tree(connection, digest)
