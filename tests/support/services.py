"""Real services, as separate processes that a test may kill and restart."""

import os
import socket
import subprocess
import sys
import time
from contextlib import nullcontext
from unittest import mock

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

_reservations = []


def free_port():
    """It stays bound without listening, so that only a server that is told of it gets it."""
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    _reservations.append(reservation)
    return reservation.getsockname()[1]


def giving_up_after(seconds, client):
    """For calls that must fail. Those around them keep a timeout that a busy machine can meet."""
    return mock.patch.object(client._inner._transport, "_timeout", seconds)


class Service:
    """`settings` become WHETSTONE_* variables, and `env` is passed as it is."""

    def __init__(self, name, env=None, launcher=(), log=None, module=None, **settings):
        self.name = name
        self.module = module or f"{name}_service.main"
        self.launcher = launcher
        self.log = log
        self.port = settings.get("port") or free_port()
        self.address = f"{settings.get('host', '127.0.0.1')}:{self.port}"
        plain_port = settings.get("plain_port")
        self._probed = f"127.0.0.1:{plain_port}" if plain_port else None
        named = {f"WHETSTONE_{key.upper()}": str(value) for key, value in settings.items()}
        self.env = {
            **os.environ,
            "WHETSTONE_PORT": str(self.port),
            "WHETSTONE_LOG_LEVEL": "WARNING",
            "WHETSTONE_DRAIN_SECONDS": "2",
            **named,
            **(env or {}),
        }
        self.process = None

    def start(self):
        command = [*self.launcher, sys.executable, "-m", self.module]
        with self.log.open("ab") if self.log else nullcontext() as log:
            self.process = subprocess.Popen(
                command, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        return self

    def wait_until_serving(self):
        deadline = time.monotonic() + 120
        while not self._is_serving():
            assert self.process.poll() is None, f"the {self.name} service exited"
            assert time.monotonic() < deadline, f"the {self.name} service did not start"
            time.sleep(0.1)
        return self

    def _is_serving(self):
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        with grpc.insecure_channel(self._probed or self.address, options) as link:
            try:
                health_pb2_grpc.HealthStub(link).Check(health_pb2.HealthCheckRequest(), timeout=5)
            except grpc.RpcError:
                return False
        return True

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(15)
        except subprocess.TimeoutExpired:
            self.kill()

    def __enter__(self):
        try:
            return self.start().wait_until_serving()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *error):
        self.stop()
