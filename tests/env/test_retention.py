"""Old episodes go, and all that a newer one needs stays."""

import asyncio
from contextlib import closing

import pytest
from sqlalchemy import select

from env_service.store import retention, schema
from env_service.store.database import Database
from tests.env.playing import DEBUG, LINT, copy_task, fix, wait_until
from whetstone import Client
from whetstone.errors import EpisodeNotFoundError
from whetstone.tasks import load_task


def sweep(engine, **options):
    async def run():
        with closing(Database(engine)) as database:
            removed = await retention.sweep(database, **options)
            stored = select(schema.content.c.data)
            return removed, set(await database.read(lambda c: c.scalars(stored).all()))

    return asyncio.run(run())


def test_a_sweep_keeps_what_a_fork_or_an_added_task_needs(
    start_env, new_store, open_store, tmp_path
):
    store = new_store()
    with start_env(**store) as service, Client(service.address) as client:
        client.add_tasks([load_task(copy_task(DEBUG, tmp_path / "task", "added"))])
        parent = client.reset(LINT)
        parent.run_shell("echo shared with the fork > first")
        fork = parent.fork()
        parent.run_shell("echo the parent alone > second")
        parent.close()
        for episode in (parent, fork):
            episode.attach_transcript([{"role": "user", "content": "hello"}])

    assert sweep(open_store(**store), keep_seconds=3600, grace=0)[0].episodes == 0
    within_grace, stored = sweep(open_store(**store), keep_seconds=0)
    assert (within_grace.episodes, within_grace.pieces) == (1, 0)
    assert b"the parent alone\n" in stored
    _, stored = sweep(open_store(**store), keep_seconds=0, grace=0)
    assert b"the parent alone\n" not in stored
    with open_store(**store).connect() as connection:
        assert connection.scalars(select(schema.transcripts.c.episode_id)).all() == [fork.id]

    with start_env(**store) as service, Client(service.address) as client:
        with pytest.raises(EpisodeNotFoundError):
            client.resume(parent.id)
        fork = client.resume(fork.id)
        assert "shared with the fork" in fork.run_shell("cat first").text
        assert len(fork.steps()) == 3
        assert client.reset("added").step(fix(DEBUG)).score == 1


def test_the_setting_removes_ended_episodes_and_no_open_one(start_env, new_store):
    service = start_env(**new_store(), retention_days=1 / 86_400)
    with service, Client(service.address) as client:
        ended, going_on = client.reset_group(DEBUG, count=2)
        ended.close()
        wait_until(lambda: len(client.list_episodes()) == 1)
        assert going_on.step(fix(DEBUG)).score == 1
