"""Services shared by the whole run. A test that kills one starts its own."""

import signal

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.support.services import Service

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
# Hypothesis also draws constants from whatever modules a worker has imported, which no seed fixes.
providers._get_local_constants = lambda: providers._local_constants

# A background job ignores SIGINT, and so would every process that a test starts and interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def sandbox_service():
    with Service("sandbox") as service:
        yield service


@pytest.fixture(scope="session")
def grader_service(sandbox_service):
    with Service("grader", sandbox_address=sandbox_service.address) as service:
        yield service


@pytest.fixture(scope="session")
def start_env(sandbox_service, grader_service, tmp_path_factory):
    """Makes an env service of a test's own, to use in a `with` block."""

    def make(**options):
        defaults = {
            "sandbox_address": sandbox_service.address,
            "grader_address": grader_service.address,
            "data": tmp_path_factory.mktemp("data"),
        }
        return Service("env", **{**defaults, **options})

    return make


@pytest.fixture(scope="session")
def env_service(start_env):
    with start_env() as service:
        yield service


@pytest.fixture(scope="session")
def client(env_service):
    from whetstone import Client

    with Client(env_service.address) as connected:
        yield connected


@pytest.fixture(scope="session")
def python_runtime():
    """Python 3.8 and pytest 6, for a project whose modules are at its root."""
    from tests.support import runtimes

    return runtimes.built(runtimes.PYTHON)


@pytest.fixture(scope="session")
def node_runtime():
    """Node 20 with no packages."""
    from tests.support import runtimes

    return runtimes.built(runtimes.NODE)
