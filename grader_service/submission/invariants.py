"""A task's rules about the workspace itself."""

from __future__ import annotations

from collections.abc import Iterator

from grader_service.text import some_of
from language_support.language import Language
from language_support.registry import language_of
from whetstone.tasks import Task
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Entry, Tree


def broken_invariants(task: Task, workspace: Tree, graded: Tree) -> Iterator[str]:
    """A message for each invariant that does not hold. `graded` is the fresh tree."""
    for invariant in task.scenario.invariants:
        if invariant.type == "no_edit":
            fault = "changed"
            paths = [
                path
                for path, old, new in task.repo.differences(workspace)
                if _is_edit(language_of(task), path, old, new, graded)
                and path_matches(path, invariant.paths)
            ]
        else:
            fault = "missing"
            paths = [pattern for pattern in invariant.paths if not _exists(pattern, workspace)]
        if paths:
            message = invariant.message or f"The task's {invariant.type} rule is broken."
            yield f"{message} ({fault}: {some_of(paths)})"


def _is_edit(
    language: Language, path: str, old: Entry | None, new: Entry | None, graded: Tree
) -> bool:
    if language.is_litter(path):
        return False
    if old and new:
        return old.node is not new.node or old.is_link != new.is_link
    # A scratch test, or data that a suite writes beside itself, has no part in the grade.
    is_graded_code = language.is_code(path) and graded.get(path) == new
    return bool(old) or language.is_configuration(path) or is_graded_code


def _exists(pattern: str, workspace: Tree) -> bool:
    return workspace.read(pattern) is not None or any(
        path_matches(path, (pattern,)) for path, _ in workspace.files()
    )
