"""How a server copes with a very large pack."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import workloads
from benchmarks.measuring import Row, seconds, shown
from benchmarks.processes import serving
from whetstone import Client
from whetstone.tasks import Task
from whetstone.tasks.packs import Pack
from whetstone.tasks.task import SCENARIO

TASKS = 100_000
_SECONDS_TO_START = 10


def large_catalog(tasks: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "large.pack")
        with Pack(path, writable=True) as pack:
            pack.add(_renamed_copies(workloads.bundled("easy_001")))
        small, _ = _start_and_list("", scratch)
        large, listing = _start_and_list(path, scratch)
    yield Row(
        f"Start of the env service with {TASKS:,} tasks",
        f"{shown(large)}, then {shown(listing)} to list all by page",
        f"bundled tasks alone: {shown(small)}",
        f"{large / small:.2f}×",
        f"{_SECONDS_TO_START} s",
        large < _SECONDS_TO_START,
    )


def _renamed_copies(task: Task) -> Iterator[Task]:
    text = task.tree.read(SCENARIO) or b""
    for number in range(TASKS):
        slug = f"copy/{number}"
        yield replace(
            task,
            scenario=task.scenario.model_copy(update={"slug": slug}),
            tree=task.tree.changed({SCENARIO: text.replace(task.id.encode(), slug.encode())}),
        )


def _start_and_list(pack: Path | str, data: str) -> tuple[float, float]:
    began = time.perf_counter()
    with serving("env_service.main", data=data, tasks=pack) as env, Client(env.address) as client:
        return time.perf_counter() - began, seconds(client.list_tasks)
