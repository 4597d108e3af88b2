"""The real mini-swe-agent, with its own prompts and model client, on a scripted endpoint."""

import json

import pytest
from minisweagent.run.mini import app
from typer.testing import CliRunner

from tests.evaluation.model_server import ModelServer, Raw, reply
from whetstone import InfrastructureError, InvalidRequestError
from whetstone.adapters.mini_swe_agent import WhetstoneEnvironment
from whetstone.exporting import trajectory

FIX = "sed -i 's/return sum(prices)/return round(sum(prices), 2)/' shop/cart.py"
SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"


def bash(command, **fields):
    return reply("Next.", ("bash", json.dumps({"command": command})), **fields)


@pytest.fixture(scope="module")
def mined(server):
    (task,) = [task for task in server.list_tasks("repair") if "shop" in task.id]
    return task.id


@pytest.fixture
def mini(server, mined, examples, run, tmp_path):
    """Runs the `mini` command, and returns the episode and the trajectory's `info`."""

    def play(model, *settings):
        configs = [
            "mini.yaml",
            examples.parent / "agents/mini_whetstone.yaml",
            f"environment.task_id={mined}",
            f"environment.address={server.address}",
            f"environment.run=run-{run}",
            f"model.model_kwargs.api_base={model.url}",
            "model.model_kwargs.api_key=none",
            *settings,
        ]
        out = tmp_path / "trajectory.json"
        arguments = ["-m", "openai/mock", "-o", str(out), *(f"--config={c}" for c in configs)]
        CliRunner().invoke(app, arguments, catch_exceptions=False)
        info = json.loads(out.read_text())["info"]
        return server.get_episode(info["whetstone"]["episode_id"]), info

    return play


def test_it_solves_a_mined_task_and_its_words_are_exported(mini):
    look = bash("cat shop/cart.py; echo $PAGER >&2; echo end", reasoning_content="Look first.")
    with ModelServer(look, bash(FIX), bash("pytest -q tests/test_cart.py"), bash(SUBMIT)) as model:
        episode, info = mini(model)
    _, task, _, seen, *_, tested = model.requests[-1]["messages"]
    assert "whole cents" in task["content"] and "1 passed" in tested["content"]
    assert json.loads(seen["content"])["output"].endswith("sum(prices)\ncat\nend\n")
    assert (info["exit_status"], info["whetstone"]["score"]) == ("Submitted", 1)
    assert "+    return round(" in info["submission"]
    row = trajectory(episode)
    assert (row["score"], row["model"], row["completion_tokens"]) == (1, "openai/mock", 40)
    assert row["messages"][2]["reasoning_content"] == "Look first."
    assert json.loads(row["tools"]) == model.requests[0]["tools"]


@pytest.mark.parametrize("limit", ["agent.step_limit=1", "environment.max_steps=1", "context"])
def test_an_agent_that_meets_a_limit_is_graded_as_it_stands(mini, limit):
    full = Raw(400, '{"error": {"message": "This model\'s maximum context length is 9 tokens"}}')
    with ModelServer(bash(FIX), full) as model:
        episode, info = mini(model, *[limit] * ("=" in limit))
    assert episode.state().final_score == info["whetstone"]["score"] == 1
    assert episode.transcript().messages[2].tool_calls[0].name == "bash"


def test_a_commands_troubles_are_output_and_an_outage_is_not(link, mined):
    env = WhetstoneEnvironment(task_id=mined, address=link.address, retry_seconds=5, timeout=1)
    assert len(env.execute({"command": "seq 3000"})["output"]) > 13_000
    assert env.execute({"command": f"{SUBMIT}; false"})["returncode"] == 1
    assert "1 s limit" in env.execute({"command": "sleep 9"})["exception_info"]
    assert "must be text" in env.execute({"command": ["ls"]})["exception_info"]
    link.losing = "requests"
    with pytest.raises(InfrastructureError):
        env.execute({"command": "ls"})
    assert env.serialize()["info"]["whetstone"]["score"] is None


def test_a_task_without_a_shell_is_refused(server):
    with pytest.raises(InvalidRequestError, match="has no shell"):
        WhetstoneEnvironment(task_id="review/bug_detection", address=server.address)
