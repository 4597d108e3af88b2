"""Debian's docker-registry, on loopback."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

from tests.support.commands import eventually
from tests.support.services import free_port


@contextmanager
def running_registry(folder, env=None, **settings):
    """Yields its address. Registries that are given one folder hold the same images."""
    port = free_port()
    config = {
        "version": "0.1",
        "http": {"addr": f"127.0.0.1:{port}"},
        "storage": {"filesystem": {"rootdirectory": str(folder / "images")}},
        **settings,
    }
    folder.mkdir(exist_ok=True)
    (file := folder / f"{port}.yml").write_text(json.dumps(config))

    def is_listening():
        assert process.poll() is None, (folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with (folder / "log").open("ab") as log:
        command, variables = ["docker-registry", "serve", file], {**os.environ, **(env or {})}
        process = subprocess.Popen(command, env=variables, stdout=log, stderr=log)
    try:
        eventually(is_listening)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()
