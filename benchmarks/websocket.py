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
from pathlib import Path

import uvloop
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.measuring import HEADING, Row
from benchmarks.processes import stack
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


def websocket_steps(tasks: Path) -> Iterator[Row]:
    subprocess.run(["make", "--silent", str(_OPENENV / ".installed")], check=True)
    with (
        stack(tasks) as running,
        tempfile.TemporaryDirectory() as folder,
        _serving([str(_OPENENV.absolute() / "bin/python"), "-c", _ECHO_SERVER], folder) as echo_url,
        _serving(
            [sys.executable, "-m", "env_service.gateway.main"], ".", env_address=running.address
        ) as our_url,
    ):
        ours, theirs = uvloop.run(_rates(our_url, echo_url))
    yield Row(
        f"`view_file` over `/ws`, {CLIENTS} clients",
        f"{ours:,.0f} steps/s",
        f"OpenEnv's echo server: {theirs:,.0f} steps/s",
        f"{ours / theirs:.2f}×",
        f"{TARGET}×",
        ours / theirs >= TARGET,
    )


@contextmanager
def _serving(command: list[str], folder: str, **settings: object) -> Iterator[str]:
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
            yield f"ws://127.0.0.1:{port}/ws"
        finally:
            process.terminate()


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def _rates(our_url: str, echo_url: str) -> list[float]:
    """The two take turns, so that a noisy moment affects both. The first round warms them."""
    plays = [(our_url, _START, _VIEW), (echo_url, {}, {"message": "Hello"})]
    rates: list[list[float]] = [[], []]
    async with AsyncExitStack() as connections:
        crowds = [
            [
                await connections.enter_async_context(connect(url, proxy=None))
                for _ in range(CLIENTS)
            ]
            for url, _, _ in plays
        ]
        for _ in range(_ROUNDS + 1):
            for taken, crowd, (_, start, action) in zip(rates, crowds, plays, strict=True):
                await asyncio.gather(*(_ask(client, "reset", start) for client in crowd))
                began = time.perf_counter()
                counts = await asyncio.gather(*(_play(client, action, began) for client in crowd))
                taken.append(sum(counts) / (time.perf_counter() - began))
    return [statistics.median(taken[1:]) for taken in rates]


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
    print(HEADING, *websocket_steps(Path("env_service/tasks")), sep="\n")
