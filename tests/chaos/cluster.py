"""Replicas of each service on one PostgreSQL, with every connection through a link."""

from contextlib import ExitStack, contextmanager

from tests.chaos.databases import Databases
from tests.chaos.links import Link
from tests.support.services import Service, free_port

SERVICES = ("sandbox", "grader", "env")

_DISK_MEGABYTES = 512


class Cluster:
    def __init__(self, cleanup, replicas, pause_seconds, with_standby, settings):
        self.pause_seconds = pause_seconds
        self.databases = Databases(cleanup, with_standby, _DISK_MEGABYTES if with_standby else None)
        self.links = {"database": list(self.databases.links.values())}
        settings = {**settings, "database_url": self.databases.url}
        self.replicas = {}
        for name in SERVICES:
            self.replicas[name] = [
                Service(name, metrics_port=free_port(), **settings) for _ in range(replicas)
            ]
            self.links[name] = [cleanup.enter_context(Link(r.port)) for r in self.replicas[name]]
            settings[f"{name}_address"] = self.address(name)
            for replica in self.replicas[name]:
                cleanup.callback(replica.start().stop)
        for name in SERVICES:
            for replica in self.replicas[name]:
                replica.wait_until_serving()

    @property
    def database(self):
        return self.databases.primary

    def address(self, name):
        return "ipv4:" + ",".join(f"127.0.0.1:{link.port}" for link in self.links[name])


@contextmanager
def running_cluster(replicas, pause_seconds=0, with_standby=False, **settings):
    with ExitStack() as cleanup:
        yield Cluster(cleanup, replicas, pause_seconds, with_standby, settings)
