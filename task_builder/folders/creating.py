"""Turns a Python project into a refactoring task, without running any of its code."""

from __future__ import annotations

import re
import shlex
import shutil
from pathlib import Path

from task_builder.projects.config import read_metadata, read_pytest_config
from task_builder.projects.files import read_project
from task_builder.projects.layout import ProjectLayout, find_layout
from task_builder.projects.metadata import with_egg_info
from task_builder.projects.requirements import needed_requirements
from task_builder.projects.wheels import installed_wheels, pytest_arguments
from whetstone.errors import BrokenTaskError, InvalidRequestError
from whetstone.folders import write_folder
from whetstone.tasks import Task, task_documents
from whetstone.tasks.task import SCENARIO
from whetstone.trees import Tree

_DESCRIPTION = """\
Improve the code in {sources} without changing what it does: remove lint findings, bring it to
Google style, and simplify its most complex functions. The score is the share of findings removed,
and new findings subtract. The tests are read-only, and those that pass now must keep passing.
Keep the public names and their parameters."""
_WEIGHTS = {"lint": 0.3, "complexity": 0.3, "style": 0.2, "coverage": 0.1, "symbol": 0.1}


def create_task(repo: Path, out: Path, slug: str | None = None) -> list[str]:
    """Writes the task folder `out`, and returns what to tell the user about it."""
    if not repo.is_dir():
        raise InvalidRequestError(f"{repo} is not a folder. Give an unpacked project's root.")
    if out.is_symlink() or (out.exists() and not (out.is_dir() and not any(out.iterdir()))):
        raise InvalidRequestError(f"{out} already exists. Choose another --out, or remove it.")
    slug = slug or re.sub(r"[^\w.-]+", "-", out.resolve().name, flags=re.ASCII).strip("_.-")
    try:
        files = read_project(repo.resolve())
        config, metadata = read_pytest_config(files), read_metadata(files)
        layout = find_layout(files, config)
        name = metadata.name or repo.resolve().name
        dependencies, notes = _dependencies(needed_requirements(files, name, layout), name, out)
        scenario = _scenario(slug or "task", name, layout, pytest_arguments(config, dependencies))
        folder = Tree.from_files(
            {SCENARIO: scenario, "repo": with_egg_info(files, metadata, layout.python_path[0])}
        ).changed({"dependencies": dependencies if dependencies.entries else None})
        task = Task.from_tree(folder)
        _write(folder, out)
    except (InvalidRequestError, BrokenTaskError) as error:
        raise InvalidRequestError(f"cannot make a task of {repo}: {error}") from None
    except OSError as error:
        raise InvalidRequestError(f"{error.filename}: {error.strerror}") from None

    return [
        f"Wrote the task {task.id} to {out}",
        f"  sources: {', '.join(layout.source_paths)}",
        f"  tests:   {', '.join(layout.test_paths)}",
        *notes,
        f"Next: whetstone tasks check {shlex.quote(str(out))}",
        f"To hold it to more than its tests: whetstone tasks record {shlex.quote(str(out))}",
    ]


def _dependencies(requirements: list[str], name: str, out: Path) -> tuple[Tree, list[str]]:
    """The task is worth writing even if they cannot be had, since the user can add them."""
    try:
        wheels = installed_wheels(requirements, without=[name])
    except InvalidRequestError as error:
        target = shlex.quote(str(out / "dependencies"))
        advice = f"Add what its tests need with: pip install --target {target} ..."
        return Tree.of({}), [f"The task has no dependencies, because {error}", advice]
    return wheels, [f"  wheels:  {', '.join(requirements)}"] if requirements else []


def _scenario(slug: str, name: str, layout: ProjectLayout, pytest_args: list[str]) -> bytes:
    description = _DESCRIPTION.format(sources=", ".join(layout.source_paths))
    content = {
        "slug": slug,
        "name": f"Refactor {name}",
        "kind": "refactor",
        "description": description.replace("\n", " "),
        "max_steps": 40,
        "graders": {grader: {"weight": weight} for grader, weight in _WEIGHTS.items()},
        "invariants": [
            {"type": "no_edit", "paths": [*layout.test_paths], "message": "Tests are read-only."}
        ],
        "source_paths": layout.source_paths,
        "test_paths": layout.test_paths,
        "python_path": layout.python_path,
        "pytest_args": pytest_args,
    }
    return task_documents(content)[SCENARIO]


def _write(folder: Tree, out: Path) -> None:
    """Leaves either the whole task or nothing."""
    out.mkdir(parents=True, exist_ok=True)
    (out / "repo").mkdir()
    try:
        write_folder(folder.subtree("repo"), out / "repo")
        write_folder(folder.changed({"repo": None}), out)
    except BaseException:
        shutil.rmtree(out / "repo")
        raise
