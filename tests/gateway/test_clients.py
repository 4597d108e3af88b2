"""RefactoringEnv and BugHuntEnv."""

import asyncio
import copy
import pickle
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.env.playing import BUGHUNT, LINT, act, text_of, wait_until
from tests.gateway.plays import winning_actions
from tests.support.proxy import Proxy
from whetstone import limits
from whetstone.compat import BugHuntAction, BugHuntEnv, RefactorAction, RefactoringEnv
from whetstone.errors import (
    EpisodeOverError,
    InfrastructureError,
    InvalidRequestError,
    TaskNotFoundError,
)


def test_refactoring_env_plays_in_the_style_of_gym(gateway):
    patch = {"path": "utils.py", "new_content": text_of(LINT, "solution/utils.py")}
    with RefactoringEnv(gateway.url, scenario=LINT) as env:
        seen = env.reset()
        assert "utils.py" in [entry.path for entry in seen.codebase_context.file_tree]
        seen, reward, done, info = env.step(RefactorAction("edit_file", {"patch": patch}))
        assert seen.grader_context.scores["lint"] == seen.grader.scores.lint == 1
        assert reward == reward.step_score > 0.9
        assert (done, info.step) == (False, 1)
        last = env.step(RefactorAction(action_type="submit"))
        assert last.done
        assert env.state().final_score == last.info.score
        with pytest.raises(EpisodeOverError):
            env.step(RefactorAction("submit"))
    for copied in (pickle.loads(pickle.dumps(last)), copy.deepcopy(last)):
        assert (copied, copied.reward.step_score) == (last, last.reward.step_score)


def test_bughunt_env_has_a_method_for_each_action(gateway):
    async def play():
        async with BugHuntEnv(gateway.url) as env:
            assert (await env.reset()).observation.task_id == "easy"
            seen = (await env.inspect_function("calculate_average")).observation
            assert "def calculate_average" in seen.inspected_functions.calculate_average
            assert (await env.run_test("E1")).observation.test_results[0].test_id == "E1"
            assert (await env.step(BugHuntAction("guess"))).reward == -0.05
            assert (await env.propose_fix(**winning_actions(BUGHUNT)[1]["params"])).reward > 0
            last = await env.submit()
            assert (last.reward, last.done) == (1, True)
            assert (await env.state()).step_count == 5
            assert (await env.reset("hard")).observation.operations_remaining == 20
            assert (await env.finish()).done

    asyncio.run(play())


@pytest.mark.parametrize("form", ["{}", " http://{}/ ", "http://{}/refactoring", "ws://{}/ws"])
def test_a_base_url_may_be_written_in_the_usual_ways(gateway, monkeypatch, form):
    monkeypatch.setenv("ENV_BASE_URL", form.format(gateway.address))
    with RefactoringEnv() as env:
        assert env.reset().task_id == LINT


def test_mistakes_raise_the_sdks_errors(gateway):
    with RefactoringEnv(gateway.url, "nothing") as env:
        with pytest.raises(InvalidRequestError, match="reset"):
            env.step(RefactorAction("submit"))
        with pytest.raises(TaskNotFoundError):
            env.reset()


def test_a_server_that_was_never_there_is_named_as_the_cause():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with (
            RefactoringEnv(f"127.0.0.1:{deaf.getsockname()[1]}", timeout=0.01) as env,
            pytest.raises(InfrastructureError, match="whetstone serve"),
        ):
            env.reset()


@pytest.mark.parametrize(
    ("text", "says"),
    [("\ud800", "surrogates"), ("x" * limits.MESSAGE_BYTES, "8 MiB"), ("\0" * (6 << 20), "MiB")],
    ids=["unencodable", "huge", "huge once escaped"],
)
def test_whatever_a_model_writes_is_an_observation(gateway, text, says):
    with RefactoringEnv(gateway.url) as env:
        env.reset()
        result = env.step(RefactorAction("edit_file", {"path": "a", "new_content": text}))
    assert says in result.observation.execution.run_error
    assert result.info.step == 1


def test_a_step_whose_reply_is_lost_runs_once(gateway, sdk):
    with (
        Proxy(gateway.port) as proxy,
        RefactoringEnv(proxy.address) as env,
        ThreadPoolExecutor(1) as pool,
    ):
        env.reset()
        proxy.losing = "replies"
        pending = pool.submit(env.step, act("run_shell", command="echo once >> log"))
        wait_until(lambda: sdk.resume(env.episode_id).last.step == 1)
        proxy.recover()
        assert pending.result().info.step == 1
        assert env.step(act("view_file", path="log")).observation.codebase.file_content == "once\n"


def test_another_client_resumes_an_episode(gateway):
    with RefactoringEnv(gateway.url) as first, RefactoringEnv(gateway.url, LINT) as second:
        first.reset()
        first.step(act("list_directory"))
        assert second.reset(episode_id=first.episode_id).current_step == 1
        assert second.step(act("list_directory")).info.step == 2
