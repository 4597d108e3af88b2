"""How long one step takes, on an otherwise idle server."""

from __future__ import annotations

import functools
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import grpc

from benchmarks import workloads
from benchmarks.bare_jail import bare_launches
from benchmarks.cold import ColdEdits, bare_pytest, cold_reset
from benchmarks.echo_server import METHOD
from benchmarks.measuring import Row, faster, medians, seconds, within
from benchmarks.processes import serving
from whetstone import Client, Episode, Result
from whetstone.tasks import PROGRAM, Task, load_task
from whetstone.v1.workspace_pb2 import WorkspaceObservation

LINT = "lint-cleanup"


def resets(client: Client, tasks: Path) -> Iterator[Row]:
    task = workloads.bundled(LINT)
    reset = _timing(lambda: client.reset(LINT))
    [cold] = medians(5, lambda: cold_reset(task))
    yield faster("Reset of a task seen before", medians(200, reset)[0], "cold", cold, 100)
    episode = client.reset(LINT, max_steps=100)
    for _ in range(30):
        episode.view_file("utils.py")
    for step in (1, 30):
        ours, theirs = medians(200, _timing(functools.partial(episode.fork, step)), reset)
        yield within(f"Fork at step {step} of 30", ours, "reset", theirs, 2)


def edits(client: Client, tasks: Path) -> Iterator[Row]:
    task = workloads.bundled(LINT)
    ours, cold = _graded_edits(client, task, 21)
    yield faster("Graded edit with new content, `lint-cleanup`", ours, "cold", cold, 10)
    seen = next(workloads.function_edits(task))
    [again] = medians(50, lambda: _edit(client.reset(LINT), *seen))
    yield faster("Content graded before, in another episode", again, "cold", cold, 50)


def library_edits(client: Client, tasks: Path) -> Iterator[Row]:
    rows, ratios = [], []
    for name in workloads.LIBRARIES:
        ours, cold = _graded_edits(client, load_task(tasks / name), 11)
        rows.append(faster(f"Graded one-function edit, `{name}`", ours, "cold", cold, 15))
        ratios.append(cold / ours)
    yield from rows
    ratio = statistics.median(ratios)
    yield Row("Median of those five", "", "", f"{ratio:.1f}× faster", "15×", ratio >= 15)


def views(client: Client, tasks: Path) -> Iterator[Row]:
    episode = client.reset(LINT, max_steps=1000)
    with serving("benchmarks.echo_server") as server, grpc.insecure_channel(server.address) as link:
        echo: grpc.UnaryUnaryMultiCallable[bytes, bytes] = link.unary_unary(METHOD)
        view = _timing(lambda: episode.view_file("utils.py"))
        ours, theirs = medians(20, view, _timing(lambda: echo(b"hello")), burst=20)
    yield within("`view_file`", ours, "gRPC echo", theirs, 4)


def jobs(client: Client, tasks: Path) -> Iterator[Row]:
    episode, task = client.reset(LINT, max_steps=1000), workloads.bundled("easy_001")

    def attempt(source: bytes | None) -> float:
        fresh, code = client.reset(task.id), workloads.made_new((source or b"").decode())
        return seconds(lambda: fresh.submit_fix(code))

    with bare_launches() as launch:
        shell = _timing(lambda: episode.run_shell("true"))
        ours, theirs = medians(10, shell, lambda: launch(["/usr/bin/true"]), burst=10)
        yield within("`run_shell` of `true`", ours, "bare nsjail", theirs, 2)
        assert task.solution
        wrong, right = (
            functools.partial(attempt, tree.read(PROGRAM)) for tree in (task.repo, task.solution)
        )
        python = functools.partial(launch, ["/runtime/bin/python", "-c", "pass"])
        failing, passing, theirs = medians(10, wrong, right, python, burst=5)
    yield faster("A `debug` attempt that fails", failing, "Python in a new jail", theirs, 2)
    yield faster("One that passes, with its final grade", passing, "the same", theirs, 1)


def agents_pytest(client: Client, tasks: Path) -> Iterator[Row]:
    task, tests = load_task(tasks / "parse"), "tests/test_bugs.py"
    edits = workloads.function_edits(task)

    def after_an_edit() -> float:
        episode = client.reset(task.id, reward_mode="terminal")
        path, content = next(edits)
        episode.edit_file(path, new_content=content)
        taken = seconds(lambda: episode.run_shell(f"python -m pytest -q {tests}"))
        assert "Exit code 0" in episode.last.text, episode.last.text
        return taken

    with bare_pytest(task, task.repo, [tests]) as bare:
        ours, theirs = medians(21, after_an_edit, bare)
    yield faster("The agent's `pytest` on one small file", ours, "bare", theirs, 2.5)


def larger_repository(client: Client, tasks: Path) -> Iterator[Row]:
    path, content = next(workloads.function_edits(load_task(tasks / workloads.SMALL)))
    pair = [client.reset(name, max_steps=1000) for name in (workloads.LARGE, workloads.SMALL)]
    for episode in pair:
        _edit(episode, path, content)
    steps: dict[str, Callable[[Episode], Result]] = {
        "`view_file`": lambda episode: episode.view_file(path),
        "`run_shell`": lambda episode: episode.run_shell("true"),
    }
    for name, step in steps.items():
        large, small = medians(10, *(_timing(functools.partial(step, e)) for e in pair), burst=10)
        yield within(f"{name}, repository ten times larger", large, "`isodate`", small, 1.5)


def _timing(work: Callable[[], object]) -> Callable[[], float]:
    return lambda: seconds(work)


def _edit(episode: Episode, path: str, content: str) -> float:
    taken = seconds(lambda: episode.edit_file(path, new_content=content))
    assert isinstance(episode.last.observation, WorkspaceObservation)
    grader = episode.last.observation.grader
    assert grader.scores and not grader.tool_errors, episode.last.text
    return taken


def _graded_edits(client: Client, task: Task, rounds: int) -> list[float]:
    ours, theirs = workloads.function_edits(task), workloads.function_edits(task)
    with tempfile.TemporaryDirectory() as folder:
        cold = ColdEdits(task, Path(folder))
        return medians(
            rounds,
            lambda: _edit(client.reset(task.id), *next(ours)),
            lambda: cold.time(*next(theirs)),
        )
