import pytest

from tests.gateway.plays import REPAIR_FOLDER
from tests.gateway.serving import Gateway
from whetstone import Client


@pytest.fixture(scope="session")
def env(start_env):
    """Apart from the shared one, whose analytics other tests read."""
    with start_env(tasks=REPAIR_FOLDER) as service:
        yield service


@pytest.fixture(scope="session")
def gateway(env):
    with Gateway(env.address) as service:
        yield service


@pytest.fixture(scope="session")
def sdk(env):
    with Client(env.address) as connected:
        yield connected
