"""The services and the baselines' helpers, as separate processes on loopback."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import grpc


@dataclass(frozen=True)
class Server:
    address: str
    pid: int

    def resident_bytes(self) -> int:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE")


def proportional_bytes(pids: Iterable[int]) -> int:
    """A page that several processes share is divided among them."""
    rollups = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids)
    return 1024 * sum(int(text.partition("Pss:")[2].split()[0]) for text in rollups)


@dataclass(frozen=True)
class Stack:
    address: str
    servers: list[Server]


@contextmanager
def serving(module: str, core: int | None = None, **settings: object) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    named = {"port": port, "log_level": "WARNING", **settings}
    env = os.environ | {f"WHETSTONE_{name.upper()}": str(value) for name, value in named.items()}
    pinning = [] if core is None else ["taskset", "--cpu-list", str(core)]
    with subprocess.Popen([*pinning, sys.executable, "-m", module], env=env) as process:
        try:
            options = [("grpc.max_reconnect_backoff_ms", 200)]
            with grpc.insecure_channel(f"127.0.0.1:{port}", options) as channel:
                grpc.channel_ready_future(channel).result(timeout=120)
            yield Server(f"127.0.0.1:{port}", process.pid)
        finally:
            process.terminate()


@contextmanager
def stack(tasks: Path, worker_cores: Sequence[int] = ()) -> Iterator[Stack]:
    """The three services, with a grader and its own sandbox pinned to each of `worker_cores`."""
    with ExitStack() as running:
        # Beside the checkout, since /tmp may be in memory and commits must reach a disk.
        data = running.enter_context(tempfile.TemporaryDirectory(prefix=".whetstone-", dir="."))
        shell = running.enter_context(serving("sandbox_service.main"))
        graders = []
        cores: Sequence[int | None] = worker_cores or [None]
        for core in cores:
            own = serving("sandbox_service.main", core)
            sandbox = shell if core is None else running.enter_context(own)
            grader = serving("grader_service.main", core, sandbox_address=sandbox.address)
            graders.append(running.enter_context(grader))
        env = running.enter_context(
            serving(
                "env_service.main",
                data=data,
                sandbox_address=shell.address,
                grader_address="ipv4:" + ",".join(grader.address for grader in graders),
                tasks=tasks,
            )
        )
        yield Stack(env.address, [env, shell, *graders])
