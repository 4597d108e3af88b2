"""Replicas of each service on one PostgreSQL, with every connection through a link."""

from contextlib import ExitStack, contextmanager

from sqlalchemy import make_url

from tests.chaos.links import Link
from tests.support.postgres import Postgres
from tests.support.services import Service, free_port

SERVICES = ("sandbox", "grader", "env")


class Cluster:
    def __init__(self, cleanup, replicas, pause_seconds, settings):
        self.pause_seconds = pause_seconds
        self.database = cleanup.enter_context(Postgres())
        url = make_url(self.database.new_database())
        self.links = {"database": [cleanup.enter_context(Link(url.port))]}
        url = url.set(port=self.links["database"][0].port)
        settings = {**settings, "database_url": url.render_as_string(hide_password=False)}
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

    def address(self, name):
        return "ipv4:" + ",".join(f"127.0.0.1:{link.port}" for link in self.links[name])


@contextmanager
def running_cluster(replicas, pause_seconds=0, **settings):
    with ExitStack() as cleanup:
        yield Cluster(cleanup, replicas, pause_seconds, settings)
