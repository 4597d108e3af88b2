"""Steps over the gateway's /ws, against the echo server that `openenv init` writes."""

from __future__ import annotations

import asyncio
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import uvloop
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.measuring import HEADING, Row, shown
from benchmarks.processes import Server, stack
from whetstone import limits

CLIENTS = 32
TARGET = 0.25

_ROUNDS = 5
_ROUND_SECONDS = 2.0
_OPENENV = Path(".venv/openenv")
_VIEW = {"action_type": "view_file", "params": {"path": "utils.py"}}
_START = {"task_id": "lint-cleanup", "max_steps": limits.MAX_STEPS}
# The template as `openenv init` fills it in, with room for more than one client.
_ECHO_SERVER = f"""
import os, pathlib, uvicorn
from openenv.cli.commands import init
names = init._create_template_replacements("echo")
template = "openenv.cli.templates.openenv_env"
init._copy_template_directory(template, "", pathlib.Path(), names, "echo")
app = pathlib.Path("server/app.py")
app.write_text(app.read_text().replace("max_concurrent_envs=1,", "max_concurrent_envs={CLIENTS},"))
uvicorn.run("server.app:app", port=int(os.environ["WHETSTONE_PORT"]), log_level="critical")
"""


@dataclass
class _Side:
    """Its first server is the one that clients talk to."""

    servers: list[Server]
    start: object
    action: object
    rates: list[float] = field(default_factory=list)
    cpu_per_step: list[float] = field(default_factory=list)

    def cpu_seconds(self) -> float:
        stats = (Path(f"/proc/{server.pid}/stat").read_text() for server in self.servers)
        ticks = sum(int(used) for stat in stats for used in stat.rpartition(")")[2].split()[11:13])
        return ticks / os.sysconf("SC_CLK_TCK")

    @property
    def rate(self) -> float:
        return statistics.median(self.rates[1:])

    def __str__(self) -> str:
        cpu = shown(statistics.median(self.cpu_per_step[1:]))
        return f"{self.rate:,.0f} steps/s, {cpu} of CPU each"


def websocket_steps(tasks: Path) -> Iterator[Row]:
    subprocess.run(["make", "--silent", str(_OPENENV / ".installed")], check=True)
    with (
        stack(tasks) as running,
        tempfile.TemporaryDirectory() as folder,
        _serving([str(_OPENENV.absolute() / "bin/python"), "-c", _ECHO_SERVER], folder) as echo,
        _serving(
            [sys.executable, "-m", "gateway.main"], ".", env_address=running.address
        ) as gateway,
    ):
        ours = _Side([gateway, *running.servers], _START, _VIEW)
        theirs = _Side([echo], {}, {"message": "Hello"})
        uvloop.run(_measure(ours, theirs))
    ratio = ours.rate / theirs.rate
    yield Row(
        f"`view_file` over `/ws`, {CLIENTS} clients",
        str(ours),
        f"OpenEnv's echo server: {theirs}",
        f"{ratio:.2f}×",
        f"{TARGET}×",
        ratio >= TARGET,
    )


@contextmanager
def _serving(command: list[str], folder: str, **settings: object) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    named = {"port": port, "log_level": "WARNING", **settings}
    env = os.environ | {f"WHETSTONE_{name.upper()}": str(value) for name, value in named.items()}
    with subprocess.Popen(command, cwd=folder, env=env) as process:
        try:
            while not _accepts(port):
                if process.poll() is not None:
                    raise RuntimeError(f"{command[0]} exited with status {process.returncode}")
                time.sleep(0.2)
            yield Server(f"127.0.0.1:{port}", process.pid)
        finally:
            process.terminate()


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def _measure(*sides: _Side) -> None:
    """The sides take turns, so that a noisy moment affects both. The first round warms them."""
    async with AsyncExitStack() as connections:
        crowds = [
            [
                await connections.enter_async_context(
                    connect(f"ws://{side.servers[0].address}/ws", proxy=None)
                )
                for _ in range(CLIENTS)
            ]
            for side in sides
        ]
        for _ in range(_ROUNDS + 1):
            for side, crowd in zip(sides, crowds, strict=True):
                await asyncio.gather(*(_ask(client, "reset", side.start) for client in crowd))
                cpu, began = side.cpu_seconds(), time.perf_counter()
                steps = sum(await asyncio.gather(*(_play(c, side.action, began) for c in crowd)))
                side.rates.append(steps / (time.perf_counter() - began))
                side.cpu_per_step.append((side.cpu_seconds() - cpu) / steps)


async def _play(client: ClientConnection, action: object, began: float) -> int:
    steps = 0
    while time.perf_counter() - began < _ROUND_SECONDS and steps < limits.MAX_STEPS - 1:
        await _ask(client, "step", action)
        steps += 1
    return steps


async def _ask(client: ClientConnection, kind: str, data: object) -> None:
    await client.send(json.dumps({"type": kind, "data": data}))
    reply = json.loads(await client.recv())
    if reply["type"] != "observation":
        raise RuntimeError(f"{kind} failed: {reply}")


if __name__ == "__main__":
    print(HEADING, *websocket_steps(Path("bundled_tasks")), sep="\n")
