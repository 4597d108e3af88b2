"""The jail on cgroup v2, under a real systemd. `make check-cgroup-v2` runs it in QEMU."""

import os
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from tests.cli.test_serve import ANY_PORTS, services, started
from tests.sandbox.conftest import OPTIONS
from tests.sandbox.test_limits import *  # noqa: F403
from tests.support.as_ordinary_user import LAUNCHER, USER
from tests.support.commands import WHETSTONE
from tests.support.services import Service
from whetstone import Client

ROOT = Path("/sys/fs/cgroup")
OWN = "/sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)"
SCOPE = ["systemd-run", "--quiet", "--scope"]
DELEGATED = [*SCOPE, "--property=Delegate=yes"]
FIND = (
    "from sandbox_service.jail.cgroups import find_cgroups\n"
    "print(bool(find_cgroups(2**27, 16)), open('/proc/self/cgroup').read().partition('::')[2])"
)


def after(script):
    return ["sh", "-ec", f'{script}; exec "$@"', "sh"]


WITH_A_STRANGER = ["sh", "-c", '"$@"; exit', "sh"]


def in_a_plain_group():
    (ROOT / "cgroup.subtree_control").write_text("+memory +pids +cpu")
    group = ROOT / "plain" / uuid.uuid4().hex
    group.mkdir(parents=True)
    (group.parent / "cgroup.subtree_control").write_text("+memory +pids +cpu")
    return after(f"echo 0 > {group}/cgroup.procs")


def in_a_container(mode="rw"):
    """As engines set one up: its own group is all that it sees of the hierarchy."""
    mount = f"umount {ROOT}; mount -t cgroup2 cgroup2 {ROOT}; mount -o remount,bind,{mode} {ROOT}"
    return [*DELEGATED, "unshare", "--cgroup", "--mount", *after(mount)]


@pytest.fixture(scope="session", autouse=True)
def only_in_the_emulated_machine():
    assert Path("/vm/command").exists(), "this changes the machine's cgroups: make check-cgroup-v2"


@pytest.fixture(scope="session")
def small_sandbox(tmp_path_factory, store):
    """For the tests of limits: an ordinary user's, in a group that is delegated to that user."""
    log = tmp_path_factory.mktemp("sandbox") / "log"
    launcher = [*DELEGATED, *after(f"chown {USER} {OWN} {OWN}/cgroup.*"), *LAUNCHER]
    places = {"runtimes": store, "runtime_cache": store.with_name("cache")}
    options = {"launcher": launcher, "log": log, "log_level": "INFO", **OPTIONS, **places}
    with Service("sandbox", **options) as service:
        assert "enforced by cgroup v2" in log.read_text()
        yield service


@pytest.mark.parametrize("place", [in_a_container, in_a_plain_group])
def test_serve_gives_each_jail_a_cgroup_and_so_does_its_next_sandbox(place, tmp_path):
    command = [*place(), *WHETSTONE, "serve", *ANY_PORTS, f"--data={tmp_path}"]
    env = {**os.environ, "WHETSTONE_JOB_MEMORY_MB": "128"}
    with (
        (tmp_path / "log").open("w") as log,
        started(*command, env=env, stderr=log) as (supervisor, address),
        Client(address) as client,
    ):
        episode = client.reset("lint-cleanup")
        os.kill(services(supervisor.pid)["sandbox"], signal.SIGKILL)
        # The watchdog would not count this memory.
        assert "memory" in episode.run_shell("fallocate -l 200M /tmp/big").text
        assert episode.run_shell("echo next").observation.execution.stdout == "next\n"
    assert (tmp_path / "log").read_text().count("enforced by cgroup v2") == 2


@pytest.mark.parametrize(
    ("place", "divided"),
    [
        pytest.param(lambda: [*in_a_container(), *WITH_A_STRANGER], True, id="container with init"),
        pytest.param(lambda: in_a_container("ro"), False, id="unprivileged container"),
        pytest.param(lambda: [*DELEGATED, *WITH_A_STRANGER], True, id="delegated unit"),
        pytest.param(lambda: SCOPE, False, id="unit that is not delegated"),
        pytest.param(in_a_plain_group, True, id="alone"),
        pytest.param(lambda: [*in_a_plain_group(), *WITH_A_STRANGER], False, id="shared group"),
    ],
)
def test_only_a_group_that_is_the_servers_is_divided(place, divided):
    found, group = subprocess.check_output([*place(), sys.executable, "-c", FIND]).split()
    assert (found == b"True", group.endswith(b"/whetstone-others")) == (divided, divided)
