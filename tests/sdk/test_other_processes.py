"""Clients that are pickled, or inherited by forked workers."""

import asyncio
import copy
import pickle
import subprocess
import sys
from unittest import mock

import pytest

from whetstone import AsyncClient, Client, InvalidRequestError
from whetstone.compat import RefactoringEnv

TASK = "review/bug_detection"
# In a process of its own, as forking the tests' process would disturb the other tests.
FORKING = f"""
import asyncio, multiprocessing, os, signal, sys, threading
from whetstone import AsyncClient, Client, TaskNotFoundError, links

client, waiting = Client(sys.argv[1], timeout=60), AsyncClient(sys.argv[1], timeout=60)
episode = client.reset({TASK!r})
asyncio.new_event_loop().run_until_complete(waiting.capabilities())

def keep_calling():
    while True:
        client.list_runs()

def work():
    with client:
        assert episode.fork().skip().step == 1 and len(episode.steps()) == 1
        try:
            client.reset("no such task")
            sys.exit("no error came")
        except TaskNotFoundError:
            pass
        links._process.relay._process.kill()
        assert Client(sys.argv[1]).with_token("a").list_tasks()

    async def together():
        return await asyncio.gather(*(waiting.reset({TASK!r}) for _ in range(4)))

    assert len({{each.id for each in asyncio.run(together())}}) == 4

threading.Thread(target=keep_calling, daemon=True).start()
workers = [multiprocessing.get_context("fork").Process(target=work) for _ in range(2)]
for worker in workers:
    worker.start()
for worker in workers:
    worker.join(90)
    worker.kill()
print([worker.exitcode for worker in workers], episode.skip().step, flush=True)
os._exit(0)
"""


@pytest.mark.parametrize("fork_support", ["0", pytest.param("1", marks=pytest.mark.slow)])
def test_forked_workers_use_the_clients_that_they_inherit(env_service, monkeypatch, fork_support):
    monkeypatch.setenv("GRPC_ENABLE_FORK_SUPPORT", fork_support)
    # The relays hold these pipes too, so this returns only once they have ended.
    command = [sys.executable, "-c", FORKING, env_service.address]
    run = subprocess.run(command, capture_output=True, text=True, timeout=240)
    assert run.stdout == "[0, 0] 1\n", run.stderr


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copy_plays_on_and_closes_only_itself(env_service, clone):
    with Client(env_service.address, token="mine") as client:
        server = client._inner._transport.server = mock.Mock()
        other, episode = clone((client, client.reset(TASK)))
        assert episode.skip().step == 1 and other.resume(episode.id).last.step == 1
        assert other._inner._transport._metadata == (("authorization", "Bearer mine"),)
        other.close()
        with pytest.raises(InvalidRequestError, match="closed"):
            episode.skip()
        assert client.resume(episode.id).last.step == 1 and not server.stop.called


def test_a_pickled_async_client_serves_another_event_loop(env_service):
    async def played(client):
        async with client:
            return (await client.reset(TASK)).task_id, pickle.dumps(client)

    _, pickled = asyncio.run(played(AsyncClient(env_service.address)))
    assert asyncio.run(played(pickle.loads(pickled)))[0] == TASK


def test_an_http_client_shares_no_connection_with_another_process():
    with RefactoringEnv("127.0.0.1:1", "lint-cleanup") as env:
        own, other = env._http.own, pickle.loads(pickle.dumps(env))
        assert other._http.own.base_url == own.base_url and other._http._session is other._session
        with mock.patch("os.getpid", return_value=0):
            assert env._http.own is not own
