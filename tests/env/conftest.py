import pytest

from tests.env.playing import raw_calls


@pytest.fixture(scope="session")
def call(env_service):
    with raw_calls(env_service.address) as send:
        yield send
