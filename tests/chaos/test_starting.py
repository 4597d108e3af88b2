"""A replica that starts while its connections to the database break."""

import pytest
from sqlalchemy import make_url

from env_service.store.engines import open_postgresql
from tests.chaos.links import Link
from tests.support.postgres import Postgres
from whetstone.errors import InfrastructureError

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


def stored_versions_after_losing(postgres, reply_text, times):
    url, lost = make_url(postgres.new_database()), []

    def loses(reply):
        if reply_text not in reply or len(lost) == times:
            return False
        lost.append(reply)
        return True

    with Link(url.port) as link:
        link.loses = loses
        engine = open_postgresql(url.set(port=link.port).render_as_string(hide_password=False))
        with engine.connect() as connection:
            versions = connection.exec_driver_sql("SELECT * FROM alembic_version").all()
        engine.dispose()
    assert len(lost) == times
    return versions


@pytest.mark.parametrize("reply_text", [b"CREATE TABLE\0", b"COMMIT\0"])
def test_an_upgrade_that_is_cut_off_is_run_again(postgres, reply_text):
    assert len(stored_versions_after_losing(postgres, reply_text, times=4)) == 1


def test_a_database_that_keeps_cutting_it_off_is_named(postgres):
    with pytest.raises(InfrastructureError, match=r"cannot use the database test_\w+ at 127"):
        stored_versions_after_losing(postgres, b"COMMIT\0", times=5)
