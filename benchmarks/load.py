"""How the services behave with many episodes, many clients and more workers."""

from __future__ import annotations

import asyncio
import functools
import os
import statistics
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from pathlib import Path

import grpc
import uvloop

from benchmarks import workloads
from benchmarks.echo_server import METHOD
from benchmarks.measuring import Row, shown
from benchmarks.processes import serving, stack
from task_builder.policies import actions_to_reach, reference_actions
from whetstone import ActionLike, AsyncClient, Client
from whetstone.tasks import PROGRAM, Task, load_task

CLIENTS = 512
_VIEWERS, _CALLS_IN_A_ROUND = 64, 30
_MIX = ("lint-cleanup", "medium_001", "hard", "bug_detection")


def open_episodes(tasks: Path) -> Iterator[Row]:
    with stack(tasks) as running, Client(running.address) as client:

        def open_some(count: int) -> int:
            for _ in range(count):
                client.reset("lint-cleanup").view_file("utils.py")
            return sum(server.resident_bytes() for server in running.servers)

        before = open_some(1)
        grown = (open_some(10_000) - before) / 1e6
    measured = f"{grown:.0f} MB more"
    yield Row("10,000 open episodes, each with a step", measured, "", "", "200 MB", grown < 200)


def many_clients(tasks: Path) -> Iterator[Row]:
    with stack(tasks) as running:
        yield uvloop.run(_crowd(running.address))


def many_views(tasks: Path) -> Iterator[Row]:
    with stack(tasks) as running, serving("benchmarks.echo_server") as echo:
        ours, theirs = uvloop.run(_view_and_echo_rates(running.address, echo.address))
    work, rates = f"Views, {_VIEWERS} clients", (f"{ours:,.0f}/s", f"gRPC echo: {theirs:,.0f}/s")
    yield Row(work, *rates, f"{ours / theirs:.2f}× the rate", "0.5×", 2 * ours >= theirs)


def more_graders(tasks: Path) -> Iterator[Row]:
    cores, task = sorted(os.sched_getaffinity(0))[:2], load_task(tasks / "isodate")
    rates = []
    for pinned in (cores[:1], cores):
        with stack(tasks, pinned) as running:
            uvloop.run(_submit_many(running.address, task, 16))
            rates.append(uvloop.run(_submit_many(running.address, task, 64)))
    one, two = rates
    yield Row(
        "Two pinned graders, full `isodate` suite",
        f"{two:.2f} grades/s",
        f"one: {one:.2f} grades/s",
        f"{two / one:.2f}×",
        "1.7×",
        two / one >= 1.7,
    )


def _script(task: Task) -> list[ActionLike]:
    """A full-marks rollout. Its code is new content each time, so it really is graded."""
    if task.solution is None:
        return [*reference_actions(task)]
    path = "utils.py" if task.scenario.kind == "refactor" else PROGRAM
    source = (task.solution.read(path) or b"").decode()
    if task.scenario.kind == "bughunt":
        fixes = actions_to_reach(task, task.repo.overlaid(task.solution))
        for fix in fixes:
            fix.propose_fix.new_code = workloads.made_new(fix.propose_fix.new_code)
        return [*fixes]
    edits = actions_to_reach(task, task.repo.changed({path: workloads.made_new(source).encode()}))
    if task.scenario.kind == "debug":
        return [*edits]
    looks: list[ActionLike] = [
        {"action_type": "list_directory"},
        {"action_type": "view_file", "params": {"path": path}},
        {"action_type": "run_shell", "params": {"command": f"wc -l {path}"}},
    ]
    return [*looks, *edits]


async def _rollout(client: AsyncClient, task: Task, latencies: list[float]) -> float:
    episode = await client.reset(task.id)
    for action in _script(task):
        began = time.perf_counter()
        await episode.step(action)
        latencies.append(time.perf_counter() - began)
    return (await episode.finish()).score


async def _crowd(address: str) -> Row:
    mix = [workloads.bundled(name) for name in _MIX]
    latencies: list[float] = []
    async with AsyncExitStack() as connections:
        clients = [
            await connections.enter_async_context(AsyncClient(address)) for _ in range(CLIENTS)
        ]
        alone = [await _rollout(clients[0], task, []) for task in mix] * (CLIENTS // len(mix))
        began = time.perf_counter()
        scores = await asyncio.gather(
            *(_rollout(client, mix[n % len(mix)], latencies) for n, client in enumerate(clients)),
            return_exceptions=True,
        )
        rate = len(latencies) / (time.perf_counter() - began)
    failed = sum(isinstance(score, BaseException) for score in scores)
    changed = sum(a != b for a, b in zip(scores, alone, strict=True)) - failed
    cuts = statistics.quantiles(latencies, n=100)
    return Row(
        f"{CLIENTS} clients, four kinds, new code",
        f"{rate:.0f} steps/s, p50 {shown(cuts[49])}, p99 {shown(cuts[98])}",
        "each played alone",
        f"{failed} failed, {changed} scores changed",
        "none",
        not failed and not changed,
    )


async def _view_and_echo_rates(address: str, echo_address: str) -> tuple[float, float]:
    async with AsyncExitStack() as connections:
        views: list[Callable[[], Awaitable[object]]] = []
        echoes: list[Callable[[], Awaitable[object]]] = []
        for _ in range(_VIEWERS):
            client = await connections.enter_async_context(AsyncClient(address))
            episode = await client.reset("lint-cleanup", max_steps=1000)
            views.append(functools.partial(episode.view_file, "utils.py"))
            link = await connections.enter_async_context(grpc.aio.insecure_channel(echo_address))
            echo: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = link.unary_unary(METHOD)
            echoes.append(functools.partial(echo, b"hello"))
        rounds = [(await _rate(views), await _rate(echoes)) for _ in range(5)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    return ours, theirs


async def _rate(callers: Sequence[Callable[[], Awaitable[object]]]) -> float:
    async def repeat(call: Callable[[], Awaitable[object]]) -> None:
        for _ in range(_CALLS_IN_A_ROUND):
            await call()

    began = time.perf_counter()
    await asyncio.gather(*map(repeat, callers))
    return len(callers) * _CALLS_IN_A_ROUND / (time.perf_counter() - began)


async def _submit_many(address: str, task: Task, count: int) -> float:
    edits, in_flight = workloads.function_edits(task), asyncio.Semaphore(8)

    async def submit(client: AsyncClient) -> None:
        async with in_flight:
            episode = await client.reset(task.id, reward_mode="terminal")
            path, content = next(edits)
            await episode.edit_file(path, new_content=content)
            await episode.finish()

    async with AsyncClient(address) as client:
        began = time.perf_counter()
        await asyncio.gather(*(submit(client) for _ in range(count)))
        return count / (time.perf_counter() - began)
