"""Turns a project into a task. None of its code runs outside the jail."""

from __future__ import annotations

import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from task_builder.projects.config import read_metadata, read_pytest_config
from task_builder.projects.files import last_changed, read_project
from task_builder.projects.layout import find_layout
from task_builder.projects.metadata import with_egg_info
from task_builder.projects.requirements import needed_requirements
from task_builder.projects.wheels import installed_wheels, pytest_arguments
from task_builder.runtimes.finding.recipes import (
    Choice,
    find_recipe,
    language_of,
    why_it_needs_a_runtime,
)
from task_builder.runtimes.finding.setup_py import setup_arguments
from whetstone.errors import BrokenTaskError, InvalidRequestError
from whetstone.extras import require_extra
from whetstone.folders import write_folder
from whetstone.tasks import Task, task_documents
from whetstone.tasks.runtime import RUNTIME_LOCK
from whetstone.tasks.task import SCENARIO
from whetstone.trees import Tree

_DESCRIPTION = """\
Improve the code in {sources} without changing what it does: remove lint findings, bring it to
Google style, and simplify its most complex functions. The score is the share of findings removed,
and new findings subtract. The tests are read-only, and those that pass now must keep passing.
Keep the public names and their parameters."""
_WEIGHTS = {"lint": 0.3, "complexity": 0.3, "style": 0.2, "coverage": 0.1, "symbol": 0.1}
_REPAIR = "Some of the tests of {name} fail. Mend the code so that they pass, and break no other."


@dataclass(frozen=True)
class _Draft:
    scenario: dict[str, Any]
    parts: dict[str, Tree | bytes]
    """Everything in the task's folder but its scenario."""
    notes: list[str]


def create_task(
    repo: Path,
    out: Path,
    slug: str | None = None,
    *,
    runtime: bool | None = None,
    as_of: date | None = None,
    say: Callable[[str], None] = lambda line: None,
) -> list[str]:
    """Writes the task folder `out`, and returns what to tell the user about it.

    Unless `runtime` decides, the task gets one only if the server's own Python will not do.
    """
    if not repo.is_dir():
        raise InvalidRequestError(f"{repo} is not a folder. Give an unpacked project's root.")
    if out.is_symlink() or (out.exists() and not (out.is_dir() and not any(out.iterdir()))):
        raise InvalidRequestError(f"{out} already exists. Choose another --out, or remove it.")
    slug = slug or re.sub(r"[^\w.-]+", "-", out.resolve().name, flags=re.ASCII).strip("_.-")
    try:
        files = read_project(repo.resolve())
        name = read_metadata(files).name or repo.resolve().name
        language = language_of(files)
        draft = (
            _refactoring(files, name) if language == "python" else _repair(files, name, language)
        )
        reason = "" if runtime is False else _reason(files, name, is_asked=bool(runtime or as_of))
        if not reason and language == "python":
            reason = _add_wheels(draft, files, name, out, may_fail=runtime is False)
        if reason:
            say(f"It gets a runtime of its own, because {reason}.")
            choice = find_recipe(files, as_of or last_changed(repo), exact=bool(as_of))
            _add_runtime(draft, choice, files, say)
        scenario = task_documents({"slug": slug or "task", **draft.scenario})[SCENARIO]
        folder = Tree.from_files({SCENARIO: scenario, **draft.parts})
        task = Task.from_tree(folder)
        _write(folder, out)
    except (InvalidRequestError, BrokenTaskError) as error:
        raise InvalidRequestError(f"cannot make a task of {repo}: {error}") from None
    except OSError as error:
        raise InvalidRequestError(f"{error.filename}: {error.strerror}") from None

    quoted = shlex.quote(str(out))
    steps = [
        f"Next: whetstone tasks check {quoted}",
        f"To hold it to more than its tests: whetstone tasks record {quoted}",
    ]
    if language != "python":
        planting = "Plant a bug in repo/, and put the right files in solution/. Refactoring tasks"
        steps = [f"{planting} are for Python only.", f"Then: whetstone tasks check {quoted}"]
    return [f"Wrote the task {task.id} to {out}", *draft.notes, *steps]


def _reason(files: Tree, name: str, *, is_asked: bool) -> str:
    if reason := "you asked for one" if is_asked else why_it_needs_a_runtime(files):
        return reason
    layout = find_layout(files, read_pytest_config(files))
    listed = setup_arguments(files.read("setup.py") or b"").get("install_requires")
    is_unread = listed and not needed_requirements(files, name, layout)
    return "only setup.py lists its dependencies" if is_unread else ""


def _refactoring(files: Tree, name: str) -> _Draft:
    layout = find_layout(files, config := read_pytest_config(files))
    description = _DESCRIPTION.format(sources=", ".join(layout.source_paths))
    scenario = {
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
        "pytest_args": pytest_arguments(config, Tree.of({})),
    }
    notes = [
        f"  sources: {', '.join(layout.source_paths)}",
        f"  tests:   {', '.join(layout.test_paths)}",
    ]
    return _Draft(scenario, {"repo": files}, notes)


def _repair(files: Tree, name: str, language: str) -> _Draft:
    scenario = {
        "name": f"Repair {name}",
        "kind": "repair",
        "language": language,
        "description": _REPAIR.format(name=name),
        "max_steps": 40,
    }
    return _Draft(scenario, {"repo": files}, [])


def _add_wheels(draft: _Draft, files: Tree, name: str, out: Path, *, may_fail: bool) -> str:
    """Readies the task for the server's own Python, or says why that will not do."""
    config = read_pytest_config(files)
    layout = find_layout(files, config)
    requirements, wheels = needed_requirements(files, name, layout), Tree.of({})
    try:
        wheels = installed_wheels(requirements, without=[name])
    except InvalidRequestError as error:
        if not may_fail:
            return str(error)
        target = shlex.quote(str(out / "dependencies"))
        draft.notes.append(f"The task has no dependencies, because {error}")
        draft.notes.append(f"Add what its tests need with: pip install --target {target} ...")
    if wheels.entries:
        draft.parts["dependencies"] = wheels
        draft.notes.append(f"  wheels:  {', '.join(requirements)}")
    draft.parts["repo"] = with_egg_info(files, read_metadata(files), layout.python_path[0])
    draft.scenario["pytest_args"] = pytest_arguments(config, wheels)
    return ""


def _add_runtime(draft: _Draft, choice: Choice, files: Tree, say: Callable[[str], None]) -> None:
    require_extra("runtimes")
    from task_builder.runtimes.building import build_runtime

    for note in choice.notes:
        say(f"  {note}")
    lock = build_runtime(choice.recipe, files, say=say)
    draft.scenario["runtime"] = choice.recipe.model_dump(mode="json", exclude_defaults=True)
    draft.parts[RUNTIME_LOCK] = lock.encoded()
    draft.notes.append(f"  runtime: {lock.digest}")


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
