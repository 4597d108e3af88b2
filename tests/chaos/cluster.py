"""Replicas of each service on one PostgreSQL, with every connection through a link."""

import socket
from contextlib import ExitStack, contextmanager

from sqlalchemy import make_url

from tests.chaos.links import Link
from tests.support.postgres import Postgres
from tests.support.services import Service

SERVICES = ("sandbox", "grader", "env")


class Cluster:
    def __init__(self, cleanup, replicas, settings):
        self._cleanup = cleanup
        self.database = Postgres()
        self._reserve(self.database.port)
        cleanup.enter_context(self.database)
        url = make_url(self.database.new_database())
        self.links = {"database": [cleanup.enter_context(Link(url.port))]}
        url = url.set(port=self.links["database"][0].port)
        settings = {**settings, "database_url": url.render_as_string(hide_password=False)}
        self.replicas = {}
        for name in SERVICES:
            self.replicas[name] = [self._replica(name, settings) for _ in range(replicas)]
            self.links[name] = [cleanup.enter_context(Link(r.port)) for r in self.replicas[name]]
            settings[f"{name}_address"] = self.address(name)
            for replica in self.replicas[name]:
                cleanup.callback(replica.start().stop)
        for name in SERVICES:
            for replica in self.replicas[name]:
                replica.wait_until_serving()

    def _replica(self, name, settings):
        replica = Service(name, metrics_port=self._reserve(0), **settings)
        self._reserve(replica.port)
        return replica

    def _reserve(self, port):
        """Binds without listening, so that nothing is given the port while its owner is down."""
        reservation = self._cleanup.enter_context(socket.socket())
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind(("127.0.0.1", port))
        return reservation.getsockname()[1]

    def address(self, name):
        return "ipv4:" + ",".join(f"127.0.0.1:{link.port}" for link in self.links[name])


@contextmanager
def running_cluster(replicas, **settings):
    with ExitStack() as cleanup:
        yield Cluster(cleanup, replicas, settings)
