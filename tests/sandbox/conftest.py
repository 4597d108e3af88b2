"""Every jail test runs as this user and as an ordinary one, as a command and as a warm program."""

import pytest

from tests.support.as_ordinary_user import LAUNCHER
from tests.support.jail import Jail
from tests.support.services import Service, free_port

OPTIONS = {"job_memory_mb": 400, "job_processes": 64, "env": {"SERVER_SECRET": "open-sesame"}}


@pytest.fixture(scope="session", params=["this user", "ordinary user with the watchdog"])
def small_sandbox(request):
    extra = {} if request.param == "this user" else {"launcher": LAUNCHER, "use_cgroups": False}
    with Service("sandbox", metrics_port=free_port(), **OPTIONS, **extra) as service:
        yield service


@pytest.fixture(params=["command", "warm program"])
def jail(request, small_sandbox):
    return Jail(small_sandbox, through_program=request.param == "warm program")
