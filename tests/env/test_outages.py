"""Services that die, a database that will not write, and episodes that are abandoned."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from env_service.store.engines import FILE_NAME
from tests.env.playing import (
    LINT,
    REVIEW,
    act,
    outcome,
    raw_calls,
    rewrite,
    text_of,
    unique,
    wait_until,
)
from tests.support.services import Service, giving_up_after
from whetstone import Client
from whetstone.errors import EpisodeOverError, InfrastructureError
from whetstone.v1.env_pb2 import StepRequest
from whetstone.v1.episode_pb2 import EPISODE_STATUS_EXPIRED, EPISODE_STATUS_FINISHED


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    with (
        Service("sandbox") as sandbox,
        Service("grader", sandbox_address=sandbox.address) as grader,
        Service(
            "env",
            sandbox_address=sandbox.address,
            grader_address=grader.address,
            data=tmp_path_factory.mktemp("data"),
            grade_cache_seconds=0.2,
        ) as env,
    ):
        yield {"sandbox": sandbox, "grader": grader, "env": env}


def novel_edit():
    """An edit that no cache has seen."""
    content = f"{text_of(LINT, 'solution/utils.py')}# {unique()}\n"
    return act("edit_file", patch={"path": "utils.py", "new_content": content})


@pytest.mark.parametrize("victim", ["env", "sandbox", "grader"])
def test_killing_a_service_loses_no_step_and_changes_no_score(client, services, victim):
    actions = [
        act("run_shell", command="echo first >> log"),
        novel_edit(),
        act("run_shell", command=f"sleep 0.5; echo second >> log; echo '# {unique()}' >> utils.py"),
        act("view_file", path="log"),
        act("submit"),
    ]
    with Client(services["env"].address) as patient, ThreadPoolExecutor(1) as pool:
        episode = patient.reset(LINT)
        results = [episode.step(action) for action in actions[:2]]
        in_flight = pool.submit(episode.step, actions[2])
        time.sleep(0.2)
        services[victim].kill()
        services[victim].start()
        results += [in_flight.result(), *map(episode.step, actions[3:])]
        assert [step.result for step in episode.steps()[1:]] == results
    services[victim].wait_until_serving()

    undisturbed = client.reset(LINT)
    assert [outcome(r) for r in results] == [outcome(undisturbed.step(a)) for a in actions]
    assert results[3].observation.codebase.file_content == "first\nsecond\n"
    assert results[-1].score >= 0.95


def test_an_outage_uses_no_step_and_gives_no_score(services):
    address, edit = services["env"].address, novel_edit()
    with Client(address) as client:
        episode = client.reset(LINT)
        episode.edit_file("notes", new_content=unique())
        before, interrupted = episode.state(), client.get_episode(episode.id)
        services["grader"].kill()
        for attempt in (lambda: interrupted.step(edit), interrupted.finish):
            with giving_up_after(0.5, client), pytest.raises(InfrastructureError):
                attempt()
        assert episode.state() == before
        # The grade behind the first reset is now too old to reuse.
        with giving_up_after(0.5, client), pytest.raises(InfrastructureError):
            client.reset(LINT)
        services["grader"].start().wait_until_serving()
        assert (episode.step(edit).step, episode.finish().score) == (2, 1)


def test_a_database_that_refuses_a_write_is_an_outage_and_keeps_none_of_it(services):
    env = services["env"]
    with (
        Client(env.address) as client,
        raw_calls(env.address) as call,
        closing(sqlite3.connect(f"{env.env['WHETSTONE_DATA']}/{FILE_NAME}")) as database,
    ):
        episode = client.reset(LINT)
        database.execute(
            "CREATE TRIGGER full BEFORE INSERT ON steps BEGIN SELECT RAISE(ABORT, 'no room'); END"
        )
        with pytest.raises(InfrastructureError, match="database failed: no room"):
            call(StepRequest(episode_id=episode.id, action={"list_directory": {}}))
        database.execute("DROP TRIGGER full")
        assert episode.state().step_count == 0
        assert episode.list_directory().step == 1


def test_an_abandoned_episode_expires_unscored(start_env):
    with start_env(episode_idle_seconds=1.5) as env, Client(env.address) as brief:
        finished = brief.reset(REVIEW)
        finished.finish()
        tended, abandoned = brief.reset_group(LINT, count=2, run="idle")

        def has_expired():
            brief.resume(tended.id)
            return abandoned.state().status == EPISODE_STATUS_EXPIRED

        wait_until(has_expired)
        assert tended.list_directory().step == 1
        for refused in (abandoned.finish, lambda: abandoned.step(rewrite("solution"))):
            with pytest.raises(EpisodeOverError, match="has expired"):
                refused()
        assert not abandoned.state().HasField("final_score")
        assert brief.analytics("idle").overall.scored == 0
        assert finished.state().status == EPISODE_STATUS_FINISHED
