"""The command of the image that `openenv push` builds, which runs no jail of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.env.playing import LINT
from tests.gateway.plays import winning_actions
from tests.gateway.serving import Gateway, bearing, ok, refusal, start
from tests.support.commands import descendants, is_running
from tests.support.services import free_port

TOKEN = "space-0123456789abcdef"


class Space(Gateway):
    def start(self):
        ports = {"WHETSTONE_HTTP_PORT": str(self.port), "WHETSTONE_PORT": str(free_port())}
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        command = ["bash", Path(__file__).parents[2] / "deploy/openenv/start"]
        self.process = subprocess.Popen(command, env={**self.env, **ports, "PATH": path})
        return self


@pytest.mark.slow
def test_it_plays_against_remote_services_and_stops_cleanly(
    sandbox_service, grader_service, tmp_path
):
    remote = {"sandbox_address": sandbox_service.address, "grader_address": grader_service.address}
    with Space(
        "", host="127.0.0.1", token=TOKEN, data=tmp_path, retry_seconds=200, **remote
    ) as space:
        assert refusal(space.post("/reset"))[0] == 401
        named = {"episode_id": start(space, LINT, bearing(TOKEN))}
        for action in winning_actions(LINT):
            reply = ok(space.post("/step", {**named, "action": action}, bearing(TOKEN)))
        assert reply["metadata"]["score"] > 0.9
        services = descendants(space.process.pid)
        space.process.terminate()
        assert space.process.wait(120) == 0
        assert (len(services), any(map(is_running, services))) == (2, False)
