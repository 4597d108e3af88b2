"""The life of an episode, and the actions that the core refuses."""

import asyncio

import pytest

from tests.env.playing import (
    BUGHUNT,
    DEBUG,
    EACH_KIND,
    LINT,
    REVIEW,
    act,
    outcome,
    rewrite,
    winning_actions,
)
from whetstone import AsyncClient, limits
from whetstone.errors import (
    EpisodeNotFoundError,
    EpisodeOverError,
    InvalidRequestError,
    TaskNotFoundError,
)
from whetstone.v1 import actions_pb2, env_pb2, episode_pb2
from whetstone.v1.actions_pb2 import Action


@pytest.mark.parametrize("task_id", EACH_KIND)
def test_an_episode_is_recorded_as_it_was_played(client, task_id):
    episode = client.reset(task_id, seed=7)
    results = [episode.last, *map(episode.step, winning_actions(task_id))]

    state = episode.state()
    assert state.status == episode_pb2.EPISODE_STATUS_FINISHED
    assert state.final_score == results[-1].score >= 0.95
    assert (state.seed, state.step_count) == (7, len(results) - 1)
    assert [step.result for step in episode.steps()] == results
    assert client.resume(episode.id).last == episode.finish() == results[-1]
    with pytest.raises(EpisodeOverError, match="has finished"):
        episode.step(act("submit"))


@pytest.mark.parametrize("task_id", EACH_KIND)
def test_a_fork_from_any_step_gives_what_its_parent_did(client, task_id):
    parent, actions = client.reset(task_id), winning_actions(task_id)
    played = [outcome(result) for result in (parent.last, *map(parent.step, actions))]

    for kept in range(len(actions) + 1):
        fork = parent.fork(step=kept)
        assert [outcome(r) for r in (fork.last, *map(fork.step, actions[kept:]))] == played[kept:]
        state = fork.state()
        assert (state.parent_id, state.parent_step) == (parent.id, kept)
        assert state.total_reward == pytest.approx(state.final_score)


def test_forks_and_groups_go_their_own_ways_under_their_own_ids(client):
    parent, sibling = client.reset_group(LINT, count=2)
    parent.edit_file("notes", new_content="parent\n")
    fork = parent.fork()
    assert fork.last.observation.episode_id == fork.id
    fork.edit_file("notes", new_content="fork\n")

    seen = [episode.view_file("notes").observation for episode in (parent, fork, sibling)]
    assert [each.codebase.file_content for each in seen] == ["parent\n", "fork\n", ""]
    assert [each.episode_id for each in seen] == [parent.id, fork.id, sibling.id]


def test_a_fork_at_a_step_leaves_out_a_finish_that_followed_it(client):
    episode = client.reset(LINT)
    episode.list_directory()
    episode.finish()
    assert episode.fork().done
    assert not episode.fork(step=1).done
    for step in (-1, 2):
        with pytest.raises(InvalidRequestError, match="from 0 to 1"):
            episode.fork(step=step)


def test_a_closed_episode_has_no_score_and_can_only_be_forked(client):
    episode = client.reset(LINT)
    episode.list_directory()
    state = episode.close()
    assert state.status == episode_pb2.EPISODE_STATUS_CLOSED
    assert not state.HasField("final_score")
    for refused in (episode.finish, episode.list_directory, lambda: client.resume(episode.id)):
        with pytest.raises(EpisodeOverError, match="was closed"):
            refused()
    assert episode.fork().list_directory().step == 2


def test_closing_a_finished_episode_changes_nothing(client):
    episode = client.reset(REVIEW)
    episode.finish()
    assert episode.state() == episode.close()


def test_the_patch_is_that_of_the_step_asked_for(client):
    episode = client.reset(LINT)
    episode.edit_file("notes", new_content="one\n")
    episode.step(rewrite("solution"))
    assert episode.patch(step=0) == b""
    assert b"+one" in episode.patch(step=1)
    assert b"utils.py" not in episode.patch(step=1)
    assert b"utils.py" in episode.patch()


@pytest.mark.parametrize(
    ("task_id", "action", "advice"),
    [
        (LINT, Action(), "view_file"),
        (LINT, Action.FromString(b"\xa2\x06\x00"), "not one that this server has"),
        (LINT, Action(approve={}), "not an action in this episode"),
        (LINT, Action(view_file={}), "needs `path`"),
        (LINT, Action(edit_files={}), "needs `patches`"),
        (LINT, Action(run_shell={"command": "x" * limits.ACTION_BYTES}), "over 8 MiB"),
        (LINT, Action(invalid={"reason": "why " * 10**6}), "why why"),
        (DEBUG, Action(submit={}), "submit_fix"),
        (DEBUG, Action(submit_fix={"fixed_code": ""}), "needs `fixed_code`"),
        (BUGHUNT, Action(propose_fix={"function_name": "f"}), "needs `new_code`"),
        (REVIEW, Action(flag_bug={"line_number": 1}), "off_by_one"),
        (REVIEW, Action(assign_reviewer=actions_pb2.AssignReviewer(reviewer_role=99)), "devops"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_action_uses_a_step_and_says_what_to_do(client, call, task_id, action, advice):
    episode = client.reset(task_id)
    result = call(env_pb2.StepRequest(episode_id=episode.id, action=action)).result
    assert (result.step, result.reward, result.done) == (1, 0, False)
    assert advice in result.text
    stored = episode.steps()[1].action
    assert stored.HasField("invalid")
    assert stored.ByteSize() < 3000


@pytest.mark.parametrize("task_id", EACH_KIND)
def test_text_keeps_within_its_limit(client, task_id):
    episode = client.reset(task_id, max_text_chars=200)
    results = [episode.last, *map(episode.step, winning_actions(task_id))]
    assert all(0 < len(result.text) <= 200 for result in results)
    assert "cut to 200" in client.reset(DEBUG, max_text_chars=200).last.text


@pytest.mark.parametrize(
    "option",
    [
        {"max_steps": 0},
        {"max_steps": limits.MAX_STEPS + 1},
        {"max_text_chars": 10},
        {"count": 0},
        {"count": 10**6},
        {"reward_mode": 9},
        {"run": "x" * 12_000},
        {"run": "a\0b"},
        {"request_id": "x" * 12_000},
        {"curriculum": True},
    ],
)
def test_a_bad_option_is_refused_by_name(call, option):
    with pytest.raises(InvalidRequestError, match=next(iter(option))):
        call(env_pb2.ResetRequest(task_id=LINT, **option))


def test_an_error_about_a_very_long_value_keeps_its_type(call):
    long = "界" * 12_000
    for _ in range(10):
        with pytest.raises(TaskNotFoundError):
            call(env_pb2.ResetRequest(task_id=long))
        with pytest.raises(InvalidRequestError):
            call(env_pb2.ResetRequest(filter={"kind": long}))
        with pytest.raises(EpisodeNotFoundError):
            call(env_pb2.StepRequest(episode_id=long))


@pytest.mark.parametrize("rpc", ["Step", "Finish", "GetState", "Fork", "Resume", "Close", "Replay"])
def test_an_unknown_episode_is_not_found(call, rpc):
    with pytest.raises(EpisodeNotFoundError):
        call(getattr(env_pb2, f"{rpc}Request")(episode_id="0" * 32))


def test_interleaved_episodes_of_mixed_kinds_do_not_affect_each_other(client, env_service):
    def script(number):
        task_id = EACH_KIND[number % 4]
        return task_id, winning_actions(task_id)[: number // 4 % 4]

    def play_alone(task_id, actions):
        episode = client.reset(task_id)
        return [outcome(result) for result in (*map(episode.step, actions), episode.finish())]

    async def play(together, task_id, actions):
        episode = await together.reset(task_id)
        results = [await episode.step(action) for action in actions]
        return [outcome(result) for result in (*results, await episode.finish())]

    async def play_all():
        async with AsyncClient(env_service.address) as together:
            return await asyncio.gather(*(play(together, *script(n)) for n in range(64)))

    assert asyncio.run(play_all()) == [play_alone(*script(n)) for n in range(16)] * 4
