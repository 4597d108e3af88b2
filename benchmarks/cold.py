"""The baseline without Whetstone: each tool as a fresh process, with no jail."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import seconds
from whetstone.folders import write_folder
from whetstone.tasks import Task
from whetstone.trees import Tree


def cold_reset(task: Task) -> float:
    with tempfile.TemporaryDirectory() as folder:

        def reset() -> None:
            write_folder(task.repo, Path(folder))
            git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@localhost"]
            for arguments in (["init"], ["add", "-A"], ["commit", "-m", "Start"]):
                subprocess.run([*git, *arguments], cwd=folder, check=True, capture_output=True)
            _run_tools(task, folder)

        return seconds(reset)


class ColdEdits:
    """One checkout for all edits, so the baseline has its bytecode caches as it would in use."""

    def __init__(self, task: Task, folder: Path) -> None:
        self._task = task
        self._folder = folder
        write_folder(task.repo, folder)

    def time(self, path: str, content: str) -> float:
        original = (self._folder / path).read_bytes()
        (self._folder / path).write_text(content)
        taken = seconds(lambda: _run_tools(self._task, str(self._folder)))
        (self._folder / path).write_bytes(original)
        return taken


@contextmanager
def bare_pytest(task: Task, files: Tree, tests: Sequence[str]) -> Iterator[Callable[[], float]]:
    """A function that times one run. Later runs have the bytecode that the first one wrote."""
    command = [sys.executable, "-m", "pytest", "-q", *task.scenario.pytest_args, *tests]
    with tempfile.TemporaryDirectory() as folder:
        write_folder(files, Path(folder))
        yield lambda: seconds(
            lambda: subprocess.run(
                command, cwd=folder, env=_environment(task), check=True, capture_output=True
            )
        )


def _environment(task: Task) -> dict[str, str]:
    # The plug-ins of this project's own tests are not the baseline's to load.
    return os.environ | {
        "PYTHONPATH": os.pathsep.join(task.scenario.python_path),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONDONTWRITEBYTECODE": "",
    }


def _run_tools(task: Task, folder: str) -> None:
    scenario, tools, env = task.scenario, Path(sys.executable).parent, _environment(task)
    tests = [*scenario.pytest_args, *scenario.test_paths]
    for tool, *arguments in (
        ["ruff", "check", "--exit-zero", "--output-format=json", *scenario.source_paths],
        ["radon", "cc", "--json", *scenario.source_paths],
        ["coverage", "run", "-m", "pytest", "-q", *tests],
        ["coverage", "json", "--quiet"],
    ):
        ran = subprocess.run([tools / tool, *arguments], cwd=folder, env=env, capture_output=True)
        assert ran.returncode == 0, (tool, ran.stdout[-2000:], ran.stderr[-2000:])
