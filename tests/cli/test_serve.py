import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.commands import (
    WHETSTONE,
    children,
    descendants,
    eventually,
    is_running,
    whetstone,
    write_files,
)
from whetstone import Client, InfrastructureError
from whetstone.local_server import LocalServer

ANY_PORTS = ("--port=0", "--http-port=0")


@contextmanager
def started(*command, **options):
    """Yields a process and the last word of the first line that it prints."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.kill()


def services(pid):
    """The supervisor's children by service name."""
    commands = {child: Path(f"/proc/{child}/cmdline").read_text() for child in children(pid)}
    return {
        text.partition("\0serve\0")[2].split("\0")[0]: child for child, text in commands.items()
    }


def test_dead_services_are_restarted_and_none_outlives_a_killed_supervisor(tmp_path):
    serving = started(*WHETSTONE, "serve", *ANY_PORTS, cwd=tmp_path)
    with serving as (supervisor, address), Client(address) as client:
        episode = client.reset("debug/easy_001")
        before = services(supervisor.pid)
        assert set(before) == {"env", "gateway", "grader", "sandbox"}
        for pid in before.values():
            os.kill(pid, signal.SIGKILL)
        assert "SyntaxError" in episode.submit_fix("def broken(").text
        assert not set(services(supervisor.pid).values()) & set(before.values())
        family = descendants(supervisor.pid)
        supervisor.kill()
        eventually(lambda: not any(map(is_running, family)))
    assert (tmp_path / ".whetstone").is_dir()


def test_a_signal_stops_everything_cleanly(tmp_path):
    serving = started(*WHETSTONE, "serve", *ANY_PORTS, f"--data={tmp_path}", stderr=subprocess.PIPE)
    with serving as (supervisor, _):
        family = children(supervisor.pid)
        supervisor.terminate()
        assert supervisor.wait(60) == 0
        assert not any(map(is_running, family))
        assert "Traceback" not in supervisor.stderr.read()


def test_a_local_server_ends_with_its_parent_and_leaves_no_data(tmp_path):
    code = "import whetstone; print(whetstone.Client.local().address, flush=True); input()"
    options = {"stdin": subprocess.PIPE, "cwd": tmp_path, "env": {**os.environ, "TMPDIR": tmp_path}}
    with started(sys.executable, "-c", code, **options) as (parent, _):
        family = descendants(parent.pid)
        assert len(family) >= 4 and list(tmp_path.rglob("*.db*")) + list(
            tmp_path.rglob("*.sqlite*")
        )
    eventually(lambda: not any(map(is_running, family)))
    assert not list(tmp_path.iterdir())


def test_a_local_servers_port_cannot_be_taken_while_it_starts():
    server = LocalServer((), None)
    try:
        with socket.socket() as rival, pytest.raises(OSError, match="already in use"):
            rival.bind(("127.0.0.1", int(server.address.rpartition(":")[2])))
        server.wait_until_ready()
    finally:
        server.stop()


def test_a_local_server_that_cannot_start_says_why(tmp_path):
    write_files(tmp_path, {"scenario.yaml": "slug: lonely"})
    with pytest.raises(InfrastructureError, match=r"(?s)scenario\.yaml: description.*env service"):
        Client.local(tasks=[tmp_path])


def test_a_port_in_use_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = whetstone("serve", "--port", taken.getsockname()[1])
    assert (run.returncode, run.stdout) == (1, "")
    assert "already in use" in run.stderr and run.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["graders"], {}, "There are: env, "),
        (["--tasks", "nowhere"], {}, "nowhere is not a folder"),
        (["grader", "--port=0"], {"WHETSTONE_DRAIN_SECONDS": "soon"}, "WHETSTONE_DRAIN_SECONDS"),
    ],
)
def test_a_wrong_option_gets_one_line(arguments, env, cause):
    run = whetstone("serve", *arguments, env=env)
    assert run.returncode == 1
    assert run.stderr.startswith("whetstone: ") and run.stderr.count("\n") == 1
    assert cause in run.stderr
