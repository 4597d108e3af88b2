"""What steps add to the store, the cap on it, and that a sweep gives it all back."""

import asyncio
import random
from contextlib import closing

import pytest
from sqlalchemy import func, select

from env_service.store import content, retention, schema
from env_service.store.database import Database
from env_service.store.packing import LARGEST_PART, pack
from tests.env.playing import LINT
from whetstone import Client
from whetstone.errors import InfrastructureError
from whetstone.trees import Tree

NOISE = "python -c 'import random, sys; sys.stdout.buffer.write(random.Random({}).randbytes({}))'"


def stored_bytes(engine):
    columns = schema.content.c.data, schema.steps.c.action, schema.steps.c.result
    with engine.connect() as connection:
        return sum(connection.scalar(select(func.sum(func.length(c)))) or 0 for c in columns)


def with_database(engine, work):
    async def run():
        with closing(Database(engine)) as database:
            return await work(database)

    return asyncio.run(run())


def sweep(engine, grace=0):
    return with_database(engine, lambda database: retention.sweep(database, 0, grace))


def noisy(seed=0, ending=b""):
    return Tree.from_files({"big": random.Random(seed).randbytes(1_000_000) + ending})


def test_a_small_change_to_a_large_file_stores_little_and_a_sweep_frees_all(
    start_env, new_store, open_store
):
    store = new_store()
    engine, show = open_store(**store), "sha256sum out.log"
    with start_env(**store) as service, Client(service.address) as client:
        episode = client.reset(LINT, reward_mode="terminal")
        episode.run_shell(NOISE.format(1, 8_000_000) + " > out.log")
        for command in (
            "echo again >> out.log",
            "sed -i '1i first' out.log",
            "echo middle | dd of=out.log bs=1 seek=4000000 conv=notrunc",
            "mkdir moved; mv out.log moved",
            "mv moved/out.log .",
            "yes a line of a log | head -c 8000000 >> out.log",
        ):
            before = stored_bytes(engine)
            assert episode.run_shell(command).observation.execution.return_code == 0
            assert stored_bytes(engine) - before < 2 * LARGEST_PART, command
        seen = episode.run_shell(show).observation.execution.stdout
        fork = episode.fork()
        episode.close()

    assert sweep(engine).episodes == 1
    with start_env(**store) as service, Client(service.address) as client:
        fork = client.resume(fork.id)
        assert fork.run_shell(show).observation.execution.stdout == seen
        assert fork.steps()[2].action.run_shell.command == "echo again >> out.log"
        fork.close()
    sweep(engine)
    assert stored_bytes(engine) == 0


def test_an_episode_at_its_cap_is_told_so_and_still_gets_its_score(
    start_env, new_store, open_store
):
    store = new_store()
    with start_env(**store, episode_storage_mb=1) as service, Client(service.address) as client:
        episode = client.reset(LINT, reward_mode="terminal")
        assert "created a" in episode.run_shell(NOISE.format(1, 600_000) + " > a").text
        episode.run_shell("rm a")
        before, text = stored_bytes(open_store(**store)), random.Random(3).randbytes(300_000).hex()
        for refused in (
            episode.run_shell(NOISE.format(2, 600_000) + " > b; echo ran"),
            episode.fork().run_shell(NOISE.format(2, 600_000) + " > b"),
            episode.edit_file("b", new_content=text),
            episode.edit_file("b", new_content=text[:350_000]),
        ):
            assert "An episode may store 1 MiB" in refused.text and "created" not in refused.text
        assert stored_bytes(open_store(**store)) - before < 250_000
        assert episode.run_shell("test -e b").observation.execution.return_code == 1
        assert (episode.submit().done, episode.last.score) == (True, 0)
        assert [step.reward for step in episode.replay()] == [0] * 8
        assert "created b" in episode.fork(step=0).run_shell(NOISE.format(2, 600_000) + " > b").text


def test_a_file_that_an_older_release_stored_whole_can_be_changed(new_store, open_store):
    engine, digest = open_store(**new_store()), noisy(ending=b"more").digest
    with engine.begin() as connection:
        rows = [
            {"digest": c.digest, "touched": 0, "data": c.data} for c in noisy().content_since(None)
        ]
        connection.execute(schema.content.insert(), rows)
    rows = with_database(
        engine, lambda database: content.pack_change(database, [noisy()], [noisy(ending=b"more")])
    )
    with engine.begin() as connection:
        content.save_rows(connection, rows)
        assert Tree.in_memory(digest) is None
        assert content.load_tree(connection, digest).read("big").endswith(b"more")


def test_a_recent_file_keeps_its_old_parts_and_a_lost_part_is_an_outage(new_store, open_store):
    engine, rows = open_store(**new_store()), list(pack(noisy(4).content_since(None)))
    digest, old = rows[0].digest, schema.content.c.digest == rows[1].digest
    with engine.begin() as connection:
        content.save_rows(connection, rows)
        connection.execute(schema.content.update().where(old).values(touched=0))
    assert sweep(engine, retention.GRACE).pieces == 0
    with engine.begin() as connection:
        assert content.load_tree(connection, digest).size == 1_000_000
        connection.execute(schema.content.delete().where(old))
        with pytest.raises(InfrastructureError, match="lost part of the tree"):
            content.load_tree(connection, digest)
