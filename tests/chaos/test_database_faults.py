"""The store on PostgreSQL, while rows are held, connections fall silent and servers fail."""

import asyncio
import random
import threading
from contextlib import asynccontextmanager, closing, suppress

import psycopg
import pytest

from env_service.store import curricula
from env_service.store.database import Database
from env_service.store.engines import WRITERS, open_postgresql
from env_service.store.episodes import EpisodeStore
from env_service.store.postgresql import SESSION_SETTINGS
from env_service.store.records import FINISHED, OPEN, Episode, Step, new_id, now
from tests.chaos.databases import primary_and_standby
from tests.support.postgres import Postgres
from tests.support.services import free_port
from whetstone.errors import InfrastructureError
from whetstone.trees import Tree

pytestmark = pytest.mark.slow

NO_FILES = Tree.of({})
PATIENCE = 20


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def databases():
    with primary_and_standby() as pair:
        yield pair


class Player:
    def __init__(self, database):
        self.database = database
        self.store = EpisodeStore(database)

    async def start(self, run):
        episode = Episode(
            **dict.fromkeys(("task_id", "split", "prompt_version", "mode"), ""),
            **dict.fromkeys(("seed", "max_steps", "max_text_chars"), 1),
            id=new_id().hex(),
            run=run,
            task_digest=b"",
            kind="debug",
            difficulty="easy",
            head=new_id(),
            created=now(),
            updated=now(),
        )
        await self.store.create([episode], None, None)
        return episode

    async def finish(self, episode, score=0.5, files=NO_FILES):
        step = Step(new_id(), episode.head, 1, files.digest, score, "{}", None, b"")
        ended = episode._replace(head=step.id, status=FINISHED, final_score=score)
        rows = await self.store.pack_change((NO_FILES, NO_FILES), (files, NO_FILES))
        await self.store.advance(ended, step, rows, None)
        return episode.id

    async def play(self, run="run", **ending):
        return await self.finish(await self.start(run), **ending)

    async def recent_scores(self, run):
        standing = await self.database.read(lambda c: curricula.read_standing(c, "", run, ""))
        return list(standing.recent_scores)


@asynccontextmanager
async def playing(url):
    with closing(Database(open_postgresql(url))) as database:
        yield Player(database)


def test_held_rows_hold_up_only_their_own_runs(postgres):
    url, runs = postgres.new_database(), [f"held {number}" for number in range(WRITERS)]

    async def play():
        async with playing(url) as player:
            for run in runs:
                await player.play(run, score=0)
            episodes = [await player.start(run) for run in runs * 20]
            with psycopg.connect(url) as holder:
                holder.execute("SELECT FROM curricula FOR UPDATE")
                held = [asyncio.create_task(player.finish(each)) for each in episodes]
                await asyncio.wait_for(player.play("free"), PATIENCE)
                assert not any(each.done() for each in held)
            await asyncio.gather(*held)
            return [await player.recent_scores(run) for run in ("free", *runs)]

    assert asyncio.run(play()) == [[0.5], *[[0.5] * 5] * WRITERS]


def test_a_held_file_holds_up_only_the_steps_that_write_it(postgres):
    url, files = postgres.new_database(), Tree.from_files({"a.py": b"a", "b.py": b"b"})

    async def play():
        async with playing(url) as player:
            await player.play("first", files=files)
            episodes = [await player.start(f"run {number}") for number in range(2 * WRITERS)]
            with psycopg.connect(url) as holder:
                holder.execute("SELECT FROM content FOR UPDATE")
                held = [asyncio.create_task(player.finish(e, files=files)) for e in episodes]
                await asyncio.wait_for(player.play("free"), PATIENCE)
                assert not any(each.done() for each in held)
            assert await asyncio.gather(*held) == [episode.id for episode in episodes]

    asyncio.run(play())


def test_the_server_is_told_to_drop_a_silent_replica_unless_the_url_says_otherwise(postgres):
    engine = open_postgresql(f"{postgres.new_database()}?options=-c%20tcp_keepalives_idle%3D7")
    with engine.connect() as connection:
        connection.rollback()
        settings = dict(connection.exec_driver_sql("SELECT name, setting FROM pg_settings").all())
    engine.dispose()
    assert (
        settings["idle_in_transaction_session_timeout"] == settings["tcp_user_timeout"] == "30000"
    )
    assert settings["tcp_keepalives_idle"] == "7"


def test_a_run_goes_on_when_the_replica_that_holds_its_row_falls_silent(postgres, monkeypatch):
    url, holding, woken = postgres.new_database(), threading.Event(), threading.Event()
    monkeypatch.setitem(SESSION_SETTINGS, "idle_in_transaction_session_timeout", "2s")

    async def play():
        async with playing(url) as player, playing(url) as silent:
            episode = await player.start("run")

            def fall_silent(connection):
                curricula.record_score(connection, episode, 1)
                holding.set()
                woken.wait(PATIENCE)

            lost = asyncio.create_task(silent.database.write(fall_silent))
            await asyncio.to_thread(holding.wait, PATIENCE)
            await player.finish(episode)
            woken.set()
            with pytest.raises(InfrastructureError):
                await lost
            return await player.recent_scores("run")

    assert asyncio.run(play()) == [0.5]


def test_a_row_that_stays_held_is_an_outage(postgres, monkeypatch):
    url = postgres.new_database()

    async def play():
        async with playing(url) as player:
            await player.play()
            episode = await player.start("run")
            with psycopg.connect(url) as holder:
                holder.execute("SELECT FROM curricula FOR UPDATE")
                monkeypatch.setattr("env_service.store.database._HELD_SECONDS", 0.3)
                with pytest.raises(InfrastructureError, match="held up"):
                    await player.finish(episode)
            return (await player.store.episode(episode.id)).status

    assert asyncio.run(play()) == OPEN


def test_a_replica_waits_out_anothers_long_upgrade(postgres):
    url = postgres.new_database()
    open_postgresql(url).dispose()
    with psycopg.connect(url) as upgrading:
        upgrading.execute("LOCK alembic_version")
        threading.Timer(1, upgrading.commit).start()
        open_postgresql(url).dispose()
        assert upgrading.info.transaction_status == psycopg.pq.TransactionStatus.IDLE


def test_connections_that_cannot_write_are_not_kept(postgres):
    url = postgres.new_database()
    alter = f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only ="

    async def play(url):
        async with playing(url) as player:
            postgres.execute(f"{alter} on")
            with pytest.raises(InfrastructureError):
                await player.database.write(
                    lambda c: c.exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())")
                )
            with pytest.raises(InfrastructureError, match="read-only"):
                await player.play()
            postgres.execute(f"{alter} off")
            return len({await player.play() for _ in range(20)})

    assert asyncio.run(play(url)) == 20
    assert asyncio.run(play(f"{url}?target_session_attrs=any")) == 20


@pytest.mark.parametrize(
    "place",
    [
        "127.0.0.1:{closed},127.0.0.1:{port}/{name}",
        "[::1]:{closed},localhost:{port}/{name}?sslmode=disable",
        "127.0.0.1:{port},127.0.0.1:{closed}/{name}",
        "/{name}?host=127.0.0.1,127.0.0.1&port={closed},{port}",
        "/{name}?host=127.0.0.1:{closed}&host=127.0.0.1:{port}",
    ],
)
def test_a_url_may_list_several_servers(postgres, place):
    place = place.format(closed=free_port(), port=postgres.port, name="postgres")
    engine = open_postgresql(f"postgresql://whetstone:a,b/c%40d@{place}")
    with engine.connect() as connection:
        link = connection.connection.driver_connection.info
        assert (link.port, link.password) == (postgres.port, "a,b/c@d")
    engine.dispose()


def test_a_failover_loses_no_acknowledged_step_and_writing_resumes(databases):
    async def play():
        async with playing(databases.url) as player:
            acknowledged = [await player.play()]
            failing = asyncio.create_task(asyncio.to_thread(databases.fail_over, 0.5))
            while not failing.done():
                with suppress(InfrastructureError):
                    acknowledged.append(await player.play())
                await asyncio.sleep(0.02)
            await failing
            acknowledged += [await player.play() for _ in range(20)]
            return {(await player.store.episode(each)).status for each in acknowledged}

    assert asyncio.run(play()) == {FINISHED}


def test_a_partition_is_an_outage_and_then_writing_resumes(databases):
    async def play():
        async with playing(f"{databases.url}?tcp_user_timeout=500") as player:
            episode = await player.start("cut off")
            with (
                databases.links[databases.primary].cut(),
                pytest.raises(InfrastructureError, match="timed out"),
            ):
                await player.finish(episode)
            await player.finish(episode)
            return await player.recent_scores("cut off")

    assert asyncio.run(play()) == [0.5]


def test_a_full_disk_is_an_outage_and_then_writing_resumes(databases):
    server, files = databases.primary, Tree.from_files({"big": random.Random(0).randbytes(200_000)})

    async def play():
        async with playing(databases.url) as player:
            await player.play("full", score=0)
            episode = await player.start("full")
            server.disk.fill()
            with pytest.raises(InfrastructureError, match="No space left"):
                await player.finish(episode, files=files)
            server.disk.free()
            await player.finish(episode, files=files)
            return await player.recent_scores("full")

    assert asyncio.run(play()) == [0, 0.5]
