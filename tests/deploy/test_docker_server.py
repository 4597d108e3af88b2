"""What needs no container. check_image.py runs the real thing."""

import pytest

from whetstone.docker_server import DockerServer
from whetstone.errors import InfrastructureError, InvalidRequestError


@pytest.fixture(autouse=True)
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


def install(path, name, version):
    """An engine that fails, after saying what it was given."""
    says = f'[ "$1" = --version ] && echo {version} || echo "$* $WHETSTONE_TOKEN"'
    (path / name).write_text(f"#!/bin/sh\n{says}\n")
    (path / name).chmod(0o755)


@pytest.mark.parametrize(
    ("name", "version", "unmask"),
    [
        ("docker", "Docker version 28", "systempaths=unconfined"),
        ("docker", "podman version 4", "unmask=ALL"),
        ("podman", "podman version 4", "unmask=ALL"),
    ],
)
def test_each_engine_gets_its_own_options_and_the_token_out_of_sight(path, name, version, unmask):
    install(path, name, version)
    server = DockerServer("whetstone")
    with pytest.raises(InfrastructureError) as failure:
        server.wait_until_ready()
    *arguments, token = str(failure.value).split()
    assert token == server.token and token not in " ".join(arguments)
    assert {f"--security-opt={unmask}", f"--publish={server.address}:50051"} <= set(arguments)
    assert server.address.startswith("127.0.0.1:")


def test_a_machine_without_an_engine_is_told_so():
    with pytest.raises(InvalidRequestError, match="needs docker or podman"):
        DockerServer("whetstone")


def test_bad_arguments_are_refused_before_anything_runs(path):
    install(path, "podman", "podman")
    (path / "a:b").mkdir()
    for image, tasks, message in [
        ("--privileged", (), "not an image"),
        ("whetstone", path / "absent", "not a folder or a pack"),
        ("whetstone", [path / "a:b"], "must not have ':'"),
    ]:
        with pytest.raises(InvalidRequestError, match=message):
            DockerServer(image, tasks)
