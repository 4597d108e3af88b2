"""A gateway to look at, and a browser to look with."""

import shutil
import subprocess
import sys

import httpx

from tests.support.services import Service

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


class Gateway(Service):
    def __init__(self, env_address, **settings):
        super().__init__("gateway", env_address=env_address, retry_seconds=0, **settings)
        self.url = f"http://{self.address}"

    def start(self):
        command = [sys.executable, "-m", "gateway.main"]
        self.process = subprocess.Popen(command, env=self.env, stdin=subprocess.DEVNULL)
        return self

    def _is_serving(self):
        try:
            return httpx.get(f"{self.url}/web", trust_env=False).is_success
        except httpx.TransportError:
            return False


def launch_chromium(playwright):
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "these tests need Chromium on PATH: apt-get install chromium"
    return playwright.chromium.launch(executable_path=path, args=_QUIET)
