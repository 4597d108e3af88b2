"""Every jail test runs as this user and as an ordinary one, as a command and as a warm program,
and each of those also in an image."""

import tempfile
from pathlib import Path

import pytest

from tests.sandbox.image import write_python_image
from tests.support.as_ordinary_user import LAUNCHER
from tests.support.jail import Jail
from tests.support.services import Service, free_port

OPTIONS = {"job_memory_mb": 400, "job_processes": 64, "env": {"SERVER_SECRET": "open-sesame"}}


@pytest.fixture(scope="session")
def store():
    """A folder of runtimes, in one where either user can keep a cache."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder, "runtimes")


@pytest.fixture(scope="session")
def image(store):
    return write_python_image(store)


@pytest.fixture(scope="session", params=["this user", "ordinary user with the watchdog"])
def small_sandbox(request, store):
    extra = {} if request.param == "this user" else {"launcher": LAUNCHER, "use_cgroups": False}
    places = {"runtimes": store, "runtime_cache": store.with_name(request.param)}
    with Service("sandbox", metrics_port=free_port(), **OPTIONS, **places, **extra) as service:
        yield service


@pytest.fixture(
    params=[
        "command",
        "warm program",
        pytest.param("command in an image", marks=pytest.mark.slow),
        pytest.param("warm program in an image", marks=pytest.mark.slow),
    ]
)
def jail(request, small_sandbox):
    runtime = request.getfixturevalue("image") if "image" in request.param else ""
    return Jail(small_sandbox, through_program="program" in request.param, runtime=runtime)
