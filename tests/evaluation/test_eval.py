import signal
import subprocess
import sys
import threading
import uuid
from pathlib import Path

import pytest

from tests.evaluation.model_server import FINDING, HANG_UP, TASK, ModelServer, Raw, reply
from tests.support.commands import WHETSTONE, eventually, whetstone
from tests.support.services import free_port
from whetstone import InfrastructureError, WhetstoneError
from whetstone.tools import tool_schemas

TOO_LONG = Raw(400, '{"error": {"message": "The maximum context length is 8192 tokens."}}')


def test_a_model_that_stops_is_graded_and_reported(client, tmp_path, one_bug):
    model = f"org/{uuid.uuid4().hex}"
    with ModelServer() as server:
        env = {"API_BASE_URL": server.url, "MODEL_NAME": model, "ENV_BASE_URL": client.address}
        env |= {"HF_TOKEN": "secret", "OPENAI_API_KEY": ""}
        run = whetstone("eval", TASK, "--samples=2", env=env, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    header, row, *_ = run.stdout.splitlines()
    assert "pass@1  pass@2" in header and "2/2" in run.stderr
    assert row.split() == [TASK, "2", f"{one_bug:.3f}", "0.00", "0.00", "1.0", "200", "20"]
    assert f"Mean score {one_bug:.3f} (95% CI" in run.stdout
    assert server.keys == {"Bearer secret"} and server.requests[0]["tools"] == tool_schemas(
        "review"
    )
    assert [e.final_score for e in client.list_episodes(run=f"eval/{model}")] == [one_bug] * 2
    (results,) = tmp_path.iterdir()
    assert "secret" not in results.read_text()


def test_rate_limits_and_failures_are_retried_and_leave_the_score_alone(evaluate, one_bug):
    faults = [Raw(429), Raw(500), Raw(429), HANG_UP, Raw(200, '{"error": "upstream"}'), Raw(429)]
    with ModelServer(*faults, reply("half", finish_reason="error")) as server:
        summary = evaluate(server, TASK)
    assert (summary["mean_score"], summary["steps"]) == (one_bug, 1)
    assert (summary["rate_limits"], summary["endpoint_failures"]) == (3, 4)


def test_a_failed_rollout_is_no_zero_and_is_the_only_one_played_again(evaluate, client, one_bug):
    options = [TASK, "--samples=2", "--retries=1", "--concurrency=1", "--run=again"]
    with ModelServer(reply(None, FINDING), Raw(503), Raw(503)) as server:
        first = evaluate(server, *options)
        asked = len(server.requests)
        second = evaluate(server, *options)
    assert (first["mean_score"], first["unscored"]) == (one_bug, {"endpoint_failed": 1})
    assert (second["scored"], second["unscored"], second["endpoint_failures"]) == (2, {}, 2)
    assert len(server.requests) == asked + 2
    assert len(client.list_episodes(run="again", status="closed")) == 1


def test_a_full_context_is_graded_unless_the_model_never_played(evaluate, one_bug):
    with ModelServer(TOO_LONG, reply(None, FINDING), TOO_LONG) as server:
        summary = evaluate(server, TASK, "--samples=2", "--concurrency=1")
    assert (summary["endings"], summary["unscored"]) == (
        {"context_full": 1},
        {"prompt_too_long": 1},
    )
    assert (summary["mean_score"], summary["endpoint_failures"]) == (one_bug, 0)


def test_malformed_calls_use_steps_and_are_not_sent_back_as_they_came(evaluate):
    script = [
        reply("\ud800", ("flag_bug", '{"line'), ("no such!", "[]")),
        reply('<tool_call>{"name": "flag_bug", "arguments": {'),
        reply("Let me think about", finish_reason="length"),
    ]
    with ModelServer(*script) as server:
        summary = evaluate(server, TASK)
    _, _, calling, broken, unknown, _, cut, _, thinking = server.requests[-1]["messages"]
    assert [c["function"]["arguments"] for c in calling["tool_calls"]] == ["{}", "{}"]
    assert "not valid JSON" in broken["content"] and unknown["tool_call_id"] == "c1"
    assert "not valid" in cut["content"] and "cut off" in thinking["content"]
    assert (summary["steps"], summary["mean_score"]) == (4, 0)


def test_nothing_is_run_from_unfinished_thoughts_or_a_call_that_was_cut(evaluate, client, one_bug):
    draft = f'<tool_call>{{"name": "flag_bug", "arguments": {FINDING[1]}}}</tool_call>'
    cut = [
        reply('I could send {"action_type": "approve"} but no', finish_reason="length"),
        reply(f"I could send {draft} but no", finish_reason="length"),
        reply(None, FINDING, finish_reason="length"),
        reply(f"I could send {draft} but no"),
    ]
    with ModelServer(*cut) as server:
        assert evaluate(server, TASK, "--thinking", "--run=thoughts")["mean_score"] == 0
    [state] = client.list_episodes(run="thoughts")
    taken = [step.action for step in client.get_episode(state.episode_id).steps() if step.action]
    assert ["cut off" in action.invalid.reason for action in taken] == [True] * 3
    with ModelServer(reply(f"So.</think>{draft} And", finish_reason="length")) as server:
        assert evaluate(server, TASK)["mean_score"] == one_bug


def test_text_actions_are_described_in_the_prompt_and_read_from_the_reply(evaluate, one_bug):
    text = f'Line 22. {{"action_type": "flag_bug", "params": {FINDING[1]}}}'
    with ModelServer(reply(text)) as server:
        summary = evaluate(server, TASK, "--text-actions", "--max-steps=2", "--extra-body={}")
    assert "tools" not in server.requests[0]
    assert "line_number (integer" in server.requests[0]["messages"][0]["content"]
    assert (summary["mean_score"], summary["endings"]) == (one_bug, {"out_of_steps": 1})


def test_rollouts_run_at_once(evaluate):
    together = threading.Barrier(4, timeout=60)
    with ModelServer(player=lambda _: (together.wait(), reply("No."))[1]) as server:
        assert (
            evaluate(server, TASK, "--samples=4", "--concurrency=4", "--retries=0")["scored"] == 4
        )


def test_a_script_plays_a_selection(evaluate, client, one_bug):
    Path("mine.py").write_text("async def play(e):\n    await e.flag_bug(22, 'off_by_one')\n")
    summary = evaluate(None, "--policy=mine.py:play", "review/b*", TASK)
    assert {task["task_id"]: task["mean_score"] for task in summary["tasks"]}[TASK] == one_bug
    floor = evaluate(None, "--policy=nothing", "--kind=review", "--split=eval")
    assert floor["scored"] == len(client.list_tasks("review", split="eval"))
    assert (floor["mean_score"], floor["run"]) == (0, "eval/nothing")


def test_a_script_that_acts_after_the_end_keeps_its_score(evaluate, one_bug):
    body = "    await e.flag_bug(22, 'off_by_one')\n    await e.skip()\n"
    Path("eager.py").write_text(f"async def play(e):\n{body}")
    summary = evaluate(None, TASK, "--policy=eager.py:play", "--max-steps=1")
    assert (summary["mean_score"], summary["endings"]) == (one_bug, {"out_of_steps": 1})


def test_variables_from_a_file_with_windows_line_ends_work(evaluate, monkeypatch):
    with ModelServer() as server:
        for name, value in {"API_BASE_URL": server.url, "MODEL_NAME": "m", "HF_TOKEN": "k"}.items():
            monkeypatch.setenv(name, f"{value}\r")
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        assert evaluate(None, TASK)["run"] == "eval/m"
    assert (server.requests[0]["model"], server.keys) == ("m", {"Bearer k"})


def test_results_survive_an_editor_and_a_torn_last_line(evaluate):
    options = [TASK, "--policy=nothing", "--out=r.jsonl", "--samples=3"]
    evaluate(None, *options)
    header, *rows = Path("r.jsonl").read_text().splitlines()
    Path("r.jsonl").write_text("\ufeff" + "\r\n\r\n".join([header, *rows])[:-30], newline="")
    assert evaluate(None, *options)["scored"] == evaluate(None, *options)["scored"] == 3
    assert Path("r.jsonl").read_text().count('"sample"') == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["review/bug_detectoin"], "Did you mean review/bug_detection"),
        (["--split=nowhere"], "no task matches"),
        (["--extra-body=[1]"], "must be a JSON object"),
        (["--base-url=localhost:80"], "such as http://"),
        (["--base-url=http://127.0.0.1:99999/v1"], "such as http://"),
        ([f"--base-url=http://127.0.0.1:{free_port()}/v1"], "no model server answers"),
        (["--policy=sync.py:play"], "no `async def play"),
        (["--policy=absent.py:play"], "cannot load"),
        (["--out=sync.py"], "is not in the format"),
        ([TASK, "--max-steps=0"], "max_steps"),
        ([TASK], "answered 401.*Check OPENAI_API_KEY"),
    ],
    ids=range(11),
)
def test_a_mistake_is_named_and_leaves_no_trace(evaluate, options, message):
    script = Path("sync.py")
    script.write_text("def play(episode): pass\n")
    with ModelServer(Raw(401)) as server, pytest.raises(WhetstoneError, match=message):
        evaluate(server, *options)
    assert list(Path().iterdir()) == [script] and script.read_text().startswith("def play")


def test_results_of_other_settings_are_not_mixed_in(evaluate):
    with ModelServer() as server:
        evaluate(server, TASK, "--temperature=0")
        with pytest.raises(WhetstoneError, match="same settings"):
            evaluate(server, TASK, "--temperature=1")


def test_an_endpoint_that_stays_down_stops_the_run(evaluate):
    with ModelServer(player=lambda _: Raw(500)) as server:
        with pytest.raises(InfrastructureError, match="20 failed rollouts in a row"):
            evaluate(server, TASK, "--samples=100", "--retries=0", "--concurrency=1")
        assert len(server.requests) == 20


@pytest.mark.slow
def test_an_interrupted_run_closes_its_episodes_and_resumes(evaluate, client, tmp_path):
    release = threading.Event()
    options = [TASK, "--samples=3", "--concurrency=1", "--run=interrupted"]
    with ModelServer(reply("No."), player=lambda _: release.wait(120) and HANG_UP) as server:
        command = ["eval", *options, "--model=mock", f"--base-url={server.url}"]
        with subprocess.Popen([*WHETSTONE, *command, f"--address={client.address}"]) as process:
            eventually(lambda: len(server.requests) == 2)
            process.send_signal(signal.SIGINT)
        release.set()
    assert len(client.list_episodes(run="interrupted", status="closed")) == 1
    with ModelServer(player=lambda _: reply("No.")) as server:
        assert (evaluate(server, *options)["scored"], len(server.requests)) == (3, 2)


@pytest.mark.slow
def test_the_baseline_script_needs_only_a_model(tmp_path, monkeypatch, one_bug):
    monkeypatch.chdir(tmp_path)
    with ModelServer() as server:
        for name, value in {
            "API_BASE_URL": server.url,
            "MODEL_NAME": "m",
            "ENV_BASE_URL": "",
        }.items():
            monkeypatch.setenv(name, value)
        script = Path(__file__).parents[2] / "examples/inference.py"
        output = subprocess.check_output([sys.executable, script, TASK], text=True)
    assert f"Mean score {one_bug:.3f}" in output
