"""A PostgreSQL primary with a synchronous standby, and the links by which others reach them."""

import time
from contextlib import ExitStack, contextmanager

from sqlalchemy import make_url

from tests.chaos.links import Link
from tests.support.postgres import PASSWORD, Postgres


class Databases:
    def __init__(self, cleanup, with_standby, disk_megabytes=None):
        self.primary = cleanup.enter_context(Postgres(disk_megabytes))
        self.name = make_url(self.primary.new_database()).database
        servers = [self.primary]
        if with_standby:
            self.standby = cleanup.enter_context(Postgres(disk_megabytes, empty=True))
            servers.append(self.standby)
        self.links = {server: cleanup.enter_context(Link(server.port)) for server in servers}
        hosts = ",".join(f"127.0.0.1:{link.port}" for link in self.links.values())
        self.url = f"postgresql://whetstone:{PASSWORD}@{hosts}/{self.name}"
        if with_standby:
            self._replication = {each: cleanup.enter_context(Link(each.port)) for each in servers}
            # After a crash, a primary would otherwise remove log that its standby still needs.
            self.primary.configure(synchronous_standby_names="*", wal_keep_size="128MB")
            self._renew_standby()

    def fail_over(self, seconds):
        """For `seconds` the standby hears nothing, and for as long again it alone is up."""
        with self._replication[self.primary].cut():
            time.sleep(seconds)
            self.primary.stop()
            time.sleep(seconds)
            self.standby.promote()
        self.primary, self.standby = self.standby, self.primary
        self._renew_standby()

    def _renew_standby(self):
        self.standby.follow(self._replication[self.primary].port)
        self.primary.wait_for("SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'")


@contextmanager
def primary_and_standby():
    with ExitStack() as cleanup:
        yield Databases(cleanup, with_standby=True, disk_megabytes=128)
