"""The real `vf-eval`, with its harness and tool server, against a scripted endpoint."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.evaluation.model_server import FINDING, ModelServer, reply
from whetstone.tools import tool_schemas

TASK = "review/bug_detection"


@pytest.fixture
def evaluate(server, link, run, examples, tmp_path):
    def traces(model, *options, task=TASK):
        split = next(info.split for info in server.list_tasks() if info.id == task)
        command = ["vf-eval", "@", examples / "verifiers_eval.toml", "--no-push", "--no-rich"]
        command += ["--client.base-url", model.url, "--select.include.ids", task]
        command += ["--env.taskset.split", split, "--env.taskset.task.whetstone.run", run]
        command += ["--env.taskset.task.whetstone.address", link.address, *options]
        subprocess.run(command, cwd=tmp_path, env={**os.environ, "OPENAI_API_KEY": "none"})
        (results,) = Path(tmp_path).rglob("traces.jsonl")
        return [json.loads(line)["traces"][-1] for line in results.read_text().splitlines()]

    return traces


def test_a_group_starts_alike_and_is_graded_when_it_stops(evaluate, server, run, one_real_bug):
    def player(request):
        if len(request["messages"]) == 2:
            return reply(None, FINDING, ("flag_bug", '{"line_number": "x"}'))
        return reply("That is all.")

    with ModelServer(player=player) as model:
        traces = evaluate(model, "--num-rollouts", "2")
    assert [t["rewards"]["score_of_episode"]["score"] for t in traces] == [one_real_bug] * 2
    first, twin = (request for request in model.requests if len(request["messages"]) == 2)
    assert first["messages"] == twin["messages"] and first["tools"] == tool_schemas("review")
    assert first["messages"][1]["content"] == server.reset(TASK).last.text
    assert "must be a whole number" in model.requests[-1]["messages"][-1]["content"]
    states = server.list_episodes(run=run)
    assert [(state.step_count, state.final_score) for state in states] == [(2, one_real_bug)] * 2


def test_the_model_is_not_asked_again_once_the_episode_is_over(evaluate, one_real_bug):
    with ModelServer() as model:
        (trace,) = evaluate(model, "--env.taskset.task.whetstone.max-steps", "1")
    assert (trace["stop_condition"], len(model.requests)) == ("episode_over", 1)
    assert trace["rewards"]["score_of_episode"]["score"] == one_real_bug


def test_a_slow_call_that_the_harness_sends_again_is_applied_once(evaluate, server, run):
    slow = ("run_shell", '{"command": "echo x >> log.txt; sleep 5"}')
    quick = ("run_shell", '{"command": "echo y >> log.txt"}')
    with ModelServer(reply(None, slow), reply(None, quick, quick), reply(None, quick)) as model:
        options = ["--env.taskset.kind", "refactor", "--env.agent.harness.tool-timeout", "2"]
        (trace,) = evaluate(model, *options, task="lint-cleanup")
    (state,) = server.list_episodes(run=run)
    assert trace["ok"] and state.step_count == 4
    assert server.get_episode(state.episode_id).read_file("log.txt") == b"x\ny\ny\ny\n"


def test_calls_that_the_harness_answers_itself_count_toward_the_end(evaluate, one_real_bug):
    bad = [reply(None, ("flag_bug", "{")), *[reply(None, ("no_such_tool", "{}"))] * 9]
    with ModelServer(reply(None, FINDING), *bad) as model:
        (trace,) = evaluate(model, "--env.taskset.task.whetstone.max-steps", "4")
    assert (trace["stop_condition"], len(model.requests)) == ("episode_over", 4)
    assert trace["rewards"]["score_of_episode"]["score"] == one_real_bug


def test_an_outage_fails_the_trace_without_a_reward(evaluate, link):
    def player(request):
        link.losing = "requests"
        return reply(None, FINDING)

    with ModelServer(player=player) as model:
        (trace,) = evaluate(model, "--env.taskset.task.whetstone.timeout", "10")
    assert not trace["ok"] and not any(trace["rewards"].values())
    assert "InfrastructureError" in json.dumps(trace["errors"]) and len(model.requests) == 1
