"""What needs no trainer installed. `make test-trainers` runs the adapters inside the real ones."""

import asyncio
import os
import threading
from itertools import starmap

import pytest

from tests.support.proxy import Proxy
from tests.support.services import free_port
from whetstone import Episode, InfrastructureError, InvalidRequestError, TaskNotFoundError
from whetstone.adapters import Options, Rollout, task_rows
from whetstone.adapters.groups import with_siblings
from whetstone.adapters.trl import environment_factories, finish_together
from whetstone.tools import tool_schemas

TASK = "review/bug_detection"
BUG = {"line_number": 22, "bug_category": "off_by_one"}


def test_splits_share_no_task_and_an_empty_one_is_refused(client):
    train, held_out = ({r["task_id"] for r in task_rows(client, s)} for s in ("train", "eval"))
    assert train and held_out and not train & held_out
    row = next(task_rows(client, "eval", kind="review"))
    assert row["prompt"][0]["content"] == client.reset(row["task_id"]).system_prompt
    with pytest.raises(TaskNotFoundError, match="'test'"):
        next(task_rows(client, "test"))


def test_only_actions_are_public_on_a_trl_environment(client):
    for kind, factory in environment_factories(address=client.address).items():
        public = {name for name in dir(factory()) if not name.startswith("_")}
        tools = {tool["function"]["name"] for tool in tool_schemas(kind)}
        assert public == tools | {"reset", "get_reward"}


def test_calls_made_together_run_in_order_and_a_stopped_rollout_is_graded(client):
    factory = environment_factories(address=client.address, run="together")["review"]
    busy, idle = factory(), factory()
    assert busy.reset(task_id=TASK, prompt=[]) == idle.reset(task_id=TASK)

    async def play():
        texts = await asyncio.gather(busy.flag_bug(self=1), busy.flag_bug(**BUG), busy.skip())
        assert "no parameter 'self'" in texts[0]
        assert await finish_together([busy, idle]) == [None, None]
        assert "over" in await busy.skip()
        return await busy.get_reward(), await idle.get_reward()

    rewards = asyncio.run(play())
    stored = {state.step_count: state.final_score for state in client.list_episodes(run="together")}
    assert rewards == (stored[3], stored[0]) and rewards[0] > rewards[1] == 0


def test_a_pooled_environment_closes_the_episode_that_it_leaves(client):
    environment = environment_factories(address=client.address, run="pooled")["review"]()
    for _ in range(3):
        environment.reset(task_id=TASK)
    assert len(client.list_episodes(run="pooled", status="closed")) == 2
    with pytest.raises(InvalidRequestError, match="needs the debug factory"):
        environment.reset(task_id="debug/easy_001")
    with pytest.raises(InvalidRequestError, match="no task_id"):
        environment.reset(prompt=[])
    assert not client.list_episodes(run="pooled", status="open")


def test_rows_and_factories_must_agree_on_the_tools(client):
    environment = environment_factories(address=client.address, tool_set="shell")["refactor"]()
    assert hasattr(environment, "run_shell") and not hasattr(environment, "view_file")
    with pytest.raises(InvalidRequestError, match="same tool_set"):
        environment.reset(**next(task_rows(client, "train", kind="refactor")))


@pytest.mark.slow
def test_a_batch_waits_out_an_outage_once_and_the_next_raises(env_service, client, monkeypatch):
    client.reset(TASK)
    asked, finish = [], Episode.finish
    monkeypatch.setattr(Episode, "finish", lambda episode: asked.append(1) or finish(episode))
    with Proxy(env_service.port) as link:
        factory = environment_factories(address=link.address, timeout=3)["review"]
        batch = [factory() for _ in range(8)]
        for environment in batch:
            environment.reset(task_id=TASK)
        link.losing = "requests"
        assert [asyncio.run(e.get_reward()) for e in batch] == [None] * 8 and len(asked) == 1
        with pytest.raises(InfrastructureError):
            batch[0].reset(task_id=TASK)
        link.recover()
        batch[1].reset(task_id=TASK)
        assert asyncio.run(batch[1].get_reward()) == 0


@pytest.mark.parametrize(("fates", "kept"), [("+", 1), ("++-", 2), ("+--", 0), ("--+", 0)])
def test_a_rollout_is_kept_unless_all_its_siblings_failed(fates, kept):
    async def play(place, fate):
        async with with_siblings("group"):
            for _ in range(place + 1):
                await asyncio.sleep(0)
            if fate == "-":
                raise InfrastructureError("lost")

    async def group():
        return await asyncio.gather(*starmap(play, enumerate(fates)), return_exceptions=True)

    assert asyncio.run(group()).count(None) == kept


def test_forgotten_rollouts_hold_no_thread_or_descriptor(client):
    def held():
        return threading.active_count() + len(os.listdir("/proc/self/fd"))

    Rollout(Options(client.address), TASK)
    before = held()
    forgotten = [Rollout(Options(client.address), TASK) for _ in range(50)]
    assert held() < before + 5 and not any(rollout.done for rollout in forgotten)


def test_a_wrong_address_fails_before_training():
    # With a short timeout, a busy machine would reach the call's deadline first.
    with pytest.raises(InfrastructureError, match="no Whetstone server answers"):
        environment_factories(address=f"127.0.0.1:{free_port()}")


@pytest.mark.slow
@pytest.mark.parametrize("lost", ["reset", "step", "finish"])
def test_an_outage_gives_no_score_even_once_the_server_is_back(env_service, client, lost):
    client.reset(TASK)
    with Proxy(env_service.port) as link:

        def cut_if(call):
            if link.losing:
                link.recover()
            link.losing = "requests" if call == lost else None

        cut_if("reset")
        rollout = Rollout(Options(link.address, timeout=4), TASK)
        cut_if("step")
        rollout.step({"action_type": "flag_bug", **BUG})
        cut_if("finish")
        assert rollout.finish() is None and isinstance(rollout.error, InfrastructureError)
