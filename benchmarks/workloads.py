"""The tasks and edits that are timed."""

from __future__ import annotations

import ast
import itertools
import random
from collections.abc import Iterator
from pathlib import Path

from task_builder.folders.creating import create_task
from task_builder.projects.releases import bundled_releases, fetch_release
from whetstone.folders import write_folder
from whetstone.tasks import Task, bundled_task_folders, load_task
from whetstone.tasks.scenario import path_matches

LIBRARIES = ("cachetools", "isodate", "parse", "semver", "toolz")
SMALL, LARGE = "isodate", "isodate-tenfold"

_never_used = itertools.count(1000)


def bundled(name: str) -> Task:
    return load_task(next(folder for folder in bundled_task_folders() if folder.name == name))


def make_library_tasks(folder: Path) -> None:
    releases = bundled_releases()
    for name in LIBRARIES:
        create_task(fetch_release(releases[name]), folder / name, runtime=False)
    small = load_task(folder / SMALL)
    scenario = (folder / SMALL / "scenario.yaml").read_bytes()
    copies = {
        f"repo/copy{number}/{path}": entry.node.data + b"\n" * number
        for number in range(1, 10)
        for path, entry in small.repo.files()
    }
    renamed = scenario.replace(f"slug: {SMALL}".encode(), f"slug: {LARGE}".encode())
    write_folder(small.tree.changed({"scenario.yaml": renamed, **copies}), folder / LARGE)


def function_edits(task: Task) -> Iterator[tuple[str, str]]:
    """Endless (path, content) pairs. Each adds a statement to one function, and is new content.

    The functions are drawn, with a fixed seed, from all those in the task's sources.
    """
    scenario = task.scenario
    sites = [
        (path, entry.node.data.decode(), statement)
        for path, entry in task.repo.files()
        if path.endswith(".py")
        and path_matches(path, scenario.source_paths)
        and not path_matches(path, scenario.test_paths)
        for statement in _first_statements(entry.node.data)
    ]
    random.Random(0).shuffle(sites)
    for path, source, statement in itertools.cycle(sites):
        lines = source.split("\n")
        lines.insert(
            statement.lineno - 1, f"{' ' * statement.col_offset}assert {next(_never_used)}"
        )
        yield path, "\n".join(lines)


def _first_statements(source: bytes) -> Iterator[ast.stmt]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef):
            body = node.body[1:] if ast.get_docstring(node) else node.body
            on_its_own_line = body and body[0].col_offset == node.col_offset + 4
            if on_its_own_line and not getattr(body[0], "decorator_list", None):
                yield body[0]


def made_new(source: str) -> str:
    """The same program, as content that no cache has seen."""
    return f"{source}\n# {next(_never_used)}\n"
