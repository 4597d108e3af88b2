"""The real Harbor runs an exported task under podman. Run it with `make check-harbor`."""

import os
import subprocess

import pytest

from task_builder.exchange.outward.running import Export

OFFLINE = {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}


@pytest.fixture(scope="module")
def exported(imported, world):
    out = world.home / "harbor"
    assert Export(out, as_harbor=True).run(imported.tasks, world.services)
    return out


@pytest.mark.parametrize(("agent", "reward"), [("oracle", "1"), ("nop", "0")])
def test_harbors_own_agents_get_their_due(exported, tmp_path, agent, reward):
    (no_network := tmp_path / "offline.yaml").write_text("services: {main: {network_mode: none}}")
    options = ["--path", exported, "--agent", agent, "--env", "podman", "--jobs-dir", tmp_path]
    done = subprocess.run(
        ["harbor", "run", *options, "--extra-docker-compose", no_network],
        env=os.environ | OFFLINE,
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    errors = [path.read_text() for path in tmp_path.rglob("exception.txt")]
    rewards = [path.read_text().strip() for path in tmp_path.rglob("reward.txt")]
    assert (rewards, errors) == ([reward], []), done.stdout + done.stderr + "".join(errors)
