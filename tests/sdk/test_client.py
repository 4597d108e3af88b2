import asyncio
import inspect
import subprocess
import sys

import pytest

import whetstone
from task_builder.folders.finding import chosen_folders
from task_builder.policies import reference_actions
from whetstone import AsyncClient, AsyncEpisode, Client, Episode
from whetstone.tasks import load_task
from whetstone.v1 import episode_pb2


def solution(task_id):
    return reference_actions(load_task(*chosen_folders([task_id])))


def public(kind):
    return {name for name in dir(kind) if not name.startswith("_")}


@pytest.mark.parametrize(("sync", "mirror"), [(Client, AsyncClient), (Episode, AsyncEpisode)])
def test_the_sync_and_async_classes_have_the_same_methods(sync, mirror):
    assert public(sync) == public(mirror)
    for name in filter(lambda name: callable(getattr(sync, name)), public(sync)):
        signatures = [inspect.signature(getattr(kind, name)) for kind in (sync, mirror)]
        assert signatures[0].parameters == signatures[1].parameters


@pytest.mark.parametrize("task_id", ["debug/easy_001", "bughunt/easy", "review/bug_detection"])
def test_the_sync_and_async_clients_get_the_same_results(client, task_id):
    actions = ["not an action", *solution(task_id)]

    async def play():
        async with AsyncClient(client.address) as mirror:
            episode = await mirror.reset(task_id)
            results = [episode.last] + [await episode.step(action) for action in actions]
            return results, await episode.finish(), await episode.patch()

    episode = client.reset(task_id)
    results = [episode.last] + [episode.step(action) for action in actions]
    assert (results, episode.finish(), episode.patch()) == asyncio.run(play())
    assert [result.step for result in results] == list(range(len(results)))
    assert episode.done and episode.last.score == episode.last.breakdown.value == 1


def test_the_sync_client_works_inside_a_running_event_loop(client):
    async def notebook_cell():
        return client.reset("bughunt/easy").run_test("E1")

    assert asyncio.run(notebook_cell()).observation.test_results[0].test_id == "E1"


def test_a_workspace_can_be_edited_forked_resumed_and_exported(client):
    episode, twin = client.reset_group("lint-cleanup", 2, reward_mode="Terminal", max_steps=2)
    assert twin.last.observation.episode_id == twin.id != episode.id
    episode.edit_file("note.txt", new_content="hello\n")
    branch, from_start = episode.fork(), episode.fork(step=0)
    last = branch.run_shell("cat note.txt")
    assert (last.observation.execution.stdout, last.done, last.truncated) == ("hello\n", True, True)
    assert b"+hello\n" in episode.patch()
    assert episode.patch(step=0) == from_start.patch() == twin.patch() == b""
    assert client.resume(episode.id).last == episode.last
    assert [bool(step.action) for step in episode.steps()] == [False, True]
    assert branch.state().parent_id == episode.id


def test_classic_scores_are_reported_beside_the_score(client):
    episode = client.reset("review/bug_detection", reward_mode="classic")
    flagged = episode.flag_bug(22, bug_category="off_by_one")
    assert flagged.reward == flagged.classic.value == pytest.approx(0.28)
    assert flagged.classic_final is None
    assert "bug_recall" in episode.finish().classic_final.components


def test_a_seed_picks_the_same_task_among_those_that_match(client):
    easy = [task.id for task in client.list_tasks(kind="debug", difficulty="easy")]
    first, second = (client.reset(kind="debug", difficulty="easy", seed=7) for _ in range(2))
    assert len(easy) == 15 and first.task_id == second.task_id in easy
    assert client.reset(kind="debug", curriculum=True, run="new-run").task_id in easy


def test_a_run_can_be_looked_up_afterwards(client):
    solved, idle, _ = client.reset_group("debug/easy_001", 3, run="sdk-run")
    solved.step(*solution("debug/easy_001"))
    idle.finish()
    client.report_score("debug/easy_001", 0.25, run="sdk-run")

    analytics = client.analytics("sdk-run")
    assert (analytics.overall.mean_score, analytics.reported.mean_score) == (0.5, 0.25)
    assert client.leaderboard("debug/easy_001", run="sdk-run")[0].episode_id == solved.id
    assert client.curriculum("sdk-run", kind="debug").recent_scores == [1, 0]
    assert len(client.list_episodes(run="sdk-run", status="finished")) == 2
    assert len(client.list_episodes(run="sdk-run", limit=1)) == 1
    assert solved.replay()[-1].reward == 1
    assert client.dependency_graph("bughunt/hard").masks[0].masking == "adds-weight"
    assert "progress" in client.capabilities().reward_modes


def test_leaving_a_with_block_closes_an_open_episode_which_stays_readable(client):
    with client.reset("bughunt/easy") as episode:
        last = episode.run_test("E1")
    stored = client.get_episode(episode.id)
    assert stored.state().status == episode_pb2.EPISODE_STATUS_CLOSED
    assert stored.last == last and stored.system_prompt == episode.system_prompt


def test_each_mistake_of_the_caller_has_its_own_exception(client):
    episode = client.reset("bughunt/easy")
    behind = client.resume(episode.id)
    episode.run_test("E1")
    with pytest.raises(whetstone.StaleStepError):
        behind.run_test("E2")
    episode.finish()
    with pytest.raises(whetstone.EpisodeOverError):
        episode.run_test("E2")
    with pytest.raises(whetstone.TaskNotFoundError):
        client.reset("no-such-task")
    with pytest.raises(whetstone.EpisodeNotFoundError):
        client.resume("no-such-episode")
    with pytest.raises(TypeError, match="sed"):
        client.reset("bughunt/easy", sed=1)


@pytest.mark.parametrize(
    "options", [{"reward_mode": "dense"}, {"seed": 2**64}, {"max_steps": "many"}, {"run": "\ud800"}]
)
def test_an_option_that_cannot_be_sent_is_named(client, options):
    with pytest.raises(whetstone.InvalidRequestError, match=next(iter(options))):
        client.reset("bughunt/easy", **options)


def test_a_closed_client_says_so(client):
    with Client(client.address) as closed:
        pass
    with pytest.raises(whetstone.InvalidRequestError, match="closed"):
        closed.list_tasks()


def test_importing_the_sdk_loads_no_service_and_no_extra():
    code = "import sys, whetstone; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "grpc" in loaded
    assert not {name for name in loaded if "service" in name}
    assert not loaded & {"task_builder", "pydantic", "yaml", "typer", "rich"}
