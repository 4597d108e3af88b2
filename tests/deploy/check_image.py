"""Runs the image under podman. `make check-containers` builds it first."""

import json
import subprocess
import sys
import time

import pytest

from tests.deploy.containers import own_tasks, play_in_the_jail, podman
from whetstone import Client
from whetstone.docker_server import DockerServer
from whetstone.errors import AccessDeniedError, InfrastructureError


def containers():
    return podman("ps", "--all", "--quiet", "--filter=name=^whetstone-[0-9a-f]{12}$").split()


def test_the_sdk_starts_the_image_and_plays_a_task_of_the_users(tmp_path):
    with Client.from_docker_image(
        "whetstone", tasks=own_tasks(tmp_path), engine="podman"
    ) as client:
        play_in_the_jail(client)
        assert client.reset("mine").kind == "debug"
        with pytest.raises(AccessDeniedError):
            client.with_token(None).list_tasks()
        [details] = json.loads(podman("inspect", *containers()))
        [published] = details["HostConfig"]["PortBindings"]["50051/tcp"]
        assert published["HostIp"] == "127.0.0.1"
        assert (details["Config"]["User"], details["EffectiveCaps"]) == ("10001:10001", None)
    assert containers() == []


def test_the_privileged_profile_gives_each_jail_a_cgroup():
    options = ["--privileged", "--user=0:0", "--read-only", "--rm"]
    assert "cgroup v" in podman("run", *options, "whetstone", "doctor")


def test_a_container_without_the_jails_rights_names_them():
    command = ["podman", "run", "--rm", "whetstone", "serve", "sandbox", "--host=127.0.0.1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode and "seccomp=unconfined" in result.stderr


def test_the_image_refuses_to_serve_without_a_token():
    result = subprocess.run(["podman", "run", "--rm", "whetstone"], capture_output=True, text=True)
    assert result.returncode and "TOKEN" in result.stderr


def test_a_missing_image_is_reported_in_the_engines_words():
    server = DockerServer("absent", engine="podman", run_options=["--pull=never"])
    with pytest.raises(InfrastructureError, match="image not known"):
        server.wait_until_ready()


def test_the_container_ends_when_its_owner_is_killed():
    program = (
        "import os; from whetstone.docker_server import DockerServer\n"
        "DockerServer('whetstone', engine='podman').wait_until_ready()\n"
        "os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == -9
    deadline = time.monotonic() + 60
    while containers():
        assert time.monotonic() < deadline
        time.sleep(1)
