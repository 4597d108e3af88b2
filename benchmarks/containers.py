"""The peer: a podman container for each rollout, on the task's own runtime."""

from __future__ import annotations

import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.real_projects import Edit, Project, Search, Tests, View
from task_builder.exchange.outward.environments import Environments
from whetstone.tasks import Task

# No network, as in the jail, and podman then has none to set up.
_RUN = ("run", "--network=none", "--pull=never")
_REPLACE = """text=$(cat "$1"; echo .); text=${text%.}; printf %s "${text/"$2"/"$3"}" > "$1" """


def _podman(*arguments: str, stdin: bytes = b"", succeeds: bool = True) -> bytes:
    done = subprocess.run(["podman", *arguments], input=stdin, capture_output=True)
    assert (done.returncode == 0) == succeeds, (arguments, done.stdout[-2000:], done.stderr)
    return done.stdout


@contextmanager
def image_of(task: Task) -> Iterator[str]:
    """The task's checkout is in the image, so a reset copies nothing."""
    assert task.runtime
    name = f"localhost/whetstone-bench-{task.id}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "image")
        Environments(Path(scratch)).write(task, task.runtime, folder)
        _podman("build", "--network=none", "--layers=false", "--tag", name, str(folder))
    try:
        yield name
    finally:
        _podman("rmi", name)


@contextmanager
def opened(image: str) -> Iterator[str]:
    container = _podman(*_RUN, "--detach", image, "sleep", "infinity").decode().strip()
    try:
        yield container
    finally:
        _podman("rm", "--force", "--time=0", container)


def play(image: str, project: Project, task: Task, rollout: int) -> None:
    with opened(image) as container:

        def execute(*argv: str, succeeds: bool = True) -> bytes:
            return _podman("exec", container, *argv, succeeds=succeeds)

        for step in project.steps(rollout):
            match step:
                case View(path, first, last):
                    execute("sed", "-n", f"{first},{last}p", path)
                case Search(pattern):
                    execute("bash", "-c", 'grep -rnE --exclude-dir=.git "$0" . || :', pattern)
                case Edit(path, old, new):
                    execute("bash", "-c", _REPLACE, "edit", path, old, new)
                case Tests(command, passes):
                    execute("bash", "-c", command, succeeds=passes)
        patch = execute("git", "diff", "--", project.source)
    suite = shlex.join([*task.scenario.pytest_args, *task.scenario.test_paths])
    grade = f"git apply && {project.runner} {suite}"
    _podman(*_RUN, "--rm", "--interactive", image, "bash", "-c", grade, stdin=patch)


def processes_of(container: str) -> list[int]:
    """Its own process, and the monitor that podman leaves beside it."""
    pids = _podman("inspect", "--format={{.State.Pid}} {{.State.ConmonPid}}", container)
    return list(map(int, pids.split()))
