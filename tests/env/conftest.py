"""Here the shared env service runs on each database in turn."""

import pytest

from env_service.store.engines import open_postgresql, open_sqlite
from tests.env.playing import raw_calls
from tests.support.postgres import Postgres
from whetstone import Client


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(
    scope="session", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]
)
def new_store(request, tmp_path_factory):
    """Makes an empty store, as the setting that names it."""
    if request.param == "sqlite":
        return lambda: {"data": tmp_path_factory.mktemp("data")}
    server = request.getfixturevalue("postgres")
    return lambda: {"database_url": server.new_database()}


@pytest.fixture(scope="session")
def open_store():
    return lambda data=None, database_url=None: (
        open_sqlite(data) if data else open_postgresql(database_url)
    )


@pytest.fixture(scope="session")
def store(new_store):
    return new_store()


@pytest.fixture(scope="session")
def env_service(start_env, store):
    with start_env(**store) as service:
        yield service


@pytest.fixture(scope="session")
def client(env_service):
    with Client(env_service.address) as connected:
        yield connected


@pytest.fixture(scope="session")
def call(env_service):
    with raw_calls(env_service.address) as send:
        yield send
