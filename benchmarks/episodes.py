"""Whole episodes on real projects, beside the same episodes in a container for each."""

from __future__ import annotations

import functools
import os
import statistics
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from benchmarks import containers
from benchmarks.measuring import Row, cpu_seconds
from benchmarks.processes import Stack, proportional_bytes, stack
from benchmarks.real_projects import PROJECTS, Edit, Project, Search, Tests, View, write_tasks
from whetstone import Client
from whetstone.tasks import Task
from whetstone.v1.workspace_pb2 import WorkspaceObservation

GROUP = 8
_TARGET = 4
_OPEN_EPISODES, _OPEN_CONTAINERS = 2000, 8


def whole_episodes(tasks: Path) -> Iterator[Row]:
    ratios = []
    for project in PROJECTS:
        with tempfile.TemporaryDirectory() as folder:
            known, new = write_tasks(project, Path(folder), 2)
            with (
                containers.image_of(new) as image,
                stack(Path(folder)) as running,
                Client(running.address) as client,
            ):
                # Each side has run this runtime before, and Whetstone has never seen this task.
                play(client, project, known, 0)
                with containers.opened(image):
                    pass
                ours = _cost_in_a_group(functools.partial(play, client, project, new))
                theirs = _cost_in_a_group(functools.partial(containers.play, image, project, new))
                if project is PROJECTS[0]:
                    yield _memory(running, client, image, project, new)
        ratios.append(theirs / ours)
        work = f"CPU for an episode, `{project.name}`"
        yield _ratio(work, f"{ours:.2f} s", f"containers: {theirs:.2f} s", ratios[-1], _TARGET)
    yield _ratio("Median of those five", "", "", statistics.median(ratios), _TARGET)


def play(client: Client, project: Project, task: Task, rollout: int) -> None:
    episode = client.reset(task.id, reward_mode="terminal")
    for step in project.steps(rollout):
        match step:
            case View(path, first, last):
                episode.view_file(path, first, last)
            case Search(pattern):
                episode.search_codebase(pattern)
            case Edit(path, old, new):
                episode.edit_file(path, old_text=old, new_text=new)
            case Tests(command, _):
                episode.run_shell(command)
        seen = episode.last.observation
        assert isinstance(seen, WorkspaceObservation)
        succeeds = not isinstance(step, Tests) or step.passes
        assert (seen.execution.return_code == 0) == succeeds, episode.last.text
    assert episode.submit().score == 1, episode.last.text


def _cost_in_a_group(rollout: Callable[[int], None]) -> float:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return cpu_seconds(lambda: list(pool.map(rollout, range(1, GROUP + 1)))) / GROUP


def _memory(running: Stack, client: Client, image: str, project: Project, task: Task) -> Row:
    services = [server.pid for server in running.servers]
    before = proportional_bytes(services)
    for _ in range(_OPEN_EPISODES):
        client.reset(task.id, reward_mode="terminal").view_file(project.source, 1, 100)
    ours = (proportional_bytes(services) - before) / _OPEN_EPISODES
    with ExitStack() as held:
        opened = [held.enter_context(containers.opened(image)) for _ in range(_OPEN_CONTAINERS)]
        pids = [pid for container in opened for pid in containers.processes_of(container)]
        theirs = proportional_bytes(pids) / _OPEN_CONTAINERS
    sizes = f"{ours / 1000:.1f} KB", f"containers: {theirs / 1000:,.0f} KB"
    return _ratio("Memory for an open episode", *sizes, theirs / max(ours, 1), 100)


def _ratio(work: str, ours: str, theirs: str, ratio: float, target: float) -> Row:
    return Row(work, ours, theirs, f"{ratio:.1f}× less", f"{target}×", ratio >= target)
