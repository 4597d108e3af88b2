"""Runs an old commit's tests, with the project's present pytest settings and dependencies."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import replace

from task_builder.build.preparation.project import Project
from task_builder.build.preparation.suite import Suite, TestRun
from task_builder.projects.wheels import installed_wheels
from whetstone.errors import InvalidRequestError
from whetstone.trees import Tree

_SETTINGS = re.compile(r"\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg")
_GENERATED = re.compile(r".*\.egg-info/.*|.*/_version\.py")
_MANIFEST = re.compile(r"setup\.(py|cfg)|pyproject\.toml|tox\.ini|.*requirements.*\.(txt|in)")
_MISSING = re.compile(r"No module named '([A-Za-z]\w*)'")
_MOST_PACKAGES_ADDED = 3


def traced_at(
    project: Project, files: Tree, tests: Sequence[str], sources: Sequence[str]
) -> tuple[Suite, TestRun]:
    """A package that the commit declares is added if its tests cannot load without it."""
    present = {
        path: entry
        for path, entry in project.files.files()
        if _SETTINGS.fullmatch(path) or (_GENERATED.fullmatch(path) and not files.get(path))
    }
    outdated = dict.fromkeys(filter(_SETTINGS.fullmatch, files.entries))
    suite = replace(
        project.suite,
        files=files.changed(outdated).changed(present),
        python_path=(*project.python_path, "."),
        # Old code meets warnings that its authors never saw.
        pytest_args=(*project.pytest_args, "-Wignore"),
    )
    suite, run = suite.traced(tests, sources)
    for _ in range(_MOST_PACKAGES_ADDED):
        missing = _MISSING.search(" ".join(run.unloaded.values()))
        if not (missing and _declares(files, missing[1]) and (package := _wheels(missing[1]))):
            break
        suite = replace(suite, dependencies=package.overlaid(suite.dependencies))
        suite, run = suite.traced(tests, sources)
    return suite, run


def _declares(files: Tree, name: str) -> bool:
    need = re.compile(rf"""(?m)(^\s*|["']){name}\s*([<>=~!;]=|[<>;"']|$)""".encode())
    return any(need.search(e.node.data) for path, e in files.files() if _MANIFEST.fullmatch(path))


@functools.lru_cache(maxsize=32)
def _wheels(name: str) -> Tree | None:
    try:
        return installed_wheels([name])
    except InvalidRequestError:
        return None
