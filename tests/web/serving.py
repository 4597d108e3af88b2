"""A gateway to look at, a browser to look with, and a large task."""

import shutil
import subprocess
import sys
from pathlib import Path

import httpx

from tests.support.services import Service
from whetstone.tasks import Task, load_task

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


def large_task(files):
    """The basket as `web/large`, with so many more files."""
    tree = load_task(Path(__file__).with_name("tasks") / "basket").tree
    scenario = tree.read("scenario.yaml").replace(b"web/basket", b"web/large")
    many = {f"repo/data/{number:04}.txt": b"" for number in range(files)}
    return Task.from_tree(tree.changed({"scenario.yaml": scenario, **many}), "")
