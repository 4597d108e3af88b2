"""OpenEnv's own client and validator, against `whetstone serve`. Run by `make test-openenv`."""

import asyncio
import importlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from openenv.cli.commands import push
from openenv.core.env_server.mcp_types import CallToolAction, ListToolsAction
from openenv.core.env_server.types import Action, Observation, State
from openenv.core.generic_client import GenericEnvClient
from openenv.core.mcp_client import MCPToolClient
from websockets.exceptions import ConnectionClosed

from tests.env.playing import BUGHUNT, LINT, act, rewrite
from tests.gateway.plays import EVERY_KIND, REPAIR_FOLDER, flat, winning_actions
from tests.support.proxy import Proxy

ROOT = Path(__file__).parents[3]
PACKAGE = ROOT / "deploy/openenv"
PATIENT = {"connect_timeout_s": 300, "message_timeout_s": 300, "websocket_ping_interval_s": None}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    options = {"port": 0, "http-port": 0, "tasks": REPAIR_FOLDER}
    options["data"] = tmp_path_factory.mktemp("data")
    command = [ROOT / ".venv/bin/whetstone", "serve", *(f"--{k}={v}" for k, v in options.items())]
    env = {**os.environ, "WHETSTONE_LOG_LEVEL": "WARNING"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            announced = next(line for line in process.stdout if line.startswith("HTTP"))
            yield f"http://{announced.split()[-1]}"
        finally:
            process.terminate()


@pytest.mark.parametrize("task_id", EVERY_KIND)
def test_the_client_plays_every_kind(url, task_id):
    async def play():
        async with GenericEnvClient(url, **PATIENT) as env:
            results = [await env.reset(task_id=task_id, seed=0)]
            results += [await env.step(action) for action in winning_actions(task_id)]
            return results, State(**await env.state())

    (first, *steps), state = asyncio.run(play())
    assert first.observation["text"]
    assert [result.done for result in steps] == [False] * (len(steps) - 1) + [True]
    assert sum(result.reward for result in steps) == pytest.approx(steps[-1].metadata["score"])
    assert steps[-1].metadata["score"] > 0.9
    assert (state.episode_id, state.step_count) == (first.metadata["episode_id"], len(steps))


@pytest.mark.parametrize("task_id", EVERY_KIND)
def test_the_mcp_client_plays_every_kind(url, task_id):
    async def play():
        async with MCPToolClient(url, **PATIENT) as env:
            every = {tool.name for tool in await env.list_tools()}
            await env.reset(task_id=task_id, seed=0)
            own = {tool.name for tool in await env.list_tools(use_cache=False)}
            assert "finish" in own < every
            assert "reset" not in every
            for action in winning_actions(task_id):
                seen = await env.call_tool(action["action_type"], **action.get("params", {}))
            return seen, await env.step(CallToolAction(tool_name="finish")), await env.state()

    seen, last, state = asyncio.run(play())
    assert seen == last.observation.result
    assert last.done
    assert last.metadata["score"] > 0.9
    assert state.step_count == len(winning_actions(task_id))


def test_the_mcp_clients_steps_carry_rewards_and_its_sessions_stay_apart(url):
    with (
        MCPToolClient(url, **PATIENT).sync() as env,
        MCPToolClient(url, **PATIENT).sync() as other,
    ):
        env.reset(task_id=BUGHUNT)
        with pytest.raises(RuntimeError, match=r"Call reset\(\) first"):
            other.call_tool("submit")
        assert "propose_fix" in [t.name for t in env.step(ListToolsAction()).observation.tools]
        results = [
            env.step(CallToolAction(tool_name=a["action_type"], arguments=a.get("params", {})))
            for a in winning_actions(BUGHUNT)
        ]
    assert sum(result.reward for result in results) == pytest.approx(1)


def test_a_typed_client_finds_its_own_shapes_under_a_prefix(url):
    class BugAction(Action):
        action_type: str
        function_name: str | None = None
        test_id: str | None = None
        new_code: str | None = None

    class Seen(Observation):  # It forbids unknown fields.
        episode_id: str
        task_id: str
        description: str
        current_step: int
        max_steps: int
        remaining_steps: int
        codebase: dict
        execution: dict
        grader: dict
        git: dict
        reward_context: dict

    with GenericEnvClient(f"{url}/bughunt", **PATIENT).sync() as env:
        env.reset(task_id="easy")
        results = [env.step(BugAction(**flat(action))) for action in winning_actions(BUGHUNT)]
    assert (results[-1].reward, results[-1].done) == (1, True)
    with GenericEnvClient(f"{url}/refactoring", **PATIENT).sync() as env:
        assert Seen(**env.reset(task_name=LINT).observation).task_id == LINT
        assert Seen(**env.step(act("list_directory")).observation).current_step == 1


def test_after_a_dropped_connection_the_client_must_resume_and_can(url):
    with (
        Proxy(urlsplit(url).port) as proxy,
        GenericEnvClient(f"http://{proxy.address}", **PATIENT).sync() as env,
    ):
        episode_id = env.reset(task_id=LINT).metadata["episode_id"]
        env.step(rewrite("solution"))
        proxy.recover()
        # Whether the first call fails or reconnects depends on when the client notices.
        with pytest.raises((ConnectionClosed, RuntimeError)):
            env.step(act("submit"))
        with pytest.raises(RuntimeError, match="no episode"):
            env.step(act("submit"))
        assert env.reset(episode_id=episode_id).metadata["step"] == 1
        assert env.step(act("submit")).metadata["score"] > 0.9


def validate(*arguments):
    command = [Path(sys.executable).with_name("openenv"), "validate", "--json", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_the_running_server_validates(url):
    report = validate("--url", url, "--timeout=120")
    assert {criterion["passed"] for criterion in report["criteria"]} == {True}


def test_the_package_passes_the_static_checks():
    report = validate(PACKAGE, "--level=static", "--skip-build")
    assert report["verdict"] == "pass"
    assert {result["status"] for result in report["results"]} == {"pass"}


def test_push_accepts_the_package_and_stages_all_that_the_image_needs(tmp_path):
    made, staged = tmp_path / "made", tmp_path / "staged"
    subprocess.run(["make", "openenv-package", f"OPENENV_PACKAGE={made}"], cwd=ROOT, check=True)
    name, _ = push._validate_openenv_directory(made)
    push._prepare_staging_directory(made, name, staged, push._load_ignore_patterns(made, None))
    lines = (staged / "Dockerfile").read_text().splitlines()
    copied = [line.split()[1] for line in lines if line.startswith("COPY")]
    assert [path for path in copied if (staged / path).exists()] == copied
    assert len(list(staged.glob("wheels/whetstone_rl-*.whl"))) == 1


def test_the_packages_client_finishes_an_episode(url, tmp_path, monkeypatch):
    shutil.copytree(PACKAGE, tmp_path / "whetstone_env")
    monkeypatch.syspath_prepend(tmp_path)
    with importlib.import_module("whetstone_env").WhetstoneEnv(url, **PATIENT).sync() as env:
        env.reset(task_id=LINT)
        env.step(rewrite("solution"))
        last = env.finish()
    assert (last.done, last.metadata["step"]) == (True, 1)
    assert last.metadata["score"] > 0.9
