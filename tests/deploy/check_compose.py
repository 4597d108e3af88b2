"""Brings the compose file up on a podman service of its own. Run by `make check-containers`."""

import asyncio
import os
import shutil
import subprocess
import time
from contextlib import ExitStack, suppress

import httpx
import pytest

from tests.chaos.scripts import play, script
from tests.deploy.containers import own_tasks, play_in_the_jail, podman
from tests.deploy.manifests import ROOT
from tests.support.commands import whetstone
from whetstone import AsyncClient, Client
from whetstone.errors import AccessDeniedError

ENV, GATEWAY = "127.0.0.1:50051", "http://127.0.0.1:8000"


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.socket = folder / "podman.sock"
        shutil.copy(ROOT / "docker-compose.yml", folder)
        subprocess.run(ROOT / "deploy/make-secrets", cwd=folder, check=True)
        self.token = (folder / ".whetstone-secrets/trainer-token").read_text()

    def compose(self, *arguments, **streams):
        variables = {"DOCKER_HOST": f"unix://{self.socket}", "UNMASK_PROC": "unmask=ALL"}
        command = ["docker-compose", *arguments]
        variables = os.environ | variables
        with subprocess.Popen(command, cwd=self.folder, env=variables, **streams) as process:
            deadline = time.monotonic() + 600
            while process.poll() is None and time.monotonic() < deadline:
                # Without systemd, nothing else runs podman's health checks.
                for container in podman("ps", "--quiet", "--filter=health=starting").split():
                    subprocess.run(["podman", "healthcheck", "run", container], capture_output=True)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(3)
            process.kill()
        assert process.returncode == 0

    def up(self, graders):
        self.compose("up", "--no-build", "--no-recreate", "--wait", f"--scale=grader={graders}")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("compose"))
    with ExitStack() as cleanup:
        command = ["podman", "system", "service", "--time=0", f"unix://{project.socket}"]
        service = cleanup.enter_context(subprocess.Popen(command))
        cleanup.callback(service.terminate)
        while not project.socket.exists():
            assert service.poll() is None
            time.sleep(0.1)
        cleanup.callback(project.compose, "down", "--volumes")
        project.up(graders=1)
        yield project


def test_it_plays_an_episode_for_callers_with_a_token(project):
    with Client(ENV, token=project.token) as client:
        play_in_the_jail(client)
        with pytest.raises(AccessDeniedError):
            client.with_token(None).list_tasks()


def test_the_gateway_reaches_the_env_service_for_callers_with_a_token(project):
    with httpx.Client(base_url=GATEWAY, trust_env=False, timeout=60) as web:
        task = {"task_id": "lint-cleanup"}
        assert web.post("/reset", json=task).status_code == 401
        reply = web.post("/reset", json=task, headers={"Authorization": f"Bearer {project.token}"})
        assert reply.status_code == 200 and "utils.py" in reply.text


def has_graded(number):
    read = "import urllib.request as r; print(r.urlopen('http://127.0.0.1:9464/metrics').read().decode())"
    metrics = podman("exec", f"whetstone-grader-{number}", "python", "-c", read)
    return 'whetstone_rpc_seconds_count{code="OK",rpc="Grade"}' in metrics


def test_graders_added_to_a_running_system_all_get_work(project):
    async def work(seconds):
        async with AsyncClient(ENV, token=project.token) as client:
            number, end = 0, time.monotonic() + seconds
            while time.monotonic() < end or number < 20:
                await asyncio.gather(play(client, script(number), "scale"), asyncio.sleep(0.2))
                number += 1

    project.up(graders=4)
    asyncio.run(work(30))
    assert all(has_graded(number) for number in (1, 2, 3, 4))


def test_a_backup_restores_episodes_and_added_tasks_to_an_empty_database(project, tmp_path):
    admin = (project.folder / ".whetstone-secrets/admin-token").read_text()
    added = whetstone("tasks", "add", own_tasks(tmp_path), env={"WHETSTONE_TOKEN": admin})
    assert added.returncode == 0, added.stderr
    in_postgres = ("exec", "-T", "postgres")
    with Client(ENV, token=project.token) as client:
        episode = client.reset("lint-cleanup")
        episode.run_shell("echo kept > notes.txt")
        project.compose("rm", "--stop", "--force", "postgres")
        project.compose("up", "--wait", "postgres")  # The volume outlives its container.
        with (tmp_path / "whetstone.dump").open("w+b") as dump:
            project.compose(*in_postgres, "pg_dump", "-U", "whetstone", "-Fc", stdout=dump)
            project.compose("down", "--volumes")
            project.compose("up", "--wait", "postgres")
            dump.seek(0)
            restore = ("pg_restore", "-U", "whetstone", "-d", "whetstone")
            project.compose(*in_postgres, *restore, stdin=dump)
        project.up(graders=1)
        assert episode.run_shell("cat notes.txt").observation.execution.stdout == "kept\n"
        assert client.reset("mine").kind == "debug"
