"""Run by `make test-trainers`, in each trainer's environment. The services run in the main one."""

import os
import subprocess
import uuid
from pathlib import Path

import pytest

from tests.support.proxy import Proxy
from whetstone import Client
from whetstone.local_server import READY

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def serve_options():
    return []


@pytest.fixture(scope="session")
def server(serve_options):
    command = [ROOT / ".venv/bin/whetstone", "serve", "--private", "--port=0", *serve_options]
    env = {**os.environ, "WHETSTONE_LOG_LEVEL": "WARNING"}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, text=True) as process:
        ready = next(line for line in process.stdout if line.startswith(READY))
        with Client(ready.removeprefix(READY).split()[0]) as connected:
            yield connected
        process.terminate()


@pytest.fixture
def link(server):
    """A way to the server that a test can cut, with `link.losing = "requests"`."""
    with Proxy(int(server.address.rpartition(":")[2])) as proxy:
        yield proxy


@pytest.fixture
def run():
    return uuid.uuid4().hex


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples/trainers"


@pytest.fixture(scope="session")
def one_real_bug(server):
    """The score of review/bug_detection when its bug on line 22 is flagged."""
    episode = server.reset("review/bug_detection")
    episode.flag_bug(22, "off_by_one")
    assert episode.finish().score > 0
    return episode.last.score
