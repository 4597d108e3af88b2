"""A real gateway process, and plain ways to talk to it."""

import json
import subprocess
import sys
from contextlib import contextmanager

import requests
from websockets.sync.client import connect

from tests.support.services import Service

PATIENCE = 300
PREFIXES = ["/refactoring", "/code-review", "/code-debug", "/bughunt"]


class Gateway(Service):
    """Its log goes to the file `log`, if one is given."""

    def __init__(self, env_address, log=None, authority=None, **settings):
        super().__init__("gateway", env_address=env_address, **settings)
        self.url = f"{'https' if authority else 'http'}://{self.address}"
        self._log = log
        self._verify = str(authority) if authority else True

    def start(self):
        command = [sys.executable, "-m", "gateway.main"]
        with open(self._log or "/dev/null", "a") as log:
            self.process = subprocess.Popen(
                command, env=self.env, stdin=subprocess.DEVNULL, stderr=self._log and log
            )
        return self

    def _is_serving(self):
        try:
            return self.get("/metadata").ok
        except requests.ConnectionError:
            return False

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(
                method, self.url + path, timeout=PATIENCE, verify=self._verify, **options
            )

    def get(self, path, headers=None, **query):
        return self.request("GET", path, headers=headers, params=query)

    def post(self, path, body=None, headers=None, **query):
        return self.request("POST", path, json=body, headers=headers, params=query)

    @contextmanager
    def socket(self, path="/ws", **options):
        url = self.url.replace("http", "ws", 1) + path
        with connect(url, proxy=None, open_timeout=PATIENCE, ping_interval=None, **options) as link:
            yield Socket(link)


class Socket:
    def __init__(self, link):
        self.link = link

    def send(self, kind, data=None):
        self.link.send(json.dumps({"type": kind, "data": data}))

    def receive(self):
        return json.loads(self.link.recv(PATIENCE))

    def ask(self, kind, data=None):
        self.send(kind, data)
        return self.receive()

    def play(self, kind, data=None):
        reply = self.ask(kind, data)
        assert reply["type"] == "observation", reply
        return reply["data"]


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def refusal(response):
    """The status, and the name of the error. Nothing else may be in the reply."""
    assert list(response.json()) == ["error"]
    return response.status_code, response.json()["error"]["type"]


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def start(gateway, task_id, headers=None, **options):
    """The id of a new episode."""
    reply = ok(gateway.post("/reset", {"task_id": task_id, **options}, headers))
    return reply["metadata"]["episode_id"]
