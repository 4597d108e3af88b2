"""What a step costs in a large project, beside that step in a tiny one plus the bare work."""

from __future__ import annotations

import functools
import itertools
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import yaml

from benchmarks.measuring import Row, medians, seconds, shown, within
from benchmarks.processes import Stack, stack
from task_builder.projects.releases import Source, fetch_release
from whetstone import Client, Episode, Result
from whetstone.folders import read_folder, write_folder
from whetstone.trees import Tree

_PROJECTS = {
    "sympy": ("1.14.0", "sympy/core/numbers.py"),
    "django": ("5.2.7", "django/db/models/query.py"),
}
_PATTERN = r"class \w+NoSuchName\("
_ROUNDS, _BURST, _TARGET = 5, 3, 3
_numbers = itertools.count()


class _Work(NamedTuple):
    name: str
    step: Callable[[Episode], Result]
    bare: str


def large_projects(tasks: Path) -> Iterator[Row]:
    for name, (version, path) in _PROJECTS.items():
        files = read_folder(fetch_release(Source(name=name, version=version)))
        with tempfile.TemporaryDirectory() as scratch:
            own, checkout = Path(scratch, "tasks"), Path(scratch, "checkout")
            _write_task(own, name, files, path)
            _write_task(own, "tiny", Tree.from_files({path: b"x = 1\n"}), path)
            write_folder(files, checkout)
            _bare(
                checkout, "git init; git add -f .; git -c user.name=a -c user.email=a commit -m a"
            )
            with stack(own) as running, Client(running.address) as client:
                for work in _works(path):
                    yield _measure(client, running, name, checkout, work)


def _works(path: str) -> list[_Work]:
    def shell(command: str) -> Callable[[Episode], Result]:
        return lambda episode: episode.run_shell(command.format(next(_numbers)))

    status, append = "git status --short; git diff --stat HEAD", f"echo '# {{}}' >> {path}"
    grep = f"grep -rE --include='*.py' '{_PATTERN}' . || true"
    return [
        _Work("`view_file`", lambda episode: episode.view_file(path, 1, 100), f"head -100 {path}"),
        _Work("`search_codebase`", lambda episode: episode.search_codebase(_PATTERN), grep),
        _Work("`run_shell` that reads a file", shell(f"wc {path}"), f"wc {path}"),
        _Work("`run_shell` that changes a file", shell(append), f"{append}; {status}"),
        _Work(
            "`edit_file` of a new file, ungraded, then a command",
            lambda episode: (
                episode.edit_file(f"new{next(_numbers)}.py", new_content="x = 1\n"),
                episode.run_shell("true"),
            )[1],
            f"echo 'x = 1' > new{{}}.py; {status}",
        ),
    ]


def _measure(client: Client, running: Stack, name: str, checkout: Path, work: _Work) -> Row:
    large, tiny = (
        client.reset(task, reward_mode="terminal", max_steps=1000) for task in (name, "tiny")
    )
    ours, fixed, bare = medians(
        _ROUNDS,
        lambda: seconds(functools.partial(work.step, large)),
        lambda: seconds(functools.partial(work.step, tiny)),
        lambda: seconds(lambda: _bare(checkout, work.bare.format(next(_numbers)))),
        burst=_BURST,
    )
    began = _cpu_seconds(running)
    for _ in range(_ROUNDS):
        assert "Stopped before" not in work.step(large).text
    cpu = (_cpu_seconds(running) - began) / _ROUNDS
    baseline = f"a tiny task ({shown(fixed)}) and the bare work"
    row = within(f"{work.name}, `{name}`", ours, baseline, fixed + bare, _TARGET)
    return replace(row, measured=f"{row.measured}, with {shown(cpu)} of the services' CPU")


def _cpu_seconds(running: Stack) -> float:
    # Linux's id for the CPU clock of another process.
    return sum(time.clock_gettime(~server.pid << 3 | 2) for server in running.servers)


def _bare(checkout: Path, command: str) -> None:
    subprocess.run(["bash", "-c", command], cwd=checkout, check=True, capture_output=True)


def _write_task(tasks: Path, slug: str, files: Tree, path: str) -> None:
    """The project's own suite is left out, since no step here runs it."""
    scenario = {
        "slug": slug,
        "description": "Tidy it.",
        "source_paths": [path],
        "test_paths": ["benchmark/test_nothing.py"],
        "pytest_args": ["--noconftest", "-c", "/dev/null", "--rootdir=."],
        "graders": {"lint": {}},
    }
    repo = files.changed({"benchmark/test_nothing.py": b"def test_nothing():\n    pass\n"})
    folder = Tree.from_files({"scenario.yaml": yaml.safe_dump(scenario).encode(), "repo": repo})
    write_folder(folder, tasks / slug)
