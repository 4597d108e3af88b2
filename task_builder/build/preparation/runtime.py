"""Decides whether a source needs a runtime of its own, and builds it."""

from __future__ import annotations

import platform
import sys
from datetime import UTC, date, datetime
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from language_support.python.warmth import why_not_warm
from task_builder.build.preparation.suite import BuiltRuntime
from task_builder.projects.releases import Source
from task_builder.projects.wheels import checked_requirement
from task_builder.runtimes.building import build_runtime
from task_builder.runtimes.finding.recipes import find_recipe, language_of, why_it_needs_a_runtime
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import Recipe
from whetstone.trees import Tree

_SERVERS_PYTHON = "{}.{}".format(*platform.python_version_tuple())


def runtime_for(source: Source, files: Tree, kept: Path | None) -> BuiltRuntime | None:
    """None if the server's own Python and pytest will do. It says what it chooses."""

    def say(line: str) -> None:
        print(f"{source.name}: {line}", file=sys.stderr, flush=True)

    if source.runtime == "none":
        return None
    if isinstance(source.runtime, Recipe):
        recipe = source.runtime
    elif reason := _reason(source, files):
        if language_of(files) != "python":
            raise InvalidRequestError(f"{reason}, and tasks are generated only from Python")
        # The generators parse and rewrite code with this Python, so they suit it best.
        choice = find_recipe(files, _first_day(kept), exact=True, python=_SERVERS_PYTHON)
        recipe = choice.recipe
        say(f"It gets a runtime of its own, because {reason}.")
        if source.requirements is not None:
            recipe = recipe.model_copy(update={"requirements": source.requirements})
        for note in choice.notes if source.requirements is None else [recipe.summary]:
            say(note)
    else:
        return None
    lock = build_runtime(recipe, files, say=say)
    if obstacle := why_not_warm(recipe, lock):
        raise InvalidRequestError(
            f"tasks are generated only where pytest runs warm, and {obstacle}. A manifest's"
            " `runtime` can name another, or be `none` for the server's own Python and pytest"
        )
    return BuiltRuntime(recipe, lock)


def _first_day(kept: Path | None) -> date:
    """A build that is resumed on a later day must find the same runtime."""
    today = datetime.now(UTC).date()
    if not kept:
        return today
    (kept / f"begun-{today}").touch()
    return date.fromisoformat(min(kept.glob("begun-*")).name.removeprefix("begun-"))


def _reason(source: Source, files: Tree) -> str:
    if source.requirements is None:
        return why_it_needs_a_runtime(files)
    ours = metadata.version("pytest")
    for need in map(Requirement, map(checked_requirement, source.requirements)):
        if need.name.lower() == "pytest" and ours not in need.specifier:
            return f"it needs {need}, and the server has pytest {ours}"
    return ""
