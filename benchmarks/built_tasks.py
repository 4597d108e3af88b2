"""What it costs to build tasks, to meet one for the first time, and to give it its final grade."""

from __future__ import annotations

import functools
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import workloads
from benchmarks.cold import bare_pytest
from benchmarks.measuring import Row, cpu_seconds, medians, seconds, within
from benchmarks.processes import stack
from whetstone import Client
from whetstone.tasks import Task
from whetstone.tasks.packs import Pack

_LIBRARY = "parse"
_ROWS = {"repair": 3, "debug": 3, "restructure": 1, "rewrite": 1, "review": 2}


def built_tasks(tasks: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        rows = [f"--row={row}={count}" for row, count in _ROWS.items()]
        build = ["-m", "whetstone", "tasks", "build", _LIBRARY, "--out", folder, "--audit=0", *rows]
        spent = cpu_seconds(
            lambda: subprocess.run([sys.executable, *build], check=True, capture_output=True)
        )
        with Pack(Path(folder, f"{_LIBRARY}.pack")) as pack:
            built = [pack.load(label.id) for label in pack.labels()]
        each = f"{spent / len(built):.1f} s of CPU"
        yield Row(f"`tasks build`, for each of {len(built)} admitted", each, "", "", "", True)
        repairs = [task for task in built if task.scenario.kind == "repair" and task.calls]
        with stack(Path(folder)) as running, Client(running.address) as client:
            yield _first_resets(client, repairs)
            yield _final_grades(client, repairs)


def _first_resets(client: Client, tasks: list[Task]) -> Row:
    first, later = [], []
    for task in tasks:
        reset = functools.partial(seconds, functools.partial(client.reset, task.id))
        first.append(reset())
        client.reset(task.id).finish()  # It ends with the check that the reset put off.
        later += medians(50, reset)
    ours, theirs = statistics.median(first), statistics.median(later)
    return within("First reset of a built task", ours, "a later one", theirs, 10)


def _final_grades(client: Client, tasks: list[Task]) -> Row:
    def grade(task: Task) -> float:
        assert task.solution
        episode = client.reset(task.id, reward_mode="terminal")
        for path, entry in task.solution.files():
            episode.edit_file(path, new_content=workloads.made_new(entry.node.data.decode()))
        taken = seconds(episode.finish)
        assert episode.last.score == 1, episode.last.text
        return taken

    pairs = []
    for task in tasks:
        assert task.solution
        files = task.repo.overlaid(task.hidden).overlaid(task.solution)
        with bare_pytest(task, files, task.scenario.test_paths) as bare:
            pairs.append(medians(3, functools.partial(grade, task), bare))
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    return within("Final grade, with the whole suite and the calls", ours, "bare pytest", theirs, 1)
