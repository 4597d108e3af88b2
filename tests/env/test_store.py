"""The database's versions, its group commit, and the trees in it."""

import asyncio
import math
import threading
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import create_engine, event, select

from env_service.store import content, schema
from env_service.store.database import Database
from env_service.store.engines import FILE_NAME, open_postgresql, open_sqlite
from env_service.store.packing import pack
from tests.support.services import free_port
from whetstone.errors import InfrastructureError, StaleStepError, WhetstoneError
from whetstone.trees import EXECUTABLE, LINK, Entry, Tree


def indexes(engine):
    with engine.connect() as connection:
        return set(connection.exec_driver_sql("SELECT sql FROM sqlite_master WHERE type = 'index'"))


def test_migrations_arrive_at_the_schema_that_the_code_uses(new_store, open_store):
    with open_store(**new_store()).connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, schema.metadata) == []


def test_migrations_make_the_partial_indexes_that_the_code_declares(tmp_path):
    migrated, declared = open_sqlite(tmp_path), create_engine("sqlite://")
    schema.metadata.create_all(declared)
    assert indexes(migrated) == indexes(declared)


def test_commits_are_durable(tmp_path):
    with open_sqlite(tmp_path).connect() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2


def test_replicas_may_start_together(new_store, open_store, start_env):
    store = new_store()
    if "data" in store:
        store["data"] /= "new ?%folder"
    with ExitStack() as running:
        replicas = [start_env(**store).start() for _ in range(3)]
        for replica in replicas:
            running.callback(replica.stop)
        for replica in replicas:
            replica.wait_until_serving()
    with open_store(**store).connect() as connection:
        assert len(connection.exec_driver_sql("SELECT * FROM alembic_version").all()) == 1


def test_a_newer_database_is_refused(new_store, open_store):
    store = new_store()
    with open_store(**store).begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(InfrastructureError, match=r"has version 999.*Upgrade Whetstone"):
        open_store(**store)


@pytest.mark.parametrize(
    "url",
    [
        "mysql://me:hunter2@127.0.0.1/db",
        "hunter2",
        "postgresql://me:x@hunter2@127.0.0.1/db",
        "postgresql://me:hunter2@127.0.0.1:{port}/db",
        "postgresql://me:hunter2@127.0.0.1:{port},127.0.0.1:{port}/db",
        "postgresql://me:x@hunter2,y@127.0.0.1/db",
        "postgresql://me:hunter2,127.0.0.1/db",
        "postgresql://me:hunter2@[::1,127.0.0.1/db",
    ],
)
def test_a_database_url_that_does_not_work_is_explained_without_its_password(url):
    with pytest.raises(WhetstoneError, match=r"must be like|database db at 127") as raised:
        open_postgresql(url.format(port=free_port()))
    assert "hunter2" not in str(raised.value)


def test_an_unusable_data_folder_is_named_and_left_alone(tmp_path):
    (tmp_path / FILE_NAME).write_text("someone's notes\n" * 100)
    for folder in (tmp_path, tmp_path / FILE_NAME):
        with pytest.raises(InfrastructureError, match=f"cannot use {tmp_path}"):
            open_sqlite(folder)
    assert (tmp_path / FILE_NAME).read_text() == "someone's notes\n" * 100


def write_together(folder, count, refused=None):
    """Queues writes behind a busy writer. Returns their errors, what was kept, and the cost."""
    engine, commits, runs = open_sqlite(folder), [], []
    busy, all_queued = threading.Event(), threading.Event()

    def hold(connection):
        busy.set()
        all_queued.wait()

    def insert(number):
        def work(connection):
            runs.append(number)
            row = {"digest": bytes([number]), "touched": 0, "data": b""}
            connection.execute(schema.content.insert(), row)
            if number == refused:
                raise StaleStepError("refused")

        return work

    async def write_all():
        with closing(Database(engine)) as database:
            held = asyncio.create_task(database.write(hold))
            await asyncio.to_thread(busy.wait)
            writes = [asyncio.create_task(database.write(insert(n))) for n in range(count)]
            await asyncio.sleep(0)
            all_queued.set()
            _, *errors = await asyncio.gather(held, *writes, return_exceptions=True)
            digests = select(schema.content.c.digest)
            return errors, await database.read(lambda c: c.scalars(digests).all())

    event.listen(engine, "commit", commits.append)
    errors, digests = asyncio.run(write_all())
    return SimpleNamespace(
        failed=[number for number, error in enumerate(errors) if error],
        kept=sorted(digest[0] for digest in digests),
        commits=len(commits) - 1,  # The first is that of `hold`.
        runs=len(runs),
    )


def test_waiting_writes_share_one_commit(tmp_path):
    written = write_together(tmp_path, 128)
    assert (written.failed, written.kept) == ([], list(range(128)))
    assert (written.commits, written.runs) == (1, 128)


@pytest.mark.parametrize("refused", [0, 50, 127])
def test_a_refused_write_spoils_no_other_and_costs_one_commit_a_halving(tmp_path, refused):
    written = write_together(tmp_path, 128, refused)
    assert written.failed == [refused]
    assert written.kept == [number for number in range(128) if number != refused]
    assert written.commits == math.log2(128)
    assert written.runs < 3 * 128


def test_a_tree_comes_back_whole_or_not_at_all(new_store, open_store):
    def make():
        files = {f"many/{n}": b"stored %d" % n for n in range(1200)}
        odd = {"a/\udcff": Entry.file(b"\0run", EXECUTABLE), "link": Entry.file(b"a", LINK)}
        return Tree.from_files({**files, **odd, "empty": Tree.of({})})

    digest = make().digest
    with open_store(**new_store()).begin() as connection:
        content.save_rows(connection, pack(make().content_since(None)))
        assert Tree.in_memory(digest) is None
        assert content.load_tree(connection, digest).digest == digest
        connection.execute(schema.content.delete().where(schema.content.c.data == b"stored 7"))
        with pytest.raises(InfrastructureError, match="lost part of the tree"):
            content.load_tree(connection, digest)
