"""A task's rules about the workspace itself."""

from __future__ import annotations

from collections.abc import Iterator

from grader_service.layout import is_configuration, is_litter
from grader_service.text import some_of
from whetstone.tasks import Task
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Entry, Tree


def broken_invariants(task: Task, workspace: Tree) -> Iterator[str]:
    """A message for each invariant that does not hold."""
    for invariant in task.scenario.invariants:
        if invariant.type == "no_edit":
            fault = "changed"
            paths = [
                path
                for path, old, new in task.repo.differences(workspace)
                if _is_edit(path, old, new) and path_matches(path, invariant.paths)
            ]
        else:
            fault = "missing"
            paths = [pattern for pattern in invariant.paths if not _exists(pattern, workspace)]
        if paths:
            message = invariant.message or f"The task's {invariant.type} rule is broken."
            yield f"{message} ({fault}: {some_of(paths)})"


def _is_edit(path: str, old: Entry | None, new: Entry | None) -> bool:
    if is_litter(path):
        return False
    if old and new:
        return old.node is not new.node or old.is_link != new.is_link
    # Some suites write data beside themselves when run, which is not the agent's doing.
    return bool(old) or path.endswith(".py") or is_configuration(path)


def _exists(pattern: str, workspace: Tree) -> bool:
    return workspace.read(pattern) is not None or any(
        path_matches(path, (pattern,)) for path, _ in workspace.files()
    )
