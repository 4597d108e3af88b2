import json
import subprocess

import pytest

from tests.support.commands import WHETSTONE, whetstone
from whetstone import InvalidRequestError
from whetstone.exporting import trajectory
from whetstone.tools import action_from_call, tool_schemas

TASK = "review/bug_detection"


@pytest.fixture(scope="module")
def played(client):
    good, idle, _still_open = client.reset_group(TASK, 3, run="exported")
    good.flag_bug(22, "off_by_one", comment='naïve\u2028"\x1b')
    good.step("nonsense")
    good.finish()
    idle.finish()
    return good, idle


def test_a_trajectory_holds_what_was_seen_done_and_paid(client, played):
    row = trajectory(client.get_episode(played[0].id))
    system, task, calling, answer, malformed, advice = row["messages"]
    log = played[0].steps()
    assert (row["format"], system["content"]) == ("whetstone.trajectory/1", played[0].system_prompt)
    assert [m["content"] for m in (task, answer, advice)] == [s.result.text for s in log[:3]]
    (call,) = calling["tool_calls"]
    assert action_from_call(**call["function"]) == log[1].action
    assert answer["tool_call_id"] == call["id"] and "nonsense" in malformed["content"]
    assert sum(row["rewards"]) == pytest.approx(row["score"])
    assert (len(row["rewards"]), row["invalid_steps"]) == (3, 1) and row["score"] > 0
    assert json.loads(row["tools"]) == tool_schemas("review")


def test_a_transcript_is_exported_as_it_was_said(client):
    def call(call_id, arguments):
        function = {"name": "skip", "arguments": arguments}
        return {"id": call_id, "type": "function", "function": function}

    calls = [call("a", '{"comment":  "é"}'), call("b", '{"comment')]
    reply = {"role": "assistant", "content": "Two.", "reasoning_content": "Hm", "tool_calls": calls}
    answers = [{"role": "tool", "tool_call_id": name, "content": "ok"} for name in "ab"]
    usage = {"usage": {"prompt_tokens": 30, "completion_tokens": 7}}
    episode, tools = client.reset(TASK), tool_schemas("review")[:1]
    opening = {"role": "user", "content": "Go"}
    episode.attach_transcript([opening, reply | usage, *answers], model="m", tools=tools)
    episode.finish()
    row = trajectory(episode)
    assert row["messages"] == [opening | {"name": "environment"}, reply, *answers]
    assert (row["has_transcript"], row["model"], json.loads(row["tools"])) == (True, "m", tools)
    assert (row["prompt_tokens"], row["completion_tokens"]) == (30, 7)
    calls = trajectory(episode, object_arguments=True)["messages"][1]["tool_calls"]
    assert [c["function"]["arguments"] for c in calls] == [{"comment": "é"}, '{"comment']


def test_an_episode_without_a_score_is_refused(client):
    with pytest.raises(InvalidRequestError, match="not finished"):
        trajectory(client.reset(TASK))


def test_filters_choose_among_finished_episodes(client, played):
    def exported(*options):
        run = whetstone("export", "--address", client.address, "--run=exported", *options)
        return [json.loads(line) for line in run.stdout.splitlines()]

    assert {row["episode_id"] for row in exported()} == {episode.id for episode in played}
    (row,) = exported("--min-score=0.01", f"--task={TASK}", "--object-arguments")
    assert row["messages"][2]["tool_calls"][0]["function"]["arguments"]["line_number"] == 22
    assert [row["episode_id"] for row in exported("--max-score=0")] == [played[1].id]


def test_a_mistyped_run_is_answered_with_the_nearest(client, played):
    run = whetstone("export", "--address", client.address, "--run=exportde")
    assert (run.returncode, run.stdout) == (1, "") and "nearest runs are 'exported'" in run.stderr


def test_a_failed_export_leaves_the_earlier_file(client, played, tmp_path):
    out = tmp_path / "out.jsonl"
    out.write_text("earlier")
    run = whetstone("export", played[0].id, "absent", "--out", out, "--address", client.address)
    assert run.returncode == 1 and "absent" in run.stderr and "Traceback" not in run.stderr
    assert list(tmp_path.iterdir()) == [out] and out.read_text() == "earlier"


def test_a_patch_applies_byte_for_byte(client, tmp_path):
    episode = client.reset("lint-cleanup")
    episode.run_shell(r"printf 'a\r\n\xff' > new.txt")
    episode.close()
    command = [*WHETSTONE, "export", episode.id, "--patch", "--address", client.address]
    subprocess.run(
        ["git", "apply"], input=subprocess.check_output(command), cwd=tmp_path, check=True
    )
    assert (tmp_path / "new.txt").read_bytes() == b"a\r\n\xff"
