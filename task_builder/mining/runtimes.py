"""The runtime of a commit's own date, which its neighbours share."""

from __future__ import annotations

import json
import re
import sys
import threading
from datetime import date

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from task_builder.mining.rejection import RejectedError
from task_builder.runtimes.building import build_runtime
from task_builder.runtimes.finding.packages import manifests
from task_builder.runtimes.finding.recipes import find_recipe
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import Recipe, RuntimeLock
from whetstone.trees import Tree


class Runtimes:
    """For one repository. It builds one at a time, so that threads never build the same one."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._building = threading.Lock()
        self._known: dict[tuple[str, str], RuntimeLock | str] = {}
        """What was built, or why it could not be."""

    def of(self, project: Tree, end: Tree, day: date) -> tuple[Recipe, RuntimeLock]:
        """`end` is the project after the change. Raises RejectedError."""
        try:
            recipe = find_recipe(project, day).recipe
            if recipe.python:
                recipe = _with_new_packages(recipe, find_recipe(end, day).recipe)
            key = recipe.digest, _needs(project, recipe)
        except InvalidRequestError as error:
            raise RejectedError("no runtime suits it", str(error)) from None
        with self._building:
            result = self._known.get(key)
            # A Python runtime holds the project's version, and the store shares all the rest.
            if result is None or (recipe.python and not isinstance(result, str)):
                result = self._known[key] = self._built(recipe, project)
        if isinstance(result, str):
            # A registry may only be out of reach.
            raise RejectedError("its runtime cannot be built", result, lasting=False)
        return recipe, result

    def _built(self, recipe: Recipe, project: Tree) -> RuntimeLock | str:
        def say(line: str) -> None:
            print(f"{self._name}: {line}", file=sys.stderr, flush=True)

        try:
            return build_runtime(recipe, project, say=say)
        except InvalidRequestError as error:
            return str(error)


def _with_new_packages(recipe: Recipe, later: Recipe) -> Recipe:
    """The change or its tests may import a package that the parent did not."""
    had = {canonicalize_name(Requirement(line).name) for line in recipe.requirements}
    new = [n for n in later.requirements if canonicalize_name(Requirement(n).name) not in had]
    return recipe.model_copy(update={"requirements": (*recipe.requirements, *new)})


def _needs(project: Tree, recipe: Recipe) -> str:
    """What else tells one runtime from another. Lock files change weekly, and so do not."""
    if recipe.python:
        return ""
    major_versions = re.sub(r"(\d+)\.\d[\w.-]*", r"\1", json.dumps(manifests(project)))
    return major_versions + (project.read("go.mod") or b"").decode(errors="replace")
