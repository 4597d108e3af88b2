import asyncio
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.commands import eventually
from tests.support.proxy import Proxy
from tests.support.services import free_port, giving_up_after
from whetstone import AsyncClient, Client, InfrastructureError

APPEND = "echo x >> log; cat log"


@pytest.fixture
def proxy(env_service):
    with Proxy(env_service.port) as running:
        yield running


@pytest.fixture
def direct(client):
    """The episode, as seen without the proxy."""
    return client.reset("bughunt/easy")


def ran(episode):
    return [step.action.run_test.test_id for step in episode.steps()[1:]]


def test_a_step_whose_reply_is_lost_is_retried_and_runs_once(client, proxy):
    direct = client.reset("lint-cleanup", reward_mode="terminal")
    with Client(proxy.address) as remote, ThreadPoolExecutor() as threads:
        episode = remote.resume(direct.id)
        proxy.losing = "replies"
        call = threads.submit(episode.run_shell, APPEND)
        eventually(lambda: direct.state().step_count)
        proxy.recover()
        assert (call.result().step, call.result().observation.execution.stdout) == (1, "x\n")
        assert episode.run_shell(APPEND).observation.execution.stdout == "x\nx\n"


def test_a_reset_whose_reply_is_lost_starts_one_episode(client, proxy):
    with Client(proxy.address) as remote, ThreadPoolExecutor() as threads:
        remote.capabilities()
        proxy.losing = "replies"
        call = threads.submit(remote.reset, "bughunt/easy", run="lost-reset")
        eventually(lambda: client.list_episodes(run="lost-reset"))
        proxy.recover()
        started = call.result().id
    assert [state.episode_id for state in client.list_episodes(run="lost-reset")] == [started]


@pytest.mark.parametrize(
    ("lost", "next_test", "log"),
    [
        ("replies", "E1", ["E1"]),
        ("replies", "E2", ["E1", "E2"]),
        ("requests", "E1", ["E1"]),
        ("requests", "E2", ["E2"]),
    ],
)
def test_an_episode_goes_on_after_its_deadline_passes(direct, proxy, lost, next_test, log):
    with Client(proxy.address) as remote:
        episode = remote.resume(direct.id)
        proxy.losing = lost
        with giving_up_after(2, remote), pytest.raises(InfrastructureError, match="succeed in 2 s"):
            episode.run_test("E1")
        assert episode.last.step == 0
        eventually(lambda: lost == "requests" or direct.state().step_count)
        proxy.recover()
        assert episode.run_test(next_test).step == len(log)
    assert ran(direct) == log


def test_a_cancelled_step_given_again_runs_once(direct, proxy):
    async def play():
        async with AsyncClient(proxy.address) as remote:
            episode = await remote.resume(direct.id)
            proxy.losing = "replies"
            call = asyncio.create_task(episode.run_test("E1"))
            await asyncio.to_thread(eventually, lambda: direct.state().step_count)
            call.cancel()
            await asyncio.wait([call])
            proxy.recover()
            return [(await episode.run_test("E1")).step for _ in range(2)]

    assert asyncio.run(play()) == [1, 2]


def test_a_server_that_never_answered_is_reported_with_how_to_start_one():
    generator = random.getstate()
    with (
        Client(f"127.0.0.1:{free_port()}", connect_timeout=0.3) as client,
        pytest.raises(InfrastructureError, match="whetstone serve"),
    ):
        client.list_tasks()
    assert random.getstate() == generator


def test_an_outage_behind_the_server_raises_and_uses_no_step(start_env, tmp_path):
    with start_env(data=tmp_path) as service, Client(service.address) as client:
        episode_id = client.reset("debug/easy_001").id
    with (
        start_env(data=tmp_path, grader_address=f"127.0.0.1:{free_port()}") as service,
        Client(service.address, connect_timeout=0) as client,
    ):
        episode = client.resume(episode_id)
        with giving_up_after(1, client), pytest.raises(InfrastructureError, match="not succeed"):
            episode.submit_fix("x = 1")
        assert episode.state().step_count == 0
