"""`whetstone eval` against a real model server."""

import json
import socket
import subprocess

import pytest

from tests.support.commands import eventually, whetstone

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASKS = ["debug/easy_00[12]", "bughunt/easy"]


@pytest.fixture
def url():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def listening():
        assert process.poll() is None, "the model server exited"
        with socket.socket() as caller:
            return caller.connect_ex(("127.0.0.1", port)) == 0

    command = ["transformers", "serve", MODEL, "--host=127.0.0.1", f"--port={port}"]
    with subprocess.Popen([*command, "--device=cpu", "--dtype=float32"]) as process:
        try:
            eventually(listening, 600)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()


def test_a_real_model_is_scored(server, url, tmp_path):
    options = ["--text-actions", "--temperature=0", "--max-tokens=128", "--max-steps=1"]
    env = {"API_BASE_URL": url, "MODEL_NAME": MODEL, "ENV_BASE_URL": server.address}
    command = ["eval", *TASKS, *options, "--concurrency=1"]
    report = whetstone(*command, env=env, cwd=tmp_path)
    print(report.stdout)
    assert report.returncode == 0, report.stderr
    summary = json.loads(whetstone(*command, "--json", env=env, cwd=tmp_path).stdout)
    stored = server.analytics(f"eval/{MODEL}").overall
    assert (stored.scored, stored.mean_score) == (3, pytest.approx(summary["mean_score"]))
    assert summary["prompt_tokens"] > 100 and summary["completion_tokens"] > 0
    for state in server.list_episodes(run=f"eval/{MODEL}"):
        print(state.task_id, server.get_episode(state.episode_id).steps()[1].action)
